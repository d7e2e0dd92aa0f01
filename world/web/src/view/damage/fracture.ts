/** How each fragment of a break moves. It follows from the blow and its seed alone. */
import { MathUtils } from "three";
import { add, between, length, scaled, subtract, type Vec, vec } from "../../model/space";
import type { Blow, Fragment } from "../../wire/generated";
import type { LaidPart, Stance } from "../shapes/model";
import { boxAround, cross, unit } from "../shapes/shape";
import { type Floor, outlineOf } from "./outline";
import { Toppling } from "./toppling";
import { Tumbling } from "./tumbling";

export const DEBRIS_S = 6;

export interface Shard {
  readonly parts: readonly LaidPart[];
  /** So long after the blow. */
  stanceAt(seconds: number): Stance;
}

/** `carried` is a share of the blow's velocity. The next three are metres a second, for a hard blow. */
const SCATTER = { carried: 0.3, outward: 3.5, sideways: 0, upward: 4, spin: 7, rebound: 0.35 };
const THROWS = new Map([
  ["scatter", SCATTER],
  ["splinter", { carried: 0.8, outward: 0, sideways: 3, upward: 4.5, spin: 9, rebound: 0.3 }],
  ["crumble", { carried: 0.06, outward: 1.3, sideways: 0, upward: 1.5, spin: 5, rebound: 0.05 }],
  // For one that stands too high to tip on to the ground.
  ["topple", { carried: 0.3, outward: 0.5, sideways: 0, upward: 0, spin: 3, rebound: 0.05 }],
]);
const UP = vec(0, 1, 0);
const HARD_M_PER_S = 10;
const FASTEST_M_PER_S = 15;
const GENTLEST_SHARE = 0.5;
// A fragment longer than this turns more slowly, and one further than this from the blow is carried less.
const HANDY_M = 1.5;
const STRUCK_WITHIN_M = 2;
const GROUNDED_WITHIN_M = 0.3;
const SINKING_S = 1;

export function shardsOf(
  { pattern, fragments }: { pattern: string; fragments: readonly Fragment[] },
  blow: Blow,
  whole: { parts: readonly LaidPart[]; stance: Stance },
  floor: Floor,
): Shard[] {
  const { stance } = whole;
  const groups = (
    pattern === "topple" ? [fragments.flatMap(({ Parts }) => Parts)] : fragments.map(({ Parts }) => Parts)
  )
    .map((ids) => whole.parts.filter(({ part }) => ids.includes(part.Id)))
    .filter((parts) => parts.length > 0);
  const bearing = 2 * Math.PI * MathUtils.seededRandom(blow.Seed);
  const level = { ...blow.Velocity, Y: 0 };
  const way = length(level) > 0 ? unit(level) : vec(Math.sin(bearing), 0, Math.cos(bearing));
  return groups.map((parts) => {
    const outline = outlineOf(parts, stance);
    const isGrounded = outline.some((point) => point.Y - floor(point) < GROUNDED_WITHIN_M);
    const motion =
      pattern === "topple" && isGrounded
        ? new Toppling(stance, outline, way, floor)
        : new Tumbling(stance, outline, launchOf(pattern, blow, way, outline), floor);
    return { parts, stanceAt: sinking(motion, parts, floor) };
  });
}

function launchOf(pattern: string, blow: Blow, way: Vec, outline: readonly Vec[]) {
  const { carried, outward, sideways, upward, spin, rebound } = THROWS.get(pattern) ?? SCATTER;
  const { low, high } = boxAround(outline);
  const [about, either] = [
    () => 0.6 + 0.8 * MathUtils.seededRandom(),
    () => 2 * MathUtils.seededRandom() - 1,
  ];
  const speed = Math.min(length(blow.Velocity), FASTEST_M_PER_S);
  const force = MathUtils.clamp(speed / HARD_M_PER_S, GENTLEST_SHARE, 1);
  const offset = { ...subtract(between(low, high, 0.5), blow.Point), Y: 0 };
  const nearness = Math.min(STRUCK_WITHIN_M / length(offset), 1);
  const away = unit(add(unit(offset), vec(either(), 0, either())));
  const side = cross(UP, way);
  const burst = [
    scaled(away, outward * about()),
    scaled(side, sideways * (away.X * side.X + away.Z * side.Z)),
    scaled(UP, upward * about()),
  ].reduce(add);
  const onward = scaled({ ...unit(blow.Velocity), Y: 0 }, speed * carried * about() * nearness);
  const handiness = Math.min(HANDY_M / length(subtract(high, low)), 1);
  return {
    velocity: add(onward, scaled(burst, force)),
    spin: scaled(unit(vec(either(), either(), either())), spin * force * about() * handiness),
    rebound,
  };
}

/** At the end of its time it goes down into the ground. */
function sinking(
  motion: Pick<Shard, "stanceAt">,
  parts: readonly LaidPart[],
  floor: Floor,
): Shard["stanceAt"] {
  let depthM: number | undefined;
  return (seconds) => {
    const share = (seconds - DEBRIS_S) / SINKING_S + 1;
    const stance = motion.stanceAt(Math.min(seconds, DEBRIS_S - SINKING_S));
    if (share <= 0) return stance;
    depthM ??= Math.max(...outlineOf(parts, stance).map((point) => point.Y - floor(point)));
    return { ...stance, position: add(stance.position, scaled(UP, -depthM * share ** 2)) };
  };
}
