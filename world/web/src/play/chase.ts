/** What the camera does for somebody who is aboard: it stands back to suit the ride, and swings in behind it. */
import {
  add,
  bearingOf,
  length,
  ORIGIN,
  scaled,
  shortWay,
  subtract,
  type Turn,
  type Vec,
} from "../model/space";
import type { Box } from "../view/shapes/shape";
import type { EntityId } from "../wire/generated";
import { eased, type Orbit } from "./orbit";

export const ON_FOOT_M = 7;

const LEAST_M = 2.2;
const M_PER_M_ACROSS = 1.3;
const PITCH_RAD = 0.26;
const SWING_RATE = 3.5;
const STEP_ACROSS_RATE = 6;
const LOOKING_ROUND_S = 1.5;
// Further than anybody boards or alights, so they were sent away.
const SENT_BEYOND_M = 20;

export class Chase {
  private framedM = ON_FOOT_M;
  private aboard: EntityId | null = null;
  private shown = ORIGIN;
  /** From the body to where the camera looks, just after getting on or off. */
  private gap = ORIGIN;
  private isSwinging = false;
  private lookingRoundS = 0;

  constructor(private readonly orbit: Orbit) {}

  get isEasing(): boolean {
    return this.isSwinging || length(this.gap) > 0;
  }

  /** For a new body, whose camera starts at the usual distance. */
  reset(): void {
    this.framedM = ON_FOOT_M;
  }

  /** The player has turned the camera, and may keep it so for a moment. */
  lookRound(): void {
    [this.lookingRoundS, this.isSwinging] = [LOOKING_ROUND_S, false];
  }

  /** `box` is the ride's, or null on foot. Whatever zoom the player has chosen is kept in proportion. */
  frame(box: Box | null): void {
    const framedM = box ? LEAST_M + M_PER_M_ACROSS * length(subtract(box.high, box.low)) : ON_FOOT_M;
    if (framedM === this.framedM) return;
    this.orbit.zoom(framedM / this.framedM, Number.POSITIVE_INFINITY);
    [this.framedM, this.isSwinging, this.lookingRoundS] = [framedM, box !== null, 0];
  }

  /** Where to look, for a body that is at `at`. */
  follow(at: Vec, aboard: EntityId | null, easingSeconds: number): Vec {
    if (aboard !== this.aboard) [this.aboard, this.gap] = [aboard, subtract(this.shown, at)];
    const gapM = length(this.gap);
    const leftM = gapM > SENT_BEYOND_M ? 0 : eased(gapM, 0, STEP_ACROSS_RATE, easingSeconds);
    this.gap = leftM ? scaled(this.gap, leftM / gapM) : ORIGIN;
    this.shown = leftM ? add(at, this.gap) : at;
    return this.shown;
  }

  swingBehind(facing: Turn, isMoving: boolean, seconds: number, easingSeconds: number): void {
    this.lookingRoundS = Math.max(this.lookingRoundS - seconds, 0);
    if (!this.isSwinging && (!isMoving || this.lookingRoundS > 0)) return;
    const { orbit } = this;
    const offRad = shortWay(bearingOf(facing) - orbit.bearingRad);
    const tiltRad = this.isSwinging ? PITCH_RAD - orbit.pitchRad : 0;
    const [turn, tilt] = [offRad, tiltRad].map((rad) => eased(0, rad, SWING_RATE, easingSeconds)) as [
      number,
      number,
    ];
    orbit.turn(turn, tilt);
    this.isSwinging &&= tilt !== tiltRad || (turn !== offRad && !isMoving);
  }
}
