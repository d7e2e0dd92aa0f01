import assert from "node:assert/strict";
import { test } from "node:test";
import type { Game } from "../src/game";
import { driveTransform } from "../src/model/driving";
import { Emitter } from "../src/model/emitter";
import { Mirror } from "../src/model/mirror";
import { TICKS_PER_SECOND } from "../src/model/motion";
import { aboutAxis, bearingOf, length, rotate, subtract, UNTURNED, type Vec, vec } from "../src/model/space";
import { Streaming } from "../src/model/streaming";
import { Chase } from "../src/play/chase";
import { Driver } from "../src/play/driver";
import { Orbit } from "../src/play/orbit";
import { Ride } from "../src/view/rides/ride";
import { Model, pointIn } from "../src/view/shapes/model";
import { Patterns } from "../src/view/shapes/patterns";
import { Thing } from "../src/view/things/thing";
import type { Connection } from "../src/wire/connection";
import type { AssetPart, ChunkId, Components, DriveComponent, EntitySnapshot } from "../src/wire/generated";

const [RIGHT, UP, AHEAD] = [vec(1, 0, 0), vec(0, 1, 0), vec(0, 0, 1)];
const BOX = { low: vec(-1, 0, -2), high: vec(1, 1.5, 2) };
const PARKED = { transform: { Position: vec(0, 10, 0), Rotation: UNTURNED } };
const ticksAt = (seconds: number) => seconds * TICKS_PER_SECOND;

const legWith = (fields: Partial<DriveComponent>): DriveComponent => ({
  ...{ StartTimeTicks: 0, DurationSeconds: 2, Origin: vec(0, 10, 0), Heading: 0, Curvature: 0, Speed: 10 },
  ...{
    Acceleration: 0,
    AccelerationSeconds: 0,
    Heights: [0, 10, 99, 10],
    ClimbSpeed: 0,
    ClimbAcceleration: 0,
  },
  ...{ Slip: 0, SlipRate: 0, Throttle: 1, Steer: 0, Climb: 0, ...fields },
});

const rideOf = (profile: string, components: Components, groundAt = (_x: number, _z: number) => 10) =>
  new Ride({ profile, box: BOX, groundAt }, components, 0);

function thingOf(parts: Partial<AssetPart>[], Components: object, ridden?: Thing): Thing {
  const plain = { Primitive: "Cube", Parent: "", Rotation: UNTURNED, Scale: vec(1, 1, 1), Material: "White" };
  const Parts = parts.map((fields) => ({ ...plain, ...fields }) as AssetPart);
  const visual = { Name: "", Parts, Materials: [], PartCount: 0, Roots: [], FollowsGround: false };
  const design = { model: new Model(visual, new Patterns(() => {})), figure: null };
  return new Thing({ Id: "it", Components } as EntitySnapshot, design, new Mirror(), 0, () => ridden);
}

function assertNear(found: Vec | undefined, expected: Vec): void {
  assert.ok(found && length(subtract(found, expected)) < 1e-6, JSON.stringify([found, expected]));
}

/** Metres from frame to frame at 20 m/s, weaving by legs that each end just as the next begins, and come late. */
function strides(lateS: (leg: number) => number): number[] {
  const legs = [legWith({ DurationSeconds: 0.5, Speed: 20 })];
  for (let n = 1; n < 8; n++) {
    const StartTimeTicks = ticksAt(n / 2);
    const { Position: Origin, Rotation } = driveTransform(legs[n - 1] as DriveComponent, StartTimeTicks);
    const turn = { Heading: bearingOf(Rotation), Curvature: n % 2 ? 0.04 : -0.04 };
    legs.push(legWith({ StartTimeTicks, DurationSeconds: 0.5, Speed: 20, Origin, ...turn }));
  }
  const [ride, places] = [rideOf("car", PARKED), [] as Vec[]];
  for (let [frame, heard] = [0, 0]; frame < 400; frame++) {
    const [drive, ticks] = [legs[heard], ticksAt(frame / 100)];
    if (drive && ticks >= drive.StartTimeTicks + ticksAt(lateS(heard))) {
      ride.hear({ drive }, ticks);
      heard++;
    }
    places.push(ride.at(ticks).Position);
  }
  return places.slice(1).map((place, n) => length(subtract(place, places[n] as Vec)));
}

