/** Login names for owners. No request gives one, so they are gathered from whatever mentions both. */
import { signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Game } from "../game";
import type { ConnectedPlayer, OwnerId, ServerMessage } from "../wire/generated";

const ASK_AGAIN_MS = 5000;
const MOST_MET_AT_ONCE = 32;

export class Names {
  private readonly known = signal<ReadonlyMap<OwnerId, string>>(new Map());
  private askedAtMs = Number.NEGATIVE_INFINITY;

  constructor(private readonly game: Game) {
    game.connection.received.on((message) => this.hear(message));
  }

  loginOf(owner: OwnerId): string | undefined {
    const name = this.known.value.get(owner);
    if (!name && owner.startsWith("player:")) this.askWhoIsHere();
    return name;
  }

  /** Somebody's name is quoted, so that an account called "the world" is not taken for it. */
  describe(owner: OwnerId | null): string {
    if (owner === null || owner === "world") return "the world";
    if (owner === this.game.session.owner.value) return "you";
    const [name, [kind, id = ""]] = [this.loginOf(owner), owner.split(":")];
    return name ? `‘${name}’` : `${kind === "entity" ? "machine" : kind} ${id.slice(0, 8)}`;
  }

  private askWhoIsHere(): void {
    if (this.game.session.status.peek() !== "online" || performance.now() < this.askedAtMs + ASK_AGAIN_MS)
      return;
    this.askedAtMs = performance.now();
    this.game.connection.ask({ type: "player_list_request" }, "player_list").catch(() => {});
  }

  private hear(message: ServerMessage): void {
    if (message.type === "player_list") this.meet(message.Players);
    if (message.type !== "action_result") return;
    this.note(message.Land?.Holder, message.Land?.HolderName);
    for (const grant of message.Grants ?? []) this.note(grant.To, grant.ToName);
  }

  /** The list gives no owners, but a body does. */
  private meet(players: readonly ConnectedPlayer[]): void {
    const met = new Set(this.known.peek().values());
    const strangers = players.filter(({ Body, LoginName }) => Body && LoginName && !met.has(LoginName));
    for (const { Body, LoginName } of strangers.slice(0, MOST_MET_AT_ONCE))
      this.game.connection.act({ action: "inspect_entity", Entity: Body as string }).then(
        ({ Entity }) => this.note(Entity?.Owner, LoginName),
        () => {},
      );
  }

  private note(owner?: OwnerId | null, name?: string | null): void {
    if (owner && name && this.known.peek().get(owner) !== name)
      this.known.value = new Map(this.known.peek()).set(owner, name);
  }
}

export const NamesContext = createContext<Names | null>(null);
export const useNames = (): Names => useContext(NamesContext) as Names;
