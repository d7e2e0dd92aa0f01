/** Things and ground for tests of how they are drawn. */
import assert from "node:assert/strict";
import { Mirror, POINTS } from "../src/model/mirror";
import { TICKS_PER_SECOND } from "../src/model/motion";
import { length, ORIGIN, subtract, UNTURNED, type Vec, vec } from "../src/model/space";
import { Figure } from "../src/view/figures/figure";
import { Model } from "../src/view/shapes/model";
import { Patterns } from "../src/view/shapes/patterns";
import { castAt } from "../src/view/things/casting";
import { Thing } from "../src/view/things/thing";
import type {
  AssetPart,
  ChunkSnapshotMessage,
  Components,
  EntitySnapshot,
  LapComponent,
  PrimitiveShape,
} from "../src/wire/generated";

export const part = (Id: string, Primitive: PrimitiveShape, fields: Partial<AssetPart> = {}) =>
  ({
    Id,
    Primitive,
    Parent: "",
    Position: ORIGIN,
    Rotation: UNTURNED,
    Scale: vec(1, 1, 1),
    Material: "White",
    ...fields,
  }) as AssetPart;

export const entityWith = (components: Components) =>
  ({ Id: "it", Components: components }) as EntitySnapshot;

export function thingOf(parts: AssetPart[], components: Components, mirror = new Mirror()): Thing {
  const visual = { Name: "", Parts: parts, Materials: [], PartCount: 0, Roots: [], FollowsGround: false };
  const model = new Model(visual, new Patterns(() => {}));
  return at(new Thing(entityWith(components), { model, figure: Figure.of(visual) }, mirror, 0), 0);
}

export function at(thing: Thing, seconds: number): Thing {
  thing.move(seconds * TICKS_PER_SECOND, Infinity);
  thing.pose(seconds * TICKS_PER_SECOND);
  return thing;
}

export const down = (thing: Thing, x: number, z: number) =>
  castAt([thing], { origin: vec(x, 100, z), direction: vec(0, -1, 0), lengthM: 200 });

export function assertNear(found: Vec | undefined, expected: Vec, withinM = 1e-4): void {
  assert.ok(found && length(subtract(found, expected)) < withinM, JSON.stringify([found, expected]));
}

export function groundOf(heightAt: (x: number, z: number) => number): Mirror {
  const Heights = Array.from({ length: POINTS ** 2 }, (_, n) =>
    heightAt(2 * (n % POINTS), 2 * Math.floor(n / POINTS)),
  );
  const mirror = new Mirror();
  const snapshot = { Chunk: { X: 0, Z: 0 }, Heightmap: { Heights }, Entities: [] };
  mirror.applySnapshot(snapshot as unknown as ChunkSnapshotMessage);
  return mirror;
}

export function lapOf(...points: [seconds: number, x: number, z: number][]): LapComponent {
  const Waypoints = points.map(([seconds, X, Z]) => ({ Ticks: seconds * TICKS_PER_SECOND, X, Y: 0, Z }));
  return {
    StartTimeTicks: 0,
    PeriodTicks: Waypoints.at(-1)?.Ticks ?? 0,
    Waypoints,
    Approach: [],
    Blocked: null,
  };
}
