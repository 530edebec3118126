// The line under the message box: which models are in use, and on a first run, the choice.
// On a shared server there is no choice, and the line says who is signed in.
import { account, noteAccount } from "./account.js";
import { openChooser, placesFor } from "./chooser.js";
import { amount, ask } from "./common.js";
import { el } from "./dom.js";

const description = el("span", { id: "tw-description" });
const activity = el("div", { className: "tw-activity", role: "status" });
const change = el("button", { className: "tw-link", onclick: () => choose("local") }, "Change");
const bar = el("div", { id: "tw-models", hidden: true }, el("div", {}, description, " ", change), activity, account);
const firstRun = el("section", { id: "tw-first-run", hidden: true });
let status;
let timer;

const choose = (place) => openChooser(status, place, refresh);

async function refresh() {
  const fresh = await ask("/models").catch((error) => (error.status === 401 && noteAccount(undefined), status));
  clearTimeout(timer);
  timer = setTimeout(refresh, fresh?.loading ? 700 : fresh?.account ? 10_000 : 4000);
  if (JSON.stringify(fresh) === JSON.stringify(status)) return;
  status = fresh;
  const { loading, notices } = status;
  bar.hidden = false;
  // The first sentence names the models, and a phone has room only for the second: what leaves the computer.
  const [, who, leaves] = status.description.match(/^(.*?\. )?(.*)$/s);
  description.replaceChildren(el("span", { className: "tw-who" }, who), leaves);
  activity.textContent = loading ? `${loading.label}… ${amount(loading)}` : notices.join(" ");
  change.hidden = Boolean(status.account);
  if (status.account) return noteAccount(status.account);
  firstRun.hidden = status.chosen;
  firstRun.replaceChildren(
    el("h2", {}, "Who should do the writing?"),
    el("div", { className: "tw-places" }, placesFor(status).map(card)),
    el("p", {}, "Or just send your photos, and this computer does it."),
  );
}

const card = ({ id, name, summary }) =>
  el("button", { className: "tw-place", onclick: () => choose(id) }, el("b", {}, name), el("span", {}, summary));

// Chainlit has no slot for these, and builds a new message box for each conversation.
function attach() {
  const composer = document.getElementById("message-composer");
  if (composer && composer.nextSibling !== bar) composer.after(bar);
  const welcome = document.getElementById("welcome-screen");
  if (welcome && welcome.lastChild !== firstRun) welcome.append(firstRun);
}

export function startModelBar() {
  new MutationObserver(attach).observe(document.body, { childList: true, subtree: true });
  refresh();
}
