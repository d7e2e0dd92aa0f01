import assert from "node:assert/strict";
import { test } from "node:test";
import vectors from "../../../docs/motion-vectors.json";
import { cycleTurns } from "../src/model/cycles";
import { driveDistance, driveSeconds, driveSpeed } from "../src/model/driving";
import { flightVelocity, transformAt } from "../src/model/motion";
import { place } from "../src/model/placement";
import { length, subtract, type Turn, type Vec } from "../src/model/space";
import { Clock } from "../src/wire/clock";
import type { AssetPart, Components } from "../src/wire/generated";

function assertAt(found: Vec, expected: Vec): void {
  assert.ok(length(subtract(found, expected)) <= 2 * vectors.Tolerance, JSON.stringify([found, expected]));
}

function assertTurned(a: Turn, b: Turn): void {
  const sign = Math.sign(a.X * b.X + a.Y * b.Y + a.Z * b.Z + a.W * b.W);
  for (const key of ["X", "Y", "Z", "W"] as const)
    assert.ok(Math.abs(a[key] - sign * b[key]) <= vectors.Tolerance);
}

for (const { Name, Components: sent, Samples } of [...vectors.Entities, ...vectors.Laps]) {
  test(Name, () => {
    const components = sent as Components;
    for (const sample of Samples) {
      const { Position, Rotation } = transformAt(components, sample.Ticks);
      assertAt(Position, sample.Position);
      assertTurned(Rotation, sample.Rotation);
      if ("Velocity" in sample && components.physics) {
        assertAt(flightVelocity(components.physics, sample.Ticks), sample.Velocity);
      }
    }
  });
}

for (const { Name, Components: sent, Samples } of vectors.Legs) {
  test(Name, () => {
    for (const sample of Samples) {
      const { Position, Rotation } = transformAt(sent as Components, sample.Ticks);
      assertAt(Position, sample.Position);
      assertTurned(Rotation, sample.Rotation);
      const seconds = driveSeconds(sent.drive, sample.Ticks);
      assert.ok(Math.abs(driveSpeed(sent.drive, seconds) - sample.Speed) <= vectors.Tolerance);
      assert.ok(Math.abs(driveDistance(sent.drive, seconds) - sample.Distance) <= vectors.Tolerance);
    }
  });
}

for (const { Name, Design, Components: sent, Samples } of [...vectors.Parts, ...vectors.Cycles]) {
  test(Name, () => {
    const { visual, motions } = sent as unknown as Components;
    for (const sample of Samples) {
      const turns = cycleTurns(
        motions?.Cycles ?? [],
        sample.Ticks,
        Number("Moving" in sample && sample.Moving),
      );
      const placed = place(Design as unknown as AssetPart[], visual?.Parts, sample.Ticks, turns);
      for (const [id, expected] of Object.entries(sample.Parts)) {
        const found = placed.find(({ part }) => part.Id === id);
        assert.ok(found);
        assertAt(found.pivot, expected.Pivot);
        assertTurned(found.rotation, expected.Rotation);
      }
    }
  });
}

test("the clock works off a small error without going backward, and jumps at a change of speed", () => {
  const clock = new Clock();
  const at = (seconds: number, Speed: number) => ({
    SimulationTimeTicks: seconds * 1e7,
    Speed,
    ScheduledEvents: 0,
  });
  clock.set(at(100, 1), 0, 0);
  clock.set(at(100.9, 1), 0, 1000);
  assert.equal(clock.now(1000), 101e7);
  assert.ok(clock.now(1010) > clock.now(1000));
  assert.equal(clock.now(11_000), 110.9e7);
  clock.set(at(50, 0), 0, 12_000);
  assert.equal(clock.now(99_000), 50e7);
});
