import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import type { Game } from "../src/game";
import { Mirror } from "../src/model/mirror";
import { TICKS_PER_SECOND, transformAt } from "../src/model/motion";
import { levelDistance, ORIGIN, UNTURNED } from "../src/model/space";
import { Steering } from "../src/play/steering";
import { Walker } from "../src/play/walker";
import type { Action, EntitySnapshot, PropSnapshot } from "../src/wire/generated";

const SPEED = 1.4;

/** Somebody on an endless hillside, whose server answers after `lagMs`, and slides a walk along a mesh at `wallZ`. */
function onAHillside(t: TestContext, lagMs: number, wallZ = Infinity) {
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
    const end = {
      X: action.Destination.X,
      Y: action.Destination.X * 0.3,
      Z: Math.min(action.Destination.Z, wallZ),
    };
    if (levelDistance(transform.Position, end) < 0.001) throw new Error("Wall is in the way");
    const Ticks = now() + (levelDistance(transform.Position, end) / SPEED) * TICKS_PER_SECOND;
    const Waypoints = [
      { ...transform.Position, Ticks: now() },
      { ...end, Ticks },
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
    report: assert.ifError,
    transformOf: (entity: EntitySnapshot) => transformAt(entity.Components, now()),
  };
  const wall = { Id: "wall", Position: ORIGIN, RadiusM: 50, HasMesh: true } as PropSnapshot;
  if (wallZ < Infinity) game.mirror.props.apply({ Added: [wall], Removed: [] });
  const asGame = game as unknown as Game;
  const steering = new Steering(asGame, new Walker(asGame), () => seen.heading);
  const hold = async (heading: number | null, forMs: number) => {
    seen.heading = heading;
    steering.update();
    for (const untilMs = seen.ms + forMs; seen.ms < untilMs; ) {
      await new Promise(setImmediate);
      seen.ms += 10;
      if ((game.body.Components.journey?.Waypoints.at(-1)?.Ticks ?? Infinity) <= now())
        game.body = bodyWith({ transform: game.transformOf(game.body) });
      t.mock.timers.tick(10);
    }
  };
  return { seen, game, hold };
}

test("a held key walks without a break, on a request every few seconds, and stops on release", async (t) => {
  const { seen, game, hold } = onAHillside(t, 100);
  await hold(0, 20_000);
  await hold(null, 1000);
  assert.ok(Math.abs(game.transformOf(game.body).Position.Z - 20 * SPEED) < 0.05);
  assert.ok(seen.asked.length < 10);
  assert.equal(game.body.Components.journey, undefined);
});

test("a direction that never settles is sent four times a second at most", async (t) => {
  const { seen, hold } = onAHillside(t, 10);
  for (let turn = 0; turn < 100; turn++) await hold(turn / 10, 20);
  assert.ok(seen.asked.length >= 6 && seen.asked.length <= 9, String(seen.asked.length));
});

test("on a slow link one request is in flight at a time, and a release meanwhile still stops", async (t) => {
  const { seen, hold } = onAHillside(t, 900);
  await hold(0, 300);
  await hold(2, 300);
  await hold(null, 3000);
  assert.deepEqual([seen.asked, seen.mostInFlight], [["move_entity", "stop_entity"], 1]);
});

test("leaning on a mesh does not creep along it, but walking at a slant slides", async (t) => {
  const { game, hold } = onAHillside(t, 10, 2);
  await hold(0.05, 10_000);
  const leant = game.transformOf(game.body).Position;
  assert.ok(leant.Z === 2 && leant.X < 1, JSON.stringify(leant));
  await hold(0.6, 5000);
  assert.ok(game.transformOf(game.body).Position.X - leant.X > 4.5 * SPEED);
});

test("a mesh that is square in the way is not complained of, and turning away is obeyed at once", async (t) => {
  const { seen, game, hold } = onAHillside(t, 10, 0);
  await hold(0, 2400);
  assert.equal(seen.asked.length, 3);
  await hold(Math.PI, 100);
  assert.ok(game.transformOf(game.body).Position.Z < 0);
});
