// Asking our server, and wording its progress.

export async function ask(path, body) {
  const options = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, options).catch(() => {
    throw new Error("Talewright is not answering.");
  });
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  throw new Error(typeof answer?.detail === "string" ? answer.detail : `That failed (status ${response.status}).`);
}

export const size = (bytes) => (bytes >= 1e9 ? `${(bytes / 1e9).toFixed(2)} GB` : `${Math.round(bytes / 1e6)} MB`);

export function amount({ done, total, unit }) {
  const say = unit === "bytes" ? size : String;
  if (total) return `${say(done)} of ${say(total)}`;
  return done ? say(done) : "";
}
