/** What a figure is doing, how far through its stride it is, and the passage from one doing to the next. */
import { journeyOf } from "../../model/laps";
import { flightVelocity, journeyLeg, TICKS_PER_SECOND, transformAt } from "../../model/motion";
import { clamp, levelDistance, ORIGIN, rotate, subtract, type Vec, vec } from "../../model/space";
import type { Components, JourneyComponent, TransformComponent, Waypoint } from "../../wire/generated";
import { type Soundings, type Surface, underfoot } from "./ground";
import {
  difference,
  ease,
  falling,
  jumping,
  landing,
  type Pace,
  type Posture,
  plus,
  RUN,
  running,
  STANDING,
  STROKE,
  standing,
  swimming,
  treading,
  type Underfoot,
  WALK,
  walking,
} from "./postures";
import type { Skeleton } from "./skeleton";

const EASING_S = { stand: 0.45, walk: 0.25, run: 0.2, swim: 0.6, tread: 0.7, jump: 0.15, fall: 0.25 };

type Doing = keyof typeof EASING_S;

const PACES: Partial<Record<Doing, Pace>> = { walk: WALK, run: RUN };
// Any animal breaks into a run at about this speed squared over the length of its leg, in m/s².
const RUNS_FROM = 7;
// Treading water dies down, so that a world at rest needs no frames.
const TREADING_S = 8;
const TREADS_A_SECOND = 0.7;
const WATERLINE_M = 0.01;

/** One for each entity. Only this module reads it. */
export interface GaitState {
  doing: Doing | null;
  sinceTicks: number;
  posedAtTicks: number;
  landedTicks: number;
  /** Strides or strokes. */
  cycles: number;
  soundings: Soundings;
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
    landedTicks: -Infinity,
    cycles: 0,
    soundings: [],
    posture: STANDING,
    leftover: null,
    last: null,
  };
}

export function isSettling(state: GaitState, ticks: number): boolean {
  if (!state.doing) return false;
  return secondsAtIt(state, ticks) < (state.doing === "tread" ? TREADING_S : EASING_S[state.doing]);
}

/** Brings the state up to `ticks`. */
export function advance(
  state: GaitState,
  components: Components,
  ticks: number,
  isAfloat: boolean,
  skeleton: Skeleton,
  surface?: Surface,
): Posture {
  const [journey, scale] = [journeyOf(components, ticks), components.visual?.Scale ?? 1];
  const [transform, legM] = [transformAt(components, ticks), skeleton.legM * scale];
  const doing = doingOf(state, { ...components, journey }, ticks, transform.Position, isAfloat, legM);
  const pace = PACES[doing];
  const moved = travel(state, journey, transform, ticks) / legM / (pace?.stride ?? STROKE);
  const hasChanged = state.doing !== null && doing !== state.doing;
  if (hasChanged && isAloft(state.doing) && (pace || doing === "stand")) state.landedTicks = ticks;
  // After a mere hesitation, as between two journeys, or a change of pace, the stride carries on where it was.
  const setsOff = pace && hasChanged && !isSettling(state, ticks) && !PACES[state.doing ?? "stand"];
  // It sets off with the left foot under its hip, as it is when standing.
  state.cycles = (setsOff ? pace.strikeAhead / pace.stride : state.cycles) + moved;
  state.doing = doing;
  // The clock is put back a little now and then, and a long way by a restored world.
  if (hasChanged || ticks < state.sinceTicks) state.sinceTicks = ticks;
  if (setsOff) state.sinceTicks = clamp(journey?.StartTimeTicks ?? ticks, state.posedAtTicks, ticks);
  state.posedAtTicks = ticks;
  if (!pace) state.soundings = [];
  const stand = { skeleton, scale, transform, ticks, journey: pace && journey };
  // What is carrying it may not have been drawn in its new place yet.
  const ground = underfoot(stand, pace || !journey ? surface : undefined, state.soundings);
  const wanted = postureOf(state, components, ticks, ground, state.cycles);
  if (hasChanged) {
    const atChange = postureOf(state, components, ticks, ground, state.cycles - moved);
    state.leftover = difference(state.posture, atChange);
  }
  const share = secondsAtIt(state, ticks) / EASING_S[doing];
  if (share >= 1) state.leftover = null;
  state.posture = state.leftover ? eased(wanted, state.leftover, share, doing === "stand") : wanted;
  return isAloft(doing)
    ? state.posture
    : landing(state.posture, (ticks - state.landedTicks) / TICKS_PER_SECOND);
}

const isAloft = (doing: Doing | null): boolean => doing === "jump" || doing === "fall";

const secondsAtIt = (state: GaitState, ticks: number): number =>
  (ticks - state.sinceTicks) / TICKS_PER_SECOND;

function doingOf(
  { doing: before }: GaitState,
  { journey, physics }: Components,
  ticks: number,
  at: Vec,
  isAfloat: boolean,
  legM: number,
): Doing {
  if (!journey && physics?.Origin && !physics.Acceleration)
    return before === "jump" || (physics.Velocity?.Y ?? 0) > 0 ? "jump" : "fall";
  // A journey is a swim if any of it is, so the banks are told from the water by their height.
  const isInWater = isAfloat || Boolean(journey?.Swimming && Math.abs(at.Y) < WATERLINE_M);
  const isUnderWay =
    journey && ticks < journey.EndTimeTicks && levelDistance(...journeyLeg(journey, ticks)) > 0;
  if (!isUnderWay) return isInWater ? "tread" : "stand";
  if (isInWater) return "swim";
  return journey.SpeedMetersPerSecond ** 2 > RUNS_FROM * legM ? "run" : "walk";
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
  { physics }: Components,
  ticks: number,
  ground: Underfoot,
  cycles: number,
): Posture {
  if (state.doing === "walk") return walking(cycles, ground);
  if (state.doing === "run") return running(cycles, ground);
  if (state.doing === "swim") return swimming(cycles);
  if (state.doing === "stand") return standing(ground);
  const downward = -(physics ? flightVelocity(physics, ticks) : ORIGIN).Y;
  if (state.doing === "jump") return jumping(downward);
  if (state.doing === "fall") return falling(downward);
  const seconds = Math.min(secondsAtIt(state, ticks), TREADING_S);
  return treading(seconds * TREADS_A_SECOND, 1 - ease(seconds, TREADING_S / 2, TREADING_S));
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
