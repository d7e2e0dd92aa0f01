import assert from "node:assert/strict";
import { test } from "node:test";
import { add, length, scaled, subtract, vec } from "../src/model/space";
import { throwVelocity } from "../src/ui/arc";
import { actionFor, permissionsIn, startingValues, withPermission } from "../src/ui/needs";
import { asListed, type Queue, timeLeft, type Waiting, withPrompt } from "../src/ui/prompt-queue";
import type { EntityAffordance, InputField, PromptSnapshot } from "../src/wire/generated";

const SECOND = 10_000_000;

test("a throw on the level leaves at 45 degrees, with v² = g d", () => {
  assert.ok(length(subtract(throwVelocity(vec(0, 3, 0), vec(20, 3, 0), 10), vec(10, 10, 0))) < 1e-9);
});

test("a throw comes down on its target, whether that is above or below", () => {
  for (const to of [vec(3, 30, 4), vec(-40, -12, 9), vec(0.01, 0, 0)]) {
    const velocity = throwVelocity(vec(0, 0, 0), to, 9.81);
    const seconds = to.X / velocity.X;
    const reached = add(scaled(velocity, seconds), vec(0, (-9.81 * seconds ** 2) / 2, 0));
    assert.ok(length(subtract(reached, to)) < 1e-9);
    assert.ok(velocity.Y - 9.81 * seconds < 0);
  }
});

const field = (Name: string, Kind: InputField["Kind"], Value: string | null): InputField => ({
  Name,
  Label: Name,
  Kind,
  Value,
  Placeholder: null,
});
const take: EntityAffordance = {
  Id: "take",
  Action: "transfer_items",
  Label: "Take",
  Hint: "",
  Audience: "Visiting",
  Settled: { From: "a", To: "b" },
  Needs: [field("Item", "Text", "7"), field("Quantity", "Integer", "1"), field("Note", "Text", null)],
};

test("a button sends what is settled, integers as numbers, and no empty field", () => {
  const expected = { action: "transfer_items", From: "a", To: "b", Item: "7", Quantity: 1 };
  assert.deepEqual(actionFor(take, startingValues(take.Needs)), expected);
});

test("what is no whole number is never rounded into one", () => {
  for (const Quantity of ["3.9", "0x10", "1e3"])
    assert.deepEqual(actionFor(take, { Quantity }), {
      action: "transfer_items",
      From: "a",
      To: "b",
      Quantity,
    });
});

test("permissions are ticked one at a time, and none is spelled None", () => {
  assert.equal(withPermission("None", "Use", true), "Use");
  assert.equal(withPermission("Inspect, Use", "Use", true), "Inspect, Use");
  assert.equal(withPermission("use", "Use", false), "None");
  assert.deepEqual(permissionsIn("None"), []);
});

const prompt = (Id: string, SecondsLeft = 120): PromptSnapshot => ({
  Id,
  SecondsLeft,
  From: "",
  FromName: "",
  Question: "",
  Options: [],
  Needs: [],
});
const shown = (queue: Queue) => queue.map((each) => each.prompt.Id + (each.isInvited ? "!" : "")).join(" ");

test("a prompt that comes both ways is queued once, first and invited, in either order", () => {
  for (const isFirstInvited of [true, false]) {
    const queue = withPrompt(withPrompt([], prompt("offer"), 0, false), prompt("lift"), 0, isFirstInvited);
    assert.equal(shown(withPrompt(queue, prompt("lift"), 0, !isFirstInvited)), "lift! offer");
  }
});

test("the server's list drops what was withdrawn, and leaves the rest in their order", () => {
  const queue = asListed([], [prompt("a"), prompt("b"), prompt("c")], 0);
  assert.equal(shown(asListed(queue, [prompt("d"), prompt("c"), prompt("a")], 0)), "a c d");
});

test("the time left counts down by the world's clock", () => {
  const [offer, request] = asListed([], [prompt("a"), prompt("b", 7 * 86_400)], 10 * SECOND) as [
    Waiting,
    Waiting,
  ];
  assert.equal(timeLeft(offer, 65 * SECOND), "1:05");
  assert.equal(timeLeft(offer, 500 * SECOND), "0:00");
  assert.equal(timeLeft(request, 65 * SECOND), "7 days");
});
