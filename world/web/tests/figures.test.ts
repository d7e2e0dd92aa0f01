import assert from "node:assert/strict";
import { test } from "node:test";
import { TICKS_PER_SECOND, transformAt } from "../src/model/motion";
import { type PlacedPart, place } from "../src/model/placement";
import {
  add,
  bearingOf,
  length,
  levelDistance,
  ORIGIN,
  rotate,
  scaled,
  subtract,
  UNTURNED,
  type Vec,
  vec,
} from "../src/model/space";
import { Figure, newGaitState } from "../src/view/figures/figure";
import { bottomOf, topOf } from "../src/view/figures/skeleton";
import type { AssetPart, Components, EntitySnapshot, ProceduralAssetDefinition } from "../src/wire/generated";

const FRAME_S = 1 / 120;
const SPEED = 1.4;

/** A person of blocks, less the parts whose names match `without`. */
function person(height: number, without = /^$/): ProceduralAssetDefinition {
  const made: { Id: string; Parent: string; at: Vec; size: Vec }[] = [];
  const block = (
    Id: string,
    Parent: string,
    x: number,
    top: number,
    bottom: number,
    width: number,
    depth = width,
    z = 0,
  ) => {
    if (!without.test(Id))
      made.push({ Id, Parent, at: vec(x, (top + bottom) / 2, z), size: vec(width, top - bottom, depth) });
  };
  block("root", "", 0, 0.55, 0.46, 0.18, 0.1);
  block("torso", "root", 0, 0.83, 0.55, 0.2, 0.1);
  block("head", "torso", 0, 1, 0.85, 0.11);
  for (const [side, x] of [
    ["left", -0.05],
    ["right", 0.05],
  ] as const) {
    const ankle = without.test("foot_") ? 0 : 0.05;
    const knee = without.test("lower_") ? 0 : 0.27;
    block(`upper_leg_${side}`, "root", x, 0.48, knee, 0.07);
    block(`lower_leg_${side}`, `upper_leg_${side}`, x, knee, ankle, 0.06);
    block(`foot_${side}`, `lower_leg_${side}`, x, ankle, 0, 0.06);
    block(`sole_${side}`, `foot_${side}`, x, 0.01, 0, 0.06, 0.14, 0.04);
    block(`upper_arm_${side}`, "torso", 2.5 * x, 0.8, 0.63, 0.05);
    block(`lower_arm_${side}`, `upper_arm_${side}`, 2.5 * x, 0.63, 0.47, 0.04);
  }
  const Parts = made.map(({ Id, Parent, at, size }) => ({
    Id,
    Parent,
    SemanticTag: Id.startsWith("sole") ? null : Id,
    Position: scaled(subtract(at, made.find((each) => each.Id === Parent)?.at ?? ORIGIN), height),
    Rotation: UNTURNED,
    Scale: scaled(size, height),
  }));
  return { Parts: Parts as AssetPart[] } as ProceduralAssetDefinition;
}

function journey(from: Vec, to: Vec, startS: number, Swimming = false): Components {
  const seconds = (levelDistance(from, to) || Math.abs(to.Y - from.Y)) / SPEED;
  const [StartTimeTicks, EndTimeTicks] = [startS * TICKS_PER_SECOND, (startS + seconds) * TICKS_PER_SECOND];
  const Waypoints = [
    { ...from, Ticks: StartTimeTicks },
    { ...to, Ticks: EndTimeTicks },
  ];
  return { journey: { StartTimeTicks, EndTimeTicks, SpeedMetersPerSecond: SPEED, Swimming, Waypoints } };
}

/** Every frame's parts by id, in the world. */
function film(
  visual: ProceduralAssetDefinition,
  seconds: number,
  script: (second: number) => Components,
  { Scale = 1, isAfloat = false } = {},
) {
  const [figure, state] = [Figure.of(visual) as Figure, newGaitState()];
  return Array.from({ length: Math.round(seconds / FRAME_S) }, (_, index) => {
    const [second, ticks] = [index * FRAME_S, index * FRAME_S * TICKS_PER_SECOND];
    const Components = { visual: { Blueprint: "", Scale, Parts: {} }, ...script(second) };
    const parts = figure.pose(state, { Components } as EntitySnapshot, ticks, isAfloat);
    const { Position, Rotation } = transformAt(Components, ticks);
    const part = (id: string) => parts.find((each) => each.part.Id === id) as PlacedPart;
    /** The middles of the back and front edges of a part's underside. */
    const edges = (id: string) =>
      [-0.5, 0.5].map((z) => {
        const edge = add(bottomOf(part(id)), rotate(part(id).rotation, vec(0, 0, z * part(id).part.Scale.Z)));
        return add(Position, rotate(Rotation, scaled(edge, Scale)));
      });
    return { second, parts, part, edges, isSettling: figure.isSettling(state, ticks) };
  });
}

