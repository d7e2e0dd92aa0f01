/** The line that each body or machine has lately said aloud. */
import type { Game } from "../../game";
import type { ChatMessage, EntityId } from "../../wire/generated";
import type { People } from "./people";

const LEAST_MS = 4000;
const MS_PER_CHARACTER = 50;
const MOST_MS = 10_000;

export class Speech {
  readonly lines = new Map<EntityId, ChatMessage>();

  constructor(game: Game, people: People, changed: () => void) {
    game.connection.received.on((line) => {
      if (line.type !== "chat" || line.Scope === "Direct") return;
      const speaker = line.Entity ?? people.present().find((body) => body.Owner === line.From)?.Id;
      if (!speaker) return;
      this.lines.set(speaker, line);
      changed();
      setTimeout(
        () => {
          if (this.lines.get(speaker) !== line) return;
          this.lines.delete(speaker);
          changed();
        },
        Math.min(LEAST_MS + line.Text.length * MS_PER_CHARACTER, MOST_MS),
      );
    });
  }
}
