/** What a figure is doing, how far through its stride it is, and the passage from one doing to the next. */
import { flightVelocity, journeyLeg, TICKS_PER_SECOND, transformAt } from "../../model/motion";
import { clamp, levelDistance, ORIGIN, rotate, subtract, type Vec, vec } from "../../model/space";
import type { Components, JourneyComponent, TransformComponent, Waypoint } from "../../wire/generated";
import {
  ease,
  FIRST_STEP,
  falling,
  type Posture,
  plus,
  STANDING,
  STRIDE,
  STROKE,
  swimming,
  treading,
  walking,
} from "./postures";

type Doing = "stand" | "walk" | "swim" | "tread" | "fall";

const EASING_S: Record<Doing, number> = { stand: 0.45, walk: 0.25, swim: 0.6, tread: 0.7, fall: 0.25 };
// Treading water dies down, so that a world at rest needs no frames.
const TREADING_S = 8;
const TREADS_A_SECOND = 0.7;
const WATERLINE_M = 0.01;
const STEEPEST_SLOPE = 0.8;

/** One for each entity. Only this module reads it. */
export interface GaitState {
  doing: Doing | null;
  sinceTicks: number;
  posedAtTicks: number;
  /** In leg lengths. */
  travelled: number;
  posture: Posture;
  /** How the last posture differed from the new one when the doing changed. It fades away. */
  leftover: Posture | null;
  last: { position: Vec; journey: JourneyComponent | undefined; alongM: number } | null;
}

export function newGaitState(): GaitState {
  return {
    doing: null,
    sinceTicks: -Infinity,
    posedAtTicks: -Infinity,
    travelled: 0,
    posture: STANDING,
    leftover: null,
    last: null,
  };
}

export function isSettling(state: GaitState, ticks: number): boolean {
  if (!state.doing) return false;
  return secondsAtIt(state, ticks) < (state.doing === "tread" ? TREADING_S : EASING_S[state.doing]);
}

/** Brings the state up to `ticks`. `legM` is the leg's length at the entity's scale. */
export function advance(
  state: GaitState,
  components: Components,
  ticks: number,
  isAfloat: boolean,
  legM: number,
): Posture {
  const transform = transformAt(components, ticks);
  const doing = doingOf(components, ticks, transform.Position, isAfloat);
  const movedLegs = travel(state, components.journey, transform, ticks) / legM;
  const hasChanged = state.doing !== null && doing !== state.doing;
  // After a mere hesitation, as between two journeys, the stride carries on where it was.
  const setsOff = hasChanged && doing === "walk" && !isSettling(state, ticks);
  state.travelled = (setsOff ? FIRST_STEP * STRIDE : state.travelled) + movedLegs;
  state.doing = doing;
  // The clock is put back a little now and then, and a long way by a restored world.
  if (hasChanged || ticks < state.sinceTicks) state.sinceTicks = ticks;
  if (setsOff)
    state.sinceTicks = clamp(components.journey?.StartTimeTicks ?? ticks, state.posedAtTicks, ticks);
  state.posedAtTicks = ticks;
  const wanted = postureOf(state, components, ticks, legM, state.travelled);
  if (hasChanged) {
    const atChange = postureOf(state, components, ticks, legM, state.travelled - movedLegs);
    state.leftover = {
      left: plus(state.posture.left, atChange.left, -1),
      right: plus(state.posture.right, atChange.right, -1),
      trunk: plus(state.posture.trunk, atChange.trunk, -1),
    };
  }
  const share = secondsAtIt(state, ticks) / EASING_S[doing];
  if (share >= 1) state.leftover = null;
  state.posture = state.leftover ? eased(wanted, state.leftover, share, doing === "stand") : wanted;
  return state.posture;
}

const secondsAtIt = (state: GaitState, ticks: number): number =>
  (ticks - state.sinceTicks) / TICKS_PER_SECOND;

