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
import { Figure, newGaitState, type Setting } from "../src/view/figures/figure";
import { bottomOf, topOf } from "../src/view/figures/skeleton";
import type { AssetPart, Components, EntitySnapshot, ProceduralAssetDefinition } from "../src/wire/generated";
import { lapOf } from "./specimens";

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

function journey(from: Vec, to: Vec, startS: number, Swimming = false, speed = SPEED): Components {
  const seconds = (levelDistance(from, to) || Math.abs(to.Y - from.Y)) / speed;
  const [StartTimeTicks, EndTimeTicks] = [startS * TICKS_PER_SECOND, (startS + seconds) * TICKS_PER_SECOND];
  const Waypoints = [
    { ...from, Ticks: StartTimeTicks },
    { ...to, Ticks: EndTimeTicks },
  ];
  return { journey: { StartTimeTicks, EndTimeTicks, SpeedMetersPerSecond: speed, Swimming, Waypoints } };
}

/** Every frame's parts by id, in the world. */
function film(
  visual: ProceduralAssetDefinition,
  seconds: number,
  script: (second: number) => Components,
  { Scale = 1, isAfloat = false, setting = {} as Setting } = {},
) {
  const [figure, state] = [Figure.of(visual) as Figure, newGaitState()];
  return Array.from({ length: Math.round(seconds / FRAME_S) }, (_, index) => {
    const [second, ticks] = [index * FRAME_S, index * FRAME_S * TICKS_PER_SECOND];
    const Components = { visual: { Blueprint: "", Scale, Parts: {} }, ...script(second) };
    const parts = figure.pose(state, { Components } as EntitySnapshot, ticks, isAfloat, setting);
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
function assertSureFooted(
  frames: Film,
  sole = "sole",
  groundAt = (_: Vec) => 0,
  slipM = 0.01,
  mayFly = false,
): Vec[] {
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
  for (const frame of mayFly ? [] : frames) {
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

test("on a route it walks with planted feet lap after lap, and stands through a wait", () => {
  const lap = lapOf([0, 0, 0], [5, 0, 7], [7, 0, 7], [12, 0, 0]);
  const frames = film(person(1.75), 16.9, () => ({ lap }));
  const during = (fromS: number, toS: number) => frames.slice(fromS / FRAME_S, toS / FRAME_S);
  for (const leg of [during(0, 4.9), during(12.5, 16.9)]) assert.ok(assertSureFooted(leg).length >= 3);
  assert.deepEqual(during(6, 7)[0]?.parts, during(6.9, 7)[0]?.parts);
});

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

const soles = ({ edges }: Film[number]) => [...edges("sole_left"), ...edges("sole_right")];
const on = (groundAt: (at: Vec) => number) => ({
  setting: {
    surface: (at: Vec, reachM: number) => (Math.abs(groundAt(at) - at.Y) <= reachM ? groundAt(at) : null),
  },
});

test("a runner leans, lifts its knees and leaves the ground, and its planted foot stays put", () => {
  const run = journey(ORIGIN, vec(0, 0, 40), 0, false, 4.2);
  const frames = film(person(1.75), 1.5, () => run);
  assert.ok(assertSureFooted(frames, "sole", undefined, 0.03, true).length >= 2);
  assert.ok(frames.some((frame) => soles(frame).every(({ Y }) => Y > 0.03)));
  assert.ok(
    frames.some(({ part }) => topOf(part("upper_leg_left")).Y - topOf(part("lower_leg_left")).Y < 0.15),
  );
  for (const { part } of frames) assert.ok(part("head").pivot.Z - part("root").pivot.Z > 0.1);
  assertSmooth(frames, 10);
});

test("a jumper tucks at the top, dips on landing and then stands", () => {
  const [Velocity, DurationSeconds] = [vec(0, 4.2, 0), 8.4 / 9.81];
  const physics = {
    Origin: ORIGIN,
    Velocity,
    StartTimeTicks: 0,
    DurationSeconds,
    GravityMetersPerSecondSquared: 9.81,
  };
  const frames = film(
    person(1.75),
    1.4,
    (second) => (second < DurationSeconds ? { physics } : {}) as Components,
  );
  const at = (second: number) => frames[Math.round(second / FRAME_S)] as Film[number];
  assert.ok(soles(at(DurationSeconds / 2)).every(({ Y }) => Y > 0.9 + 0.2));
  const dipped = at(DurationSeconds + 0.1);
  assert.ok(dipped.part("root").pivot.Y < at(1.39).part("root").pivot.Y - 0.12);
  assert.ok(soles(dipped).every(({ Y }) => Y > -0.004 && Y < 0.02));
  assert.deepEqual(at(1.39).parts, place(person(1.75).Parts));
  assertSmooth(frames, 7);
});

test("a stander has each foot on what is under it, and none reaches down a cliff", () => {
  const stander = (groundAt: (at: Vec) => number) =>
    film(person(1.75), FRAME_S, () => ({}), on(groundAt))[0] as Film[number];
  for (const groundAt of [({ X, Z }: Vec) => 0.5 * X - 0.4 * Z, ({ X }: Vec) => (X < 0 ? -0.25 : 0)])
    for (const at of soles(stander(groundAt)))
      assert.ok(Math.abs(at.Y - groundAt(at)) < 0.004, JSON.stringify(at));
  assert.deepEqual(stander(({ X }) => (X < 0 ? -3 : 0)).parts, place(person(1.75).Parts));
});

test("on stairs, up and down, feet stay on the treads and the hips take no step at once", () => {
  for (const riseM of [0.17, -0.17]) {
    const groundAt = ({ Z }: Vec) => riseM * Math.floor(Z / 0.4);
    const stops = Array.from({ length: 12 }, (_, step) => [0.4 * step + 0.001, 0.4 * step + 0.399]).flat();
    const Waypoints = stops.map((Z) => ({
      X: 0,
      Y: groundAt(vec(0, 0, Z)),
      Z,
      Ticks: (Z / SPEED) * TICKS_PER_SECOND,
    }));
    const climb = { journey: { ...journey(ORIGIN, vec(0, 0, 4.8), 0).journey, Waypoints } } as Components;
    const frames = film(person(1.75), 2.4, () => climb, on(groundAt)).slice(60);
    const gaps = frames.map((frame) => soles(frame).map((at) => at.Y - groundAt(at)));
    assert.ok(Math.min(...gaps.flat()) > -0.01, `${Math.min(...gaps.flat())} m under`);
    assert.ok(gaps.filter((each) => Math.min(...each) < 0.004).length > 0.7 * gaps.length);
    const hips = frames.map(({ edges }) => (edges("root")[0] as Vec).Y);
    for (const [index, y] of hips.slice(1).entries())
      assert.ok(Math.abs(y - (hips[index] as number)) < 0.035);
  }
});

function rider(height: number, Offset: Vec, mount: Setting["mount"], more = {}): Film[number] {
  const riding = { Entity: "it", Offset, YawDegrees: 0, Seat: null, Standing: false, ...more };
  return film(person(height), FRAME_S, () => ({ riding }), { setting: { mount } })[0] as Film[number];
}

test("a sitter's thighs lie on the seat, and its feet are on the floor if they reach", () => {
  for (const [height, floorM] of [
    [1.2, null],
    [1.75, -0.4],
    [2.2, -0.4],
  ] as const) {
    const sitter = rider(height, vec(0, 0.4, 0), { profile: null, parts: [] }, { Seat: "left" });
    const thigh = sitter.part("upper_leg_left");
    assert.ok(Math.abs(topOf(thigh).Y - thigh.part.Scale.Z / 2) < 1e-9);
    assert.ok(bottomOf(thigh).Z > 0.9 * thigh.part.Scale.Y && bottomOf(thigh).Y > 0);
    for (const { Y } of soles(sitter))
      assert.ok(floorM ? Math.abs(Y - floorM) < 0.002 : Y > -0.4, `${height}: ${Y}`);
  }
});

test("a driver holds the wheel, a cyclist's feet go round with the pedals, and a skater stands on the deck", () => {
  const hand = bottomOf(rider(1.75, vec(0, 0.6, 0), { profile: "car", parts: [] }).part("lower_arm_right"));
  assert.ok(length(subtract(hand, vec(0.17, 0.4, 0.47))) < 0.02, JSON.stringify(hand));

  const [seat, axle] = [vec(0, 0.85, -0.24), vec(0, 0.28, -0.05)];
  for (const turned of [0, 1, 2, 3]) {
    const arm = vec(0.13, 0.15 * Math.cos(turned), 0.15 * Math.sin(turned));
    const pedals = { right: add(axle, arm), left: subtract(axle, arm) };
    const parts = [
      { part: { Id: "crank", SemanticTag: "crank" } as AssetPart, pivot: axle },
      ...Object.values(pedals).map((pivot) => ({ part: { Parent: "crank" } as AssetPart, pivot })),
    ];
    const { edges } = rider(1.75, seat, { profile: "bicycle", parts });
    for (const [side, pedal] of Object.entries(pedals)) {
      const [heel, toe] = edges(`sole_${side}`).map((at) => subtract(add(at, seat), pedal)) as [Vec, Vec];
      assert.ok(heel.Z < 0 && toe.Z > 0 && Math.abs(toe.Y - 0.02) < 0.01, JSON.stringify([heel, toe]));
    }
  }

  for (const profile of ["skateboard", "scooter"])
    for (const { X, Y, Z } of soles(rider(1.75, ORIGIN, { profile, parts: [] }, { Standing: true })))
      assert.ok(Math.abs(Y) < 0.005 && Math.abs(X) < 0.12 && Math.abs(Z) < 0.41);
});
