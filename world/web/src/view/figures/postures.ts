/** How a body of any build is held. Lengths are in leg lengths, angles in radians, and phases in cycles. */
import { clamp } from "../../model/space";
import type { Side } from "./skeleton";

const LIMBS_AT_EASE = {
  /** Where the foot is, or would be if it were flat. */
  footAhead: 0,
  footLift: 0,
  /** Up on the toe, or when negative back on the heel. */
  footRoll: 0,
  /** Toe down about the ankle, for a foot that is off the ground. */
  footDroop: 0,
  /** The height and the slope of the ground under the foot. */
  groundRise: 0,
  groundSlope: 0,
  /** `groundRise`, if the foot went steadily from one footprint to the next. */
  steadyRise: 0,
  legSpread: 0,
  armSwing: 0,
  armSpread: 0,
  elbowBend: 0,
};
const TRUNK_AT_EASE = {
  /** The least that the hips drop. They drop further if a foot is out of reach. */
  crouch: 0,
  /** The hips' turn to the right. The shoulders turn against it. */
  twist: 0,
  lean: 0,
  sway: 0,
  /** The whole body's tip forward, about the chest. */
  prone: 0,
  /** 1 has the shoulders at the waterline. */
  immersion: 0,
  /** How far the whole body is lowered, to put a seat at its origin. */
  sunk: 0,
};

export type Limbs = typeof LIMBS_AT_EASE;
export type Trunk = typeof TRUNK_AT_EASE;
export type Posture = Readonly<Record<Side, Limbs> & { trunk: Trunk }>;

export const STANDING: Posture = { left: LIMBS_AT_EASE, right: LIMBS_AT_EASE, trunk: TRUNK_AT_EASE };

export type Tread = Pick<Limbs, "groundRise" | "groundSlope">;
/** The ground under a foot that is so far ahead. */
export type Underfoot = (side: Side, ahead: number) => Tread;

export interface Pace {
  /** Two steps. */
  readonly stride: number;
  readonly plantedShare: number;
  readonly strikeAhead: number;
  readonly lift: number;
  /** The lower it is, the sooner in its swing a foot is at its highest. */
  readonly liftPower: number;
  readonly strikeRoll: number;
  readonly pushRoll: number;
}

export const WALK: Pace = {
  stride: 1.55,
  plantedShare: 0.56,
  strikeAhead: 0.35,
  lift: 0.06,
  liftPower: 0.8,
  strikeRoll: -0.24,
  pushRoll: 0.6,
};
export const RUN: Pace = {
  stride: 3.2,
  plantedShare: 0.25,
  strikeAhead: 0.3,
  lift: 0.42,
  liftPower: 0.72,
  strikeRoll: -0.1,
  pushRoll: 0.9,
};
export const STROKE = 1.3;
export const LANDING_S = 0.3;
// In leg lengths and radians.
const LEVEL_WITHIN = 0.004;

/** From 0 at `start` to 1 at `end`, gently at both. */
export function ease(value: number, start = 0, end = 1): number {
  const share = clamp((value - start) / (end - start), 0, 1);
  return share * share * (3 - 2 * share);
}

const wave = (phase: number): number => Math.cos(2 * Math.PI * phase);

/** It is `STANDING` itself on level ground. */
export function standing(underfoot: Underfoot): Posture {
  const [left, right] = [underfoot("left", 0), underfoot("right", 0)];
  if ([left, right].flatMap(Object.values).every((each) => Math.abs(each) < LEVEL_WITHIN)) return STANDING;
  const planted = (tread: Tread) => ({ ...LIMBS_AT_EASE, ...tread, steadyRise: tread.groundRise });
  return overItsFeet(planted(left), planted(right), TRUNK_AT_EASE);
}

/** The left heel strikes at phase 0. */
export function walking(phase: number, underfoot: Underfoot): Posture {
  const limbs = (side: Side, own: number): Limbs => ({
    ...stepping(WALK, own, (ahead) => underfoot(side, ahead)),
    armSwing: -0.04 - 0.36 * wave(own),
    armSpread: 0.06,
    elbowBend: 0.4 - 0.17 * wave(own - 0.06),
  });
  return overItsFeet(limbs("left", phase), limbs("right", phase + 0.5), {
    ...TRUNK_AT_EASE,
    crouch: 0.024 + 0.021 * wave(2 * phase),
    twist: 0.09 * wave(phase),
    lean: 0.05,
    sway: 0.018 * wave(phase - 0.25),
  });
}

