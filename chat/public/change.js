// What a turn changed (see change.py).
import { h } from "./react.js";

const TAGS = { same: "span", removed: "del", added: "ins" };

export const Difference = ({ parts }) => parts.map(([kind, text], index) => h(TAGS[kind], { key: index }, text));

export const summaryOf = ({ edits, notes }) =>
  [...(edits.length > 3 ? [`${edits.length} passages`] : edits.map((edit) => edit.label)), ...notes].join(" · ");

export function Change({ change: { edits, notes } }) {
  return h(
    "div",
    { className: "tw-change" },
    edits.map(({ label, parts }) =>
      h("div", { key: label }, h("b", null, label), h("p", { dir: "auto" }, h(Difference, { parts })))),
    notes.length > 0 && h("small", null, notes.join(" · ")),
  );
}
