import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import type { Game } from "../src/game";
import { Mirror } from "../src/model/mirror";
import { TICKS_PER_SECOND, transformAt } from "../src/model/motion";
import { levelDistance, ORIGIN, UNTURNED } from "../src/model/space";
import { Steering } from "../src/play/steering";
import { Walker } from "../src/play/walker";
import type { Action, EntitySnapshot } from "../src/wire/generated";

const SPEED = 1.4;

/** Somebody on an endless plain, whose server answers after `lagMs`. */
function onAPlain(t: TestContext, lagMs: number) {
  t.mock.timers.enable({ apis: ["setInterval", "setTimeout"] });
  const seen = { ms: 0, asked: [] as string[], inFlight: 0, mostInFlight: 0, heading: null as number | null };
  t.mock.method(performance, "now", () => seen.ms);
  const now = () => (seen.ms / 1000) * TICKS_PER_SECOND;
  const movement = { MaxSpeedMetersPerSecond: SPEED };
  const bodyWith = (more: object) => ({ Id: "me", Components: { movement, ...more } }) as EntitySnapshot;
  const act = async (action: Action) => {
    seen.asked.push(action.action);
    seen.mostInFlight = Math.max(seen.mostInFlight, ++seen.inFlight);
    await new Promise((resolve) => setTimeout(resolve, lagMs));
    seen.inFlight--;
    const transform = game.transformOf(game.body);
    game.body = bodyWith({ transform });
    if (action.action !== "move_entity") return {};
    const Ticks = now() + (levelDistance(transform.Position, action.Destination) / SPEED) * TICKS_PER_SECOND;
    const Waypoints = [
      { ...transform.Position, Ticks: now() },
      { ...action.Destination, Ticks },
    ];
    game.body = bodyWith({ transform, journey: { Waypoints } });
    return {};
  };
  const game = {
    body: bodyWith({ transform: { Position: ORIGIN, Rotation: UNTURNED } }),
    mirror: new Mirror(),
    designs: { of() {} },
    session: { clock: { now }, speed: { value: 1 }, status: { value: "online" } },
    perform: act,
    transformOf: (entity: EntitySnapshot) => transformAt(entity.Components, now()),
  };
  const asGame = game as unknown as Game;
  const steering = new Steering(asGame, new Walker(asGame), () => seen.heading);
  const hold = async (heading: number | null, forMs: number) => {
    seen.heading = heading;
    steering.update();
    for (const untilMs = seen.ms + forMs; seen.ms < untilMs; ) {
      await new Promise(setImmediate);
      seen.ms += 10;
      t.mock.timers.tick(10);
    }
  };
  return { seen, game, hold };
}

test("a held key walks without a break, on a request every few seconds, and stops on release", async (t) => {
  const { seen, game, hold } = onAPlain(t, 100);
  await hold(0, 20_000);
  await hold(null, 1000);
  assert.ok(Math.abs(game.transformOf(game.body).Position.Z - 20 * SPEED) < 0.05);
  assert.ok(seen.asked.length < 10);
  assert.equal(game.body.Components.journey, undefined);
});

test("a direction that never settles is sent four times a second at most", async (t) => {
  const { seen, hold } = onAPlain(t, 10);
  for (let turn = 0; turn < 100; turn++) await hold(turn / 10, 20);
  assert.ok(seen.asked.length >= 6 && seen.asked.length <= 9, String(seen.asked.length));
});

test("on a slow link one request is in flight at a time, and a release meanwhile still stops", async (t) => {
  const { seen, hold } = onAPlain(t, 900);
  await hold(0, 300);
  await hold(2, 300);
  await hold(null, 3000);
  assert.deepEqual([seen.asked, seen.mostInFlight], [["move_entity", "stop_entity"], 1]);
});
