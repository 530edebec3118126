// A page that reconnects to another process says what the old one took with it.
import { ask } from "./common.js";
import { el } from "./dom.js";

const running = new Map();
const notice = el("div", { id: "tw-lost", role: "alert" });
const dismiss = el("button", { className: "tw-link", onclick: () => show() }, "Dismiss");
let process;

export function noteStart(conversation, turn) {
  if (notice.firstChild && !running.has(turn)) show();
  running.set(turn, { conversation, text: document.querySelector(`#step-${CSS.escape(turn)} .message-content`)?.textContent });
}

export const noteEnd = (turn) => running.delete(turn);

export async function noteProcess(now) {
  const moved = process && process !== now;
  process = now;
  if (!moved) return;
  if (document.querySelector("#attachments > *")) {
    show(el("p", {}, "The server was restarted, and no longer has the files below. Remove them and attach them again."));
  }
  for (const [turn, { conversation, text }] of [...running]) {
    running.delete(turn);
    const saved = await ask(`/project/thread/${conversation}`).catch(() => null);
    if (!saved?.steps.some(({ id }) => id === turn)) {
      const cause = "The server stopped before it had saved your last message. Please send it again, with any files.";
      show(el("p", {}, cause), text && el("blockquote", { dir: "auto" }, text));
    }
  }
}

function show(...parts) {
  notice.replaceChildren(...parts.filter(Boolean), ...(parts.length ? [dismiss] : []));
  place();
}

// Chainlit builds a new message box for each conversation.
function place() {
  const composer = document.getElementById("message-composer");
  if (!notice.firstChild) notice.remove();
  else if (composer && composer.previousSibling !== notice) composer.before(notice);
}

new MutationObserver(place).observe(document.body, { childList: true, subtree: true });
