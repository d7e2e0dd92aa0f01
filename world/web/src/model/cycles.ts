/** Parts that swing or spin, from the clock alone. Held to docs/motion-vectors.json. */
import type { Cycle } from "../wire/generated";
import { axisNamed } from "./placement";
import { aboutAxis, compose, type Turn, UNTURNED } from "./space";
import { TICKS_PER_SECOND } from "./ticks";

/** `effort` is 1 while the thing moves and 0 while it is still. Between them, a swing is dying down. */
function radiansOf(cycle: Cycle, ticks: number, effort: number): number {
  const share = cycle.WhileMoving ? effort : 1;
  const around = 2 * Math.PI * ((((cycle.Hertz * ticks) / TICKS_PER_SECOND) % 1) + cycle.PhaseDegrees / 360);
  if (cycle.Kind === "spin") return share > 0 ? around : 0;
  return (share * cycle.Degrees * Math.sin(around) * Math.PI) / 180;
}

/** How each part that a cycle names is turned, in its own frame. */
export function cycleTurns(cycles: readonly Cycle[], ticks: number, effort = 1): Map<string, Turn> {
  const turns = new Map<string, Turn>();
  for (const cycle of cycles) {
    const turn = aboutAxis(axisNamed(cycle.Axis), radiansOf(cycle, ticks, effort));
    turns.set(cycle.Part, compose(turns.get(cycle.Part) ?? UNTURNED, turn));
  }
  return turns;
}
