/**
 * A vehicle's motion as it is shown. Every leg is heard of after it began, so legs are played that much behind the
 * clock, and then meet end to end. Where one comes later still, the gap is closed gradually.
 */
import { driveEndTicks, driveSeconds, driveSpeed } from "../../model/driving";
import { TICKS_PER_SECOND, transformAt } from "../../model/motion";
import {
  aboutAxis,
  add,
  bearingOf,
  clamp,
  compose,
  facing,
  length,
  ORIGIN,
  rotate,
  scaled,
  shortWay,
  subtract,
  type Vec,
  vec,
} from "../../model/space";
import type { Components, TransformComponent } from "../../wire/generated";
import { dot } from "../shapes/shape";
import { attitudeOf, type Build } from "./attitude";
import type { Workings } from "./mechanisms";

const SPARE_LAG_TICKS = 0.03 * TICKS_PER_SECOND;
const MOST_LAG_TICKS = 0.3 * TICKS_PER_SECOND;
// How much of the worst lateness so far is remembered at each leg.
const LATENESS_KEPT = 0.9;
// Playing is at most this much faster or slower than the clock while the lag changes.
const LAG_SLEW = 0.08;
const CLOSING_S = 0.12;
const TIPPING_S = 0.2;
const SETTLED_TICKS = 1.5 * TICKS_PER_SECOND;
// Further than anything goes while a leg is on its way, so it was sent there.
const SENT_BEYOND_M = 40;
const FULL_LOCK_RAD = 0.55;
const HALF_LOCK_AT_M_PER_S = 15;
const PROPELLER_RAD_PER_S = { idle: 14, full: 50 };

interface Pose {
  readonly position: Vec;
  readonly yaw: number;
  readonly pitch: number;
  readonly roll: number;
  readonly steer: number;
}

const NO_GAP: Pose = { position: ORIGIN, yaw: 0, pitch: 0, roll: 0, steer: 0 };

export class Ride {
  private coming: { components: Components; fromTicks: number }[] = [];
  private lagTicks = 0;
  private lateTicks = 0;
  private clockTicks: number;
  private playedTicks: number;
  private gap = NO_GAP;
  private gapTicks = -Infinity;
  private parkedPitch = 0;
  private pose: Pose;
  private rolledM = 0;
  private propellerRad = 0;

  constructor(
    private readonly build: Build,
    private playing: Components,
    ticks: number,
  ) {
    this.clockTicks = this.playedTicks = ticks;
    this.pose = this.poseAt(ticks);
  }

  get isMoving(): boolean {
    const { drive } = this.playing;
    const untilTicks = Math.max(drive ? driveEndTicks(drive) : -Infinity, this.gapTicks + SETTLED_TICKS);
    return this.coming.length > 0 || this.playedTicks < untilTicks;
  }

  get workings(): Workings {
    return { rolledM: this.rolledM, steerRad: this.pose.steer, propellerRad: this.propellerRad };
  }

  hear(components: Components, ticks: number): void {
    const last = this.coming.at(-1)?.components ?? this.playing;
    const { drive } = components;
    const leapM = length(
      subtract(transformAt(components, ticks).Position, transformAt(last, ticks).Position),
    );
    if (leapM > SENT_BEYOND_M || !(drive || last.drive || this.coming.length > 0)) {
      if (leapM > 0) [this.gapTicks, this.parkedPitch] = [-Infinity, 0];
      [this.playing, this.coming] = [components, []];
      this.pose = this.poseAt(this.playedTicks);
      return;
    }
    if (drive && drive.StartTimeTicks !== last.drive?.StartTimeTicks) {
      const lateTicks = clamp(ticks - drive.StartTimeTicks, 0, MOST_LAG_TICKS);
      this.lateTicks = Math.max(lateTicks, this.lateTicks * LATENESS_KEPT);
    }
    // One that is setting off can take up its lag unseen.
    if (!this.playing.drive && this.coming.length === 0) {
      this.lagTicks = this.lateTicks + SPARE_LAG_TICKS;
      [this.clockTicks, this.playedTicks] = [ticks, Math.max(ticks - this.lagTicks, this.gapTicks)];
    }
    const endTicks = Math.min(last.drive ? driveEndTicks(last.drive) : ticks, ticks);
    this.coming.push({ components, fromTicks: drive?.StartTimeTicks ?? endTicks });
    // While the page is hidden or the world is paused, nothing else works through them.
    this.at(ticks);
  }

