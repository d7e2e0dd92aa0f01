/** Where a thing is, from the server's numbers and the clock alone. Held to docs/motion-vectors.json. */
import type {
  Components,
  JourneyComponent,
  PartMotion,
  PhysicsComponent,
  TransformComponent,
  Waypoint,
} from "../wire/generated";
import { driveTransform, riderTransform } from "./driving";
import { lapTransform } from "./laps";
import { add, between, clamp, facing, ORIGIN, scaled, UNTURNED, type Vec, vec } from "./space";
import { TICKS_PER_SECOND } from "./ticks";
import { indexAfter } from "./waypoints";

export { TICKS_PER_SECOND };

/** The waypoints either side of `ticks`, or the nearest pair outside the journey. */
export function journeyLeg(journey: JourneyComponent, ticks: number): [Waypoint, Waypoint] {
  const points = journey.Waypoints;
  const after = indexAfter(points, ticks);
  return [points[after - 1] as Waypoint, points[after] as Waypoint];
}

export function transformAt(components: Components, ticks: number): TransformComponent {
  const {
    drive,
    riding,
    journey,
    lap,
    physics,
    transform = { Position: ORIGIN, Rotation: UNTURNED },
  } = components;
  const carried = drive ? driveTransform(drive, ticks) : lap && lapTransform(lap, ticks, transform.Rotation);
  if (carried) return riding ? riderTransform(carried, riding) : carried;
  if (journey) {
    const [a, b] = journeyLeg(journey, ticks);
    const isUpOrDown = a.X === b.X && a.Z === b.Z;
    return {
      Position: between(a, b, clamp((ticks - a.Ticks) / (b.Ticks - a.Ticks), 0, 1)),
      Rotation: isUpOrDown ? transform.Rotation : facing(Math.atan2(b.X - a.X, b.Z - a.Z)),
    };
  }
  if (!physics?.Origin) return transform;
  const seconds = flightSeconds(physics, ticks);
  const meanVelocity = add(physics.Velocity ?? ORIGIN, scaled(acceleration(physics), seconds / 2));
  return { Position: add(physics.Origin, scaled(meanVelocity, seconds)), Rotation: transform.Rotation };
}

export function flightSeconds(physics: PhysicsComponent, ticks: number): number {
  return clamp((ticks - (physics.StartTimeTicks ?? 0)) / TICKS_PER_SECOND, 0, physics.DurationSeconds ?? 0);
}

export function flightVelocity(physics: PhysicsComponent, ticks: number): Vec {
  return add(physics.Velocity ?? ORIGIN, scaled(acceleration(physics), flightSeconds(physics, ticks)));
}

export const isTravelling = ({ drive, journey, lap, physics }: Components): boolean =>
  Boolean(drive || journey || lap || physics?.Origin);

/** Degrees for a turn, and metres for a slide. */
export function partValue(motion: PartMotion, ticks: number): number {
  const moved = (motion.Rate * Math.max(0, ticks - motion.StartTimeTicks)) / TICKS_PER_SECOND;
  if (motion.To === null) return motion.From + moved;
  const way = motion.To - motion.From;
  return moved >= Math.abs(way) ? motion.To : motion.From + Math.sign(way) * moved;
}

export const isUnderWay = (motion: PartMotion | null): boolean =>
  motion !== null && motion.From !== motion.To;

function acceleration(physics: PhysicsComponent): Vec {
  return physics.Acceleration ?? vec(0, -physics.GravityMetersPerSecondSquared, 0);
}