type Film = ReturnType<typeof film>;

/** Returns the footprints of the left heel. */
function assertSureFooted(frames: Film, sole = "sole", groundAt = (_: Vec) => 0, slipM = 0.01): Vec[] {
  const prints: Vec[] = [];
  for (const side of ["left", "right"])
    for (const edge of [0, 1]) {
      let planted: Vec | null = null;
      for (const frame of frames) {
        const at = frame.edges(`${sole}_${side}`)[edge] as Vec;
        assert.ok(
          at.Y - groundAt(at) > -0.004,
          `${side} is ${groundAt(at) - at.Y} m under at ${frame.second} s`,
        );
        if (at.Y - groundAt(at) > 0.002) planted = null;
        else if (planted)
          assert.ok(
            levelDistance(at, planted) < slipM,
            `${side} slid ${levelDistance(at, planted)} m at ${frame.second} s`,
          );
        else {
          planted = at;
          if (side === "left" && edge === 0) prints.push(at);
        }
      }
    }
  for (const frame of frames) {
    const heights = ["left", "right"]
      .flatMap((side) => frame.edges(`${sole}_${side}`))
      .map((at) => at.Y - groundAt(at));
    assert.ok(Math.min(...heights) < 0.004, `it floats ${Math.min(...heights)} m up at ${frame.second} s`);
  }
  return prints;
}

function assertSmooth(frames: Film, metresPerSecond: number): void {
  frames.slice(1).forEach((frame, index) => {
    for (const { part, pivot } of frame.parts) {
      const jumpM = length(subtract(pivot, frames[index]?.part(part.Id).pivot as Vec));
      assert.ok(jumpM < metresPerSecond * FRAME_S, `${part.Id} jumped ${jumpM} m at ${frame.second} s`);
    }
  });
}

const LONG_WALK = journey(vec(120, 0, 5), vec(150, 0, 45), 0);

test("a design without every needed tag is no figure", () => {
  for (const tag of ["root", "torso", "head", "upper_arm_right", "upper_leg_left"]) {
    const Parts = person(1.75).Parts.map((part) => (part.Id === tag ? { ...part, SemanticTag: null } : part));
    assert.equal(Figure.of({ ...person(1.75), Parts }), null);
  }
});

test("a planted foot stays put, and the stride is in proportion to the leg", () => {
  const strides = [
    [1.2, 1],
    [1.75, 1],
    [2.2, 1],
    [1.75, 3],
  ].map(([height = 0, Scale = 0]) => {
    const prints = assertSureFooted(
      film(person(height), 9, () => LONG_WALK, { Scale }),
      "sole",
      undefined,
      0.01 * Scale,
    );
    return levelDistance(prints.at(-1) as Vec, prints.at(-2) as Vec) / (height * Scale);
  });
  // People cover about three quarters of their height in two steps.
  for (const stride of strides) assert.ok(Math.abs(stride - 0.75) < 0.03, `${strides}`);
});

test("figures of eleven parts and of seven walk too", () => {
  const [eleven, seven] = [person(1.75, /foot|sole/), person(1.75, /foot|sole|lower/)];
  assert.deepEqual([eleven.Parts.length, seven.Parts.length], [11, 7]);
  assert.ok(
    assertSureFooted(
      film(eleven, 4, () => LONG_WALK),
      "lower_leg",
      undefined,
      0.02,
    ).length >= 3,
  );
  assert.ok(
    assertSureFooted(
      film(seven, 4, () => LONG_WALK),
      "upper_leg",
      undefined,
      0.02,
    ).length >= 3,
  );
});

test("feet keep to a slope, up and down", () => {
  for (const slope of [0.25, -0.25]) {
    const climb = journey(ORIGIN, vec(0, 20 * slope, 20), 0);
    assertSureFooted(
      film(person(1.75), 4, () => climb),
      "sole",
      (at) => at.Z * slope,
      0.02,
    );
  }
});

test("the stride carries on through a run of short journeys", () => {
  const frames = film(person(1.75), 4, (second) => {
    const startS = Math.floor(second * 5) / 5;
    return journey(vec(startS * SPEED, 0, 0), vec(startS * SPEED + 2, 0, 0), startS);
  });
  assert.ok(assertSureFooted(frames).length >= 4);
  assertSmooth(frames, 4);
});

