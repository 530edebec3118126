// The two halves of a turn (see transcript.py): the photos that were sent, and the reply.
import { Book, Photo } from "./book.js";
import { amount, ask } from "./common.js";
import { h, React } from "./react.js";
import { useIsNewest, useLive } from "./state.js";

export function Photos({ photos, more, leftOut }) {
  return h(
    "div",
    { className: "tw-sent" },
    photos.map((photo) => h(Photo, { key: photo.id, photo })),
    more > 0 && h("span", null, `+${more}`),
    leftOut > 0 && h("span", null, `${leftOut} left out`),
  );
}

export function Reply({ conversation, turn, status, text, sendUserMessage, ...recorded }) {
  const live = useLive(turn);
  const running = status === "running";
  const number = recorded.number ?? (running ? live.number : undefined);
  const book = (running && live.book) || recorded.book;
  const changed = Boolean(recorded.changed || book);
  const hasNewestStory = useIsNewest(`story ${conversation}`, changed ? number : undefined);
  const isLast = useIsNewest(`turn ${conversation}`, number);
  // To the message, not to the end of a long story; and again when the book appears, which folds the one above.
  const hasBook = Boolean(book);
  React.useEffect(() => {
    if (running || recorded.last) requestAnimationFrame(() => document.getElementById(`step-${turn}`)?.scrollIntoView());
  }, [hasBook]);
  const remark = text || (status === "stopped" && "Stopped. The finished passages are kept.");
  return h(
    "div",
    { className: "tw-reply", "data-status": status },
    h(
      "div",
      { className: "tw-remarks" },
      running && h(Working, { step: live.steps.at(-1) }),
      remark && h("p", { className: "tw-remark", dir: "auto", role: status === "failed" ? "alert" : "status" }, remark),
      status === "stopped" &&
        isLast &&
        h("button", { className: "tw-button", onClick: () => sendUserMessage("continue") }, "Continue"),
      h(Steps, { steps: running ? live.steps.slice(0, -1) : live.steps }),
    ),
    changed &&
      (book && hasNewestStory
        ? h(Book, { book, writing: running, drafts: running ? live.drafts : {} })
        : h(Earlier, { path: `/stories/${conversation}/${number}` })),
  );
}

function Working({ step = { label: "Working" } }) {
  return h(
    "div",
    { className: "tw-working" },
    h("span", { role: "status" }, step.label),
    h("small", null, amount(step)),
    h("progress", step.total ? { value: step.done, max: step.total } : { key: "unknown" }),
  );
}

function Steps({ steps }) {
  if (!steps.length) return null;
  return h(
    "details",
    { className: "tw-steps" },
    h("summary", null, steps.length === 1 ? "1 step" : `${steps.length} steps`),
    h("ol", null, steps.map((step) => h("li", { key: step.label }, step.label))),
  );
}

function Earlier({ path }) {
  const [shown, show] = React.useState(null);
  const toggle = ({ target }) =>
    target.open
      ? ask(path).then(
          (book) => show(h(Book, { book })),
          (error) => show(h("p", { role: "alert" }, error.message)),
        )
      : show(null);
  return h("details", { className: "tw-earlier", onToggle: toggle }, h("summary", null, "The story at this point"), shown);
}
