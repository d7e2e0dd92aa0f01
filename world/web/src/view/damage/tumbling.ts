/** A rigid fragment that flies, bounces and comes to rest. Its steps are fixed, so every client sees the same. */
import {
  aboutAxis,
  add,
  between,
  compose,
  inverse,
  length,
  rotate,
  scaled,
  subtract,
  type Turn,
  type Vec,
  vec,
} from "../../model/space";
import type { Stance } from "../shapes/model";
import { boxAround, cross, dot, over, unit } from "../shapes/shape";
import type { Floor } from "./outline";

export interface Launch {
  readonly velocity: Vec;
  /** Radians a second, about itself. */
  readonly spin: Vec;
  /** The share of its speed that it keeps in a bounce. */
  readonly rebound: number;
}

const UP = vec(0, 1, 0);
const STEP_S = 1 / 120;
const GRAVITY = 9.81;
const FRICTION = 0.7;
// So that a round one does not roll for ever.
const SPIN_KEPT_ON_THE_GROUND = 0.98;
const BOUNCES_FROM_M_PER_S = 1;
// A post that was set in the ground comes out of it gradually.
const MOST_LIFT_M = 0.03;
const LEAST_INERTIA_M2 = 0.004;
const STILL_BELOW = 0.15;
const STILL_STEPS = 30;

export class Tumbling {
  private centre: Vec;
  private turn: Turn;
  private velocity: Vec;
  private spin: Vec;
  private steps = 0;
  private stillSteps = 0;
  /** These three are in the design's axes, from the centre. */
  private readonly arms: Vec[];
  private readonly origin: Vec;
  private readonly inertia: Vec;

  constructor(
    private readonly start: Stance,
    outline: readonly Vec[],
    private readonly launch: Launch,
    private readonly floor: Floor,
  ) {
    const own = outline.map((point) => rotate(inverse(start.rotation), subtract(point, start.position)));
    const { low, high } = boxAround(own);
    const [middle, { X, Y, Z }] = [between(low, high, 0.5), subtract(high, low)];
    const about = (a: number, b: number) => Math.max((a * a + b * b) / 12, LEAST_INERTIA_M2);
    this.inertia = vec(about(Y, Z), about(X, Z), about(X, Y));
    this.arms = own.map((point) => subtract(point, middle));
    this.origin = scaled(middle, -1);
    this.centre = add(start.position, rotate(start.rotation, middle));
    this.turn = start.rotation;
    this.velocity = launch.velocity;
    this.spin = launch.spin;
  }

  /** It never goes back. */
  stanceAt(seconds: number): Stance {
    for (; this.steps < seconds / STEP_S && this.stillSteps < STILL_STEPS; this.steps++) this.step();
    const position = add(this.centre, rotate(this.turn, this.origin));
    return { position, rotation: this.turn, scale: this.start.scale };
  }

  private step(): void {
    this.velocity = add(this.velocity, vec(0, -GRAVITY * STEP_S, 0));
    this.centre = add(this.centre, scaled(this.velocity, STEP_S));
    this.turn = compose(aboutAxis(unit(this.spin), length(this.spin) * STEP_S), this.turn);
    let deepestM = 0;
    for (const own of this.arms) {
      const arm = rotate(this.turn, own);
      const point = add(this.centre, arm);
      const depthM = this.floor(point) - point.Y;
      if (depthM > 0) this.strike(arm);
      deepestM = Math.max(deepestM, depthM);
    }
    if (deepestM === 0) return;
    // It is left a little way in, so that it goes on touching.
    this.centre = add(this.centre, vec(0, Math.min(deepestM / 2, MOST_LIFT_M), 0));
    this.spin = scaled(this.spin, SPIN_KEPT_ON_THE_GROUND);
    const isStill = Math.max(length(this.velocity), length(this.spin)) < STILL_BELOW;
    this.stillSteps = isStill && deepestM < MOST_LIFT_M ? this.stillSteps + 1 : 0;
  }

  private strike(arm: Vec): void {
    const downward = -this.velocityOf(arm).Y;
    if (downward <= 0) return;
    const rebound = downward > BOUNCES_FROM_M_PER_S ? this.launch.rebound : 0;
    const impulse = this.push(arm, UP, downward * (1 + rebound), Infinity);
    const slip = { ...this.velocityOf(arm), Y: 0 };
    this.push(arm, scaled(unit(slip), -1), length(slip), FRICTION * impulse);
  }

  private velocityOf(arm: Vec): Vec {
    return add(this.velocity, cross(this.spin, arm));
  }

  /** Changes the speed of one point along `way`, as far as `most` impulse will. Returns the impulse. */
  private push(arm: Vec, way: Vec, speed: number, most: number): number {
    const twist = rotate(this.turn, over(rotate(inverse(this.turn), cross(arm, way)), this.inertia));
    const impulse = Math.min(speed / (1 + dot(cross(twist, arm), way)), most);
    this.velocity = add(this.velocity, scaled(way, impulse));
    this.spin = add(this.spin, scaled(twist, impulse));
    return impulse;
  }
}
