/** The code in an invitation's link. It is a secret, so it leaves the address bar and lasts as long as the tab. */
import { signal } from "@preact/signals";
import { keep, recall } from "./keepsakes";

export class Invitation {
  readonly code = signal(recall("invite", "sessionStorage"));

  constructor() {
    this.takeFromAddress();
    // A link that differs only in its fragment does not load the page again.
    addEventListener("hashchange", () => this.takeFromAddress());
  }

  set(code: string | null): void {
    this.code.value = code;
    keep("invite", code, "sessionStorage");
  }

  private takeFromAddress(): void {
    const url = new URL(location.href);
    const fragment = new URLSearchParams(url.hash.slice(1));
    const code = fragment.get("invite") ?? url.searchParams.get("invite");
    if (code === null) return;
    if (code) this.set(code);
    fragment.delete("invite");
    url.searchParams.delete("invite");
    url.hash = fragment.toString();
    history.replaceState(history.state, "", url);
  }
}
