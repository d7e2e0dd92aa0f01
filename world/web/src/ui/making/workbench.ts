/** What the making panels share, and keep while they are closed. */
import { signal } from "@preact/signals";
import type { Client } from "../../client";
import type { BlueprintId } from "../../wire/generated";
import { Catalogue } from "./catalogue";
import { Draft } from "./draft";
import { Land } from "./land";
import { piecesOf } from "./pieces";
import { Placing } from "./placing";
import { fetchWords } from "./routes";
import STARTER from "./starter.json";
import { Unsaved } from "./unsaved";
import { asText, written } from "./words";

const LONGEST_NAME = 64;
const COPY = " (copy)";

export class Workbench {
  readonly catalogue: Catalogue;
  readonly land: Land;
  readonly unsavedDesigns = new Unsaved(() => `designs.${this.worldId}`);
  readonly unsavedFiles = new Unsaved(() => `files.${this.worldId}`);
  readonly draft = signal<Draft | null>(null);
  private choices = 0;

  constructor(
    readonly client: Client,
    private readonly closePanel: () => void,
  ) {
    this.catalogue = new Catalogue(client.game);
    this.land = new Land(client.game);
  }

  get placing(): Placing | null {
    const tool = this.client.game.tool.value;
    return tool instanceof Placing ? tool : null;
  }

  place(id: BlueprintId): Promise<void> {
    const load = async () => {
      const design = await this.catalogue.definition(id);
      return { design, pieces: await piecesOf(design, this.catalogue) };
    };
    return this.choose(load(), ({ design, pieces }) => {
      this.closePanel();
      this.client.game.selected.value = null;
      new Placing(this.client, this.land, design, pieces);
    });
  }

  startNew(): void {
    this.edit(written(STARTER));
  }

  copy(id: BlueprintId): Promise<void> {
    return this.choose(fetchWords(id), (words) => {
      const name = [...asText(words.name)].slice(0, LONGEST_NAME - COPY.length).join("") + COPY;
      this.edit(written({ ...words, name }));
    });
  }

  /** It takes up any unsaved revision of the same design. */
  revise(id: BlueprintId): Promise<void> {
    return this.choose(fetchWords(id), (words) => this.edit(written({ ...words, revises: id }), id));
  }

  resume(name: string): void {
    this.edit("", name);
  }

  private get worldId(): string | undefined {
    return this.client.game.session.bootstrap.value?.PlanetId;
  }

  private edit(untouched: string, name?: string): void {
    this.choices++;
    this.draft.value = new Draft(this.unsavedDesigns, untouched, name);
  }

  /** A slow choice gives way to a later one. */
  private async choose<T>(loading: Promise<T>, use: (loaded: T) => void): Promise<void> {
    const choice = ++this.choices;
    try {
      const loaded = await loading;
      if (choice === this.choices) use(loaded);
    } catch (error) {
      this.client.game.report(error);
    }
  }
}
