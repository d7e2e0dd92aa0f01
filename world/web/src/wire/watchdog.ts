/** A network that has gone away closes nothing, so silence is the only sign. But a server that is held up is silent too. */
import { signal } from "@preact/signals";

const PATIENCE_MS = 20_000;
const INQUIRE_AGAIN_MS = 10_000;
// For a server that has just woken to get round to the socket, and a page that has to read it.
const GRACE_MS = 5000;

export class Watchdog {
  readonly isOverdue = signal(false);
  private timer: ReturnType<typeof setTimeout> | undefined;
  private inquiry: AbortController | null = null;

  constructor(private readonly giveUp: () => void) {}

  expectTraffic(): void {
    this.rest();
    this.timer = setTimeout(() => void this.inquire(), PATIENCE_MS);
  }

  rest(): void {
    clearTimeout(this.timer);
    this.inquiry?.abort();
    this.inquiry = null;
    this.isOverdue.value = false;
  }

  /** While HTTP hangs too, a new socket would do no better, and the old one may yet be answered. */
  private async inquire(): Promise<void> {
    this.isOverdue.value = true;
    this.inquiry?.abort();
    const inquiry = new AbortController();
    this.inquiry = inquiry;
    this.timer = setTimeout(() => void this.inquire(), INQUIRE_AGAIN_MS);
    await fetch("healthz", { signal: inquiry.signal, cache: "no-store" }).catch(() => null);
    if (inquiry.signal.aborted) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(this.giveUp, GRACE_MS);
  }
}
