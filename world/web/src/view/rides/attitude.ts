/** The server keeps a vehicle upright. This is how it is tipped for the eye. */
import { driveDistance, driveSeconds, driveSpeed, heightAlong } from "../../model/driving";
import { add, clamp, rotate, vec } from "../../model/space";
import type { DriveComponent, TransformComponent } from "../../wire/generated";
import type { Box } from "../shapes/shape";

/** In radians: nose up, and right side down. */
export interface Attitude {
  readonly pitch: number;
  readonly roll: number;
}

export interface Build {
  readonly profile: string;
  readonly box: Box;
  readonly groundAt: (x: number, z: number) => number | null;
}

const LEVEL: Attitude = { pitch: 0, roll: 0 };

const GRAVITY = 9.81;
/** Each one's share of the lean that would balance its turn. A car and a boat heel outward. */
const LEANS = new Map([
  ["car", -0.04],
  ["bicycle", 0.75],
  ["scooter", 0.6],
  ["skateboard", 0.3],
  ["boat", -0.2],
]);
const TWO_WHEELED = new Set(["bicycle", "scooter"]);
const BANK_SHARE = 0.65;
const LEAP_SHARE = 0.4;
// So that a hop on the spot does not stand it on end.
const LEAST_AIRSPEED = 8;
const BOW_RAD_PER_M_PER_S = 0.005;
const WHEELBASE_SHARE = 0.7;
const LEAST_SPAN_M = 0.5;
const STEEPEST_RAD = 0.8;
// Between these heights over the ground, it goes from following that to following whatever is built there.
const ON_THE_GROUND_M = 0.15;
const OFF_THE_GROUND_M = 0.4;

/** `parkedPitch` is for one that rests on something built, whose slope only a leg tells. */
export function attitudeOf(
  build: Build,
  where: TransformComponent,
  drive: DriveComponent | undefined,
  ticks: number,
  parkedPitch: number,
): Attitude {
  const { profile } = build;
  if (!drive) return onTheGround(build, where, parkedPitch);
  const seconds = driveSeconds(drive, ticks);
  const speed = driveSpeed(drive, seconds);
  const balance = Math.atan((speed * speed * drive.Curvature) / GRAVITY);
  const lean = balance * (LEANS.get(profile) ?? 0);
  if (drive.Heights) {
    const travelledM = Math.abs(driveDistance(drive, seconds));
    const sense = Math.sign(drive.Speed || drive.Acceleration);
    const { pitch, roll } = onTheGround(build, where, sense * slopeOfLeg(build, drive.Heights, travelledM));
    return { pitch, roll: roll + lean };
  }
  const isAfloat = drive.Origin.Y === 0 && !drive.ClimbSpeed && !drive.ClimbAcceleration;
  if (isAfloat) return { pitch: Math.max(speed, 0) * BOW_RAD_PER_M_PER_S, roll: lean };
  const climbSpeed = drive.ClimbSpeed + drive.ClimbAcceleration * seconds;
  const path = Math.atan2(climbSpeed, Math.max(Math.abs(speed), LEAST_AIRSPEED));
  return profile === "plane"
    ? { pitch: path, roll: balance * BANK_SHARE }
    : { pitch: path * LEAP_SHARE, roll: lean };
}

function slopeOfLeg({ box }: Build, heights: readonly number[], travelledM: number): number {
  const halfM = spanOf(box.low.Z, box.high.Z) / 2;
  const [behindM, aheadM] = [
    Math.max(travelledM - halfM, 0),
    Math.min(travelledM + halfM, heights.at(-2) ?? 0),
  ];
  const riseM = heightAlong(heights, aheadM) - heightAlong(heights, behindM);
  return Math.atan2(riseM, Math.max(aheadM - behindM, LEAST_SPAN_M));
}

const spanOf = (low: number, high: number): number => Math.max((high - low) * WHEELBASE_SHARE, LEAST_SPAN_M);

function onTheGround(
  { profile, box, groundAt }: Build,
  { Position: at, Rotation: turn }: TransformComponent,
  builtPitch: number,
): Attitude {
  const groundY = groundAt(at.X, at.Z);
  if (groundY === null || (groundY < 0 && at.Y === 0)) return LEVEL;
  const slope = (x: number, z: number) => {
    const [to, from] = [1, -1].map((side) => {
      const { X, Z } = add(at, rotate(turn, vec((side * x) / 2, 0, (side * z) / 2)));
      return groundAt(X, Z) ?? groundY;
    }) as [number, number];
    return Math.atan2(to - from, x + z);
  };
  const share = clamp((OFF_THE_GROUND_M - (at.Y - groundY)) / (OFF_THE_GROUND_M - ON_THE_GROUND_M), 0, 1);
  const pitch = share * slope(0, spanOf(box.low.Z, box.high.Z)) + (1 - share) * builtPitch;
  const roll = TWO_WHEELED.has(profile) ? 0 : -share * slope(spanOf(box.low.X, box.high.X), 0);
  return { pitch: clamp(pitch, -STEEPEST_RAD, STEEPEST_RAD), roll: clamp(roll, -STEEPEST_RAD, STEEPEST_RAD) };
}
