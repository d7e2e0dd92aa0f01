import type { Waypoint } from "../wire/generated";

/** Of the waypoint that ends the leg which `ticks` is in, or the nearest leg. */
export function indexAfter(points: readonly Waypoint[], ticks: number): number {
  let [low, high] = [1, points.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((points[middle] as Waypoint).Ticks <= ticks) low = middle + 1;
    else high = middle;
  }
  return low;
}
