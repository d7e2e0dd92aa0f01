import assert from "node:assert/strict";
import { test } from "node:test";
import { TICKS_PER_SECOND } from "../src/model/motion";
import { levelDistance, rotate, UNTURNED, type Vec, vec } from "../src/model/space";
import { solidsNear } from "../src/play/foresight/solids";
import { Debris } from "../src/view/damage/debris";
import { DEBRIS_S, shardsOf } from "../src/view/damage/fracture";
import { outlineOf } from "../src/view/damage/outline";
import { boxAround } from "../src/view/shapes/shape";
import type { Slot } from "../src/view/things/batch";
import type { Thing } from "../src/view/things/thing";
import type { Blow, BlueprintDefinition, BreakableComponent, Components } from "../src/wire/generated";
import { assertNear, at, down, entityWith, groundOf, part, thingOf } from "./specimens";

const slope = (x: number, z: number) => 10 + (x - 60) / 10 + (z - 60) / 20;
const floor = ({ X, Z }: Vec) => slope(X, Z);
const [hillside, HOME] = [groundOf(slope), vec(60, 10, 60)];
const STANDING: Components = {
  transform: { Position: HOME, Rotation: UNTURNED },
  visual: { Blueprint: "", Scale: 1, Parts: {} },
};
const PLANKS = [-3, -2, -1, 0, 1, 2, 3].map((n) =>
  part(`plank${n}`, "Cube", { Position: vec(0.4 * n, 0.6, 0), Scale: vec(0.2, 1.4, 0.05), Solid: true }),
);
const fragments = PLANKS.map(({ Id }) => ({ Name: Id, Parts: [Id] }));
const whole = { Pattern: "splinter", Fragments: fragments, Zones: [] } as unknown as BreakableComponent;
const BLOW: Blow = { TimeTicks: 0, Seed: 7, Point: HOME, Velocity: vec(0, 0, 10), Zone: null };

const damaged = (breakable: BreakableComponent, ...Broken: Blow[]): Components => ({
  ...STANDING,
  breakable,
  damage: { Broken, Knocked: null },
});

function solidsOf({ entity, design }: Thing): number | undefined {
  const mirror = groundOf(slope);
  mirror.entities.set(entity.Id, entity);
  const designs = { of: () => ({ Visual: design.model.visual }) as BlueprintDefinition };
  return solidsNear({ mirror, designs }, "me", HOME, 5)?.length;
}

/** The outline of each fragment, so long after the blow. */
function strewn(pattern: string, seconds: number, blow = BLOW): Vec[][] {
  const shards = shardsOf({ pattern, fragments }, blow, thingOf(PLANKS, STANDING), floor);
  return shards.map(({ parts, stanceAt }) => outlineOf(parts, stanceAt(seconds)));
}

const clearances = (outline: Vec[]) => outline.map((point) => point.Y - floor(point));

test("a zone that has broken away is not drawn, picked or foreseen, until it is repaired", () => {
  const Zones = [{ Name: "end", Pattern: "crumble", Fragments: fragments.slice(5) }];
  const zoned = { ...whole, Fragments: [], Zones } as unknown as BreakableComponent;
  const thing = thingOf(PLANKS, STANDING, hillside);
  const seen = () => [down(at(thing, 1), 61.2, 60)?.part, down(thing, 60, 60)?.part, solidsOf(thing)];
  thing.update(entityWith(damaged(zoned, { ...BLOW, Zone: "end" })), 0);
  assert.deepEqual(seen(), [undefined, "plank0", 5]);
  thing.update(entityWith(damaged(whole, BLOW)), 0);
  assert.deepEqual([...seen(), thing.missing.length], [undefined, undefined, 0, 7]);
  thing.update(entityWith(STANDING), 0);
  assert.deepEqual([...seen(), thing.missing.length], ["plank3", "plank0", 7, 0]);
});

