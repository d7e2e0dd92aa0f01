/** Turns a mouse, a pen, fingers and a wheel on the canvas into what was meant. */
export interface Spot {
  readonly x: number;
  readonly y: number;
}

export interface GestureListener {
  /** Null when the pointer has left. */
  hover(spot: Spot | null): void;
  click(spot: Spot): void;
  rightClick(spot: Spot): void;
  longPress(spot: Spot): void;
  drag(rightPx: number, downPx: number): void;
  /** Over 1 is further away. */
  zoom(factor: number): void;
}

const SLOP_PX = { mouse: 5, finger: 12 };
const LONG_PRESS_MS = 550;
const ZOOM_PER_WHEEL_PX = 0.0015;
const ZOOM_PER_PINCH_PX = 0.01;
const PX_PER_WHEEL_UNIT = [1, 32, 400];
const MOST_ZOOM_AT_ONCE = 0.5;

const spotOf = (event: MouseEvent): Spot => ({ x: event.clientX, y: event.clientY });
const apart = (a: Spot, b: Spot): number => Math.hypot(a.x - b.x, a.y - b.y);

export class Gestures {
  private readonly down = new Map<number, Spot>();
  /** Until it has moved, been held or been joined, a press may yet be a click. */
  private mayBeClick = false;
  private holding: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly listener: GestureListener,
  ) {
    canvas.addEventListener("pointerdown", (event) => this.press(event));
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.addEventListener("pointerup", (event) => this.lift(event));
    canvas.addEventListener("pointercancel", (event) => this.forget(event));
    canvas.addEventListener("pointerleave", (event) => {
      if (event.pointerType !== "touch") listener.hover(null);
    });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    // The click that follows a tap would press whatever button the tap had just put under the finger.
    canvas.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
    canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    this.followSafariPinches();
  }

  private press(event: PointerEvent): void {
    this.canvas.setPointerCapture(event.pointerId);
    this.canvas.focus({ preventScroll: true });
    this.down.set(event.pointerId, spotOf(event));
    this.ruleOutClick();
    this.mayBeClick = this.down.size === 1;
    if (!this.mayBeClick || event.pointerType === "mouse") return;
    this.holding = setTimeout(() => {
      this.ruleOutClick();
      this.listener.longPress(spotOf(event));
    }, LONG_PRESS_MS);
  }

  private move(event: PointerEvent): void {
    const [before, now] = [this.down.get(event.pointerId), spotOf(event)];
    if (event.pointerType !== "touch") this.listener.hover(now);
    if (!before) return;
    if (this.mayBeClick && apart(before, now) < SLOP_PX[event.pointerType === "mouse" ? "mouse" : "finger"])
      return;
    this.ruleOutClick();
    this.down.set(event.pointerId, now);
    const other = [...this.down.values()].find((spot) => spot !== now);
    if (other) this.listener.zoom(Math.max(apart(before, other), 1) / Math.max(apart(now, other), 1));
    else this.listener.drag(now.x - before.x, now.y - before.y);
  }

  private lift(event: PointerEvent): void {
    const isClick = this.mayBeClick && this.down.has(event.pointerId);
    this.forget(event);
    if (!isClick) return;
    // Control and a click is a Mac's right-click.
    if (event.button === 2 || event.ctrlKey) this.listener.rightClick(spotOf(event));
    else if (event.button === 0) this.listener.click(spotOf(event));
  }

  private forget(event: PointerEvent): void {
    this.down.delete(event.pointerId);
    this.ruleOutClick();
  }

  private ruleOutClick(): void {
    this.mayBeClick = false;
    clearTimeout(this.holding);
  }

  /** A trackpad's pinch comes as a wheel with Control held. */
  private wheel(event: WheelEvent): void {
    event.preventDefault();
    const px = event.deltaY * (PX_PER_WHEEL_UNIT[event.deltaMode] ?? 1);
    const amount = Math.abs(px) * (event.ctrlKey ? ZOOM_PER_PINCH_PX : ZOOM_PER_WHEEL_PX);
    this.listener.zoom(Math.exp(Math.sign(px) * Math.min(amount, MOST_ZOOM_AT_ONCE)));
  }

  /** Safari has events of its own for a trackpad's pinch. It sends them for fingers too, which are dealt with. */
  private followSafariPinches(): void {
    let lastScale = 1;
    for (const type of ["gesturestart", "gesturechange"]) {
      this.canvas.addEventListener(type, (event) => {
        event.preventDefault();
        const { scale = 1 } = event as { scale?: number };
        if (type === "gesturechange" && this.down.size === 0) this.listener.zoom(lastScale / scale);
        lastScale = scale;
      });
    }
  }
}
