import assert from "node:assert/strict";
import { test } from "node:test";
import { TICKS_PER_SECOND } from "../src/model/motion";
import { facing, length, ORIGIN, subtract, type Vec, vec } from "../src/model/space";
import { Mesher } from "../src/view/shapes/mesher";
import { pointIn } from "../src/view/shapes/model";
import { paintFromHex } from "../src/view/shapes/palette";
import { MOST_PATTERNS, Patterns } from "../src/view/shapes/patterns";
import { cross, vertexOf } from "../src/view/shapes/shape";
import { squared } from "../src/view/shapes/tile";
import type { Components, PartState, PhysicsComponent, SvgMaterial } from "../src/wire/generated";
import { assertNear, at, down, entityWith, groundOf, part, thingOf } from "./specimens";

test("a ray meets the shape and not its box, at the thing's turn and scale", () => {
  const wedge = thingOf([part("ramp", "Wedge", { Position: vec(0, 0.5, 0), Scale: vec(1, 1, 4) })], {
    transform: { Position: vec(90_000, 5, 0), Rotation: facing(Math.PI / 2) },
    visual: { Blueprint: "", Scale: 2, Parts: {} },
  });
  // It rises 2 m over 8 m, eastward.
  const pick = down(wedge, 90_002, 0.9);
  assertNear(pick?.point, vec(90_002, 6.5, 0.9));
  assertNear(pick?.normal, vec(-1 / Math.sqrt(17), 4 / Math.sqrt(17), 0));
  assert.deepEqual([pick?.entity, pick?.part], ["it", "ramp"]);
  assert.equal(down(wedge, 90_002, 1.1), null);
  assert.equal(down(thingOf([part("ball", "Sphere")], {}), 0.4, 0.4), null);
});

test("a draped ribbon follows hills across its width, and what hangs from it rides the ground", () => {
  const hills = (x: number, z: number) => 10 + Math.sin(x / 9) * 2 + Math.cos(z / 7);
  const mirror = groundOf(hills);
  const parts = [
    part("square", "Ribbon", { Draped: true, Scale: vec(30, 0.2, 60) }),
    part("post", "Cube", { Parent: "square", Position: vec(0, 1, 20), Scale: vec(0.2, 2, 0.2) }),
  ];
  const thing = thingOf(
    parts,
    { transform: { Position: vec(61, 3, 63), Rotation: facing(Math.PI / 2) } },
    mirror,
  );
  // Straight lines between readings 2 m apart miss these hills by 2.3 cm, and the ground and the ribbon each do.
  for (let x = 32.3; x < 90; x += 3.1)
    for (let z = 48.5; z < 78; z += 2.7)
      assertNear(down(thing, x, z)?.point, vec(x, hills(x, z) + 0.1, z), 0.05);
  assertNear(down(thing, 81, 63)?.point, vec(81, (mirror.groundHeight(81, 63) ?? 0) + 2, 63));
});

test("a part carries its children as it turns, and hiding it leaves them", () => {
  const state: PartState = {
    Solid: null,
    Visible: false,
    Colour: null,
    Slide: null,
    Turn: { Axis: "y", From: 0, To: 90, Rate: 45, StartTimeTicks: 0 },
  };
  const tinted = { ...state, Visible: null, Turn: null, Colour: "#f08" };
  const parts = [part("hinge", "Cube"), part("leaf", "Cube", { Parent: "hinge", Position: vec(0, 0, 5) })];
  const thing = thingOf(parts, {
    visual: { Blueprint: "", Scale: 1, Parts: { hinge: state, leaf: tinted } },
  });
  assert.equal(down(thing, 0, 0), null);
  assert.equal(down(thing, 0, 5)?.part, "leaf");
  assert.deepEqual(thing.parts[0]?.paint, [255, 0, 136, 255]);
  assert.deepEqual(
    [1.9, 2].map((seconds) => thing.isMoving(seconds * TICKS_PER_SECOND)),
    [true, false],
  );
  assert.equal(down(at(thing, 2), 5, 0)?.part, "leaf");
});

