/** A thing that has been knocked over. The server leaves it upright, so how it lies is for the eye. */
import type { Mirror } from "../../model/mirror";
import { TICKS_PER_SECOND } from "../../model/ticks";
import type { Blow } from "../../wire/generated";
import type { LaidPart, Stance } from "../shapes/model";
import { type Floor, outlineOf } from "./outline";
import { Toppling } from "./toppling";

// Higher over the ground than this, it stood on something built, which is taken to be level.
const ON_THE_GROUND_M = 0.1;

export class Fallen {
  private readonly toppling: Toppling;
  private readonly lying: Stance;

  constructor(
    parts: readonly LaidPart[],
    upright: Stance,
    private readonly blow: Blow,
    mirror: Mirror,
  ) {
    const { X, Y, Z } = upright.position;
    const isOnTheGround = Y - (mirror.groundHeight(X, Z) ?? Y) < ON_THE_GROUND_M;
    const floor: Floor = (point) => (isOnTheGround ? mirror.groundHeight(point.X, point.Z) : null) ?? Y;
    this.toppling = new Toppling(upright, outlineOf(parts, upright), blow.Velocity, floor);
    this.lying = this.toppling.stanceAt(Infinity);
  }

  isFalling(ticks: number): boolean {
    return this.secondsAt(ticks) < this.toppling.durationS;
  }

  stanceAt(ticks: number): Stance {
    return this.isFalling(ticks) ? this.toppling.stanceAt(this.secondsAt(ticks)) : this.lying;
  }

  private secondsAt(ticks: number): number {
    return (ticks - this.blow.TimeTicks) / TICKS_PER_SECOND;
  }
}
