// A conversation as a file, out and in (see archive_routes.py).
import { ask, fetched } from "./common.js";
import { el } from "./dom.js";

export async function download(conversation, title) {
  const href = URL.createObjectURL(await (await fetched(`/stories/${conversation}/file`)).blob());
  // The browser makes the name safe for its file system.
  el("a", { href, download: `${title.slice(0, 80) || "story"}.talewright` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const status = el("p", { role: "status" });
const picker = el("input", { type: "file", accept: ".talewright", hidden: true, onchange: takeIn });
const button = el("button", { className: "tw-tool", onclick: () => picker.click() }, "Import a conversation…");
export const importer = el("div", { id: "tw-import" }, status, button, picker);

async function takeIn() {
  const form = new FormData();
  form.append("file", picker.files[0]);
  picker.value = "";
  Object.assign(status, { className: "tw-hint", textContent: "Importing…" });
  try {
    location.assign(`/thread/${(await ask("/import", form)).conversation}`);
  } catch (error) {
    Object.assign(status, { className: "tw-problem", textContent: error.message });
  }
}