test("legs that all come 0.1 s late are shown at an even speed", () => {
  for (const strideM of strides(() => 0.1).slice(15)) assert.ok(Math.abs(strideM - 0.2) < 0.02, `${strideM}`);
});

test("a leg that comes far later than the rest is caught up with, and not jumped to", () => {
  const found = strides((leg) => (leg === 3 ? 0.25 : 0.02));
  assert.ok(Math.max(...found) < 0.6, "a jump would be 4 m");
  assert.ok(Math.abs((found.at(-1) ?? 0) - 0.2) < 0.02);
});

test("a vehicle never passes the end of its leg, comes to rest where it is parked, and can be sent away", () => {
  const ride = rideOf("car", { drive: legWith({}) });
  assertNear(ride.at(ticksAt(2.2)).Position, vec(0, 10, 20));
  ride.hear({ transform: { Position: vec(0, 10, 20), Rotation: UNTURNED } }, ticksAt(2.2));
  assertNear(ride.at(ticksAt(4)).Position, vec(0, 10, 20));
  assert.ok(!ride.isMoving);
  ride.hear(PARKED, ticksAt(4));
  assertNear(ride.at(ticksAt(4)).Position, vec(0, 10, 0));
});

test("a car lies on its slope, a bicycle leans into its turn, and a plane banks and points its nose", () => {
  const hillside = (x: number, z: number) => 10 + 0.2 * x + 0.3 * z;
  const { Rotation: car } = rideOf("car", PARKED, hillside).at(0);
  assert.ok(Math.abs(rotate(car, AHEAD).Y - 0.287) < 0.01 && Math.abs(rotate(car, RIGHT).Y - 0.19) < 0.01);
  assert.ok(Math.abs(rotate(rideOf("bicycle", PARKED, hillside).at(0).Rotation, RIGHT).Y) < 1e-9);
  assert.ok(rotate(rideOf("bicycle", { drive: legWith({ Curvature: 0.05 }) }).at(0).Rotation, UP).X > 0.3);
  const onARamp = legWith({ Origin: vec(0, 12, 0), Heights: [0, 12, 20, 16] });
  assert.ok(
    Math.abs(rotate(rideOf("car", { drive: onARamp }).at(ticksAt(1)).Rotation, AHEAD).Y - 0.196) < 0.01,
  );
  const flying = legWith({ Heights: null, Speed: 30, ClimbSpeed: 9, Curvature: -0.02 });
  const { Rotation: plane } = rideOf("plane", { drive: flying }).at(0);
  assert.ok(rotate(plane, AHEAD).Y > 0.25 && rotate(plane, RIGHT).Y > 0.5);
});

test("wheels turn by distance, top forward, with what hangs from them, and front ones steer", () => {
  const wheel = (Id: string, SemanticTag: string, side: number) => [
    { Id, SemanticTag, Position: vec(0, 0.5, 0), Rotation: aboutAxis(AHEAD, (side * Math.PI) / 2) },
    { Id: `${Id} valve`, Parent: Id, Position: vec(side * 0.5, 0, 0) },
  ];
  const quarterTurn = legWith({ Speed: Math.PI / 4, DurationSeconds: 1, Steer: 1 });
  const parts = [...wheel("a", "wheel", 1), ...wheel("b", "wheel", -1), ...wheel("c", "front_wheel", 1)];
  const car = thingOf(parts, { rideable: { Profile: "car" }, drive: quarterTurn });
  const valves = (seconds: number) => {
    car.move(ticksAt(seconds), 0);
    car.pose(ticksAt(seconds));
    return car.parts.filter(({ part }) => part.Parent).map(({ pivot }) => pivot);
  };
  for (const valve of valves(0)) assertNear(valve, vec(0, 1, 0));
  const [a, b, c] = valves(5);
  for (const valve of [a, b]) assertNear(valve, vec(0, 0.5, 0.5));
  assert.ok(c && c.X > 0.2 && c.Z > 0.3);
  assert.deepEqual(valves(9), [a, b, c]);
});

