// The two halves of a turn (see transcript.py): the files that were sent, and the reply.
import { act } from "./actions.js";
import { Change } from "./change.js";
import { ask } from "./common.js";
import { Problem, Tool, Working } from "./controls.js";
import { Files } from "./files.js";
import { shapeOf } from "./moment.js";
import { openPanel } from "./panel.js";
import { Photo } from "./photo.js";
import { h, icon, React } from "./react.js";
import { get, set, useIsNewest, useLive, useValue } from "./state.js";

export function Photos({ photos, more, documents, leftOut }) {
  const rotated = useValue("rotated") ?? [];
  return h(
    "div",
    { className: "tw-sent" },
    photos.map((photo) => h(Photo, { key: photo.id, photo: rotated.find(({ id }) => id === photo.id) ?? photo })),
    more > 0 && h("span", null, `+${more}`),
    documents.map((name, key) => h("span", { key, className: "tw-document", dir: "auto" }, icon("FileText"), name)),
    leftOut > 0 && h("span", null, `${leftOut} left out`),
  );
}

export function Reply({ conversation, turn, status, text, sendUserMessage, ...recorded }) {
  const live = useLive(turn);
  const running = status === "running";
  const number = recorded.number ?? (running ? live.number : undefined);
  const isLast = useIsNewest(`turn ${conversation}`, number);
  // The panel follows the turn that is running, and an editor waits for the end of its own.
  React.useEffect(() => {
    const key = `running ${conversation}`;
    if (!running) return set(`ended ${turn}`, { status, text });
    if (!get(key)) set(key, turn);
    return () => get(key) === turn && set(key, undefined);
  }, [running]);
  React.useEffect(() => {
    if (running || recorded.last) requestAnimationFrame(() => document.getElementById(`step-${turn}`)?.scrollIntoView());
  }, [running]);
  const shown = (running ? live.shown : recorded.shown) ?? [];
  const remark = text || (status === "stopped" && "Stopped. The finished passages are kept.");
  return h(
    "div",
    { className: "tw-reply", "data-status": status, "data-planned": recorded.planned, "data-quiet": recorded.quiet && status !== "failed", "data-last": isLast },
    h(
      "div",
      { className: "tw-remarks" },
      running && h(Working, { step: live.steps.at(-1), estimate: live.estimate }),
      remark && h("p", { className: "tw-remark", dir: "auto", role: status === "failed" ? "alert" : "status" },
        remark.split(/(?<=\n)/).map((line, key) => h("span", { key }, line))),
      status === "stopped" &&
        isLast &&
        h("button", { className: "tw-button", onClick: () => sendUserMessage("continue") }, "Continue"),
      h(Steps, { steps: running ? live.steps.slice(0, -1) : live.steps }),
      recorded.usage && h("small", { className: "tw-usage" }, recorded.usage),
    ),
    shown.length > 0 && h(Shown, { conversation, shown, more: recorded.more }),
    recorded.files?.length > 0 && h(Files, { conversation, files: recorded.files }),
    recorded.change && h(Change, { change: recorded.change }),
    isLast && recorded.choices?.length > 0 && h(Choices, { conversation, number, labels: recorded.choices }),
    recorded.number &&
      h("button", { className: "tw-earlier", "data-changed": recorded.changed, onClick: () => openPanel(conversation, isLast ? undefined : number) },
        isLast ? "Open the story" : "The story at this point"),
  );
}

export function Fold({ conversation, count }) {
  const [problem, setProblem] = React.useState("");
  const unfold = () => ask(`/stories/${conversation}/unfold`, {}).catch((error) => setProblem(error.message));
  return h(
    "div",
    { className: "tw-between" },
    h("button", { className: "tw-button", onClick: unfold }, `Show the ${count} turns in between`),
    h(Problem, { text: problem }),
  );
}

// A picture can be redrawn from any reply, for as long as the story has it.
function Shown({ conversation, shown, more }) {
  const present = useValue(`pictures ${conversation}`) ?? [];
  const busy = Boolean(useValue(`running ${conversation}`));
  const [problem, setProblem] = React.useState("");
  function another(element, id) {
    document.getElementById("chat-input")?.focus();
    setProblem("");
    act(conversation, { kind: "another", element, id }).catch((error) => setProblem(error.message));
  }
  const credits = [...Map.groupBy(shown.filter((one) => one.credit), (one) => one.credit)];
  return h(
    "div",
    { className: "tw-shown" },
    h("div", null, shown.map(({ photo, label, element }, key) =>
      h("figure", { key, style: { "--shape": shapeOf(photo) } },
        h(Photo, { photo: { ...photo, name: label || photo.name } }),
        h("figcaption", { dir: "auto" }, label),
        element && present.some((one) => one.element === element && one.photo.id === photo.id) &&
          h(Tool, { label: "Another one", name: `Another one: ${element}`, picture: "RefreshCw", off: busy, onClick: () => another(element, photo.id) })))),
    more > 0 && h("small", { className: "tw-hint" }, `And ${more} more in the story.`),
    credits.map(([credit, those]) =>
      h("small", { key: credit, className: "tw-credit", dir: "auto" },
        those.length < shown.length && `${those.map((one) => one.label).join(", ")}: `, credit)),
    h(Problem, { text: problem }),
  );
}

function Choices({ conversation, number, labels }) {
  const [problem, setProblem] = React.useState("");
  function choose(text) {
    document.getElementById("chat-input")?.focus();
    act(conversation, { kind: "choice", turn: number, text }).catch((error) => setProblem(error.message));
  }
  return h(
    "div",
    { className: "tw-choices", role: "group", "aria-label": "Answers" },
    labels.map((label) => h("button", { key: label, dir: "auto", onClick: () => choose(label) }, label)),
    h(Problem, { text: problem }),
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
