/** Where a ray meets the server's own triangles, or the sea. */
import { CELL_M } from "../../model/mirror";
import { add, length, scaled, type Vec, vec } from "../../model/space";
import { nearer, type Pick, type Ray } from "../pick";

export type GroundHeight = (x: number, z: number) => number | null;

const UP = vec(0, 1, 0);
const HAIR_M = 1e-4;
const FURTHEST_M = 4000;

/** Only from above, and only where the ground is known. */
export function castAtLand(ray: Ray, groundHeight: GroundHeight): Pick | null {
  return nearer(castAtGround(ray, groundHeight), castAtSea(ray, groundHeight));
}

function castAtGround(ray: Ray, groundHeight: GroundHeight): Pick | null {
  let [fromM, clearanceM] = [0, Number.NaN];
  for (const toM of creases(ray)) {
    const at = along(ray, toM);
    const nextM = at.Y - (groundHeight(at.X, at.Z) ?? Number.NaN);
    if (clearanceM >= 0 && nextM <= 0 && nextM < clearanceM) {
      const distanceM = fromM + ((toM - fromM) * clearanceM) / (clearanceM - nextM);
      return pickAt(ray, distanceM, normalAt(along(ray, (fromM + toM) / 2), groundHeight));
    }
    [fromM, clearanceM] = [toM, nextM];
  }
  return null;
}

function castAtSea(ray: Ray, groundHeight: GroundHeight): Pick | null {
  const distanceM = -ray.origin.Y / ray.direction.Y;
  if (ray.origin.Y <= 0 || !(distanceM >= 0 && distanceM <= ray.lengthM)) return null;
  const pick = pickAt(ray, distanceM, UP);
  return (groundHeight(pick.point.X, pick.point.Z) ?? 0) < 0 ? pick : null;
}

/** The ray's ends, and each place between where it passes over a triangle's edge. The ground is straight between them. */
function* creases({ origin, direction, lengthM }: Ray): Generator<number> {
  const families = [
    crossings(origin.X, direction.X),
    crossings(origin.Z, direction.Z),
    crossings(origin.X - origin.Z, direction.X - direction.Z),
  ];
  const endM = Math.min(lengthM, FURTHEST_M);
  yield 0;
  for (;;) {
    const first = families.reduce((a, b) => (a.nextM <= b.nextM ? a : b));
    if (!(first.nextM < endM)) break;
    yield first.nextM;
    first.nextM += first.everyM;
  }
  yield endM;
}

function crossings(start: number, rate: number): { nextM: number; everyM: number } {
  const line = (Math.floor(start / CELL_M) + Number(rate > 0)) * CELL_M;
  return {
    nextM: rate === 0 ? Number.POSITIVE_INFINITY : (line - start) / rate,
    everyM: CELL_M / Math.abs(rate),
  };
}

function normalAt({ X, Z }: Vec, groundHeight: GroundHeight): Vec {
  const here = groundHeight(X, Z) ?? 0;
  const drop = (x: number, z: number) => here - (groundHeight(x, z) ?? here);
  const normal = vec(drop(X + HAIR_M, Z), HAIR_M, drop(X, Z + HAIR_M));
  return scaled(normal, 1 / length(normal));
}

const along = (ray: Ray, distanceM: number): Vec => add(ray.origin, scaled(ray.direction, distanceM));

function pickAt(ray: Ray, distanceM: number, normal: Vec): Pick {
  return { point: along(ray, distanceM), normal, distanceM, entity: null, part: null };
}
