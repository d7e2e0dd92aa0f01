/** Which of the things in view are people, and what they are called. */
import type { Game } from "../../game";
import { Emitter } from "../../model/emitter";
import type { EntityId, EntitySnapshot } from "../../wire/generated";

// A crowd that arrives together is asked about once.
const GATHER_MS = 200;

export class People {
  readonly changed = new Emitter();
  private readonly names = new Map<EntityId, string>();
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly game: Game) {
    game.mirror.entityChanged.on((now, before) => {
      if (!now && before) this.names.delete(before.Id);
      if (now && !before && mayBeBody(now)) this.askSoon();
    });
    game.session.ready.on(() => this.askSoon());
    game.session.tookBody.on(() => this.askSoon());
    game.connection.received.on((message) => {
      if (message.type !== "player_list") return;
      for (const { Body, LoginName } of message.Players)
        if (Body && LoginName && game.mirror.entities.has(Body)) this.names.set(Body, LoginName);
      this.changed.emit();
    });
  }

  nameOf(body: EntityId): string | undefined {
    return this.names.get(body);
  }

  present(): EntitySnapshot[] {
    return [...this.names.keys()].flatMap((id) => this.game.mirror.entities.get(id) ?? []);
  }

  private askSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      // If the connection is down, it asks again on the next one.
      this.game.connection.ask({ type: "player_list_request" }, "player_list").catch(() => null);
    }, GATHER_MS);
  }
}

const mayBeBody = (entity: EntitySnapshot): boolean =>
  Boolean(entity.Components.movement) && entity.Owner.startsWith("player:");
