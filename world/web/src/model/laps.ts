/** Where a thing on a route is, from its `lap` and the clock alone. Held to docs/motion-vectors.json. */
import type {
  Components,
  JourneyComponent,
  LapComponent,
  TransformComponent,
  Waypoint,
} from "../wire/generated";
import { between, facing, length, levelDistance, subtract, type Turn } from "./space";
import { TICKS_PER_SECOND } from "./ticks";
import { indexAfter } from "./waypoints";

interface Leg {
  readonly points: readonly Waypoint[];
  /** The clock's time when the points' own is 0. */
  readonly zeroTicks: number;
  readonly after: number;
  readonly from: Waypoint;
  readonly to: Waypoint;
}

const SAME_SPEED_WITHIN = 0.05;
const journeys = new WeakMap<LapComponent, JourneyComponent>();

function legOf(lap: LapComponent, ticks: number): Leg {
  const { Approach: approach, StartTimeTicks: start, PeriodTicks: period } = lap;
  const isApproaching = ticks < (approach.at(-1)?.Ticks ?? -Infinity);
  const points = isApproaching ? approach : lap.Waypoints;
  const zeroTicks = isApproaching ? 0 : start + Math.floor((ticks - start) / period) * period;
  const after = indexAfter(points, ticks - zeroTicks);
  return { points, zeroTicks, after, from: points[after - 1] as Waypoint, to: points[after] as Waypoint };
}

/** Until it has gone any way on the level, it faces `otherwise`. */
export function lapTransform(lap: LapComponent, ticks: number, otherwise: Turn): TransformComponent {
  const { points, zeroTicks, after, from, to } = legOf(lap, ticks);
  const Position = between(from, to, Math.max(ticks - zeroTicks - from.Ticks, 0) / (to.Ticks - from.Ticks));
  for (let end = after; end > (points === lap.Approach ? 0 : after - points.length); end--) {
    const [a, b] = [points.at(end - 1), points.at(end)] as [Waypoint, Waypoint];
    if (levelDistance(a, b) > 0) return { Position, Rotation: facing(Math.atan2(b.X - a.X, b.Z - a.Z)) };
  }
  return { Position, Rotation: otherwise };
}

/** When the wait that it is in ends, or `ticks` if it is under way. */
export function setsOffTicks(lap: LapComponent, ticks: number): number {
  const { zeroTicks, from, to } = legOf(lap, ticks);
  return length(subtract(to, from)) > 0 ? ticks : zeroTicks + to.Ticks;
}

/** Its journey, or this time round its lap as one. It is the same object while the lap and the pace are. */
export function journeyOf(
  { journey, lap, physics }: Components,
  ticks: number,
): JourneyComponent | undefined {
  if (!lap) return journey;
  const { points, zeroTicks, from, to } = legOf(lap, ticks);
  const speed = (levelDistance(from, to) * TICKS_PER_SECOND) / (to.Ticks - from.Ticks);
  const [start, end] = [points[0], points.at(-1)].map((point) => zeroTicks + (point as Waypoint).Ticks);
  const known = journeys.get(lap);
  const isSameRound = known && known.StartTimeTicks === start && known.EndTimeTicks === end;
  if (isSameRound && Math.abs(known.SpeedMetersPerSecond - speed) < SAME_SPEED_WITHIN) return known;
  const made = {
    Waypoints: isSameRound
      ? known.Waypoints
      : points.map((each) => ({ ...each, Ticks: zeroTicks + each.Ticks })),
    StartTimeTicks: start,
    EndTimeTicks: end,
    SpeedMetersPerSecond: speed,
    Swimming: physics?.Swims ?? false,
  } as JourneyComponent;
  journeys.set(lap, made);
  return made;
}
