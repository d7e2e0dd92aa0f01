/** A design as it looks from far above: its largest parts, flattened. */
import { type PlacedPart, place } from "../../model/placement";
import { add, levelDistance, rotate, type Vec, vec } from "../../model/space";
import type { AssetPart } from "../../wire/generated";

export interface Footprint {
  readonly part: AssetPart;
  /** In the design's frame: an outline, or a ribbon's middle line. */
  readonly points: readonly Vec[];
  /** Null for an outline. */
  readonly widthM: number | null;
}

const MOST_PARTS = 48;
const LEAST_AREA_M2 = 0.5;
const SIDES = [-0.5, 0.5];
const BOX = SIDES.flatMap((x) => SIDES.flatMap((y) => SIDES.map((z) => vec(x, y, z))));
const DRUM = Array.from({ length: 10 }, (_, step) => (step * Math.PI) / 5).flatMap((angle) =>
  SIDES.map((y) => vec(Math.cos(angle) / 2, y, Math.sin(angle) / 2)),
);

/** Lowest first, which is the order to paint them in. */
export function footprintsOf(parts: readonly AssetPart[]): Footprint[] {
  return place(parts)
    .map(flatten)
    .filter(({ areaM2 }) => areaM2 >= LEAST_AREA_M2)
    .sort((a, b) => b.areaM2 - a.areaM2)
    .slice(0, MOST_PARTS)
    .sort((a, b) => a.topM - b.topM);
}

function flatten({ part, pivot, rotation }: PlacedPart): Footprint & { areaM2: number; topM: number } {
  const { Scale: size, Primitive: shape, Path: path } = part;
  const put = (point: Vec) => add(pivot, rotate(rotation, point));
  const sized = (point: Vec) => put(vec(point.X * size.X, point.Y * size.Y, point.Z * size.Z));
  if (path && shape === "Ribbon") {
    const points = path.map(({ X, Z }) => put(vec(X, 0, Z)));
    return { part, points, widthM: size.X, areaM2: size.X * lengthOf(points), topM: pivot.Y + size.Y / 2 };
  }
  const isRound = shape === "Sphere" || shape === "Cylinder" || shape === "Cone";
  const corners = (path?.map(({ X, Z }) => vec(X, 1, Z)) ?? (isRound ? DRUM : BOX)).map(sized);
  const points = path ? corners : hull(corners);
  return { part, points, widthM: null, areaM2: areaOf(points), topM: Math.max(...corners.map(({ Y }) => Y)) };
}

function turn(a: Vec, b: Vec, c: Vec): number {
  return (b.X - a.X) * (c.Z - a.Z) - (b.Z - a.Z) * (c.X - a.X);
}

function hull(points: Vec[]): Vec[] {
  const half = (ordered: Vec[]) => {
    const kept: Vec[] = [];
    for (const point of ordered) {
      while (kept.length > 1 && turn(kept.at(-2) as Vec, kept.at(-1) as Vec, point) <= 0) kept.pop();
      kept.push(point);
    }
    return kept.slice(0, -1);
  };
  const ordered = points.toSorted((a, b) => a.X - b.X || a.Z - b.Z);
  return [...half(ordered), ...half(ordered.toReversed())];
}

function areaOf(outline: Vec[]): number {
  const twice = outline.reduce(
    (sum, at, index) => sum + turn(outline[0] as Vec, outline[index - 1] ?? at, at),
    0,
  );
  return Math.abs(twice) / 2;
}

function lengthOf(line: Vec[]): number {
  return line.reduce((sum, at, index) => sum + levelDistance(line[index - 1] ?? at, at), 0);
}