  /** Asking again for the same moment changes nothing. */
  at(ticks: number): TransformComponent {
    const slewTicks = Math.max(ticks - this.clockTicks, 0) * LAG_SLEW;
    this.lagTicks += clamp(this.lateTicks + SPARE_LAG_TICKS - this.lagTicks, -slewTicks, slewTicks);
    this.clockTicks = ticks;
    const playedTicks = ticks - this.lagTicks;
    for (let next = this.coming[0]; next && next.fromTicks <= playedTicks; next = this.coming[0]) {
      this.changeTo(next.components, clamp(next.fromTicks, this.playedTicks, playedTicks));
      this.coming.shift();
    }
    this.playTo(playedTicks);
    const { position, yaw, pitch, roll } = this.pose;
    const tipped = compose(aboutAxis(vec(1, 0, 0), -pitch), aboutAxis(vec(0, 0, 1), -roll));
    return { Position: position, Rotation: compose(facing(yaw), tipped) };
  }

  private playTo(ticks: number): void {
    const [before, { drive }] = [this.pose, this.playing];
    this.pose = this.poseAt(ticks);
    const forward = rotate(facing(this.pose.yaw), vec(0, 0, 1));
    this.rolledM += dot(subtract(this.pose.position, before.position), forward);
    if (drive) {
      const { idle, full } = PROPELLER_RAD_PER_S;
      const rate = idle + (full - idle) * Math.abs(drive.Throttle);
      this.propellerRad += (rate * (ticks - this.playedTicks)) / TICKS_PER_SECOND;
    }
    this.playedTicks = ticks;
  }

  private changeTo(components: Components, ticks: number): void {
    this.playTo(ticks);
    const shown = this.pose;
    this.parkedPitch = this.playing.drive?.Heights ? this.truePoseAt(ticks).pitch : 0;
    this.playing = components;
    const next = this.truePoseAt(ticks);
    this.gapTicks = ticks;
    this.gap = {
      position: subtract(shown.position, next.position),
      yaw: shortWay(shown.yaw - next.yaw),
      pitch: shown.pitch - next.pitch,
      roll: shown.roll - next.roll,
      steer: shown.steer - next.steer,
    };
  }

  private poseAt(ticks: number): Pose {
    const [pose, gap, sinceTicks] = [this.truePoseAt(ticks), this.gap, Math.max(ticks - this.gapTicks, 0)];
    if (sinceTicks >= SETTLED_TICKS) return pose;
    const left = (seconds: number) => Math.exp(-sinceTicks / TICKS_PER_SECOND / seconds);
    return {
      position: add(pose.position, scaled(gap.position, left(CLOSING_S))),
      yaw: pose.yaw + gap.yaw * left(CLOSING_S),
      pitch: pose.pitch + gap.pitch * left(TIPPING_S),
      roll: pose.roll + gap.roll * left(TIPPING_S),
      steer: pose.steer + gap.steer * left(CLOSING_S),
    };
  }

  private truePoseAt(ticks: number): Pose {
    const [where, { drive }] = [transformAt(this.playing, ticks), this.playing];
    const speed = drive ? Math.abs(driveSpeed(drive, driveSeconds(drive, ticks))) : 0;
    return {
      position: where.Position,
      yaw: bearingOf(where.Rotation),
      ...attitudeOf(this.build, where, drive, ticks, this.parkedPitch),
      steer: ((drive?.Steer ?? 0) * FULL_LOCK_RAD) / (1 + speed / HALF_LOCK_AT_M_PER_S),
    };
  }
}