export function running(phase: number, underfoot: Underfoot): Posture {
  const limbs = (side: Side, own: number): Limbs => ({
    ...stepping(RUN, own, (ahead) => underfoot(side, ahead)),
    armSwing: 0.05 - 0.8 * wave(own + 0.12),
    armSpread: 0.12,
    elbowBend: 1.5 - 0.25 * wave(own + 0.12),
  });
  return overItsFeet(limbs("left", phase), limbs("right", phase + 0.5), {
    ...TRUNK_AT_EASE,
    crouch: 0.075 + 0.04 * wave(2 * phase - RUN.plantedShare),
    twist: 0.13 * wave(phase + 0.12),
    lean: 0.24,
  });
}

/** The hips go by the lower foot, and not by the origin, which takes a step's whole height at once. */
function overItsFeet(left: Limbs, right: Limbs, trunk: Trunk): Posture {
  return {
    left,
    right,
    trunk: { ...trunk, crouch: trunk.crouch - Math.min(left.steadyRise, right.steadyRise) },
  };
}

/** A planted foot goes back exactly as fast as the body goes on. One in the air is between two footprints. */
function stepping(pace: Pace, cycles: number, treadAt: (ahead: number) => Tread): Limbs {
  const { stride, plantedShare, strikeRoll, pushRoll } = pace;
  const phase = cycles - Math.floor(cycles);
  const swung = Math.max(0, (phase - plantedShare) / (1 - plantedShare));
  const printAhead = pace.strikeAhead - stride * phase;
  const from = treadAt(printAhead);
  const to = swung > 0 ? treadAt(printAhead + stride) : from;
  const climb = to.groundRise - from.groundRise;
  // On steps, unlike a slope, it rises before it goes on and arrives before it comes down, to clear their edges.
  const steps = ease(Math.abs(climb - stride * Math.tan((from.groundSlope + to.groundSlope) / 2)), 0, 0.15);
  const [up, down] = climb > 0 ? [steps, 0] : [0, steps];
  const risen = ease(swung, 0.5 * down, 1 - 0.5 * up);
  const gone = ease(swung, 0.1 * up, 1 - 0.2 * down);
  return {
    ...LIMBS_AT_EASE,
    footAhead: printAhead + stride * gone,
    footLift: pace.lift * Math.sin(Math.PI * swung ** pace.liftPower),
    footRoll:
      strikeRoll * (1 - ease(phase, 0, 0.18 * plantedShare)) +
      pushRoll * ease(phase, 0.57 * plantedShare, plantedShare + 0.06) +
      (strikeRoll - pushRoll) * ease(swung, 0.2, 0.95),
    groundRise: from.groundRise + climb * risen,
    steadyRise: from.groundRise + climb * swung,
    groundSlope: from.groundSlope + (to.groundSlope - from.groundSlope) * ease(swung),
  };
}

/** Breaststroke, which keeps the head out of the water: pull, tuck, kick and glide. */
export function swimming(cycles: number): Posture {
  const phase = cycles - Math.floor(cycles);
  const pull = ease(phase, 0, 0.4) - ease(phase, 0.5, 0.85);
  const tuck = ease(phase, 0.3, 0.6) - ease(phase, 0.62, 0.85);
  const limbs = {
    ...LIMBS_AT_EASE,
    footAhead: -0.08 - 0.26 * tuck,
    footLift: 0.01 + 0.42 * tuck,
    footDroop: 0.9,
    legSpread: 0.03 + 0.4 * (ease(phase, 0.4, 0.7) - ease(phase, 0.72, 1)),
    armSwing: 2.75 - 1.9 * (ease(phase, 0.15, 0.55) - ease(phase, 0.55, 0.9)),
    armSpread: -0.12 + 1.1 * (ease(phase, 0, 0.3) - ease(phase, 0.3, 0.65)),
    elbowBend: 0.1 + 1.5 * pull * ease(phase, 0.1, 0.5),
  };
  const trunk = { ...TRUNK_AT_EASE, prone: 1.3 - 0.14 * pull, immersion: 1 - 0.05 * pull };
  return { left: limbs, right: limbs, trunk };
}

