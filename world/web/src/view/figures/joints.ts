/** Turns a posture into the places of one figure's parts. */
import type { PlacedPart } from "../../model/placement";
import {
  aboutAxis,
  add,
  compose,
  ORIGIN,
  rotate,
  subtract,
  type Turn,
  UNTURNED,
  type Vec,
  vec,
} from "../../model/space";
import { bendOf, footingOf, shortfall } from "./legs";
import type { Posture } from "./postures";
import { bottomOf, SIDES, type Skeleton, topOf } from "./skeleton";

/** From where a part is as designed to where it is now: a turn about the origin, and then a shift. */
interface Move {
  readonly turn: Turn;
  readonly shift: Vec;
}

const STILL: Move = { turn: UNTURNED, shift: ORIGIN };
const SHOULDER_COUNTER_TURN = 1.3;

const pitch = (radians: number): Turn => aboutAxis(vec(1, 0, 0), radians);
const yaw = (radians: number): Turn => aboutAxis(vec(0, 1, 0), radians);
const roll = (radians: number): Turn => aboutAxis(vec(0, 0, 1), radians);
const moved = (move: Move, point: Vec): Vec => add(rotate(move.turn, point), move.shift);
const shifted = (move: Move, by: Vec): Move => ({ turn: move.turn, shift: add(move.shift, by) });

/** The joint goes where its carrier takes it. `turn` is in the design's frame, not the carrier's. */
function hinged(carrier: Move, joint: Vec, turn: Turn): Move {
  return { turn, shift: subtract(moved(carrier, joint), rotate(turn, joint)) };
}

export function posed(skeleton: Skeleton, placed: readonly PlacedPart[], posture: Posture): PlacedPart[] {
  const { prone, immersion, sunk } = posture.trunk;
  const { chest, legM } = skeleton;
  const whole = shifted(hinged(STILL, chest, pitch(prone)), vec(0, -immersion * chest.Y - sunk * legM, 0));
  const { hips, limbs } = movesOf(skeleton, placed, posture);
  const done = new Map<PlacedPart | null, { move: Move; now: PlacedPart }>();
  return placed.map((each) => {
    const carrier = done.get(each.parent);
    const move = limbs.get(each.part.Id) ?? carrier?.move ?? hips;
    const pivot = moved(whole, moved(move, each.pivot));
    const rotation = compose(whole.turn, compose(move.turn, each.rotation));
    const now = { ...each, parent: carrier?.now ?? null, pivot, rotation };
    done.set(each, { move, now });
    return now;
  });
}

/** Limbs follow one another as a body's do, whatever their parts' parents are. */
function movesOf(
  { ids, legs, legM }: Skeleton,
  placed: readonly PlacedPart[],
  posture: Posture,
): { hips: Move; limbs: Map<string, Move> } {
  const limbs = new Map<string, Move>();
  const hang = (tag: string, carrier: Move, turn: Turn, jointOf: (part: PlacedPart) => Vec = topOf): Move => {
    const id = ids.get(tag);
    const part = placed.find((each) => each.part.Id === id);
    if (!part) return carrier;
    const move = hinged(carrier, jointOf(part), turn);
    limbs.set(part.part.Id, move);
    return move;
  };

  const { crouch, twist, lean, sway, prone } = posture.trunk;
  const twisted = hinged(STILL, vec(0, 0, legs.left.hip.Z), yaw(twist));
  const stances = SIDES.map((side) => ({
    side,
    leg: legs[side],
    footing: footingOf(legs[side], posture[side], legM),
  }));
  const needs = stances.map(({ leg, footing }) => shortfall(leg, moved(twisted, leg.hip), footing.ankle));
  const hips = shifted(twisted, vec(0, -Math.max(crouch * legM, ...needs), 0));
  hang("root", hips, hips.turn);
  const shoulders = compose(yaw(-SHOULDER_COUNTER_TURN * twist), compose(pitch(lean), roll(sway)));
  const torso = hang("torso", hips, shoulders, bottomOf);
  hang("head", torso, pitch(0.4 * lean - 0.75 * prone), bottomOf);

  for (const { side, leg, footing } of stances) {
    const { legSpread, armSwing, armSpread, elbowBend } = posture[side];
    const outward = side === "left" ? -1 : 1;
    const bend = bendOf(leg, moved(hips, leg.hip), footing);
    const spread = (radians: number) => compose(roll(outward * legSpread), pitch(radians));
    const thigh = hang(`upper_leg_${side}`, shifted(hips, bend.drawnUp), spread(-bend.thigh));
    const shin = hang(`lower_leg_${side}`, thigh, spread(-bend.shin));
    hang(`foot_${side}`, shin, spread(footing.pitch));

    const arm = compose(shoulders, compose(pitch(-armSwing), roll(outward * armSpread)));
    const upperArm = hang(`upper_arm_${side}`, torso, arm);
    const forearm = hang(`lower_arm_${side}`, upperArm, compose(arm, pitch(-elbowBend)));
    hang(`hand_${side}`, forearm, compose(forearm.turn, pitch(-0.15 * elbowBend)));
  }
  return { hips, limbs };
}
