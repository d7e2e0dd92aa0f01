import assert from "node:assert/strict";
import { test } from "node:test";
import { chunkKey, facing, ORIGIN, UNTURNED, type Vec, vec } from "../src/model/space";
import { Draft } from "../src/ui/making/draft";
import { Footprint } from "../src/ui/making/footprint";
import { newLine, shifted, spanOfLine } from "../src/ui/making/indentation";
import { Latest } from "../src/ui/making/latest";
import { piecesOf, type Whole } from "../src/ui/making/pieces";
import { Renaming } from "../src/ui/making/renaming";
import { shelve } from "../src/ui/making/shelves";
import { Unsaved } from "../src/ui/making/unsaved";
import { authoredAs, captionOf, freshId, type Words } from "../src/ui/making/words";
import type { BlueprintSummary, DesignResult, ProceduralAssetDefinition } from "../src/wire/generated";

const EAST = facing(Math.PI / 2);

function visual(Name: string, Scale = vec(1, 1, 1)): ProceduralAssetDefinition {
  const part = { Id: "box", Primitive: "Cube", Position: ORIGIN, Rotation: UNTURNED, Scale };
  return { Name, Parts: [part] } as ProceduralAssetDefinition;
}

function design(name: string, Creator: string, ...includes: string[]): Whole {
  const Includes = includes.map((Blueprint) => ({
    Blueprint,
    Offset: vec(0, 0, 2),
    Rotation: EAST,
    Tag: null,
  }));
  return { Creator, Visual: visual(name), Includes };
}

test("designs are shelved by maker, and a namesake of a shipped one is not shipped", () => {
  const listed = [
    ["Bank", "world"],
    ["Ball", "world"],
    ["House", "world"],
    ["House", "player:bob"],
    ["Boat house", "player:ada"],
  ].map(([Name, Creator]) => ({ Name, Creator, EntityType: "thing" }) as BlueprintSummary);
  const names = (search: string) =>
    Object.values(shelve(listed, "player:ada", search)).map((shelf) => shelf.map((each) => each.Name));
  assert.deepEqual(names(""), [["Boat house"], ["House", "Ball"], ["House"], ["Bank"]]);
  assert.deepEqual(names(" HOUSE thing bo"), [["Boat house"], [], [], []]);
});

test("includes follow their revisions at any depth, except within a stranger's design", async () => {
  const stored: Record<string, Whole> = {
    door1: design("door1", "world"),
    door2: design("door2", "world"),
    porch1: design("porch1", "ada"),
    porch2: design("porch2", "ada", "door1"),
    shed1: design("shed1", "bob", "door1"),
    shed2: design("shed2", "bob"),
  };
  const pieces = await piecesOf(design("home", "ada", "porch1", "shed1"), {
    definition: async (id) => stored[id] as Whole,
    newest: async (id) => id.replace("1", "2"),
  });
  assert.deepEqual(
    pieces.map((piece) => piece.visual.Name),
    ["home", "porch2", "shed1", "door2", "door1"],
  );
  // 2 m north, and then 2 m along a front that faces east.
  const { X, Z } = pieces[3]?.offset ?? ORIGIN;
  assert.ok(Math.hypot(X - 2, Z - 2) < 1e-9);
});

test("a footprint reaches the chunks under its turned parts, and not one that it only touches", () => {
  const wall = new Footprint([{ visual: visual("wall", vec(10, 2, 1)), offset: ORIGIN, rotation: UNTURNED }]);
  const reached = (Position: Vec, Rotation = UNTURNED) =>
    wall.chunksAt({ Position, Rotation }).map(chunkKey).sort();
  assert.deepEqual(reached(vec(124, 0, 2)), ["0,0", "1,0"]);
  assert.deepEqual(reached(vec(123, 0, 2)), ["0,0"]);
  assert.deepEqual(reached(vec(124, 0, 2), EAST), ["0,-1", "0,0"]);
});

