import { add, length, scaled, subtract, type Vec, vec } from "../model/space";

// So that a throw at its own feet is still a toss.
const SHORTEST_FLIGHT_S = 0.3;

/** The slowest throw that reaches `to`. It is always on its way down by then. */
export function throwVelocity(from: Vec, to: Vec, gravity: number): Vec {
  const way = subtract(to, from);
  const seconds = Math.max(Math.sqrt((2 * length(way)) / (gravity || 1)), SHORTEST_FLIGHT_S);
  return add(scaled(way, 1 / seconds), vec(0, (gravity * seconds) / 2, 0));
}
