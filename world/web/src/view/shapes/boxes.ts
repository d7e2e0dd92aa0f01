/** The shapes with flat faces that fill a box. */
import { add, ORIGIN, scaled, subtract, type Vec, vec } from "../../model/space";
import { cornersOf, cross, dot, type Shape, ShapeBuilder, times, unit } from "./shape";

// A bevel takes this share of the shortest side off each edge, up to the width below.
export const BEVEL_SHARE = 0.12;
export const WIDEST_BEVEL_M = 0.1;

const SIGNS = cornersOf({ low: vec(-1, -1, -1), high: vec(1, 1, 1) });
const STEPS = [-1, 0, 1];
const BEVEL_FACINGS = STEPS.flatMap((x) => STEPS.flatMap((y) => STEPS.map((z) => vec(x, y, z)))).filter(
  (facing) => dot(facing, facing) > 0,
);
const CUBE_FACINGS = BEVEL_FACINGS.filter((facing) => dot(facing, facing) === 1);

export const bevelOf = (size: Vec): number =>
  Math.min(BEVEL_SHARE * Math.min(size.X, size.Y, size.Z), WIDEST_BEVEL_M);

const cornerAt = (signs: Vec, size: Vec): Vec => scaled(times(signs, size), 0.5);

export function cube(size: Vec): Shape {
  return convex(
    SIGNS.map((signs) => cornerAt(signs, size)),
    CUBE_FACINGS,
  );
}

export function wedge(size: Vec): Shape {
  return convex(
    SIGNS.filter(({ Y, Z }) => Y <= Z).map((signs) => cornerAt(signs, size)),
    [vec(1, 0, 0), vec(-1, 0, 0), vec(0, -1, 0), vec(0, 0, 1), vec(0, size.Z, -size.Y)],
  );
}

export function bevelledCube(size: Vec): Shape {
  const drawnIn = [vec(0, 1, 1), vec(1, 0, 1), vec(1, 1, 0)].map((axes) => scaled(axes, bevelOf(size)));
  return convex(
    SIGNS.flatMap((signs) => drawnIn.map((by) => subtract(cornerAt(signs, size), times(signs, by)))),
    BEVEL_FACINGS,
  );
}

/** A unit cube whose edges are taken off once it has been stretched, so that the bevel keeps its angle. */
export function stretchableBevelledCube(): Shape {
  const shape = bevelledCube(vec(1, 1, 1));
  return {
    ...shape,
    positions: shape.positions.map((value) => Math.sign(value) / 2),
    insets: shape.positions.map((value) => (Math.abs(value) < 0.5 ? -Math.sign(value) : 0)),
  };
}

/** Each face is made of the corners that lie furthest in one of the directions. */
function convex(corners: readonly Vec[], facings: readonly Vec[]): Shape {
  const builder = new ShapeBuilder();
  for (const normal of facings.map(unit)) {
    const furthest = Math.max(...corners.map((corner) => dot(corner, normal)));
    const face = corners.filter((corner) => dot(corner, normal) > furthest - 1e-9);
    const right = Math.hypot(normal.X, normal.Z) === 0 ? vec(1, 0, 0) : unit(vec(-normal.Z, 0, normal.X));
    const up = cross(right, normal);
    const middle = scaled(face.reduce(add, ORIGIN), 1 / face.length);
    const angle = (corner: Vec) =>
      Math.atan2(dot(subtract(corner, middle), right), dot(subtract(corner, middle), up));
    // A pattern starts at the bottom left, so that courses on neighbouring walls line up.
    const [left, bottom] = [right, up].map((way) => Math.min(...corners.map((corner) => dot(corner, way))));
    const first = builder.count;
    for (const corner of face.sort((a, b) => angle(a) - angle(b)))
      builder.vertex(corner, normal, dot(corner, right) - (left ?? 0), dot(corner, up) - (bottom ?? 0));
    for (let next = first + 2; next < builder.count; next++) builder.triangle(first, next - 1, next);
  }
  return builder.finish();
}
