import { signal } from "@preact/signals";
import type { Game } from "../../game";
import type { BlueprintDefinition, BlueprintId, BlueprintSummary, DesignResult } from "../../wire/generated";
import type { DesignSource } from "./pieces";
import { fetchNewestVersion } from "./routes";

/** The world's designs, as of the last time that the panel was opened or one was saved. */
export class Catalogue implements DesignSource {
  readonly listed = signal<readonly BlueprintSummary[] | null>(null);
  private readonly edits = new Map<BlueprintId, number>();

  constructor(private readonly game: Game) {}

  async refresh(): Promise<void> {
    const list = await this.game.connection.ask({ type: "blueprint_list_request" }, "blueprint_list");
    this.listed.value = list.Blueprints;
  }

  async noteSaved({ Id: id, Outcome: outcome }: DesignResult): Promise<void> {
    if (outcome === "updated") this.edits.set(id, this.editsOf(id) + 1);
    await this.refresh().catch((error) => this.game.report(error));
  }

  /** How often it has been changed in place from this page, which would otherwise go on showing its old picture. */
  editsOf(id: BlueprintId): number {
    return this.edits.get(id) ?? 0;
  }

  definition(id: BlueprintId): Promise<BlueprintDefinition> {
    return this.game.designs.fetch(id);
  }

  /** The route reviews the design too, so it is asked only about one that has been superseded. */
  async newest(id: BlueprintId): Promise<BlueprintId> {
    return this.listed.value?.some((design) => design.Id === id) ? id : fetchNewestVersion(id);
  }
}
