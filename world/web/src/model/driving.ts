/** Where a vehicle is, from its `drive` and the clock alone. Held to docs/motion-vectors.json. */
import type {
  Components,
  DriveComponent,
  EntityId,
  RidingComponent,
  TransformComponent,
} from "../wire/generated";
import { add, clamp, compose, facing, rotate, vec } from "./space";
import { TICKS_PER_SECOND } from "./ticks";

/** It stands at the end of its leg until the server says what comes next. */
export const driveSeconds = (drive: DriveComponent, ticks: number): number =>
  clamp((ticks - drive.StartTimeTicks) / TICKS_PER_SECOND, 0, drive.DurationSeconds);

export const driveEndTicks = (drive: DriveComponent): number =>
  drive.StartTimeTicks + drive.DurationSeconds * TICKS_PER_SECOND;

export const driveSpeed = (drive: DriveComponent, seconds: number): number =>
  drive.Speed + drive.Acceleration * Math.min(seconds, drive.AccelerationSeconds);

/** Level metres forward. */
export function driveDistance(drive: DriveComponent, seconds: number): number {
  const gaining = Math.min(seconds, drive.AccelerationSeconds);
  return drive.Speed * seconds + drive.Acceleration * gaining * (seconds - gaining / 2);
}

export function driveTransform(drive: DriveComponent, ticks: number): TransformComponent {
  const { Origin: origin, Heights: heights } = drive;
  const seconds = driveSeconds(drive, ticks);
  const distanceM = driveDistance(drive, seconds);
  const halfTurn = (drive.Curvature * distanceM) / 2;
  const chordM = distanceM * (halfTurn ? Math.sin(halfTurn) / halfTurn : 1);
  const bearing = drive.Heading + halfTurn;
  const y = heights
    ? heightAlong(heights, Math.abs(distanceM))
    : origin.Y + (drive.ClimbSpeed + (drive.ClimbAcceleration * seconds) / 2) * seconds;
  return {
    Position: vec(origin.X + chordM * Math.sin(bearing), y, origin.Z + chordM * Math.cos(bearing)),
    Rotation: facing(bearing + halfTurn + drive.Slip + drive.SlipRate * seconds),
  };
}

/** `heights` is pairs of metres travelled and height. */
export function heightAlong(heights: readonly number[], travelledM: number): number {
  const at = (index: number) => heights[index] as number;
  for (let after = 2; after < heights.length; after += 2) {
    if (at(after) <= travelledM) continue;
    const share = (travelledM - at(after - 2)) / (at(after) - at(after - 2));
    return at(after - 1) + (at(after + 1) - at(after - 1)) * share;
  }
  return at(heights.length - 1);
}

export const riderTransform = (ridden: TransformComponent, riding: RidingComponent): TransformComponent => ({
  Position: add(ridden.Position, rotate(ridden.Rotation, riding.Offset)),
  Rotation: compose(ridden.Rotation, facing((riding.YawDegrees * Math.PI) / 180)),
});

/** Who is in each place aboard a thing, with null for a free one. */
export const placesOn = ({ rideable, seats }: Components): (EntityId | null)[] => [
  ...(rideable ? [rideable.Rider] : []),
  ...(seats?.Places.map(({ Sitter }) => Sitter) ?? []),
];
