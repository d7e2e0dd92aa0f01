import assert from "node:assert/strict";
import { test } from "node:test";
import { Ray as ThreeRay, Triangle, Vector3 } from "three";
import { Mirror, POINTS } from "../src/model/mirror";
import { length, scaled, type Vec, vec } from "../src/model/space";
import { fromThree, toThree } from "../src/view/axes";
import { castAtLand } from "../src/view/landscape/cast";
import { noise } from "../src/view/landscape/noise";
import { surfaceOf, TRIANGLES } from "../src/view/landscape/surface";
import { guessQuality } from "../src/view/quality";
import type { BiomeType } from "../src/wire/generated";

/** The four chunks that meet at the origin. */
function world(
  height: (x: number, z: number) => number,
  biome = (_x: number): BiomeType => "Grassland",
): Mirror {
  const mirror = new Mirror();
  for (const X of [-1, 0])
    for (const Z of [-1, 0]) {
      const points = Array.from(
        { length: POINTS ** 2 },
        (_, at) => [128 * X + 2 * (at % POINTS), 128 * Z + 2 * Math.floor(at / POINTS)] as const,
      );
      const Heightmap = {
        Resolution: POINTS,
        Heights: points.map(([x, z]) => height(x, z)),
        Biomes: points.map(([x]) => biome(x)),
      };
      mirror.applySnapshot({
        type: "chunk_snapshot",
        Chunk: { X, Z },
        DominantBiome: "Grassland",
        Heightmap,
        Entities: [],
      });
    }
  return mirror;
}

const rough = (x: number, z: number) => 5 + 4 * noise(x, z, 1);
const near = (actual: number | undefined, expected: number) =>
  assert.ok(Math.abs((actual ?? Number.NaN) - expected) < 1e-4, `${actual} is not ${expected}`);

function cast(mirror: Mirror, origin: Vec, toward: Vec, lengthM = 500) {
  const direction = scaled(toward, 1 / length(toward));
  return castAtLand({ origin, direction, lengthM }, (x, z) => mirror.groundHeight(x, z));
}

function drawnTriangles(mirror: Mirror): Triangle[] {
  const { positions } = surfaceOf(mirror, { X: 0, Z: 0 });
  const corner = (at: number) => new Vector3().fromArray(positions, 3 * (TRIANGLES[at] as number));
  return Array.from(
    { length: TRIANGLES.length / 3 },
    (_, at) => new Triangle(corner(3 * at), corner(3 * at + 1), corner(3 * at + 2)),
  );
}

test("every drawn triangle faces up and lies on the server's ground", () => {
  const mirror = world(rough);
  const triangles = drawnTriangles(mirror);
  assert.equal(triangles.length, 2 * 64 * 64);
  for (const triangle of triangles) {
    const middle = fromThree(triangle.getMidpoint(new Vector3()));
    near(mirror.groundHeight(middle.X, middle.Z) ?? undefined, middle.Y);
    assert.ok(triangle.getNormal(new Vector3()).y > 0);
  }
});

test("neighbouring chunks shade their shared edge alike, and blend their biomes across it", () => {
  const mirror = world(rough, (x) => (x < 0 ? "Snow" : "Forest"));
  const [west, east] = [surfaceOf(mirror, { X: -1, Z: 0 }), surfaceOf(mirror, { X: 0, Z: 0 })];
  const at = (values: Float32Array, row: number, column: number) => [
    ...values.slice(3 * (row * POINTS + column)).slice(0, 3),
  ];
  for (let row = 0; row < POINTS; row++)
    for (const kind of ["normals", "colours"] as const)
      assert.deepEqual(at(west[kind], row, POINTS - 1), at(east[kind], row, 0));
  const [edge, next, inland] = [0, 1, 5].map((column) => at(east.colours, 9, column)[2]) as [
    number,
    number,
    number,
  ];
  assert.ok(edge > next && next > inland);
});

test("a ray meets the ground where three.js finds it meeting the drawn triangles", () => {
  const mirror = world(rough);
  const triangles = drawnTriangles(mirror);
  const origin = vec(64, 12, 63.3);
  const slants = Array.from({ length: 40 }, (_, turn) =>
    vec(Math.sin(turn), -0.15 - noise(turn, 0, 2) / 2, Math.cos(turn)),
  );
  for (const toward of [...slants, vec(1, -0.3, 0), vec(0, -0.3, -1), vec(1, -0.3, 1)]) {
    const ray = new ThreeRay(toThree(origin), toThree(toward).normalize());
    const distances = triangles.map(
      ({ a, b, c }) =>
        ray.intersectTriangle(a, b, c, true, new Vector3())?.distanceTo(ray.origin) ??
        Number.POSITIVE_INFINITY,
    );
    near(cast(mirror, origin, toward)?.distanceM, Math.min(...distances));
  }
});

test("a ray stops at the sea, at its own end, and at nothing that is unknown", () => {
  const shore = world((x) => x * 0.75);
  const down = vec(0, -1, 0);
  near(cast(shore, vec(-20, 30, 5), down)?.distanceM, 30);
  const slope = cast(shore, vec(20, 30, 5), down);
  near(slope?.point.Y, 15);
  near(slope?.normal.X, -0.6);
  assert.equal(cast(shore, vec(20, 30, 5), down, 14), null);
  assert.equal(cast(shore, vec(-200, 30, 5), down), null);
  assert.equal(cast(shore, vec(20, 30, 5), vec(0, 1, 0)), null);
});

test("a software renderer is given the least to draw, and a phone less than a desktop", () => {
  const software = guessQuality("ANGLE (Google, Vulkan 1.3.0 (SwiftShader Device (Subzero)))", false);
  const [phone, desktop] = [guessQuality("Apple GPU", true), guessQuality("Apple GPU", false)];
  assert.ok(software.sightM < phone.sightM && phone.sightM < desktop.sightM);
  assert.equal(software.hasShadows, false);
});
