import assert from "node:assert/strict";
import { test } from "node:test";
import { BoxGeometry, Group, Mesh, MeshStandardMaterial, Triangle, Vector3 } from "three";
import { Mirror } from "../src/model/mirror";
import { addressOf, KnownProps } from "../src/model/props";
import { facing, length, ORIGIN, subtract, UNTURNED, type Vec, vec } from "../src/model/space";
import { solidsNear } from "../src/play/foresight/solids";
import { clearnessOf } from "../src/view/props/afar";
import { Blocks } from "../src/view/props/blocks";
import { coatsOf } from "../src/view/props/coats";
import { Fetching } from "../src/view/props/fetching";
import { readModel } from "../src/view/props/gltf";
import { Model } from "../src/view/props/model";
import { Placed } from "../src/view/props/placed";
import type { PropSnapshot } from "../src/wire/generated";

function prop(more: Partial<PropSnapshot> = {}): PropSnapshot {
  return {
    Id: "gate",
    Name: "Gate",
    Model: "disk:uruk:models/gate.glb",
    ModelDigest: "ab12",
    Position: ORIGIN,
    Rotation: UNTURNED,
    ScaleM: 1,
    ScaleXyz: vec(1, 1, 1),
    VisibleM: 1000,
    RadiusM: 10,
    HeightM: 5,
    HasMesh: true,
    Colliders: [],
    ...more,
  };
}

function cube(x: number, y: number, z: number, color = "white"): Mesh {
  const mesh = new Mesh(new BoxGeometry(), new MeshStandardMaterial({ color }));
  mesh.position.set(x, y, z);
  return mesh;
}

function assertNear(actual: Vec | undefined, expected: Vec): void {
  assert.ok(actual && length(subtract(actual, expected)) < 1e-5, JSON.stringify(actual));
}

/** A triangle in a file whose buffer is at `uri`. */
function fileWith(uri: string): ArrayBuffer {
  const file = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 3, type: "VEC3", min: [0, 0, 0], max: [2, 3, 0] },
    ],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ uri, byteLength: 36 }],
  };
  return new TextEncoder().encode(JSON.stringify(file)).buffer;
}

const CORNERS = Buffer.from(Float32Array.of(0, 0, 0, 2, 0, 0, 0, 3, 0).buffer).toString("base64");
const EMBEDDED = fileWith(`data:application/octet-stream;base64,${CORNERS}`);

test("after a reconnection, only the props that are not announced again are dropped", () => {
  const [known, news] = [new KnownProps(), [] as string[][][]];
  known.apply({ Added: ["kept", "moved", "gone"].map((Id) => prop({ Id })), Removed: [] });
  known.changed.on((...lists) => news.push(lists.map((list) => list.map(({ Id }) => Id))));
  known.doubtAll();
  known.apply({ Added: [prop({ Id: "kept" }), prop({ Id: "moved", Position: vec(1, 0, 0) })], Removed: [] });
  known.dropDoubted();
  assert.deepEqual(news, [
    [["moved"], ["moved"]],
    [[], ["gone"]],
  ]);
  assert.deepEqual([...known.all.keys()], ["kept", "moved"]);
});

test("a model's address survives odd letters in its name", () => {
  const address = addressOf(prop({ Model: "disk:uruk:models/a: b#1?.glb" }));
  assert.equal(address, "story/media/uruk/models/a%3A%20b%231%3F.glb?v=ab12");
});

test("a model's +X is east and its +Z south, stretched along its own axes and turned clockwise", () => {
  const model = new Model(coatsOf(cube(3, 0, 1)));
  const topAt = (Rotation = UNTURNED, x = 0, z = 0) =>
    new Placed(prop({ Position: vec(100, 10, 200), ScaleXyz: vec(2, 4, 5), Rotation }), model).cast({
      origin: vec(x, 20, z),
      direction: vec(0, -1, 0),
      lengthM: 8.1,
    });
  assertNear(topAt(UNTURNED, 106, 195)?.point, vec(106, 12, 195));
  assert.equal(topAt(UNTURNED, 106, 205), null);
  // East has become south, and south west.
  assertNear(topAt(facing(Math.PI / 2), 95, 194)?.point, vec(95, 12, 194));
});

