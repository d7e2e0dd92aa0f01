/** The few points of some parts that could touch the ground first, however they are turned. */
import { add, rotate, type Vec, vec } from "../../model/space";
import { type LaidPart, pointIn, type Stance } from "../shapes/model";
import { dot, times, vertexOf } from "../shapes/shape";

/** The height of what lies under a point. */
export type Floor = (point: Vec) => number;

const STEPS = [-1, 0, 1];
const WAYS = STEPS.flatMap((x) => STEPS.flatMap((y) => STEPS.map((z) => vec(x, y, z)))).filter(
  (way) => dot(way, way) > 0,
);

/** In the world's frame. */
export function outlineOf(parts: readonly LaidPart[], stance: Stance): Vec[] {
  const furthest = WAYS.map((way) => ({ way, reach: -Infinity, point: way }));
  for (const { shape, stretch, pivot, rotation } of parts) {
    for (let index = 0; index < shape.positions.length / 3; index++) {
      const point = add(pivot, rotate(rotation, times(vertexOf(shape.positions, index), stretch)));
      for (const each of furthest) {
        const reach = dot(point, each.way);
        if (reach > each.reach) [each.reach, each.point] = [reach, point];
      }
    }
  }
  const points = parts.length > 0 ? new Set(furthest.map(({ point }) => point)) : [];
  return [...points].map((point) => pointIn(stance, point));
}
