import { signal } from "@preact/signals";

/** Asks about a text once it has stopped changing, one request at a time, and keeps only the answer to the latest. */
export class Latest<Answer> {
  /** Null while the latest text has none. */
  readonly answer = signal<Answer | null>(null);
  /** The last request failed, and will be made again. */
  readonly isFailing = signal(false);
  private wanted: string | null = null;
  private isAsking = false;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly ask: (text: string) => Promise<Answer>,
    private readonly quietMs: number,
    private readonly retryMs: number,
  ) {}

  /** Null wants nothing. */
  want(text: string | null): void {
    if (text === this.wanted) return;
    this.wanted = text;
    this.answer.value = null;
    this.askIn(this.quietMs);
  }

  private askIn(ms: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.timer = undefined;
      void this.askNow();
    }, ms);
  }

  private async askNow(): Promise<void> {
    const text = this.wanted;
    if (this.isAsking || text === null || this.answer.peek() !== null) return;
    this.isAsking = true;
    const answer = await this.ask(text).catch(() => null);
    this.isAsking = false;
    this.isFailing.value = answer === null;
    if (text === this.wanted) this.answer.value = answer;
    if (this.timer === undefined) this.askIn(answer === null ? this.retryMs : 0);
  }
}
