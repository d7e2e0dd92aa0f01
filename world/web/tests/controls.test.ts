import assert from "node:assert/strict";
import { test } from "node:test";
import { levelDistance, vec } from "../src/model/space";
import { withinAJourney } from "../src/play/foresight/foresight";
import { Orbit } from "../src/play/orbit";
import { screensTheView } from "../src/play/screens";
import type { AssetPart, EntitySnapshot } from "../src/wire/generated";

function zoomedOut(frames: number, seconds: number): Orbit {
  const orbit = new Orbit();
  orbit.set(1, 0.4, 10);
  orbit.zoom(2, Number.POSITIVE_INFINITY);
  for (let frame = 0; frame < frames; frame++) orbit.advance(seconds / frames);
  return orbit;
}

test("zoom eases at one pace whatever the frame rate, keeps the angle, and comes to an end", () => {
  const [slow, fast, done] = [zoomedOut(2, 0.1), zoomedOut(12, 0.1), zoomedOut(60, 1)];
  assert.ok(slow.distanceM > 10 && slow.distanceM < 19);
  assert.ok(Math.abs(slow.distanceM - fast.distanceM) < 1e-9);
  assert.deepEqual([done.distanceM, done.isZooming, done.bearingRad, done.pitchRad], [20, false, 1, 0.4]);
});

test("zooming in starts from where a wall holds the camera", () => {
  const orbit = new Orbit();
  orbit.set(0, 0, 30);
  orbit.zoom(0.5, 3);
  orbit.advance(Number.POSITIVE_INFINITY);
  assert.equal(orbit.distanceM, 1.5);
});

test("a walk of over 2 km is shortened along its own line, and one of 2 km is not", () => {
  const to = withinAJourney(vec(10, 0, 0), vec(3010, 0, 4000));
  assert.ok(levelDistance(vec(10, 0, 0), to) > 1900 && levelDistance(vec(10, 0, 0), to) < 2000);
  assert.ok(Math.abs((to.X - 10) / to.Z - 0.75) < 1e-12);
  assert.deepEqual(withinAJourney(vec(0, 0, 0), vec(0, 0, 2000)), vec(0, 0, 2000));
});

test("the camera is stopped by walls and stairs, but not by glass, leaves, posts or people", () => {
  const wall = { Primitive: "Cube", Solid: true, Material: "Stone", Scale: vec(4, 3, 0.1) };
  const stops = (part: object, Components = {}, widthM = 6) =>
    screensTheView({ Components } as EntitySnapshot, { ...wall, ...part } as AssetPart, {
      low: vec(0, 0, 0),
      high: vec(widthM, 3, widthM),
    });
  assert.ok(stops({}));
  assert.ok(stops({ Scale: vec(1.2, 0.2, 0.28) }));
  assert.ok(stops({ Solid: false }, { movement: {} }));
  assert.ok(!stops({ Colour: { Alpha: 0.4 } }));
  assert.ok(!stops({ SemanticTag: "foliage" }));
  assert.ok(!stops({ Primitive: "Cylinder", Scale: vec(0.44, 4, 0.44) }));
  assert.ok(!stops({ Scale: vec(0.6, 0.6, 0.6) }, {}, 0.6));
  assert.ok(!stops({}, { movement: {}, physics: {} }));
});
