// What the server has said of running turns (see live.py), and which turn has the newest story.
import { React } from "./react.js";

const NOTHING = { steps: [], drafts: {} };
const turns = new Map();
const newest = new Map();
const listeners = new Set();

const announce = () => listeners.forEach((listener) => listener());

function subscribe(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function receive(turn, news) {
  const known = turns.get(turn) ?? NOTHING;
  turns.set(turn, { ...known, ...news, drafts: { ...known.drafts, ...news.drafts } });
  announce();
}

export const useLive = (turn) => React.useSyncExternalStore(subscribe, () => turns.get(turn) ?? NOTHING);

// Whether no later turn has claimed `what`. A turn without a number claims nothing.
export function useIsNewest(what, number) {
  React.useEffect(() => {
    if (number > (newest.get(what) ?? 0)) {
      newest.set(what, number);
      announce();
    }
  }, [what, number]);
  return React.useSyncExternalStore(subscribe, () => number >= (newest.get(what) ?? 0));
}
