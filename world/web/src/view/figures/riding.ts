/** How a rider is held. Its origin is at the seat, and places here are metres from there, in its own frame. */
import { add, clamp, length, scaled, subtract, type Vec, vec } from "../../model/space";
import type { AssetPart, RidingComponent } from "../../wire/generated";
import { type Limbs, type Posture, STANDING } from "./postures";
import { type Leg, SIDES, type Side, type Skeleton } from "./skeleton";

/** What is ridden, as it is now drawn. */
export interface Mount {
  readonly profile: string | null;
  readonly parts: readonly { readonly part: AssetPart; readonly pivot: Vec }[];
}

/** For the right hand. */
const GRIPS: Partial<Record<string, Vec>> = {
  car: vec(0.17, 0.4, 0.47),
  boat: vec(0.17, 0.4, 0.47),
  plane: vec(0.17, 0.4, 0.47),
  bicycle: vec(0.24, 0.22, 0.52),
  scooter: vec(0.2, 0.92, 0.42),
};
const FOOTWELL_M = 0.22;
const RESTING_PEDALS: Record<Side, Vec> = { left: vec(-0.13, -0.57, 0.34), right: vec(0.13, -0.57, 0.04) };
const PEDAL_TOP_M = 0.02;
// A limb is never quite straight.
const SLACK = 0.97;
const [MOST_LEAN, LEAN_STEP] = [0.9, 0.03];

export function riding(skeleton: Skeleton, scale: number, on: RidingComponent, mount?: Mount): Posture {
  const profile = (on.Seat === null && mount?.profile) || "";
  const inDesign = (place: Vec) => scaled(place, 1 / scale);
  const grip = GRIPS[profile];
  if (on.Standing) return grip ? holding(skeleton, scooting(), inDesign(grip)) : skating();
  const { legs, legM, seatM } = skeleton;
  const sunkM = legs.left.hip.Y - seatM;
  const limbs = (side: Side): Limbs => {
    const leg = legs[side];
    const floorM = (mount?.profile ? FOOTWELL_M : Math.max(on.Offset.Y, 0)) / scale;
    const ankle =
      profile === "bicycle" && mount
        ? onAPedal(leg, inDesign(pedalOf(side, on, mount)))
        : onAFloor(leg, seatM, floorM);
    return { ...STANDING[side], ...reachingFor(leg, add(ankle, vec(0, sunkM, 0)), legM) };
  };
  const trunk = { ...STANDING.trunk, sunk: sunkM / legM };
  const seated = { left: limbs("left"), right: limbs("right"), trunk };
  const lap = vec(legs.right.hip.X * 1.3, 2.4 * seatM, legs.right.hip.Z + 0.33 * legM);
  return grip ? holding(skeleton, seated, inDesign(grip)) : holding(skeleton, seated, lap, 0);
}

function skating(): Posture {
  const limbs = { ...STANDING.left, legSpread: -0.06, armSpread: 0.55, elbowBend: 0.45 };
  return {
    left: { ...limbs, footAhead: 0.19, armSwing: 0.5 },
    right: { ...limbs, footAhead: -0.27, armSwing: -0.45 },
    trunk: { ...STANDING.trunk, crouch: 0.13, lean: 0.2, twist: 0.12 },
  };
}

function scooting(): Posture {
  const limbs = { ...STANDING.left, legSpread: -0.08 };
  return {
    left: { ...limbs, footAhead: 0.1 },
    right: { ...limbs, footAhead: -0.22 },
    trunk: { ...STANDING.trunk, crouch: 0.06 },
  };
}

/** The thigh is level, and the shin hangs from it, or slopes forward where the floor is too near. */
function onAFloor({ hip, knee, ankle, sole }: Leg, seatM: number, floorM: number): Vec {
  const [thighM, shinM] = [hip.Y - (knee ?? ankle).Y, (knee ?? ankle).Y - ankle.Y];
  const dropM = Math.min(seatM + floorM - sole.below, shinM);
  const spareM = Math.sqrt(Math.max(shinM ** 2 - dropM ** 2, 0));
  return vec(ankle.X, seatM - dropM, hip.Z + thighM + 0.6 * spareM);
}

const onAPedal = ({ sole }: Leg, pedal: Vec): Vec => add(pedal, vec(0, sole.below, -sole.ahead / 2));

/** Of what hangs from the crank on that side, the part furthest from its axle. */
function pedalOf(side: Side, { Offset: seat }: RidingComponent, { parts }: Mount): Vec {
  const crank = parts.find(({ part }) => part.SemanticTag === "crank");
  if (!crank) return RESTING_PEDALS[side];
  const outward = side === "left" ? -1 : 1;
  const radiusOf = (pivot: Vec) => Math.hypot(pivot.Y - crank.pivot.Y, pivot.Z - crank.pivot.Z);
  const [pedal] = parts
    .filter(({ part, pivot }) => part.Parent === crank.part.Id && (pivot.X - crank.pivot.X) * outward > 0.01)
    .map(({ pivot }) => pivot)
    .sort((a, b) => radiusOf(b) - radiusOf(a));
  return pedal ? add(subtract(pedal, seat), vec(0, PEDAL_TOP_M, 0)) : RESTING_PEDALS[side];
}

/** Short legs dangle, and do not draw the hips off the seat. `wanted` is in the standing figure's frame. */
function reachingFor({ hip, ankle }: Leg, wanted: Vec, legM: number): Partial<Limbs> {
  const way = { ...subtract(wanted, hip), X: 0 };
  const share = Math.min(1, (SLACK * (hip.Y - ankle.Y)) / length(way));
  const moved = subtract(add(hip, scaled(way, share)), ankle);
  return { footAhead: moved.Z / legM, groundRise: moved.Y / legM, legSpread: 0.04 };
}

/** It leans as far as it must for its hands to reach. */
function holding(skeleton: Skeleton, posture: Posture, grip: Vec, mostLean = MOST_LEAN): Posture {
  const { arm, waist, chest, legM } = skeleton;
  const loweredM = (posture.trunk.sunk + posture.trunk.crouch) * legM;
  const back = subtract(chest, waist);
  const wayAt = (lean: number): Vec => {
    const [sin, cos] = [Math.sin(lean), Math.cos(lean)];
    const turned = vec(arm.outM, back.Y * cos - back.Z * sin - loweredM, back.Y * sin + back.Z * cos);
    return subtract(grip, add({ ...waist, X: 0 }, turned));
  };
  const armM = arm.upperM + arm.lowerM;
  let lean = 0;
  while (lean < mostLean && length(wayAt(lean)) > SLACK * armM) lean += LEAN_STEP;
  const way = wayAt(lean);
  const spanM = Math.min(length(way), armM);
  const corner = (near: number, far: number) =>
    near * far === 0 ? 0 : Math.acos(clamp((near ** 2 + spanM ** 2 - far ** 2) / (2 * near * spanM), -1, 1));
  const atShoulder = corner(arm.upperM, arm.lowerM);
  const arms = {
    armSwing: Math.atan2(way.Z, -way.Y) - atShoulder + lean,
    armSpread: Math.asin(clamp(way.X / (spanM * Math.cos(atShoulder)), -1, 1)),
    elbowBend: atShoulder + corner(arm.lowerM, arm.upperM),
  };
  const [left, right] = SIDES.map((side) => ({ ...posture[side], ...arms })) as [Limbs, Limbs];
  return { left, right, trunk: { ...posture.trunk, lean } };
}