test("debris of each pattern comes to lie on a slope, where that pattern throws it, and then sinks", () => {
  const [scatter, splinter, crumble, topple] = ["scatter", "splinter", "crumble", "topple"].map((pattern) => {
    const lying = strewn(pattern, DEBRIS_S - 1);
    for (const heights of lying.map(clearances)) {
      assert.ok(Math.max(...heights) < 0.3, `${pattern} is left standing`);
      assert.ok(Math.min(...heights) > -0.3 && Math.min(...heights) < 0.02, `${pattern} is off the ground`);
    }
    assert.ok(strewn(pattern, DEBRIS_S).every((outline) => Math.max(...clearances(outline)) < 1e-6));
    return lying;
  }) as [Vec[][], Vec[][], Vec[][], Vec[][]];
  const across = (outlines: Vec[][]) => boxAround(outlines.flat());
  assert.ok(across(splinter).low.Z > 63);
  assert.ok(across(scatter).high.X - across(scatter).low.X > 5);
  assert.ok(crumble.flat().every((point) => levelDistance(point, HOME) < 4));
  assert.equal(topple.length, 1);
  assert.ok(Math.abs(across(topple).high.Z - 61.3) < 0.25);
});

test("the seed alone decides where debris goes, however often it is looked at", () => {
  const [shard] = shardsOf({ pattern: "scatter", fragments }, BLOW, thingOf(PLANKS, STANDING), floor);
  assert.ok(shard);
  for (let seconds = 0; seconds < 2; seconds += 0.037) shard.stanceAt(seconds);
  assert.deepEqual(outlineOf(shard.parts, shard.stanceAt(2)), strewn("scatter", 2)[0]);
  assert.notDeepEqual(strewn("scatter", 2, { ...BLOW, Seed: 8 }), strewn("scatter", 2));
});

test("debris goes with time or repair, and an old break throws none", () => {
  const held = new Set<Slot>();
  const write = (slot = {} as Slot) => held.add(slot) && slot;
  const debris = new Debris({ write, free: (slot) => void held.delete(slot) }, hillside);
  const thing = thingOf(PLANKS, damaged(whole, BLOW), hillside);
  const drawnAt = (seconds: number) => {
    debris.note(thing, seconds * TICKS_PER_SECOND);
    debris.advance(seconds * TICKS_PER_SECOND);
    return held.size;
  };
  assert.deepEqual([0.1, 3, DEBRIS_S + 0.5, 600].map(drawnAt), [7, 7, 0, 0]);
  thing.update(entityWith(damaged(whole, { ...BLOW, TimeTicks: 700 * TICKS_PER_SECOND })), 0);
  assert.equal(drawnAt(700), 7);
  thing.update(entityWith(STANDING), 0);
  assert.equal(drawnAt(701), 0);
});

test("a knocked crate tips over its edge on to its side, at once for reduced motion, and is stood up again", () => {
  const crate = [part("box", "Cube", { Position: vec(0, 1, 0), Scale: vec(1, 2, 1), Solid: true })];
  const knocked = { ...STANDING, damage: { Broken: [], Knocked: { ...BLOW, Velocity: vec(3, -1, 0) } } };
  const thing = thingOf(
    crate,
    knocked,
    groundOf(() => 10),
  );
  const up = (seconds: number) => rotate(at(thing, seconds).stance.rotation, vec(0, 1, 0));
  assert.ok(up(0.4).X > 0.1 && up(0.4).Y > 0.5 && thing.isMoving(0.4 * TICKS_PER_SECOND));
  assertNear(up(2), vec(1, 0, 0), 0.02);
  assertNear(down(thing, 62.4, 60)?.point, vec(62.4, 11, 60), 0.04);
  assert.deepEqual([thing.isMoving(2 * TICKS_PER_SECOND), solidsOf(thing)], [false, 0]);
  thing.isCalm = true;
  assertNear(up(0), vec(1, 0, 0), 0.02);
  thing.update(entityWith(STANDING), 0);
  assertNear(up(3), vec(0, 1, 0));
  const knockable = { MinSpeedMetersPerSecond: 1, StandAfterSeconds: null };
  assert.equal(solidsOf(thingOf(crate, { ...STANDING, knockable })), undefined, "a push is never withheld");
});
