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
};

export type Limbs = typeof LIMBS_AT_EASE;
export type Trunk = typeof TRUNK_AT_EASE;
export type Posture = Readonly<Record<Side, Limbs> & { trunk: Trunk }>;

export const STANDING: Posture = { left: LIMBS_AT_EASE, right: LIMBS_AT_EASE, trunk: TRUNK_AT_EASE };

/** Two steps. */
export const STRIDE = 1.55;
export const STROKE = 1.3;
const PLANTED_SHARE = 0.56;
const STRIKE_AHEAD = 0.35;
const [STRIKE_ROLL, PUSH_ROLL] = [-0.24, 0.6];
/** The phase at which the left foot is under its hip, as it is when standing. */
export const FIRST_STEP = STRIKE_AHEAD / STRIDE;

/** From 0 at `start` to 1 at `end`, gently at both. */
export function ease(value: number, start = 0, end = 1): number {
  const share = clamp((value - start) / (end - start), 0, 1);
  return share * share * (3 - 2 * share);
}

const wave = (phase: number): number => Math.cos(2 * Math.PI * phase);

/** The left heel strikes at phase 0. `riseAt` gives the ground's height so far ahead. */
export function walking(phase: number, riseAt: (ahead: number) => number): Posture {
  const limbs = (own: number): Limbs => {
    const foot = footAt(own - Math.floor(own));
    const [behind, before] = [riseAt(foot.footAhead - 0.1), riseAt(foot.footAhead + 0.1)];
    return {
      ...LIMBS_AT_EASE,
      ...foot,
      groundRise: (behind + before) / 2,
      groundSlope: Math.atan2(before - behind, 0.2),
      armSwing: -0.04 - 0.36 * wave(own),
      armSpread: 0.06,
      elbowBend: 0.4 - 0.17 * wave(own - 0.06),
    };
  };
  const trunk = {
    ...TRUNK_AT_EASE,
    crouch: 0.024 + 0.021 * wave(2 * phase),
    twist: 0.09 * wave(phase),
    lean: 0.05,
    sway: 0.018 * wave(phase - 0.25),
  };
  return { left: limbs(phase), right: limbs(phase + 0.5), trunk };
}

/** A planted foot goes back exactly as fast as the body goes on. */
function footAt(phase: number): Pick<Limbs, "footAhead" | "footLift" | "footRoll"> {
  const swung = Math.max(0, (phase - PLANTED_SHARE) / (1 - PLANTED_SHARE));
  return {
    footAhead: STRIKE_AHEAD + STRIDE * (ease(swung) - phase),
    footLift: 0.06 * Math.sin(Math.PI * swung ** 0.8),
    footRoll:
      STRIKE_ROLL * (1 - ease(phase, 0, 0.1)) +
      PUSH_ROLL * ease(phase, 0.32, PLANTED_SHARE + 0.06) +
      (STRIKE_ROLL - PUSH_ROLL) * ease(swung, 0.2, 0.95),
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

/** `base` with a share of `extra` added to each figure. */
export function plus<T extends Limbs | Trunk>(base: T, extra: T, share: number): T {
  const sum: Record<string, number> = { ...base };
  for (const [name, value] of Object.entries(extra)) sum[name] = (sum[name] as number) + value * share;
  return sum as T;
}
