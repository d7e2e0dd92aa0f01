import assert from "node:assert/strict";
import { test } from "node:test";
import { Box3 } from "three";
import { Mirror } from "../src/model/mirror";
import { TICKS_PER_SECOND } from "../src/model/motion";
import { bearingOf, ORIGIN, UNTURNED, vec } from "../src/model/space";
import { type DesignSource, piecesOf } from "../src/ui/making/pieces";
import { designObject } from "../src/view/shapes/design-object";
import { partMaterials } from "../src/view/shapes/materials";
import { pointIn } from "../src/view/shapes/model";
import { Patterns } from "../src/view/shapes/patterns";
import { Drawing, Layer } from "../src/view/things/layer";
import { Thing } from "../src/view/things/thing";
import type { ChunkSnapshotMessage, Components, Cycle, EntityDeltaMessage } from "../src/wire/generated";
import { assertNear, at, entityWith, lapOf, part, thingOf } from "./specimens";

// North for 10 s, a wait of 10 s, east for 10 s and home again.
const lap = lapOf([0, 0, 0], [10, 0, 20], [20, 0, 20], [30, 20, 20], [40, 0, 0]);
const BEAT: Cycle = {
  Part: "wing",
  Kind: "swing",
  Axis: "z",
  Degrees: 30,
  Hertz: 0.25,
  PhaseDegrees: 0,
  WhileMoving: true,
};
const BIRD = [part("wing", "Cube"), part("tip", "Cube", { Parent: "wing", Position: vec(2, 0, 0) })];

const tipOf = (thing: Thing, seconds: number) => at(thing, seconds).parts[1]?.pivot;

test("wings beat under way, and rest in a wait or for reduced motion, when nothing need be drawn", () => {
  const bird = thingOf(BIRD, { lap, motions: { Cycles: [BEAT] } });
  assertNear(tipOf(bird, 1), vec(Math.sqrt(3), 1, 0));
  assertNear(tipOf(bird, 43), vec(Math.sqrt(3), -1, 0));
  const other = new Thing(entityWith(structuredClone(bird.entity.Components)), bird.design, new Mirror(), 0);
  assert.equal(at(other, 43).parts, bird.parts);

  assertNear(tipOf(bird, 53), vec(2, 0, 0));
  assert.equal(bird.isMoving(53 * TICKS_PER_SECOND), false);
  const stirsS = bird.stirsAtTicks(53 * TICKS_PER_SECOND) / TICKS_PER_SECOND;
  assert.ok(stirsS > 59.5 && stirsS < 60 && bird.isMoving(59.99 * TICKS_PER_SECOND));

  bird.isCalm = true;
  assertNear(tipOf(bird, 65), vec(2, 0, 0));
  assertNear(bird.stance.position, vec(10, 0, 20));
});

test("a flock of birds with many shapes of their own takes a draw call for each shape", () => {
  const feathers = [1, 2, 3, 4, 5].map((n) =>
    part(`feather${n}`, "Prism", {
      Path: [vec(0, 0, 0), vec(n, 0, 0), vec(0, 0, 1)].map((point) => ({ ...point, IsFinite: true })),
    }),
  );
  const [bird, patterns] = [thingOf(feathers, { lap }), new Patterns(() => {})];
  const layer = new Layer({
    baked: partMaterials(patterns, "baked"),
    stretched: partMaterials(patterns, "stretched"),
  });
  for (let copy = 0; copy < 200; copy++)
    new Drawing(new Thing(bird.entity, bird.design, new Mirror(), 0), layer).show();
  assert.equal(layer.group.children.length, feathers.length);
});

test("the editor's preview turns a design's spinning parts", async () => {
  const Visual = thingOf(BIRD, {}).design.model.visual;
  const Components = { motions: JSON.stringify({ Cycles: [{ ...BEAT, Kind: "spin" }] }) };
  const shown = designObject(
    await piecesOf({ Creator: "", Visual, Includes: [], Components }, {} as DesignSource),
    () => {},
  );
  const top = (ticks: number | null) => {
    shown.pose(ticks);
    return new Box3().setFromObject(shown.object).max.y.toFixed(3);
  };
  assert.deepEqual([TICKS_PER_SECOND, null].map(top), ["2.500", "0.500"]);
});

test("a passenger keeps their seat while a routed thing eases round a corner", () => {
  const tram = thingOf([part("deck", "Cube")], { lap });
  const riding = { Entity: "it", Seat: "back", Offset: vec(0, 1, -3), YawDegrees: 0, Standing: false };
  const rider = new Thing(entityWith({ lap, riding }), tram.design, new Mirror(), 0, () => tram);
  at(tram, 19.95);
  rider.move(20.1 * TICKS_PER_SECOND, 0.15);
  tram.move(20.1 * TICKS_PER_SECOND, 0.15);
  assert.ok(bearingOf(tram.stance.rotation) > 0.2 && bearingOf(tram.stance.rotation) < 1.3);
  assertNear(rider.stance.position, pointIn(tram.stance, riding.Offset));
});

test("a thing on a long route stays until the last chunk that it crosses lets it go", () => {
  const [mirror, west, east] = [new Mirror(), { X: 0, Z: 0 }, { X: 1, Z: 0 }];
  const send = (Chunk: object, components: Components) => {
    const snapshot = { Chunk, Heightmap: { Heights: [] }, Entities: [entityWith(components)] };
    mirror.applySnapshot(snapshot as unknown as ChunkSnapshotMessage);
  };
  const remove = (Chunk: object) =>
    mirror.applyDelta({ Chunk, Updated: [], Removed: ["it"] } as unknown as EntityDeltaMessage);
  for (const chunk of [west, east]) send(chunk, { lap });
  mirror.forget(east);
  assert.ok(mirror.entities.has("it"));
  send(east, { lap });
  send(west, { transform: { Position: ORIGIN, Rotation: UNTURNED } });
  remove(west);
  assert.ok(!mirror.entities.has("it"));
});