test("the phase comes from distance, however seldom it is posed", () => {
  const [figure, state] = [Figure.of(person(1.75)) as Figure, newGaitState()];
  const last = film(person(1.75), 3, () => LONG_WALK).at(-1) as Film[number];
  figure.pose(state, { Components: LONG_WALK } as EntitySnapshot, 0, false);
  const parts = figure.pose(
    state,
    { Components: LONG_WALK } as EntitySnapshot,
    last.second * TICKS_PER_SECOND,
    false,
  );
  for (const { part, pivot } of parts) assert.ok(length(subtract(pivot, last.part(part.Id).pivot)) < 1e-6);
});

test("joints hold, arms oppose legs, and the head faces ahead while the shoulders turn against the hips", () => {
  const frames = film(person(1.75), 2, () => LONG_WALK);
  for (const { part } of frames) {
    for (const [upper, lower] of [
      ["upper_leg", "lower_leg"],
      ["lower_leg", "foot"],
      ["upper_arm", "lower_arm"],
    ])
      assert.ok(length(subtract(bottomOf(part(`${upper}_left`)), topOf(part(`${lower}_left`)))) < 1e-9);
    assert.ok(Math.abs(bearingOf(part("head").rotation)) < 1e-9);
    assert.ok(bearingOf(part("root").rotation) * bearingOf(part("torso").rotation) <= 0);
  }
  const lead = ({ part }: Film[number], limb: string) =>
    part(`${limb}_left`).pivot.Z - part(`${limb}_right`).pivot.Z;
  const wide = frames.filter((frame) => Math.abs(lead(frame, "foot")) > 0.5);
  assert.ok(wide.length > 0 && wide.every((frame) => lead(frame, "foot") * lead(frame, "lower_arm") < 0));
});

test("it sets off without skating, and eases back to the design's own pose", () => {
  for (const metres of [2, 2.3, 2.6, 2.9]) {
    const walk = journey(ORIGIN, vec(0, 0, metres), 0.5);
    const frames = film(person(1.75), 3.5, (second) => (second < 0.5 ? {} : walk));
    const endS = 0.5 + metres / SPEED;
    assertSureFooted(
      frames.filter(({ second }) => second < endS),
      "sole",
      undefined,
      0.02,
    );
    // A straight knee moves quickly as it first bends.
    assertSmooth(frames, 7);
    assert.ok(frames.find(({ second }) => second > endS + 0.2)?.isSettling);
    assert.ok(!frames.at(-1)?.isSettling);
    assert.deepEqual(frames.at(-1)?.parts, place(person(1.75).Parts));
  }
});

test("going straight up takes no steps", () => {
  const ride = journey(ORIGIN, vec(0, 6, 0), 0);
  for (const { parts } of film(person(1.75), 1, () => ride))
    assert.deepEqual(parts, place(person(1.75).Parts));
});

test("in the water only the head and shoulders show, and treading comes to rest", () => {
  const swim = journey(ORIGIN, vec(0, 0, 20), 0, true);
  const frames = film(person(1.75), 12, (second) => (second < 2 ? swim : {}), { isAfloat: true });
  for (const { part } of frames) assert.ok(part("head").pivot.Y > 0.05 && part("root").pivot.Y < 0);
  const feetAt = (second: number) => frames[Math.round(second / FRAME_S)]?.part("foot_left").pivot as Vec;
  assert.ok(feetAt(1).Z < -0.8 && feetAt(11).Y < -1);
  assert.notDeepEqual(feetAt(4), feetAt(4.3));
  assert.deepEqual(feetAt(11), feetAt(11.3));
  assert.ok(frames[Math.round(4 / FRAME_S)]?.isSettling && !frames.at(-1)?.isSettling);
});

test("the dry part of a swim is walked", () => {
  const bank = journey(vec(0, 1, 0), vec(0, 1, 20), 0, true);
  assertSureFooted(
    film(person(1.75), 2, () => bank),
    "sole",
    () => 1,
  );
});

test("a falling figure throws up its arms", () => {
  const physics = {
    Origin: vec(0, 20, 0),
    StartTimeTicks: 0,
    DurationSeconds: 2,
    GravityMetersPerSecondSquared: 9.81,
  };
  const { part } = film(person(1.75), 1, () => ({ physics }) as Components).at(-1) as Film[number];
  assert.ok(part("lower_arm_left").pivot.Y > topOf(part("upper_arm_left")).Y);
});

test("a part's own state is kept while it walks", () => {
  const Turn = { Axis: "y", From: 90, To: 90, Rate: 1, StartTimeTicks: 0 };
  const visual = { Blueprint: "", Scale: 1, Parts: { head: { Turn } } };
  for (const { part } of film(person(1.75), 0.5, () => ({ ...LONG_WALK, visual }) as unknown as Components))
    assert.ok(Math.abs(bearingOf(part("head").rotation) - Math.PI / 2) < 0.01);
});
