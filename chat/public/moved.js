// A page that reconnects to another process says what the old one took with it.
import { ask } from "./common.js";
import { el } from "./dom.js";

const files = el("p", {}, "The server was restarted, and no longer has the files below. Remove them and attach them again.");
const message = el("div", {});
const dismiss = el("button", { className: "tw-link", onclick: () => (files.remove(), message.remove()) }, "Dismiss");
const notice = el("div", { id: "tw-lost", role: "alert" }, dismiss);
const hasFiles = () => document.querySelector("#attachments > *");
let process;

// It is called before the stored conversation replaces the one on the page.
export async function noteProcess(now) {
  const moved = process && process !== now;
  process = now;
  if (!moved) return;
  if (hasFiles()) dismiss.before(files);
  const last = [...document.querySelectorAll('[data-step-type="user_message"]')].at(-1);
  const text = last?.querySelector(".message-content")?.innerText;
  if (last && !(await isSaved(last.querySelector('[id^="step-"]').id))) {
    const cause = "The server stopped before it had saved your last message. Please send it again, with any files.";
    message.replaceChildren(el("p", {}, cause), el("blockquote", { dir: "auto" }, text));
    notice.prepend(message);
  }
  place();
}

async function isSaved(step) {
  if (!location.pathname.startsWith("/thread/")) return false;
  const isThere = ({ steps }) => steps.some(({ id }) => `step-${id}` === step);
  return ask(`/project${location.pathname}`).then(isThere, (error) => error.status !== 404);
}

// Chainlit builds a new message box for each conversation.
function place() {
  const composer = document.getElementById("message-composer");
  if (!hasFiles()) files.remove();
  if (notice.firstChild === dismiss) notice.remove();
  else if (composer && composer.previousSibling !== notice) composer.before(notice);
}

new MutationObserver(place).observe(document.body, { childList: true, subtree: true });