/** With no `vigour`, it is the same at every phase. */
export function treading(phase: number, vigour: number): Posture {
  const limbs = (sign: number): Limbs => ({
    ...LIMBS_AT_EASE,
    footAhead: sign * (0.12 + 0.12 * vigour * wave(phase)),
    footLift: 0.16 + 0.1 * sign * vigour * wave(phase + 0.25),
    footDroop: 0.5,
    legSpread: 0.12,
    armSwing: 1.2,
    armSpread: 0.85 + 0.35 * vigour * wave(phase),
    elbowBend: 0.5 + 0.25 * vigour * wave(phase + 0.25),
  });
  const trunk = { ...TRUNK_AT_EASE, prone: 0.15, immersion: 0.98 + 0.012 * vigour * wave(phase) };
  return { left: limbs(1), right: limbs(-1), trunk };
}

/** The arms go higher as the fall gets faster. */
export function falling(downwardMetresPerSecond: number): Posture {
  const alarm = ease(downwardMetresPerSecond, -2, 7);
  const limbs = { ...LIMBS_AT_EASE, footDroop: 0.4, legSpread: 0.08, armSwing: 0.3, elbowBend: 0.6 };
  const armSpread = 0.7 + 1.4 * alarm;
  return {
    left: { ...limbs, armSpread, footAhead: 0.2, footLift: 0.24 },
    right: { ...limbs, armSpread, footAhead: -0.18, footLift: 0.08 },
    trunk: { ...TRUNK_AT_EASE, lean: 0.14 },
  };
}

/** Tucked at the top and stretched at both ends. One that goes on down becomes a fall. */
export function jumping(downwardMetresPerSecond: number): Posture {
  const tuck = 1 - ease(Math.abs(downwardMetresPerSecond), 0.8, 4.2);
  const limbs = (sign: number): Limbs => ({
    ...LIMBS_AT_EASE,
    footAhead: 0.07 * sign + 0.06 * tuck,
    footLift: (0.44 + 0.04 * sign) * tuck,
    footDroop: 0.45 * tuck,
    legSpread: 0.06 * tuck,
    armSwing: 0.45 + 0.45 * tuck,
    armSpread: 0.35,
    elbowBend: 0.6 + 0.6 * tuck,
  });
  const tucked = { left: limbs(1), right: limbs(-1), trunk: { ...TRUNK_AT_EASE, lean: 0.1 + 0.16 * tuck } };
  const fall = difference(falling(downwardMetresPerSecond), tucked);
  const share = ease(downwardMetresPerSecond, 4.5, 8);
  return {
    left: plus(tucked.left, fall.left, share),
    right: plus(tucked.right, fall.right, share),
    trunk: plus(tucked.trunk, fall.trunk, share),
  };
}

/** The knees give, so many seconds after it has come down. */
export function landing(posture: Posture, seconds: number): Posture {
  if (!(seconds >= 0 && seconds < LANDING_S)) return posture;
  const dip = ease(seconds, 0, 0.3 * LANDING_S) - ease(seconds, 0.3 * LANDING_S, LANDING_S);
  const { crouch, lean } = posture.trunk;
  return { ...posture, trunk: { ...posture.trunk, crouch: crouch + 0.2 * dip, lean: lean + 0.2 * dip } };
}

export function difference(a: Posture, b: Posture): Posture {
  return {
    left: plus(a.left, b.left, -1),
    right: plus(a.right, b.right, -1),
    trunk: plus(a.trunk, b.trunk, -1),
  };
}

/** `base` with a share of `extra` added to each figure. */
export function plus<T extends Limbs | Trunk>(base: T, extra: T, share: number): T {
  const sum: Record<string, number> = { ...base };
  for (const [name, value] of Object.entries(extra)) sum[name] = (sum[name] as number) + value * share;
  return sum as T;
}
