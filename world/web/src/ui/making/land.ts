/** Where the player may build, and whether to suggest a claim. */
import { signal } from "@preact/signals";
import type { Game } from "../../game";
import { CHUNK_M, chunkKey, vec } from "../../model/space";
import type { ChunkId, EntitySnapshot } from "../../wire/generated";
import { keep, recall } from "../../wire/keepsakes";

export interface Plot {
  readonly isFree: boolean;
  readonly holderName: string | null;
  readonly mayBuild: boolean;
}

// No message says that land has changed hands.
const TRUSTED_FOR_MS = 15_000;

export class Land {
  /** The free chunks under a first building, while the player is being asked about them. */
  readonly offer = signal<{ readonly name: string; readonly chunks: ChunkId[] } | null>(null);
  private readonly plots = new Map<string, { plot: Promise<Plot | null>; askedMs: number }>();

  constructor(private readonly game: Game) {
    game.acted.on((action) => {
      if (action.action === "claim_land") this.stopOffering();
    });
    game.connection.received.on((message) => {
      const holder = message.type === "action_result" && message.Land?.Holder;
      if (holder && holder === game.session.owner.value) this.stopOffering();
    });
  }

  forget(): void {
    this.plots.clear();
  }

  /** Null if the server did not say. */
  plotOf(chunk: ChunkId): Promise<Plot | null> {
    const known = this.plots.get(chunkKey(chunk));
    if (known && performance.now() - known.askedMs < TRUSTED_FOR_MS) return known.plot;
    const plot = this.inspect(chunk).catch(() => null);
    this.plots.set(chunkKey(chunk), { plot, askedMs: performance.now() });
    return plot;
  }

  /** What can fall or travel is no building. */
  async offerUnder(built: EntitySnapshot, name: string, reached: readonly ChunkId[]): Promise<void> {
    if (built.Components.physics || built.Components.movement || recall(this.settledKey)) return;
    this.forget();
    const plots = await Promise.all(reached.map((chunk) => this.plotOf(chunk)));
    const chunks = reached.filter((_, index) => plots[index]?.isFree);
    if (chunks.length > 0 && !recall(this.settledKey)) this.offer.value = { name, chunks };
  }

  /** For good: they hold land, or have said no. */
  stopOffering(): void {
    keep(this.settledKey, "yes");
    this.offer.value = null;
  }

  private get settledKey(): string {
    return `knows-claims.${this.game.session.owner.value}`;
  }

  private async inspect(chunk: ChunkId): Promise<Plot> {
    const At = vec((chunk.X + 0.5) * CHUNK_M, 0, (chunk.Z + 0.5) * CHUNK_M);
    const { Land: land, Permissions: mine } = await this.game.connection.act({ action: "inspect_land", At });
    return {
      isFree: !land?.Holder,
      holderName: land?.HolderName ?? null,
      mayBuild: (mine ?? "").split(", ").includes("Build"),
    };
  }
}
