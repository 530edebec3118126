// Asking our server, and wording its progress.
import { React } from "./react.js";

function posting(body) {
  if (body instanceof FormData) return { method: "POST", body };
  return body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
}

export async function fetched(path, body) {
  const response = await fetch(path, posting(body)).catch(() => {
    throw new Error("Talewright is not answering.");
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => null);
  const cause = typeof answer?.detail === "string" ? answer.detail : `That failed (status ${response.status}).`;
  throw Object.assign(new Error(cause), { status: response.status });
}

export const ask = async (path, body) => (await fetched(path, body)).json().catch(() => null);

// The last answer stays until the next is here, and one that comes too late is dropped.
export function useAnswer(path, version, onProblem) {
  const [answer, setAnswer] = React.useState();
  React.useEffect(() => {
    let wanted = true;
    ask(path).then((found) => wanted && setAnswer(found), (error) => wanted && onProblem(error.message));
    return () => (wanted = false);
  }, [path, version]);
  return answer;
}

export function size(bytes) {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(2)} GB`;
  if (bytes >= 1e8) return `${Math.round(bytes / 1e6)} MB`;
  return bytes >= 1e6 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e3).toFixed(1)} kB`;
}

export function amount({ done, total, unit }) {
  const say = unit === "bytes" ? size : String;
  if (total) return `${say(done)} of ${say(total)}`;
  return done ? say(done) : "";
}