test("a ball spins about its middle, on top of what earlier legs turned it", () => {
  const leg = (startS: number) =>
    ({
      physics: {
        Origin: ORIGIN,
        Velocity: ORIGIN,
        Acceleration: ORIGIN,
        StartTimeTicks: startS * TICKS_PER_SECOND,
        DurationSeconds: 1,
        Spin: vec(Math.PI / 2, 0, 0),
      } as PhysicsComponent,
    }) satisfies Components;
  const ball = thingOf([part("ball", "Sphere", { Position: vec(0, 0.5, 0) })], leg(0));
  assertNear(pointIn(at(ball, 1).stance, vec(0, 1, 0)), vec(0, 0.5, 0.5));
  ball.update(entityWith(leg(1)), TICKS_PER_SECOND);
  assertNear(pointIn(at(ball, 2).stance, vec(0, 1, 0)), ORIGIN);
});

test("a sapling grows to its full size without counting as moving", () => {
  const growth = { StartTimeTicks: 0, MatureTimeTicks: 1200 * TICKS_PER_SECOND };
  const tree = thingOf([part("tree", "Cone")], { growth, visual: { Blueprint: "", Scale: 1.5, Parts: {} } });
  const [young = 0, half = 0, grown] = [0, 600, 1200].map((seconds) => at(tree, seconds).stance.scale);
  assert.ok(young > 0 && young < 0.3 && Math.abs(half - (young + 1.5) / 2) < 0.01);
  assert.equal(grown, 1.5);
  assert.equal(tree.isMoving(0), false);
});

for (const primitive of [
  "Cube",
  "BeveledCube",
  "Sphere",
  "Cylinder",
  "Cone",
  "Wedge",
  "Ribbon",
  "Prism",
] as const) {
  test(`a pattern on a ${primitive} is neither stretched nor mirrored`, () => {
    const Path = [
      [0, 0],
      [2, 1],
      [1, 3],
    ].map(([X = 0, Z = 0]) => ({ X, Z, IsFinite: true }));
    const { shape } = new Mesher().sized(
      part("it", primitive, { Scale: vec(3, 7, 3), Surface: "any", Path }),
    );
    for (let index = 0; index < shape.triangles.length; index += 3) {
      const corners = Array.from(shape.triangles.subarray(index, index + 3));
      const area = ([a = ORIGIN, b = ORIGIN, c = ORIGIN]: Vec[]) => cross(subtract(b, a), subtract(c, a));
      const onPart = length(area(corners.map((corner) => vertexOf(shape.positions, corner))));
      const onPattern = area(corners.map((n) => vec(shape.uvs[2 * n] ?? 0, 0, shape.uvs[2 * n + 1] ?? 0))).Y;
      assert.ok(Math.abs(onPattern / onPart - 1) < 1e-3, `${onPattern} m² of pattern on ${onPart} m²`);
    }
  });
}

test("a drawing's aspect comes from its root's viewBox, or else its size", () => {
  const aspect = (root: string) =>
    squared(`<?xml version="1.0"?><!-- <svg viewBox="0 0 9 1"> -->${root}`).aspect;
  assert.equal(aspect("<svg width='9' viewBox='-5,0 , 40 1e1'><svg viewBox='0 0 1 1'/></svg>"), 4);
  assert.equal(aspect('<svg stroke-width="7" width="10px"\n height = "20px"/>'), 0.5);
  assert.equal(aspect("<svg/>"), 1);
  assert.deepEqual(paintFromHex("#10203040"), [16, 32, 48, 64]);
});

test("patterns are shared and bounded, and a layer is used again once it is free", () => {
  Object.assign(globalThis, {
    Image: class {},
    document: { createElement: () => ({ getContext: () => null }) },
  });
  const patterns = new Patterns(() => {});
  const drawing = (n: number) => ({ Svg: `<svg id="n${n}"/>` }) as SvgMaterial;
  for (let n = 0; n < MOST_PATTERNS; n++) assert.equal(patterns.acquire(drawing(n))?.layer, n);
  assert.equal(patterns.acquire(drawing(5))?.layer, 5);
  patterns.release(drawing(5));
  assert.equal(patterns.acquire(drawing(-1)), null);
  patterns.release(drawing(5));
  assert.equal(patterns.acquire(drawing(-1))?.layer, 5);
});
