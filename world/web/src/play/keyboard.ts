/** The keys that are the world's, by their place on the keyboard. */
const COMMANDS = {
  KeyW: "ahead",
  ArrowUp: "ahead",
  KeyS: "back",
  ArrowDown: "back",
  KeyA: "left",
  KeyD: "right",
  KeyQ: "turnLeft",
  ArrowLeft: "turnLeft",
  KeyE: "turnRight",
  ArrowRight: "turnRight",
  PageUp: "lookUp",
  PageDown: "lookDown",
  Equal: "zoomIn",
  NumpadAdd: "zoomIn",
  Minus: "zoomOut",
  NumpadSubtract: "zoomOut",
  KeyF: "use",
  KeyN: "next",
} as const;

export type Command = (typeof COMMANDS)[keyof typeof COMMANDS];

const KEEPS_ITS_KEYS = "input, textarea, select, [contenteditable], dialog[open], [role=dialog]";

export class Keyboard {
  private readonly held = new Map<string, Command>();

  constructor(
    private readonly pressed: (command: Command, event: KeyboardEvent) => void,
    private readonly changed: () => void,
  ) {
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("keyup", (event) => this.held.delete(event.code) && changed(), { capture: true });
    addEventListener("focusin", (event) => isElsewhere(event) && this.releaseAll());
  }

  /** 1, −1, or 0 for neither or both. */
  axis(more: Command, less: Command): number {
    const held = [...this.held.values()];
    return Number(held.includes(more)) - Number(held.includes(less));
  }

  releaseAll(): void {
    this.held.clear();
    this.changed();
  }

  private press(event: KeyboardEvent): void {
    // A key that is let go during a shortcut may never be reported.
    if (event.ctrlKey || event.altKey || event.metaKey) {
      this.releaseAll();
      return;
    }
    const command = (COMMANDS as Record<string, Command | undefined>)[event.code];
    if (!command || event.defaultPrevented || isElsewhere(event)) return;
    event.preventDefault();
    this.held.set(event.code, command);
    this.pressed(command, event);
    this.changed();
  }
}

function isElsewhere({ target }: Event): boolean {
  return Boolean(
    (target instanceof Element && target.closest(KEEPS_ITS_KEYS)) || document.querySelector("dialog:modal"),
  );
}