test("a rider is drawn on its seat, whether its ride leans or makes a journey", () => {
  const block = [{ Id: "block", Position: UP }];
  const Waypoints = [0, 1].map((n) => ({ X: 9 * n, Y: 10, Z: 0, Ticks: ticksAt(2 * n) }));
  const journey = { Waypoints, EndTimeTicks: ticksAt(2) };
  for (const motion of [
    { rideable: { Profile: "bicycle" }, drive: legWith({ Curvature: 0.05 }) },
    { rideable: { Profile: null }, journey },
  ]) {
    const ridden = thingOf(block, motion);
    const rider = thingOf(block, { ...PARKED, riding: { Offset: vec(0.2, 1, -0.3), YawDegrees: 0 } }, ridden);
    for (const thing of [ridden, rider]) thing.move(ticksAt(1), 0.1);
    assert.ok(length(subtract(ridden.stance.position, vec(0, 10, 0))) > 4 && rider.isMoving(ticksAt(1)));
    assertNear(pointIn(rider.stance, UP), pointIn(ridden.stance, vec(0.2, 2, -0.3)));
  }
});

test("the camera stands back for a large ride, swings behind it, and comes back to the chosen zoom", () => {
  const orbit = new Orbit();
  const chase = new Chase(orbit);
  orbit.set(2, 0.9, 5);
  chase.frame({ low: vec(-5, 0, -4), high: vec(5, 3, 4) });
  chase.swingBehind(UNTURNED, false, 0.1, 0.1);
  assert.ok(orbit.bearingRad > 1 && orbit.bearingRad < 2 && chase.isEasing);
  for (let frame = 0; frame < 2; frame++) chase.swingBehind(UNTURNED, false, 0.1, Infinity);
  orbit.advance(Infinity);
  assert.ok(Math.abs(orbit.bearingRad) < 1e-9 && orbit.distanceM > 12 && !chase.isEasing);
  chase.frame(null);
  orbit.advance(Infinity);
  assert.ok(Math.abs(orbit.distanceM - 5) < 1e-9);
});

test("controls are sent when they change, and again on a new socket", () => {
  const [mirror, ready, sent] = [new Mirror(), new Emitter(), [] as object[]];
  mirror.entities.set("car", { Id: "car", Components: { rideable: { Profile: "car" } } } as EntitySnapshot);
  const game = {
    mirror,
    body: { Components: { riding: { Entity: "car", Seat: null } } },
    session: { ready, status: { value: "online" }, bodyId: { subscribe: (tell: () => void) => tell() } },
    connection: { act: async (action: object) => sent.push(action) },
  };
  const held = { Throttle: 1, Steer: 0, Climb: 0 };
  const driver = new Driver(game as unknown as Game, () => held);
  held.Climb = 1;
  driver.update();
  assert.equal(sent.length, 1);
  ready.emit();
  const steering = { action: "steer_entity", Entity: "car", Throttle: 1, Steer: 0, Climb: 0 };
  assert.deepEqual(sent, [steering, steering]);
});

test("streaming reaches further the way that the focus is going, and no less far behind", async () => {
  const rows = async (lead: Vec) => {
    const asked: ChunkId[] = [];
    const ask = async ({ Chunks }: { Chunks: ChunkId[] }) => asked.push(...Chunks);
    const connection = { isOpen: true, closed: new Emitter(), ask } as unknown as Connection;
    const streaming = new Streaming(connection, new Mirror(), () => vec(64, 0, 64), 96);
    streaming.lead = lead;
    streaming.restart();
    await new Promise(setImmediate);
    return [...new Set(asked.map(({ Z }) => Z))].sort();
  };
  assert.deepEqual(await rows(vec(0, 0, 0)), [-1, 0, 1]);
  assert.deepEqual(await rows(vec(0, 0, 100)), [-1, 0, 1, 2]);
});
