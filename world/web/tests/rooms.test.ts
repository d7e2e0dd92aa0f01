import assert from "node:assert/strict";
import { test } from "node:test";
import { signal } from "@preact/signals";
import type { Game } from "../src/game";
import { Emitter } from "../src/model/emitter";
import { Mirror } from "../src/model/mirror";
import { labelOf, storeysOf } from "../src/model/rooms";
import { facing, vec } from "../src/model/space";
import type { Walker } from "../src/play/walker";
import { Whereabouts } from "../src/play/whereabouts";
import { blank, propertyFrom, propertyText } from "../src/ui/making/words";
import { SHEET_WIDTH, Sheet } from "../src/ui/rooms/sheet";
import type { Components, LyingItem, PlaceSnapshot, Room, RoomExit } from "../src/wire/generated";
import { assertNear, at, down, entityWith, part, thingOf } from "./specimens";

const HIDDEN = { Map: { Visible: false, Label: null } };
const corners = (...points: [number, number][]) => points.map(([X, Z]) => ({ X, Z }));
const room = (Name: string, Floor: number, fields: Partial<Room> = {}) =>
  ({
    Name,
    Floor,
    Outline: corners([0, 0], [8, 0], [8, 4], [0, 4]),
    Map: { Visible: true },
    ...fields,
  }) as Room;
const exit = (Name: string, From: string, To?: string, fields: Partial<RoomExit> = {}) =>
  ({ Name, From, To, Position: vec(4, 0, 4), Map: { Visible: true }, ...fields }) as RoomExit;

test("a plan has storeys 1.5 m apart, and nothing that follows from a hidden room", () => {
  const vault = room("vault", -1, { ...HIDDEN, Outline: corners([0, 0], [90, 0], [0, -90]) });
  const storeys = storeysOf({
    Rooms: [room("loft", 1.7), room("dais", 1.6), room("hall", 0.2), vault],
    Exits: [
      exit("front", "hall"),
      exit("stairs", "loft", "dais"),
      exit("panel", "hall", "vault"),
      exit("chute", "loft", undefined, HIDDEN),
    ],
  });
  assert.deepEqual(
    storeys.map(({ rooms, ways }) =>
      [rooms.map(labelOf), ways.map((way) => `${way.exit.Name} ${way.climb}`)].join(": "),
    ),
    ["hall,dais: front 0,stairs 1", "loft: stairs -1"],
  );
  const sheet = new Sheet(storeys);
  assert.deepEqual(sheet.at({ X: 0, Z: 4 }), [14, 14]);
  assert.deepEqual(sheet.at({ X: 8, Z: 0 }), [SHEET_WIDTH - 14, sheet.height - 14]);
});

test("a label is the author's, lies inside a room of any shape, and is cut to fit", () => {
  const labelled = { Title: "Great Hall", Map: { Visible: true, Label: "Hall" } };
  const named = [room("a", 0, labelled), room("a", 0, { Title: "Great Hall" }), room("back_room", 0)];
  assert.deepEqual(named.map(labelOf), ["Hall", "Great Hall", "back room"]);
  const Outline = corners([0, 0], [9, 0], [9, 9], [7, 9], [7, 3], [2, 3], [2, 9], [0, 9]);
  const horseshoe = room("cloister", 0, { Outline });
  const sheet = new Sheet([{ rooms: [horseshoe], ways: [] }]);
  const label = sheet.label(horseshoe, "🕯".repeat(64));
  assert.ok(label.at[1] > sheet.at({ X: 0, Z: 3 })[1]);
  assert.match(label.text, /^🕯{15,25}…$/u);
  assert.equal(Math.abs(sheet.wallDegrees(horseshoe, { X: 6.8, Z: 6 })), 90);
});

test("placed items are drawn and picked where they lie, side by side, until they are taken", () => {
  const item = (Id: string, Room: string | null) =>
    ({ Item: { Id }, Room, Placement: "table", Position: vec(0, 1, 3) }) as LyingItem;
  const bare: Components = { transform: { Position: vec(50, 10, 50), Rotation: facing(Math.PI / 2) } };
  const Items = [item("ruby", null), item("key", "hall"), item("ring", "hall")];
  const thing = thingOf([part("floor", "Cube")], { ...bare, lying: { Items } });
  const [, key, ring, ...others] = thing.parts;
  assert.equal(down(thing, 53, 50)?.part, "lying key");
  assertNear(down(thing, 53, 50)?.point, vec(53, 11.15, 50));
  assert.ok(key && ring && Math.hypot(ring.pivot.X - key.pivot.X, ring.pivot.Z - key.pivot.Z) > 0.15);
  assert.deepEqual(others, []);
  assert.ok(thing.update(entityWith(bare), 0));
  assert.equal(down(at(thing, 0), 53, 50), null);
});

test("a walk to a room that is given up is explained once, and not if another has overruled it", async () => {
  const [received, noticed, told] = [new Emitter<[object]>(), new Emitter<[string]>(), [] as string[]];
  const walker = { orders: 0, goToRoom: async () => true };
  let meanwhile = () => {};
  const act = async () => {
    meanwhile();
    return { Place: { Room: "hall", Building: "it", StoppedBy: "No way." } as PlaceSnapshot };
  };
  noticed.on((words) => told.push(words));
  const game = {
    body: {},
    noticed,
    report: (words: string) => noticed.emit(words),
    connection: { received, act },
    session: { tookBody: new Emitter(), bodyId: signal("me") },
    mirror: new Mirror(),
  };
  const whereabouts = new Whereabouts(game as unknown as Game, walker as unknown as Walker);
  const refuse = () => received.emit({ type: "threshold", Kind: "refused", Text: "Keep out." });
  for (meanwhile of [() => {}, refuse, () => void walker.orders++])
    assert.equal(await whereabouts.go({ Room: "study" }), false);
  assert.deepEqual(told, ["No way.", "Keep out."]);
  assert.ok(whereabouts.isIn("it", "hall"));
});

test("the editor starts a room with an empty outline, and keeps each property's kind", () => {
  const properties = { name: { type: "string" }, outline: { type: "array" } };
  assert.deepEqual(blank({ type: "object", properties, required: ["name", "outline"] }), {
    name: "",
    outline: [],
  });
  for (const value of ["oak", "5", 5, true, "true", '"so"', "", "null", "007", -0.5])
    assert.equal(propertyFrom(propertyText(value)), value);
  assert.deepEqual(["5", "false", "oak"].map(propertyFrom), [5, false, "oak"]);
});
