/** The angle and the distance that a design is seen from, and the drags, pinches and keys that change them. */
import { clamp, type Vec, vec } from "../../model/space";

// As in the server's isometric picture, from the north-east.
const [FIRST_BEARING, FIRST_RISE] = [0.63, 0.42];
const [LOWEST_RISE, HIGHEST_RISE] = [-0.5, 1.55];
const [NEAREST, FURTHEST] = [0.1, 4];
const RADIANS_A_PIXEL = 0.01;
const KEY_TURN = Math.PI / 12;
const KEY_ZOOM = 1.2;
const WHEEL_LINE_PIXELS = 30;

export class Turntable {
  /** As a share of the distance at which all of the design fits. */
  distance = 1;
  private bearing = FIRST_BEARING;
  private rise = FIRST_RISE;
  private readonly pointers = new Map<number, { x: number; y: number }>();

  constructor(
    canvas: HTMLCanvasElement,
    signal: AbortSignal,
    private readonly onChange: () => void,
  ) {
    const on = <K extends keyof HTMLElementEventMap>(
      name: K,
      heed: (event: HTMLElementEventMap[K]) => void,
    ) => canvas.addEventListener(name, heed, { signal, passive: false });
    if (!canvas.hasAttribute("tabindex")) canvas.tabIndex = 0;
    canvas.style.touchAction = "none";
    canvas.style.cursor = "grab";
    on("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    });
    on("pointermove", (event) => this.drag(event));
    for (const end of ["pointerup", "pointercancel"] as const)
      on(end, (event) => this.pointers.delete(event.pointerId));
    on("wheel", (event) => {
      event.preventDefault();
      this.move(0, 0, Math.exp((event.deltaY * (event.deltaMode ? WHEEL_LINE_PIXELS : 1)) / 800));
    });
    on("keydown", (event) => this.press(event));
  }

  /** A unit vector from the design. */
  get towardEye(): Vec {
    const level = Math.cos(this.rise);
    return vec(level * Math.sin(this.bearing), Math.sin(this.rise), level * Math.cos(this.bearing));
  }

  private drag({ pointerId, clientX: x, clientY: y }: PointerEvent): void {
    const was = this.pointers.get(pointerId);
    if (!was) return;
    this.pointers.set(pointerId, { x, y });
    const other = [...this.pointers].find(([id]) => id !== pointerId)?.[1];
    if (other) {
      const gap = (from: typeof was) => Math.max(Math.hypot(from.x - other.x, from.y - other.y), 1);
      this.move(0, 0, gap(was) / gap({ x, y }));
    } else this.move((x - was.x) * RADIANS_A_PIXEL, (y - was.y) * RADIANS_A_PIXEL, 1);
  }

  private press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const moves: Record<string, [turn: number, tilt: number, zoom: number]> = {
      ArrowLeft: [-KEY_TURN, 0, 1],
      ArrowRight: [KEY_TURN, 0, 1],
      ArrowUp: [0, KEY_TURN, 1],
      ArrowDown: [0, -KEY_TURN, 1],
      "+": [0, 0, 1 / KEY_ZOOM],
      "=": [0, 0, 1 / KEY_ZOOM],
      "-": [0, 0, KEY_ZOOM],
      Home: [FIRST_BEARING - this.bearing, FIRST_RISE - this.rise, 1 / this.distance],
    };
    const move = moves[event.key];
    if (!move) return;
    event.preventDefault();
    // The same keys would walk the player about.
    event.stopPropagation();
    this.move(...move);
  }

  private move(turn: number, tilt: number, zoom: number): void {
    this.bearing += turn;
    this.rise = clamp(this.rise + tilt, LOWEST_RISE, HIGHEST_RISE);
    this.distance = clamp(this.distance * zoom, NEAREST, FURTHEST);
    this.onChange();
  }
}