function doingOf({ journey, physics }: Components, ticks: number, at: Vec, isAfloat: boolean): Doing {
  if (!journey && physics?.Origin && !physics.Acceleration) return "fall";
  // A journey is a swim if any of it is, so the banks are told from the water by their height.
  const isInWater = isAfloat || Boolean(journey?.Swimming && Math.abs(at.Y) < WATERLINE_M);
  const isUnderWay =
    journey && ticks < journey.EndTimeTicks && levelDistance(...journeyLeg(journey, ticks)) > 0;
  if (isUnderWay) return isInWater ? "swim" : "walk";
  return isInWater ? "tread" : "stand";
}

/** Metres gone on the level since the last call. */
function travel(
  state: GaitState,
  journey: JourneyComponent | undefined,
  { Position: position, Rotation: rotation }: TransformComponent,
  ticks: number,
): number {
  const { last } = state;
  const alongM = journey ? distanceAlong(journey, ticks) : 0;
  state.last = { position, journey, alongM };
  if (!last || !journey) return alongM;
  if (journey === last.journey) return alongM - last.alongM;
  const [moved, ahead] = [subtract(position, last.position), rotate(rotation, vec(0, 0, 1))];
  return moved.X * ahead.X + moved.Z * ahead.Z;
}

function distanceAlong({ Waypoints: points }: JourneyComponent, ticks: number): number {
  let metres = 0;
  for (let index = 1; index < points.length; index++) {
    const [a, b] = [points[index - 1] as Waypoint, points[index] as Waypoint];
    if (ticks <= a.Ticks) break;
    metres += levelDistance(a, b) * Math.min((ticks - a.Ticks) / (b.Ticks - a.Ticks), 1);
  }
  return metres;
}

function postureOf(
  state: GaitState,
  { journey, physics }: Components,
  ticks: number,
  legM: number,
  travelled: number,
): Posture {
  if (state.doing === "walk" && journey)
    return walking(travelled / STRIDE, (ahead) => riseAhead(journey, ticks, ahead * legM) / legM);
  if (state.doing === "swim") return swimming(travelled / STROKE);
  if (state.doing === "fall") return falling(-(physics ? flightVelocity(physics, ticks) : ORIGIN).Y);
  if (state.doing !== "tread") return STANDING;
  const seconds = Math.min(secondsAtIt(state, ticks), TREADING_S);
  return treading(seconds * TREADS_A_SECOND, 1 - ease(seconds, TREADING_S / 2, TREADING_S));
}

/** The journey follows the ground, so it says how high a foot must be. Past its ends, the slope carries on. */
function riseAhead(journey: JourneyComponent, ticks: number, metres: number): number {
  const heightAt = (when: number) => {
    const [a, b] = journeyLeg(journey, when);
    return a.Y + ((b.Y - a.Y) * (when - a.Ticks)) / (b.Ticks - a.Ticks);
  };
  const rise = heightAt(ticks + (metres / journey.SpeedMetersPerSecond) * TICKS_PER_SECOND) - heightAt(ticks);
  const most = Math.abs(metres) * STEEPEST_SLOPE;
  return clamp(rise || 0, -most, most);
}

/** In coming to a stand the feet step into place one after the other, the one in the air first. */
function eased(wanted: Posture, leftover: Posture, share: number, isHalting: boolean): Posture {
  const leftIsFirst = leftover.left.footLift > leftover.right.footLift;
  const limbs = (side: "left" | "right") => {
    const from = leftover[side];
    const now = plus(wanted[side], from, 1 - ease(share));
    // A foot that has to move must be off the ground at once.
    if (!isHalting && from.footLift < 0)
      return { ...now, footLift: wanted[side].footLift + from.footLift * Math.max(0, 1 - 4 * share) };
    if (!isHalting) return now;
    const stepped = leftIsFirst === (side === "left") ? ease(share, 0, 0.55) : ease(share, 0.45, 1);
    const clearance = 0.14 * Math.abs(from.footAhead) * Math.sin(Math.PI * stepped);
    const footLift = from.footLift * (1 - stepped) + clearance;
    return { ...now, footAhead: from.footAhead * (1 - stepped), footLift };
  };
  return {
    left: limbs("left"),
    right: limbs("right"),
    trunk: plus(wanted.trunk, leftover.trunk, 1 - ease(share)),
  };
}
