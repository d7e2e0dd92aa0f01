/** Where a ray meets things: by their balls, then their parts' boxes, then those parts' triangles. */
import { add, inverse, rotate, scaled, subtract, type Vec } from "../../model/space";
import type { AssetPart, EntitySnapshot } from "../../wire/generated";
import type { Pick, Ray } from "../pick";
import type { LaidPart } from "../shapes/model";
import { type Box, boxAround, cross, dot, over, type Shape, unit, vertexOf } from "../shapes/shape";
import type { Ball } from "./sight";
import type { Thing } from "./thing";

/** Whether a ray stops at this part. */
export type RayFilter = (entity: EntitySnapshot, part: AssetPart) => boolean;

// A long road's triangles are tried a run at a time, by the run's box.
const RUN = 3 * 32;
// So that no ray slips between two triangles.
const OVERLAP = 1e-7;
const runsOfShapes = new WeakMap<Shape, Box[]>();

export function passesThrough({ origin, direction, lengthM }: Ray, { centre, radiusM }: Ball): boolean {
  const x = centre.X - origin.X;
  const y = centre.Y - origin.Y;
  const z = centre.Z - origin.Z;
  const along = Math.min(Math.max(x * direction.X + y * direction.Y + z * direction.Z, 0), lengthM);
  return (
    (x - along * direction.X) ** 2 + (y - along * direction.Y) ** 2 + (z - along * direction.Z) ** 2 <=
    radiusM ** 2
  );
}

/** A ray that starts inside a part does not meet it. */
export function castAt(things: Iterable<Thing>, ray: Ray, filter?: RayFilter): Pick | null {
  let pick: Pick | null = null;
  for (const thing of things) {
    if (!passesThrough(ray, thing)) continue;
    const { position, rotation, scale } = thing.stance;
    // The direction is scaled with the space, so that a distance along it is still in the world's metres.
    const origin = scaled(rotate(inverse(rotation), subtract(ray.origin, position)), 1 / scale);
    const direction = scaled(rotate(inverse(rotation), ray.direction), 1 / scale);
    for (const laid of thing.parts) {
      const hit = meetPart(laid, origin, direction, pick?.distanceM ?? ray.lengthM);
      if (!hit || (filter && !filter(thing.entity, laid.part))) continue;
      pick = {
        point: add(ray.origin, scaled(ray.direction, hit.distanceM)),
        normal: unit(rotate(rotation, rotate(laid.rotation, over(hit.normal, laid.stretch)))),
        distanceM: hit.distanceM,
        entity: thing.entity.Id,
        part: laid.part.Id,
      };
    }
  }
  return pick;
}

interface Hit {
  readonly distanceM: number;
  readonly normal: Vec;
}

function meetPart(
  { shape, stretch, pivot, rotation }: LaidPart,
  from: Vec,
  way: Vec,
  withinM: number,
): Hit | null {
  const back = inverse(rotation);
  const origin = over(rotate(back, subtract(from, pivot)), stretch);
  const direction = over(rotate(back, way), stretch);
  if (!meetsBox(shape, origin, direction, withinM)) return null;
  let nearest: Hit | null = null;
  for (const [run, box] of runsOf(shape).entries()) {
    if (!meetsBox(box, origin, direction, withinM)) continue;
    for (let index = run * RUN; index < Math.min((run + 1) * RUN, shape.triangles.length); index += 3) {
      const hit = meetTriangle(shape, index, origin, direction);
      if (hit && hit.distanceM <= (nearest?.distanceM ?? withinM)) nearest = hit;
    }
  }
  return nearest;
}

function runsOf(shape: Shape): Box[] {
  const runs =
    runsOfShapes.get(shape) ??
    Array.from({ length: Math.ceil(shape.triangles.length / RUN) }, (_, run) =>
      boxAround(
        Array.from(shape.triangles.subarray(run * RUN, (run + 1) * RUN), (at) =>
          vertexOf(shape.positions, at),
        ),
      ),
    );
  runsOfShapes.set(shape, runs);
  return runs;
}

const AXES = ["X", "Y", "Z"] as const;

function meetsBox({ low, high }: Box, origin: Vec, direction: Vec, withinM: number): boolean {
  let enters = 0;
  let leaves = withinM;
  for (const axis of AXES) {
    const a = (low[axis] - OVERLAP - origin[axis]) / direction[axis];
    const b = (high[axis] + OVERLAP - origin[axis]) / direction[axis];
    enters = Math.max(enters, Math.min(a, b));
    leaves = Math.min(leaves, Math.max(a, b));
  }
  return enters <= leaves;
}

function meetTriangle(
  { positions, triangles }: Shape,
  index: number,
  origin: Vec,
  direction: Vec,
): Hit | null {
  const a = vertexOf(positions, triangles[index] as number);
  const ab = subtract(vertexOf(positions, triangles[index + 1] as number), a);
  const ac = subtract(vertexOf(positions, triangles[index + 2] as number), a);
  const normal = cross(ab, ac);
  const approach = -dot(normal, direction);
  if (approach <= 0) return null;
  const offset = subtract(origin, a);
  const sweep = cross(offset, direction);
  const [u, v] = [dot(ac, sweep) / approach, -dot(ab, sweep) / approach];
  const distanceM = dot(offset, normal) / approach;
  return distanceM >= 0 && Math.min(u, v, 1 - u - v) >= -OVERLAP ? { distanceM, normal } : null;
}
