/** A design's parts with its cycles applied. They follow from the clock, so a whole flock shares one laying. */
import { cycleTurns } from "../../model/cycles";
import { place } from "../../model/placement";
import type { Cycle } from "../../wire/generated";
import { boxOfParts, type LaidPart, type Model } from "../shapes/model";
import type { Box } from "../shapes/shape";

interface Laying {
  readonly parts: readonly LaidPart[];
  readonly box: Box;
}

const names = new WeakMap<readonly Cycle[], string>();
const latest = new WeakMap<Model, { ticks: number; layings: Map<string, Laying> }>();

export function cycledLaying(model: Model, cycles: readonly Cycle[], ticks: number, effort: number): Laying {
  const name = names.get(cycles) ?? JSON.stringify(cycles);
  names.set(cycles, name);
  const known = latest.get(model);
  const layings = known?.ticks === ticks ? known.layings : new Map<string, Laying>();
  if (layings !== known?.layings) latest.set(model, { ticks, layings });
  const key = effort === 1 ? name : effort + name;
  let laying = layings.get(key);
  if (!laying) {
    const parts = model.lay(place(model.visual.Parts, {}, ticks, cycleTurns(cycles, ticks, effort)));
    laying = { parts, box: boxOfParts(parts) };
    layings.set(key, laying);
  }
  return laying;
}
