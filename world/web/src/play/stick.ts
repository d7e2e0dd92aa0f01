/** The thumb's stick, which the style sheet shows only on a touch screen. */
import { clamp } from "../model/space";
import "./stick.css";

const THROW_PX = 40;
const DEAD_PX = 10;
const RIM_PX = 57;
// So that a trembling thumb is not a stream of orders.
const NOTCHES = 4;

export class Stick {
  /** Clockwise from straight ahead, or null at rest. */
  angleRad: number | null = null;
  /** How far it is pushed, each from −1 to 1. */
  tilt = { right: 0, ahead: 0 };
  /** The thumb is past the rim. */
  isRunning = false;
  private readonly base = document.createElement("div");
  private readonly knob = document.createElement("div");

  constructor(
    canvas: HTMLCanvasElement,
    private readonly changed: () => void,
  ) {
    const { base, knob } = this;
    base.className = "walking-stick";
    base.ariaHidden = "true";
    base.append(knob);
    canvas.after(base);
    base.addEventListener("pointerdown", (event) => {
      base.setPointerCapture(event.pointerId);
      this.follow(event);
    });
    base.addEventListener(
      "pointermove",
      (event) => base.hasPointerCapture(event.pointerId) && this.follow(event),
    );
    base.addEventListener("lostpointercapture", () => this.release());
    base.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  release(): void {
    this.push(0, 0);
  }

  private follow({ clientX, clientY }: PointerEvent): void {
    const { left, top, width, height } = this.base.getBoundingClientRect();
    this.push(clientX - left - width / 2, clientY - top - height / 2);
  }

  private push(rightPx: number, downPx: number): void {
    const outPx = Math.hypot(rightPx, downPx);
    const share = THROW_PX / Math.max(outPx, THROW_PX);
    this.knob.style.translate = `${rightPx * share}px ${downPx * share}px`;
    this.angleRad = outPx < DEAD_PX ? null : Math.atan2(rightPx, -downPx);
    this.isRunning = outPx > RIM_PX;
    const notch = (px: number) =>
      Math.trunc(clamp((px * NOTCHES) / THROW_PX, -NOTCHES, NOTCHES)) / NOTCHES || 0;
    this.tilt = { right: notch(rightPx), ahead: notch(-downPx) };
    this.changed();
  }
}
