import type { Client } from "../client";
import { add, levelDistance, scaled, subtract, type Vec } from "../model/space";

const WORTH_WALKING_M = 40;
const BESIDE_M = 1.5;

/** Walks up to somebody who is near, and teleports to somebody who is not. */
export function GoTo({ client: { game, controls }, name, at }: { client: Client; name: string; at: Vec }) {
  const go = () => {
    const { body } = game;
    if (!body) return controls.goTo(at);
    const from = game.transformOf(body).Position;
    const distanceM = levelDistance(from, at);
    if (distanceM <= BESIDE_M) return;
    const Destination = { ...add(at, scaled(subtract(from, at), BESIDE_M / distanceM)), Y: at.Y };
    if (distanceM < WORTH_WALKING_M) controls.goTo(Destination);
    else void game.attempt({ action: "teleport_entity", Entity: body.Id, Destination });
  };
  return (
    <button type="button" aria-label={`Go to ${name}`} onClick={go}>
      Go to
    </button>
  );
}
