/** A strip along a path, mitred at its bends, and if it is draped following the ground. */
import { add, between, length, ORIGIN, scaled, subtract, type Vec, vec } from "../../model/space";
import type { AssetPart } from "../../wire/generated";
import { cross, dot, type Shape, ShapeBuilder, unit } from "./shape";

/** How far the ground moves a point of the part, in the part's own frame. */
export type Lift = (point: Vec) => Vec;

// A hairpin's mitre would otherwise run away to infinity.
const LONGEST_MITRE_IN_HALF_WIDTHS = 4;
const NARROW_M = 4;
const NARROW_STEP_M = 1;
const WIDE_STEP_M = 2;
// Four times the largest square. Only a ribbon that covers the same ground many times over has longer steps.
const MOST_CELLS = 16_384;
const FLAT_WITHIN_M = 0.002;
const UP = vec(0, 1, 0);

/** One point of each edge for each of the path's. */
export function ribbonEdges(part: AssetPart): { left: Vec[]; right: Vec[] } {
  const path = part.Path?.length ? part.Path : [-0.5, 0.5].map((end) => ({ X: 0, Z: end * part.Scale.Z }));
  const line = path.map(({ X, Z }) => vec(X, 0, Z));
  const normals = line.slice(1).map((to, index) => rightward(line[index] as Vec, to));
  const reaches = line.map((_, index) => {
    const before = normals[index - 1] ?? normals[0] ?? vec(1, 0, 0);
    return scaled(mitre(before, normals[index] ?? before), part.Scale.X / 2);
  });
  return {
    left: line.map((point, index) => subtract(point, reaches[index] as Vec)),
    right: line.map((point, index) => add(point, reaches[index] as Vec)),
  };
}

function rightward(a: Vec, b: Vec): Vec {
  return a.X === b.X && a.Z === b.Z ? vec(1, 0, 0) : unit(vec(b.Z - a.Z, 0, a.X - b.X));
}

function mitre(before: Vec, after: Vec): Vec {
  const sum = add(before, after);
  if (length(sum) < 1e-9) return before;
  return scaled(unit(sum), Math.min(2 / length(sum), LONGEST_MITRE_IN_HALF_WIDTHS));
}

/** Left and right at a segment's start, then at its end. */
type Corners = readonly [Vec, Vec, Vec, Vec];
/** Rows from a segment's start to its end, each from left to right. */
type Grid = Vec[][];

export function ribbon(part: AssetPart, lift?: Lift): Shape {
  const { left, right } = ribbonEdges(part);
  const segments = left.slice(1).map((end, at) => [left[at], right[at], end, right[at + 1]] as Corners);
  const areaM2 = segments.reduce((sum, corners) => sum + alongM(corners) * acrossM(corners), 0);
  const stepM = Math.max(
    part.Scale.X < NARROW_M ? NARROW_STEP_M : WIDE_STEP_M,
    Math.sqrt(areaM2 / MOST_CELLS),
  );
  const builder = new ShapeBuilder();
  const half = scaled(UP, part.Scale.Y / 2);
  let travelledM = 0;
  segments.forEach((corners, index) => {
    const [start, end] = [between(corners[0], corners[1], 0.5), between(corners[2], corners[3], 0.5)];
    const [across, onward] = [rightward(start, end), unit(subtract(end, start))];
    const uvOf = (point: Vec): [number, number] => [
      dot(subtract(point, start), across) + part.Scale.X / 2,
      dot(subtract(point, start), onward) + travelledM,
    ];
    const grid = lift ? draped(corners, lift, stepM) : gridOf(corners, 1, 1);
    const mirrored = grid.map((row) => row.toReversed());
    addFace(builder, grid, half, uvOf);
    addFace(builder, mirrored, scaled(half, -1), uvOf);
    addWall(builder, firstColumn(mirrored), half, travelledM);
    travelledM += length(subtract(end, start));
    addWall(builder, firstColumn(grid).reverse(), half, -travelledM);
    if (index === 0) addWall(builder, grid[0] ?? [], half, 0);
    if (index === segments.length - 1) addWall(builder, mirrored.at(-1) ?? [], half, 0);
  });
  return builder.finish();
}

const apartM = (a: Vec, b: Vec): number => length(subtract(a, b));
const alongM = ([a, b, c, d]: Corners): number => Math.max(apartM(a, c), apartM(b, d));
const acrossM = ([a, b, c, d]: Corners): number => Math.max(apartM(a, b), apartM(c, d));
const firstColumn = (grid: Grid): Vec[] => grid.map((row) => row[0] as Vec);

function gridOf([a, b, c, d]: Corners, rows: number, columns: number): Grid {
  return Array.from({ length: rows + 1 }, (_, row) => {
    const [left, right] = [between(a, c, row / rows), between(b, d, row / rows)];
    return Array.from({ length: columns + 1 }, (_, column) => between(left, right, column / columns));
  });
}

/** Where the ground proves to be one plane, the corners are enough. */
function draped(corners: Corners, lift: Lift, stepM: number): Grid {
  const lifted = (grid: Grid) => grid.map((row) => row.map((point) => add(point, lift(point))));
  const steps = (spanM: number) => Math.max(Math.ceil(spanM / stepM), 1);
  const fine = lifted(gridOf(corners, steps(alongM(corners)), steps(acrossM(corners))));
  const coarse = lifted(gridOf(corners, 1, 1));
  const [normal, first] = [normalAt(coarse, 0, 0), coarse[0]?.[0] ?? ORIGIN];
  const isOnPlane = (point: Vec) => Math.abs(dot(subtract(point, first), normal)) < FLAT_WITHIN_M;
  return length(normal) > 0 && fine.every((row) => row.every(isOnPlane)) ? coarse : fine;
}

function normalAt(grid: Grid, row: number, column: number): Vec {
  const at = (up: number, along: number) => grid[row + up]?.[column + along] ?? (grid[row]?.[column] as Vec);
  return unit(cross(subtract(at(1, 0), at(-1, 0)), subtract(at(0, 1), at(0, -1))));
}

function addFace(
  builder: ShapeBuilder,
  grid: Grid,
  offset: Vec,
  uvOf: (point: Vec) => [number, number],
): void {
  grid.forEach((points, row) => {
    points.forEach((point, column) => {
      // Inside a tight bend the edge runs backward, which must not turn the light over.
      const slope = normalAt(grid, row, column);
      const normal = slope.Y === 0 ? unit(offset) : scaled(slope, Math.sign(slope.Y * offset.Y));
      const [u, v] = uvOf(point);
      const last = builder.vertex(add(point, offset), normal, u * Math.sign(offset.Y), v);
      if (row && column) builder.quad(last - points.length - 1, last - 1, last, last - points.length);
    });
  });
}

/** `line` runs rightward as seen from outside. */
function addWall(builder: ShapeBuilder, line: readonly Vec[], half: Vec, startM: number): void {
  const first = line[0] ?? ORIGIN;
  const normal = rightward(first, line.at(-1) ?? first);
  line.forEach((point, index) => {
    const u = startM + apartM(first, point);
    const bottom = builder.vertex(subtract(point, half), normal, u, 0);
    const top = builder.vertex(add(point, half), normal, u, 2 * half.Y);
    if (index) builder.quad(bottom - 2, top - 2, top, bottom);
  });
}
