/** What a readout shows now, from the server's numbers and the clock alone. */
import type { Components, EnergyComponent, GrowthComponent, Readout } from "../wire/generated";
import { TICKS_PER_SECOND } from "./motion";
import { clamp } from "./space";

export interface Gauge {
  readonly value: number | null;
  /** What fills a bar. */
  readonly full: number | null;
  /** The clock has yet to bring it to its last value. */
  readonly isCounting: boolean;
}

export function gaugeAt(readout: Readout, { energy, growth }: Components, ticks: number): Gauge {
  if (readout.Source === "growth") {
    const value = growth ? grownShare(growth, ticks) : 1;
    return { value, full: 1, isCounting: value < 1 };
  }
  if (readout.Source === "energy") {
    if (!energy) return { value: null, full: null, isCounting: false };
    const value = chargeWh(energy, ticks);
    return { value, full: energy.CapacityWh, isCounting: value > 0 && energy.DrawW > 0 };
  }
  const value = givenValue(readout, ticks);
  const isCounting =
    Boolean(readout.RatePerSecond) && value !== givenValue(readout, Number.POSITIVE_INFINITY);
  return { value, full: readout.Maximum, isCounting };
}

/** Smallest `Order` first, and then by key. */
export function readoutsOf({ readouts = {} }: Components): [key: string, readout: Readout][] {
  return Object.entries(readouts).sort(([keyA, a], [keyB, b]) => a.Order - b.Order || (keyA < keyB ? -1 : 1));
}

function chargeWh({ ChargeWh, CapacityWh, DrawW, AsOfTicks }: EnergyComponent, ticks: number): number {
  return Math.max(0, (ChargeWh ?? CapacityWh) - (DrawW * secondsSince(AsOfTicks, ticks)) / 3600);
}

function grownShare({ StartTimeTicks, MatureTimeTicks }: GrowthComponent, ticks: number): number {
  return ticks >= MatureTimeTicks
    ? 1
    : clamp((ticks - StartTimeTicks) / (MatureTimeTicks - StartTimeTicks), 0, 1);
}

function givenValue({ Value, RatePerSecond, Limit, AsOfTicks }: Readout, ticks: number): number | null {
  if (Value === null || !RatePerSecond) return Value;
  const moved = Value + RatePerSecond * secondsSince(AsOfTicks, ticks);
  if (Limit === null) return moved;
  return RatePerSecond > 0
    ? Math.min(moved, Math.max(Limit, Value))
    : Math.max(moved, Math.min(Limit, Value));
}

function secondsSince(asOfTicks: number | null, ticks: number): number {
  return asOfTicks === null ? 0 : Math.max(0, ticks - asOfTicks) / TICKS_PER_SECOND;
}
