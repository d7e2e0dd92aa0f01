import type { Client } from "../client";
import { levelDistance, type Vec } from "../model/space";
import type { ConnectedPlayer } from "../wire/generated";
import { Agents } from "./agents";
import { useAnswer } from "./asking";
import type { Talk } from "./chat";
import { GoTo } from "./go-to";

export function Players({ client, talk }: { client: Client; talk: Talk }) {
  const { game } = client;
  const { value: list } = useAnswer(game, () =>
    game.connection.ask({ type: "player_list_request" }, "player_list"),
  );
  const [connections, me] = [list?.Players ?? [], game.session.player.value?.LoginName];
  // An account has a connection for each of its windows.
  const accounts = new Map<string, ConnectedPlayer>();
  for (const each of connections) if (each.LoginName) accounts.set(each.LoginName, each);
  const watchers = connections.filter((each) => !each.LoginName).length;
  const away = (at: Vec | null) => (at ? `${Math.round(levelDistance(at, game.focus))} m away` : "");
  return (
    <>
      <ul class="list" aria-label="Connected players">
        {[...accounts]
          .sort(([a], [b]) => a.localeCompare(b))
          .map(([name, { Position }]) => (
            <li key={name} class="row">
              <span class="grow">
                <bdi>{name}</bdi> <span class="faint">{name === me ? "you" : away(Position)}</span>
              </span>
              {me && name !== me && (
                <button type="button" aria-label={`Whisper to ${name}`} onClick={() => talk.whisper(name)}>
                  Whisper
                </button>
              )}
              {name !== me && Position && <GoTo client={client} name={name} at={Position} />}
            </li>
          ))}
      </ul>
      {watchers > 0 && <p class="faint">{watchers} watching without a name.</p>}
      <Agents client={client} />
    </>
  );
}
