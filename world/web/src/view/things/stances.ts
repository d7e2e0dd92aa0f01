/** What the client adds to the server's transform: growth, spin and an eased heading. */
import { driveEndTicks } from "../../model/driving";
import { setsOffTicks } from "../../model/laps";
import { flightSeconds, TICKS_PER_SECOND } from "../../model/motion";
import {
  aboutAxis,
  add,
  clamp,
  compose,
  inverse,
  length,
  rotate,
  scaled,
  subtract,
  type Turn,
  UNTURNED,
  type Vec,
} from "../../model/space";
import type { Components, PhysicsComponent } from "../../wire/generated";
import type { Stance } from "../shapes/model";
import { unit } from "../shapes/shape";

const SAPLING_SHARE = 0.12;
// A tree takes minutes to grow, which is not worth every frame.
const GROWTH_STEPS = 200;
const TURNING_S = 0.08;
const TURNED_WITHIN_RAD = 0.004;

export function scaleAt({ visual, growth }: Components, ticks: number): number {
  const scale = visual?.Scale ?? 1;
  if (!growth) return scale;
  const share = clamp(
    (ticks - growth.StartTimeTicks) / (growth.MatureTimeTicks - growth.StartTimeTicks),
    0,
    1,
  );
  return scale * (SAPLING_SHARE + ((1 - SAPLING_SHARE) * Math.floor(share * GROWTH_STEPS)) / GROWTH_STEPS);
}

/** When the leg, journey, arc or roll that a thing is on ends. */
export function arrivalTicks({ drive, journey, physics }: Components): number {
  if (drive) return driveEndTicks(drive);
  if (journey) return journey.EndTimeTicks;
  if (!physics?.Origin) return -Infinity;
  return (physics.StartTimeTicks ?? 0) + (physics.DurationSeconds ?? 0) * TICKS_PER_SECOND;
}

export function isGoing(components: Components, ticks: number): boolean {
  return components.lap ? setsOffTicks(components.lap, ticks) <= ticks : ticks < arrivalTicks(components);
}

/** `earlier`, and on top of it what this leg has turned. */
export function spunBy(physics: PhysicsComponent | undefined, ticks: number, earlier: Turn): Turn {
  if (!physics?.Origin || !physics.Spin || length(physics.Spin) === 0) return earlier;
  return compose(
    aboutAxis(unit(physics.Spin), length(physics.Spin) * flightSeconds(physics, ticks)),
    earlier,
  );
}

/** Turned about `middle`, a point of the design. */
export function spunAbout(stance: Stance, middle: Vec, spin: Turn): Stance {
  if (spin === UNTURNED) return stance;
  const arm = rotate(stance.rotation, scaled(middle, stance.scale));
  const position = add(stance.position, subtract(arm, rotate(spin, arm)));
  return { position, rotation: compose(spin, stance.rotation), scale: stance.scale };
}

/** Gives `wanted` itself once it is as good as there. */
export function turnedToward(shown: Turn, wanted: Turn, seconds: number): Turn {
  const gap = compose(inverse(wanted), shown);
  const leftRad = 2 * Math.atan2(length(gap), Math.abs(gap.W)) * Math.exp(-seconds / TURNING_S);
  if (!(leftRad > TURNED_WITHIN_RAD)) return wanted;
  return compose(wanted, aboutAxis(unit(gap), gap.W < 0 ? -leftRad : leftRad));
}