test("a preview waits for quiet, asks one at a time, drops a stale answer and tries again after a failure", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const asked: { text: string; resolve(answer: string): void; reject(): void }[] = [];
  const latest = new Latest<string>(
    (text) => new Promise((resolve, reject) => asked.push({ text, resolve, reject })),
    300,
    3000,
  );
  const pass = async (ms: number) => {
    await new Promise(setImmediate);
    t.mock.timers.tick(ms);
    return asked.map((each) => each.text).join(" ");
  };
  latest.want("a");
  assert.equal(await pass(299), "");
  latest.want("ab");
  assert.equal(await pass(300), "ab");
  latest.want("abc");
  assert.equal(await pass(1000), "ab");
  asked[0]?.resolve("stale");
  assert.equal(await pass(1), "ab abc");
  assert.equal(latest.answer.value, null);
  asked[1]?.reject();
  assert.equal(await pass(2999), "ab abc");
  assert.equal(await pass(1), "ab abc abc");
  asked[2]?.resolve("fresh");
  assert.equal(await pass(10_000), "ab abc abc");
  assert.equal(latest.answer.value, "fresh");
});

test("a draft is kept once touched, and what is typed during a save stays unsaved", () => {
  const unsaved = new Unsaved(() => "drafts");
  const saved = { Id: "hut-id", Outcome: "created" } as DesignResult;
  const draft = new Draft(unsaved, '{"name": "Hut"}', "one");
  assert.equal(unsaved.all.size, 0);
  draft.type('{"name": "Huts"}');
  draft.noteSaved('{"name": "Hut"}', saved);
  assert.deepEqual(new Draft(unsaved, "", "one").design.value, { name: "Huts", revises: "hut-id" });
  draft.noteSaved(draft.text.value, saved);
  assert.equal(unsaved.all.size, 0);
});

test("a repeat's copy leads back to the part as written, and a duplicate is never named like one", () => {
  const ids = ["tread", "rail_1", "rail"];
  assert.deepEqual(
    ["tread_2_7", "rail_1", "rail_2", "lift/floor"].map((id) => authoredAs(id, ids)),
    ["tread", "rail_1", "rail", null],
  );
  assert.equal(freshId("rail_1", [...ids, "rail2"]), "rail3");
});

test("a word's caption keeps its unit", () => {
  assert.deepEqual(["walkSpeed", "batteryWh", "powerDrawW", "x"].map(captionOf), [
    "Walk speed",
    "Battery (Wh)",
    "Power draw (W)",
    "X",
  ]);
});

test("Enter keeps the indent and deepens it in a block, and Tab shifts whole lines", () => {
  const after = (line: string) => newLine(line, line.length, line.length).text;
  assert.deepEqual(["  x = 1", "  if x then", 'on("use", function(who)', "-- to do", "undo"].map(after), [
    "\n  ",
    "\n    ",
    "\n  ",
    "\n",
    "\n",
  ]);
  assert.deepEqual(shifted("a\nbb\ncc\nd", 3, 8, false), { from: 2, to: 7, text: "  bb\n  cc" });
  assert.deepEqual(shifted("a\n   b", 6, 6, true), { from: 2, to: 6, text: " b" });
  assert.deepEqual(spanOfLine("a\nbb\nc", 2), [2, 4]);
});

test("whatever names a part follows its id, through ids that are empty or another's", () => {
  const house = (id: string, tag = "porch"): Words => ({
    parts: [{ id }, { id: "knob", parent: id }, { id: "door" }, { id: "leaf_9" }],
    includes: [{ tag }],
    capability: {
      features: [
        { name: "leaf", parts: [id, "door"], properties: { part: "leaf" }, whenUsed: [{ part: id }] },
      ],
      hotspots: [{ parts: [`${id}_2`, "leaf_9"], target: { feature: "leaf" } }],
      motions: [{ part: id }],
      breakable: { zones: [{ parts: [id], fragments: [{ parts: [id] }] }] },
      exits: [{ door: tag === "leaf" ? tag : id }],
    },
  });
  const typed = (design: Words, ...ids: string[]) => {
    const renaming = new Renaming();
    return ids.reduce((now, id) => renaming.rename(now, 0, id), design);
  };
  assert.deepEqual(typed(house("leaf"), "lea", "", "d", "door", "doorway"), house("doorway"));
  assert.deepEqual(typed(house("leaf", "leaf"), "gate"), house("gate", "leaf"));
  assert.deepEqual(typed(house("leaf"), "door").capability, house("leaf").capability);
});
