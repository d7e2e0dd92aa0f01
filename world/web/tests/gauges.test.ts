import assert from "node:assert/strict";
import { test } from "node:test";
import { gaugeAt, readoutsOf } from "../src/model/gauges";
import type { Readout } from "../src/wire/generated";

const SECOND = 10_000_000;
const BLANK = {
  Label: null,
  Text: null,
  Colour: null,
  Value: null,
  RatePerSecond: null,
  Limit: null,
  Maximum: null,
};
const readout = (fields: Partial<Readout>): Readout => ({
  Kind: "bar",
  Source: "given",
  Order: 0,
  AsOfTicks: 100 * SECOND,
  ...BLANK,
  ...fields,
});

function given(fields: Partial<Readout>, seconds: number): [number | null, boolean] {
  const { value, isCounting } = gaugeAt(readout(fields), {}, (100 + seconds) * SECOND);
  return [value, isCounting];
}

test("a given number counts toward its limit and stops there", () => {
  const timer = { Value: 60, RatePerSecond: -1, Limit: 0 };
  assert.deepEqual(given(timer, -5), [60, true]);
  assert.deepEqual(given(timer, 15), [45, true]);
  assert.deepEqual(given(timer, 61), [0, false]);
  assert.deepEqual(given({ Value: 1, RatePerSecond: 2, Limit: 10 }, 3), [7, true]);
  assert.deepEqual(given({ Value: 1, RatePerSecond: 2, Limit: 10 }, 30), [10, false]);
  assert.deepEqual(given({ Value: 1, RatePerSecond: 2 }, 30), [61, true]);
});

test("a number with no rate, or already past its limit, stands still", () => {
  assert.deepEqual(given({ Value: 12, RatePerSecond: 1, Limit: 10 }, 5), [12, false]);
  assert.deepEqual(given({ Value: -2, RatePerSecond: -1, Limit: 0 }, 5), [-2, false]);
  assert.deepEqual(given({ Value: 3, RatePerSecond: 0, Limit: 9 }, 5), [3, false]);
  assert.deepEqual(given({ Text: "Open", RatePerSecond: 1 }, 5), [null, false]);
});

test("100 Wh at 50 W lasts two hours", () => {
  const energy = { CapacityWh: 120, ChargeWh: 100, DrawW: 50, AsOfTicks: 0 };
  const after = (hours: number) => gaugeAt(readout({ Source: "energy" }), { energy }, hours * 3600 * SECOND);
  assert.deepEqual(after(0.5), { value: 75, full: 120, isCounting: true });
  assert.deepEqual(after(3), { value: 0, full: 120, isCounting: false });
});

test("growth runs from 0 to 1, and is 1 once the component has gone", () => {
  const [bar, growth] = [readout({ Source: "growth" }), { StartTimeTicks: 100, MatureTimeTicks: 500 }];
  assert.deepEqual(
    [0, 200, 900].map((ticks) => gaugeAt(bar, { growth }, ticks).value),
    [0, 0.25, 1],
  );
  assert.deepEqual(gaugeAt(bar, {}, 0), { value: 1, full: 1, isCounting: false });
});

test("readouts stack by their order", () => {
  const readouts = { c: readout({}), a: readout({ Order: 2 }), b: readout({}) };
  assert.deepEqual(
    readoutsOf({ readouts }).map(([key]) => key),
    ["b", "c", "a"],
  );
});
