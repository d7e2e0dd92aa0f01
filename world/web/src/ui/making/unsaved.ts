import { signal } from "@preact/signals";
import { keep, recall } from "../../wire/keepsakes";

/** Texts that have yet to reach the server, by name. They outlast the page. */
export class Unsaved {
  private readonly changes = signal(0);

  /** `key` is asked each time, since it names the world, which is not known at first. */
  constructor(private readonly key: () => string) {}

  /** Read afresh, so that one tab does not write over the work of another. */
  get all(): Map<string, string> {
    this.changes.value;
    try {
      return new Map(JSON.parse(recall(this.key()) ?? "[]"));
    } catch {
      return new Map();
    }
  }

  /** Null forgets it. */
  set(name: string, text: string | null): void {
    const all = this.all;
    if (text === null) all.delete(name);
    else all.set(name, text);
    keep(this.key(), all.size > 0 ? JSON.stringify([...all]) : null);
    this.changes.value++;
  }
}
