/** The design that is being edited. Its text is the truth, and the form only rewrites that. */
import { computed, signal } from "@preact/signals";
import type { DesignResult } from "../../wire/generated";
import { uuid } from "../../wire/uuid";
import type { Unsaved } from "./unsaved";
import { read, type Words, written } from "./words";

const ONE_EDIT_MS = 700;
const MOST_UNDOS = 100;

export class Draft {
  readonly text = signal("");
  readonly design = computed(() => read(this.text.value));
  /** What the last save came to, until the next edit. */
  readonly saved = signal<DesignResult | null>(null);
  readonly earlier = signal<readonly string[]>([]);
  private editedMs = Number.NEGATIVE_INFINITY;

  /** `name` is what it is kept under. `untouched` is a text that there is no need to keep. */
  constructor(
    private readonly unsaved: Unsaved,
    private untouched: string,
    private readonly name = uuid(),
  ) {
    this.text.value = unsaved.all.get(name) ?? untouched;
  }

  type(text: string): void {
    if (performance.now() - this.editedMs > ONE_EDIT_MS)
      this.earlier.value = [...this.earlier.value, this.text.value].slice(-MOST_UNDOS);
    this.editedMs = performance.now();
    this.put(text);
  }

  change(design: Words): void {
    this.type(written(design));
  }

  undo(): void {
    const text = this.earlier.value.at(-1);
    if (text === undefined) return;
    this.earlier.value = this.earlier.value.slice(0, -1);
    this.editedMs = Number.NEGATIVE_INFINITY;
    this.put(text);
  }

  /** From now on it revises what was saved. Anything typed since `sent` is still unsaved. */
  noteSaved(sent: string, result: DesignResult): void {
    const revising = (text: string) => {
      const design = read(text);
      return typeof design === "string" ? text : written({ ...design, revises: result.Id });
    };
    this.untouched = revising(sent);
    this.earlier.value = this.earlier.value.map(revising);
    this.editedMs = Number.NEGATIVE_INFINITY;
    this.put(revising(this.text.value));
    this.saved.value = result;
  }

  private put(text: string): void {
    this.text.value = text;
    this.saved.value = null;
    this.unsaved.set(this.name, text === this.untouched ? null : text);
  }
}
