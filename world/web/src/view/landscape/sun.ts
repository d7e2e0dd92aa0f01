import { type Vec, vec } from "../../model/space";

const BEARING_RAD = (243 * Math.PI) / 180;
const ELEVATION_RAD = (38 * Math.PI) / 180;

/** The unit vector toward the sun at a time on the world's clock. It is always mid-afternoon. */
export function sunDirection(_ticks: number): Vec {
  const level = Math.cos(ELEVATION_RAD);
  return vec(level * Math.sin(BEARING_RAD), Math.sin(ELEVATION_RAD), level * Math.cos(BEARING_RAD));
}
