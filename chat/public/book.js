// A story as a page of a book. It draws what it is given (see book.py) and knows nothing of turns or messages.
import { h } from "./react.js";

export const Photo = ({ photo: { id, name, width, height } }) =>
  h("img", { src: `/photos/${id}`, alt: name, title: name, width, height, loading: "lazy", decoding: "async" });

// `drafts` is unchecked text by photo id. `writing` says that more is on its way.
export function Book({ book, drafts = {}, writing = false }) {
  return h(
    "article",
    { className: "tw-book", "aria-busy": writing },
    (book.title || writing) &&
      h("header", null, h("h2", { dir: "auto", className: book.title ? "" : "tw-untitled" }, book.title || "Your story")),
    book.spreads.map((spread) =>
      h(Spread, { key: spread.key, spread, writing, draft: spread.photos.map(({ id }) => drafts[id]).find(Boolean) }),
    ),
  );
}

function Spread({ spread, draft, writing }) {
  return h(
    "section",
    { className: "tw-spread" },
    spread.photos.length > 0 && h("figure", null, spread.photos.map((photo) => h(Photo, { key: photo.id, photo }))),
    h(
      "div",
      { className: "tw-words" },
      h("div", { className: "tw-dateline" }, spread.dateline, draft && h("span", { className: "tw-tag" }, "Draft")),
      h(Words, { text: spread.text, draft, writing }),
    ),
  );
}

function Words({ text, draft, writing }) {
  if (draft) return h("p", { className: "tw-draft", dir: "auto" }, draft);
  if (text) return h("p", { className: "tw-passage", dir: "auto" }, text);
  if (writing) return h("div", { className: "tw-blank", "aria-hidden": true }, h("i"), h("i"), h("i"));
  return h("p", { className: "tw-untold" }, "Not written yet.");
}
