/** Turns a held direction into journeys: one some way ahead, renewed before it ends. */
import type { Game } from "../game";
import { TICKS_PER_SECOND } from "../model/motion";
import { add, clamp, levelDistance, scaled, subtract, UNTURNED, type Vec } from "../model/space";
import { dot } from "../view/shapes/shape";
import type { EntitySnapshot } from "../wire/generated";
import { type Hindrance, isCarried } from "./foresight/foresight";
import { ahead } from "./orbit";
import type { Walker } from "./walker";

const LOOK_EVERY_MS = 50;
const ASK_EVERY_MS = 250;
const AFTER_A_REFUSAL_MS = 1000;
const STRIDE = { seconds: 4, leastM: 6, mostM: 500 };
const RUN_TIMES_WALK = 3;
const RENEW_WITHIN_S = 1;
const REAL_TURN_RAD = 0.05;
// The server counts a slide under 1 mm as none, so a nudge this long fails within about 7° of square to a face.
// Without it, leaning on a wall would creep along it for ever.
const NUDGE_M = 0.008;
// A slide along a face that is 7° off square gains this share of a stride.
const LEANING_SHARE = Math.sin((7 * Math.PI) / 180) ** 2;
// A stride that ends in a fall has got somewhere, however short it was.
const LEAST_FALL_M = 0.7;
const BESIDE_A_MESH_M = 1;
const IN_THE_WAY = "is in the way";

export class Steering {
  private timer: ReturnType<typeof setInterval> | undefined;
  private askedRad: number | null = null;
  private askedToRun = false;
  /** The last stride, unless it was refused. */
  private stride: { from: Vec; to: Vec } | null = null;
  private nextAskMs = 0;
  private refusedUntilMs = 0;
  private hasComplained = false;

  constructor(
    private readonly game: Game,
    private readonly walker: Walker,
    /** The compass bearing that is being held, if any. */
    private readonly heading: () => number | null,
  ) {}

  /** For whenever a key or the stick has changed. */
  update(): void {
    const isHeld = this.heading() !== null;
    if (isHeld === (this.timer !== undefined)) return;
    clearInterval(this.timer);
    this.timer = isHeld ? setInterval(() => this.steer(), LOOK_EVERY_MS) : undefined;
    [this.askedRad, this.hasComplained] = [null, false];
    if (isHeld) this.steer();
    else void this.walker.stop();
  }

  /** The held direction takes somebody who is against a low wall up on to it. */
  jump(): void {
    const [body, headingRad] = [this.game.body, this.heading()];
    if (!body) return;
    const here = this.game.transformOf(body).Position;
    this.askedRad = null;
    void this.walker.jump(headingRad === null ? null : this.strideFrom(here, body, headingRad));
  }

  private steer(): void {
    const [body, headingRad] = [this.game.body, this.heading()];
    if (!body || headingRad === null || this.game.session.status.value !== "online") return;
    if (this.walker.isBusy || performance.now() < this.nextAskMs) return;
    if (body.Components.physics?.Origin || isCarried(body) || !this.isDue(body, headingRad)) return;
    this.nextAskMs = performance.now() + ASK_EVERY_MS;
    const here = this.game.transformOf(body).Position;
    const hindrance = this.hindranceFrom(here, body, headingRad);
    if (hindrance === null) void this.ask(body, here, headingRad);
    else {
      if (body.Components.journey) void this.walker.stop();
      if (!this.hasComplained) this.walker.explain(hindrance);
      this.hasComplained = true;
    }
  }

  private isDue(body: EntitySnapshot, headingRad: number): boolean {
    if (this.askedRad === null || Math.cos(headingRad - this.askedRad) < Math.cos(REAL_TURN_RAD)) return true;
    const end = body.Components.journey?.Waypoints.at(-1);
    if (end && this.askedToRun !== this.walker.isRunning()) return true;
    if (this.leansOnAMesh(end ?? this.game.transformOf(body).Position, headingRad)) return false;
    if (!end) return performance.now() >= this.refusedUntilMs;
    const { clock, speed } = this.game.session;
    const isEnding = (end.Ticks - clock.now()) / TICKS_PER_SECOND < RENEW_WITHIN_S * speed.value;
    return isEnding && this.hindranceFrom(end, body, headingRad) === null;
  }

  /** Nothing is foreseen of a mesh, so this goes by where the server ended the last stride. */
  private leansOnAMesh(end: Vec, headingRad: number): boolean {
    if (!this.stride) return false;
    const { from, to } = this.stride;
    const gained = subtract(end, from);
    return (
      dot(gained, ahead(headingRad)) < LEANING_SHARE * levelDistance(from, to) &&
      gained.Y > -LEAST_FALL_M &&
      this.isBesideAMesh(end)
    );
  }

  private isBesideAMesh(point: Vec): boolean {
    return this.game.mirror.props.near(point, BESIDE_A_MESH_M).some(({ HasMesh }) => HasMesh);
  }

  private async ask(body: EntitySnapshot, here: Vec, headingRad: number): Promise<void> {
    [this.askedRad, this.askedToRun] = [headingRad, this.walker.isRunning()];
    // One that is under way can reach a wall before the request does, which is nobody's mistake.
    const isUnderWay = body.Components.journey !== undefined;
    const to = this.strideFrom(here, body, headingRad);
    const refusal = await this.walker.stride(to);
    this.stride = refusal === null ? { from: here, to } : null;
    if (!refusal) return;
    // Somebody who is against a wall can see why.
    const isPlain = refusal.message.includes(IN_THE_WAY) && this.isBesideAMesh(here);
    if (!(isUnderWay || isPlain || this.hasComplained)) this.game.report(refusal);
    if (this.askedRad !== headingRad) return;
    this.hasComplained = true;
    if (isUnderWay) void this.walker.stop();
    else this.refusedUntilMs = performance.now() + AFTER_A_REFUSAL_MS;
  }

  private hindranceFrom(Position: Vec, body: EntitySnapshot, headingRad: number): Hindrance | null {
    const { journey: _, ...atRest } = body.Components;
    const standing = { ...body, Components: { ...atRest, transform: { Position, Rotation: UNTURNED } } };
    return (
      this.walker.hindrance(standing, add(Position, scaled(ahead(headingRad), NUDGE_M))) ??
      this.walker.hindrance(standing, this.strideFrom(Position, body, headingRad))
    );
  }

  /** A walk into the sea is refused whole, so one that cannot swim takes shorter strides up to the bank. */
  private strideFrom(from: Vec, body: EntitySnapshot, headingRad: number): Vec {
    const { movement, physics } = body.Components;
    const pace = this.walker.isRunning() ? RUN_TIMES_WALK : 1;
    const metresASecond = (movement?.MaxSpeedMetersPerSecond ?? 0) * pace * this.game.session.speed.value;
    const at = (distanceM: number) => add(from, scaled(ahead(headingRad), distanceM));
    const isWet = ({ X, Z }: Vec) => (this.game.mirror.groundHeight(X, Z) ?? 0) < 0;
    let strideM = clamp(metresASecond * STRIDE.seconds, STRIDE.leastM, STRIDE.mostM);
    while (!physics?.Swims && strideM > 1 && isWet(at(strideM))) strideM /= 2;
    return at(strideM);
  }
}