test("a ray meets a stretched slope from either side, square to it, and no further than its length", () => {
  const slope = cube(0, 0, 0).rotateZ(Math.PI / 4);
  const placed = new Placed(prop({ ScaleXyz: vec(4, 3, 1) }), new Model(coatsOf(slope)));
  const cast = (y: number, way: number, lengthM: number) =>
    placed.cast({ origin: vec(1, y, 0), direction: vec(0, way, 0), lengthM });
  const height = 3 * Math.SQRT1_2 - 0.75;
  assertNear(cast(5, -1, 5)?.normal, vec(0.6, 0.8, 0));
  assertNear(cast(0, 1, height + 0.01)?.normal, vec(-0.6, -0.8, 0));
  assert.equal(cast(0, 1, height - 0.01), null);
});

test("a ray along a street is offered its houses in every chunk, and no others", () => {
  const model = new Model(coatsOf(cube(0, 0, 0)));
  const street = (z: number) =>
    Array.from({ length: 40 }, (_, n) => new Placed(prop({ Position: vec(10 * n, 0, z) }), model));
  const [ours, next] = [street(20), street(10)];
  const ray = { origin: vec(95, 0, 20), direction: vec(1, 0, 0), lengthM: 200 };
  assert.deepEqual([...new Blocks([...next, ...ours]).along(ray)], ours.slice(10, 30));
});

test("plain colours share a coat, and a mirrored node still faces outward", () => {
  const [mirrored, glass] = [cube(0, 0, 0, "blue"), cube(0, 0, 0)];
  mirrored.scale.x = -1;
  Object.assign(glass.material, { transparent: true, opacity: 0.5 });
  const [walls, ...others] = coatsOf(new Group().add(cube(0, 0, 0, "red"), mirrored, glass));
  assert.ok(walls && others.length === 1);
  const [{ index, attributes }, colours] = [walls.geometry, new Set<string>()];
  assert.ok(index && attributes.position && attributes.normal && attributes.color);
  for (let at = 0; at < index.count; at += 3) {
    const corners = [0, 1, 2].map((step) => index.getX(at + step)) as [number, number, number];
    const face = new Triangle().setFromAttributeAndIndices(attributes.position, ...corners);
    const normal = new Vector3().fromBufferAttribute(attributes.normal, corners[0]);
    assert.ok(face.getNormal(new Vector3()).dot(face.a) > 0 && normal.dot(face.a) > 0);
    colours.add(new Vector3().fromBufferAttribute(attributes.color, corners[0]).toArray().join());
  }
  assert.deepEqual([...colours], ["1,0,0", "0,0,1"]);
});

test("embedded data is read without a fetch, and another file is never asked for", async (t) => {
  const fetched = t.mock.method(globalThis, "fetch", async () => new Response());
  assert.deepEqual((await readModel(EMBEDDED)).box.max.toArray(), [2, 3, 0]);
  await assert.rejects(readModel(fileWith("gate.bin")), /another file/);
  assert.equal(fetched.mock.callCount(), 0);
});

test("a model that cannot be read is warned of once, and one that a busy server refuses is asked for again", async (t) => {
  const answers = [new Response("no model"), new Response("", { status: 503 }), new Response(EMBEDDED)];
  t.mock.method(globalThis, "fetch", async () => answers.shift());
  t.mock.method(globalThis, "setTimeout", queueMicrotask);
  const warned = t.mock.method(console, "warn", () => {});
  const [fetching, { signal }] = [new Fetching(), new AbortController()];
  for (let times = 0; times < 2; times++) assert.equal(await fetching.model(prop(), signal), null);
  assert.ok(await fetching.model(prop({ ModelDigest: "cd34" }), signal));
  assert.equal(warned.mock.callCount(), 1);
});

test("a landmark shows through the haze until it fades at its own distance, and a house never does", () => {
  const at = (awayM: number, more = {}) => clearnessOf(prop(more), vec(awayM, 0, 0));
  assert.ok(at(800) > 0.3 && at(1000) < 0.02 && at(1010) === 0);
  assert.equal(at(200, { HasMesh: false, Colliders: [{ X: 0, Z: 0, RadiusM: 3 }] }), 0);
});

test("a walk is foreseen against a house's colliders, and not at all near a mesh", () => {
  const world = { mirror: new Mirror(), designs: { of: () => undefined } };
  const house = { Id: "house", HasMesh: false, Colliders: [{ X: 30, Z: 1, RadiusM: 3 }] };
  world.mirror.props.apply({ Added: [prop(), prop({ ...house, Position: vec(30, 9, 0) })], Removed: [] });
  assert.equal(solidsNear(world, "me", vec(14, 10, 0), 5), null);
  const found = solidsNear(world, "me", vec(25, 10, 0), 5);
  assert.deepEqual(
    found?.map(({ shape, at, half, bottom, top }) => [shape, at.X, at.Z, half.X, bottom, top]),
    [["Cylinder", 30, 1, 3, 9, 14]],
  );
});
