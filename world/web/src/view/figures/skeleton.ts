/** A figure's limbs, found by their tags and measured. */
import { type PlacedPart, place } from "../../model/placement";
import { add, length, rotate, subtract, type Vec, vec } from "../../model/space";
import type { AssetPart } from "../../wire/generated";

export const SIDES = ["left", "right"] as const;
export type Side = (typeof SIDES)[number];

const NEEDED = [
  "root",
  "torso",
  "head",
  ...SIDES.flatMap((side) => [`upper_arm_${side}`, `upper_leg_${side}`]),
];
const SHORTEST_LEG_M = 0.001;

export interface Leg {
  readonly hip: Vec;
  readonly knee: Vec | null;
  /** The leg's end, if it has no foot. */
  readonly ankle: Vec;
  readonly hasFoot: boolean;
  /** How far the sole is below the ankle, and how far it reaches behind and ahead of it. */
  readonly sole: { readonly below: number; readonly behind: number; readonly ahead: number };
}

export interface Skeleton {
  readonly rest: readonly PlacedPart[];
  /** The id of the first part with each tag. */
  readonly ids: ReadonlyMap<string, string>;
  readonly legs: Readonly<Record<Side, Leg>>;
  /** From hip to sole. */
  readonly legM: number;
  /** The point between the shoulders. */
  readonly chest: Vec;
  /** What the torso leans about. */
  readonly waist: Vec;
  /** How far the hips are above what it sits on. */
  readonly seatM: number;
  /** From the shoulder to the elbow, from there to the palm, and from the chest out to the shoulder. */
  readonly arm: { readonly upperM: number; readonly lowerM: number; readonly outM: number };
}

export const topOf = (placed: PlacedPart): Vec => pointOf(placed, 0, 1, 0);
export const bottomOf = (placed: PlacedPart): Vec => pointOf(placed, 0, -1, 0);

export function skeletonOf(parts: readonly AssetPart[]): Skeleton | null {
  if (!parts.some((part) => part.SemanticTag === "upper_leg_left")) return null;
  const rest = place(parts);
  const tagged = new Map<string, PlacedPart>();
  for (const placed of rest) {
    const tag = placed.part.SemanticTag;
    if (tag && !tagged.has(tag)) tagged.set(tag, placed);
  }
  if (!NEEDED.every((tag) => tagged.has(tag))) return null;
  const legs = { left: legOf("left", tagged, rest), right: legOf("right", tagged, rest) };
  const lengths = Object.values(legs).map(({ hip, ankle, sole }) => hip.Y - ankle.Y + sole.below);
  const shoulder = topOf(tagged.get("upper_arm_left") as PlacedPart);
  return {
    rest,
    ids: new Map([...tagged].map(([tag, placed]) => [tag, placed.part.Id])),
    legs,
    legM: Math.max(Math.min(...lengths), SHORTEST_LEG_M),
    chest: vec(0, shoulder.Y, shoulder.Z),
    waist: bottomOf(tagged.get("torso") as PlacedPart),
    seatM: (tagged.get("upper_leg_left") as PlacedPart).part.Scale.Z / 2,
    arm: armOf(tagged),
  };
}

function armOf(tagged: ReadonlyMap<string, PlacedPart>): Skeleton["arm"] {
  const [upper, lower] = [tagged.get("upper_arm_left") as PlacedPart, tagged.get("lower_arm_left")];
  const [shoulder, palm] = [topOf(upper), tagged.get("hand_left")?.pivot ?? bottomOf(lower ?? upper)];
  const elbow = lower ? topOf(lower) : palm;
  const [upperM, lowerM] = [length(subtract(elbow, shoulder)), length(subtract(palm, elbow))];
  return { upperM, lowerM, outM: Math.abs(shoulder.X) };
}

function legOf(side: Side, tagged: ReadonlyMap<string, PlacedPart>, rest: readonly PlacedPart[]): Leg {
  const thigh = tagged.get(`upper_leg_${side}`) as PlacedPart;
  const [shin, foot] = [tagged.get(`lower_leg_${side}`), tagged.get(`foot_${side}`)];
  const last = foot ?? shin ?? thigh;
  const ankle = foot ? topOf(foot) : bottomOf(last);
  const corners = rest.filter((placed) => hangsFrom(placed, last)).flatMap(cornersOf);
  const reach = (along: (corner: Vec) => number) =>
    corners.reduce((most, each) => Math.max(most, along(each)), 0);
  const sole = {
    below: reach((corner) => ankle.Y - corner.Y),
    behind: reach((corner) => ankle.Z - corner.Z),
    ahead: reach((corner) => corner.Z - ankle.Z),
  };
  return { hip: topOf(thigh), knee: shin ? topOf(shin) : null, ankle, hasFoot: Boolean(foot), sole };
}

function hangsFrom(placed: PlacedPart | null, limb: PlacedPart): boolean {
  return placed !== null && (placed === limb || hangsFrom(placed.parent, limb));
}

function cornersOf(placed: PlacedPart): Vec[] {
  return [-1, 1].flatMap((x) => [-1, 1].flatMap((y) => [-1, 1].map((z) => pointOf(placed, x, y, z))));
}

function pointOf({ part: { Scale }, pivot, rotation }: PlacedPart, x: number, y: number, z: number): Vec {
  return add(pivot, rotate(rotation, vec((x * Scale.X) / 2, (y * Scale.Y) / 2, (z * Scale.Z) / 2)));
}
