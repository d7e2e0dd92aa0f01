/** What the server says, over HTTP, about who may come in. */
export type Registration = "open" | "invite" | "closed";

const TURNED_AWAY = [403, 429, 503];
const MOST_CHARS = 200;

export async function fetchRegistration(): Promise<Registration> {
  const world = await fetch("world")
    .then((response) => response.json())
    .catch(() => null);
  return world?.registration ?? "open";
}

/** A browser hides why a socket was refused, but a POST meets the same checks. */
export async function fetchWhyTurnedAway(): Promise<string | null> {
  const response = await fetch("ws", { method: "POST" }).catch(() => null);
  return response && wordsOfRefusal(response);
}

/** Null unless the request was turned away before it reached its route. */
export async function wordsOfRefusal(response: Response): Promise<string | null> {
  const isPlain = response.headers.get("Content-Type")?.startsWith("text/plain");
  if (!isPlain || !TURNED_AWAY.includes(response.status)) return null;
  return (await response.text()).trim().slice(0, MOST_CHARS);
}
