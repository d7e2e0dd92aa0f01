/** The world's clock, as near as the network allows. */
import { TICKS_PER_SECOND } from "../model/motion";
import type { SimulationStateSnapshot } from "./generated";

// A smaller error is worked off gradually, so that nothing is seen to jump or go backward.
const JUMP_MS = 250;
const SLEW = 0.05;

export class Clock {
  private ticks = 0;
  private speed = 0;
  private atMs = 0;
  private errorMs = 0;

  now(nowMs = performance.now()): number {
    const elapsedMs = nowMs - this.atMs;
    const correctedMs =
      Math.sign(this.errorMs) * Math.min(Math.abs(this.errorMs), Math.max(elapsedMs, 0) * SLEW);
    return this.ticks + ((elapsedMs + correctedMs) * this.speed * TICKS_PER_SECOND) / 1000;
  }

  /** `ageMs` is how long ago the server read its clock. */
  set(simulation: SimulationStateSnapshot, ageMs: number, nowMs = performance.now()): void {
    const ticksPerMs = (simulation.Speed * TICKS_PER_SECOND) / 1000;
    const [told, shown] = [simulation.SimulationTimeTicks + ageMs * ticksPerMs, this.now(nowMs)];
    const errorMs = (told - shown) / ticksPerMs;
    const isNear = simulation.Speed === this.speed && Math.abs(errorMs) < JUMP_MS;
    [this.ticks, this.errorMs] = isNear ? [shown, errorMs] : [told, 0];
    [this.speed, this.atMs] = [simulation.Speed, nowMs];
  }

  /** The server's clock stands still while it is down, so this one waits to be told. */
  stop(nowMs = performance.now()): void {
    [this.ticks, this.speed, this.atMs] = [this.now(nowMs), 0, nowMs];
  }
}
