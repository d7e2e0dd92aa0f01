/** What stays on show for as long as it is true. */
import type { Game } from "../game";
import { NewBody } from "./account";

export function Signs({ game }: { game: Game }) {
  const { status, speed, player, bodyId, whyTurnedAway } = game.session;
  const isOnline = status.value === "online";
  return (
    <div class="stack signs" role="status">
      {status.value === "connecting" && <p class="sign">Connecting…</p>}
      {status.value === "connecting" && whyTurnedAway.value && (
        <p class="sign warning">The server says: {whyTurnedAway.value}</p>
      )}
      {status.value === "reconnecting" && <p class="sign warning">The connection was lost. Reconnecting…</p>}
      {isOnline && game.connection.isOverdue.value && <p class="sign warning">Waiting for the server…</p>}
      {isOnline && speed.value !== 1 && (
        <p class="sign">
          {speed.value === 0 ? "The world is paused" : `The world is running at ${speed.value}× speed`}
        </p>
      )}
      {isOnline && player.value && !bodyId.value && (
        <p class="sign row late">
          You have no body. <NewBody game={game} />
        </p>
      )}
    </div>
  );
}
