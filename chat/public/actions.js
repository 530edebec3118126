// Starting a turn from a button (see actions.py).
import { ask } from "./common.js";
import { until } from "./state.js";

// Gives the reply when the turn is done. It throws the cause if the turn was refused, failed or was stopped.
export async function act(conversation, action) {
  const { turn } = await ask(`/stories/${conversation}/actions`, action);
  const { status, text } = await until(`ended ${turn}`);
  if (status !== "done") throw new Error(text || "Stopped.");
  return text;
}
