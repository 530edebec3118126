// What the user thinks of the story, and how much of it is their own (see panel.py).
import { account } from "./account.js";
import { desk, Tool } from "./controls.js";
import { Dialog, Options } from "./dialog.js";
import { h, icon, React } from "./react.js";

const MEASURES = { clarity: ["Clarity", "Easy to follow"], coherence: ["Coherence", "Hangs together"], creativity: ["Creativity", "Fresh and surprising"] };
// Never rounded to all or nothing.
const percent = (share) => `${share > 0 && share < 1 ? Math.min(Math.max(Math.round(100 * share), 1), 99) : 100 * share}%`;

export function RateButton({ rating, onClick }) {
  const label = rating?.mean ? `Rated ${Number(rating.mean.toFixed(1))} of 5` : rating ? "Your comment" : "Rate the story";
  return h(Tool, { label, picture: "Star", "data-rated": Boolean(rating?.mean), "aria-haspopup": "dialog", onClick });
}

export function RatingDialog({ verdict: { rating: latest, own, taken, offers }, close }) {
  const { save, busy } = React.useContext(desk());
  const { mean: _, ...before } = latest ?? { comment: "" };
  const [rating, setRating] = React.useState(before);
  const submit = (leave) => save({ kind: "rate", rating }).then(leave);
  const stars = [1, 2, 3, 4, 5].map((count) => [count, icon("Star"), count === 1 ? "1 star" : `${count} stars`]);
  const share = (value, what) => h("li", null, h("b", null, value), " ", what);
  return h(
    Dialog,
    { title: "Rate the story", label: "Save", off: busy, submit, close, note: `Your rating and these figures stay on this ${account.hidden ? "computer" : "server"}.` },
    Object.entries(MEASURES).map(([name, [label, meaning]]) =>
      h(Options, {
        key: name, className: "tw-stars", options: stars, value: rating[name], choose: (count) => setRating({ ...rating, [name]: count }),
        legend: h(React.Fragment, null, label, " ", h("small", null, meaning)),
      })),
    h("label", { className: "tw-field" },
      h("span", null, "Comment"),
      h("textarea", { dir: "auto", rows: 3, required: Boolean(before.comment), value: rating.comment, onChange: ({ target }) => setRating({ ...rating, comment: target.value }) })),
    h("ul", { className: "tw-shares" },
      own !== null && share(percent(own), "of the words are yours"),
      offers > 0 && share(percent(taken / offers), `of the time you took a suggestion (${taken} of ${offers})`)),
  );
}
