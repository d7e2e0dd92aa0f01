import assert from "node:assert/strict";
import { test } from "node:test";
import { Turntable } from "../src/view/viewer/turntable";

function table() {
  const canvas = Object.assign(new EventTarget(), {
    style: {},
    hasAttribute: () => true,
    setPointerCapture() {},
  });
  const life = new AbortController();
  const turntable = new Turntable(canvas as unknown as HTMLCanvasElement, life.signal, () => {});
  /** False if the page's own response was prevented. */
  const send = (type: string, fields: object) =>
    canvas.dispatchEvent(Object.assign(new Event(type, { cancelable: true }), fields));
  const touch = (type: string, pointerId: number, clientX: number) =>
    send(`pointer${type}`, { pointerId, clientX, clientY: 0 });
  return { turntable, send, touch, life };
}

test("spreading two fingers to twice the gap halves the distance, and turns nothing", () => {
  const { turntable, touch } = table();
  const before = turntable.towardEye;
  touch("down", 1, 0);
  touch("down", 2, 100);
  touch("move", 2, 200);
  assert.deepEqual([turntable.distance, turntable.towardEye], [0.5, before]);
});

test("a drag to the right brings the east side round, until the pointer is lifted", () => {
  const { turntable, touch } = table();
  const before = turntable.towardEye;
  touch("down", 1, 0);
  touch("move", 1, 50);
  const after = turntable.towardEye;
  touch("up", 1, 50);
  touch("move", 1, 90);
  assert.ok(after.X > before.X);
  assert.deepEqual(turntable.towardEye, after);
});

test("keys and the wheel move it, Home puts it back, and other keys are left to the page", () => {
  const { turntable, send, life } = table();
  const before = turntable.towardEye;
  for (let presses = 0; presses < 20; presses++) assert.ok(!send("keydown", { key: "ArrowUp" }));
  assert.ok(turntable.towardEye.Y > 0.99 && turntable.towardEye.Z > 0);
  send("wheel", { deltaY: 100, deltaMode: 0 });
  assert.ok(turntable.distance > 1);
  send("keydown", { key: "Home" });
  assert.ok(Math.abs(turntable.distance - 1) + Math.abs(turntable.towardEye.Y - before.Y) < 1e-9);
  assert.ok(send("keydown", { key: "Tab" }) && send("keydown", { key: "+", ctrlKey: true }));
  life.abort();
  assert.ok(send("keydown", { key: "ArrowUp" }));
});
