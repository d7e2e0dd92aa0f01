/** What feet stand on, as it is drawn. */
import type { Mirror } from "../../model/mirror";
import { add, levelDistance, type Vec, vec } from "../../model/space";
import type { EntityId } from "../../wire/generated";
import type { Pick, Ray } from "../pick";
import type { RayFilter } from "../things/casting";
import type { Surface } from "./ground";

// Further off, nobody can see a foot that is a little out.
const SEEN_WITHIN_M = 30;
const GENTLE_NORMAL_Y = 0.7;
const DOWN = vec(0, -1, 0);

export type Surfaces = (walker: EntityId) => Surface;

export function drawnSurfaces(
  mirror: Mirror,
  castAtBuilt: (ray: Ray, filter: RayFilter) => Pick | null,
  focus: () => Vec,
): Surfaces {
  return (walker) => (point, reachM) => {
    const ray = { origin: add(point, vec(0, reachM, 0)), direction: DOWN, lengthM: 2 * reachM };
    const holds: RayFilter = ({ Id }, { Solid, Draped }) => Id !== walker && (Solid || Draped);
    if (levelDistance(point, focus()) > SEEN_WITHIN_M) return null;
    const built = castAtBuilt(ray, holds);
    const y = Math.max(
      built && built.normal.Y > GENTLE_NORMAL_Y ? built.point.Y : -Infinity,
      mirror.groundHeight(point.X, point.Z) ?? -Infinity,
    );
    return Math.abs(y - point.Y) <= reachM ? y : null;
  };
}
