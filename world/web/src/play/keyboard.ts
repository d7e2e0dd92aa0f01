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
  Space: "jump",
  ShiftLeft: "run",
  ShiftRight: "run",
} as const;

export type Command = (typeof COMMANDS)[keyof typeof COMMANDS];

const WHILE_DRIVING: Partial<Record<string, Command>> = { ArrowLeft: "left", ArrowRight: "right" };

const KEEPS_ITS_KEYS = "input, textarea, select, [contenteditable], dialog[open], [role=dialog]";

export class Keyboard {
  private readonly held = new Set<string>();

  constructor(
    private readonly pressed: (command: Command, event: KeyboardEvent) => void,
    private readonly changed: () => void,
    private readonly isDriving: () => boolean,
  ) {
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("keyup", (event) => this.held.delete(event.code) && changed(), { capture: true });
    addEventListener("focusin", (event) => isElsewhere(event) && this.releaseAll());
  }

  /** 1, −1, or 0 for neither or both. */
  axis(more: Command, less: Command): number {
    return Number(this.isHeld(more)) - Number(this.isHeld(less));
  }

  isHeld(command: Command): boolean {
    return [...this.held].some((code) => this.commandOf(code) === command);
  }

  releaseAll(): void {
    this.held.clear();
    this.changed();
  }

  private commandOf(code: string): Command | undefined {
    return (this.isDriving() && WHILE_DRIVING[code]) || (COMMANDS as Partial<Record<string, Command>>)[code];
  }

  private press(event: KeyboardEvent): void {
    // A key that is let go during a shortcut may never be reported.
    if (event.ctrlKey || event.altKey || event.metaKey) {
      this.releaseAll();
      return;
    }
    const command = this.commandOf(event.code);
    if (!command || event.defaultPrevented || isElsewhere(event)) return;
    // Space presses the button that has the focus.
    if (command === "jump" && event.target instanceof Element && event.target.closest("button, summary"))
      return;
    event.preventDefault();
    this.held.add(event.code);
    this.pressed(command, event);
    this.changed();
  }
}

function isElsewhere({ target }: Event): boolean {
  return Boolean(
    (target instanceof Element && target.closest(KEEPS_ITS_KEYS)) || document.querySelector("dialog:modal"),
  );
}
