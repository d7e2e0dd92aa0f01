import type { Client } from "../client";

export function App(_: { client: Client }) {
  return null;
}
