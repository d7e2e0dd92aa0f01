/** The ground under a figure's feet. */
import { journeyLeg, TICKS_PER_SECOND } from "../../model/motion";
import { add, clamp, levelDistance, rotate, type Vec, vec } from "../../model/space";
import type { JourneyComponent, TransformComponent } from "../../wire/generated";
import type { Tread, Underfoot } from "./postures";
import type { Skeleton } from "./skeleton";

/** The height of what can be stood on within `reachM` above or below a point, if anything is known to be there. */
export type Surface = (point: Vec, reachM: number) => number | null;

/** What has been found in this walk, so that each footprint is looked at once. */
export type Soundings = { readonly at: Vec; readonly y: number | null }[];

export interface Stand {
  readonly skeleton: Skeleton;
  readonly scale: number;
  readonly transform: TransformComponent;
  readonly journey: JourneyComponent | undefined;
  readonly ticks: number;
}

const STEEPEST_SLOPE = 0.8;
// In leg lengths. A foot over a longer drop stays level with the other.
const REACH = 0.45;
const SHORTEST_HALF_FOOT = 0.05;
const EVEN_WITHIN_M = 0.01;
const SAME_PLACE_M = 0.002;
const MOST_SOUNDINGS = 24;

export function underfoot(stand: Stand, surface: Surface | undefined, soundings: Soundings): Underfoot {
  const { skeleton, scale, transform, journey, ticks } = stand;
  const legM = skeleton.legM * scale;
  const expectedAt = journey ? risesAlong(journey, ticks) : () => 0;
  const sound = (at: Vec, surface: Surface): number | null => {
    const known = soundings.find((each) => levelDistance(each.at, at) < SAME_PLACE_M);
    if (known) return known.y;
    const y = surface(at, REACH * legM);
    if (soundings.unshift({ at, y }) > MOST_SOUNDINGS) soundings.pop();
    return y;
  };
  return (side, ahead): Tread => {
    const { ankle, sole } = skeleton.legs[side];
    const riseAt = (forwardM: number): number => {
      const aheadM = ankle.Z * scale + ahead * legM + forwardM;
      const expectedM = expectedAt(aheadM);
      if (!surface) return expectedM;
      const offset = rotate(transform.Rotation, vec(ankle.X * scale, expectedM, aheadM));
      const y = sound(add(transform.Position, offset), surface);
      return y === null ? expectedM : y - transform.Position.Y;
    };
    const [backM, frontM] = [sole.behind, sole.ahead].map((metres) =>
      Math.max(metres * scale, SHORTEST_HALF_FOOT * legM),
    ) as [number, number];
    const [heel, middle, toe] = [riseAt(-backM), riseAt((frontM - backM) / 2), riseAt(frontM)];
    // Across the edge of a step, a foot lies flat on the higher side.
    if (Math.abs(middle - (heel + toe) / 2) > EVEN_WITHIN_M)
      return { groundRise: Math.max(heel, middle, toe) / legM, groundSlope: 0 };
    const slope = (toe - heel) / (backM + frontM);
    return { groundRise: (heel + slope * backM) / legM, groundSlope: Math.atan(slope) };
  };
}

/** The journey follows the ground, so it says about how high a foot must be. Past its ends, the slope carries on. */
function risesAlong(journey: JourneyComponent, ticks: number): (metres: number) => number {
  const heightAt = (when: number) => {
    const [a, b] = journeyLeg(journey, when);
    return a.Y + ((b.Y - a.Y) * (when - a.Ticks)) / (b.Ticks - a.Ticks);
  };
  const hereY = heightAt(ticks);
  return (metres) => {
    const rise = heightAt(ticks + (metres / journey.SpeedMetersPerSecond) * TICKS_PER_SECOND) - hereY;
    const most = Math.abs(metres) * STEEPEST_SLOPE;
    return clamp(rise || 0, -most, most);
  };
}
