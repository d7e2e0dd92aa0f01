/** The designs of the things in view, fetched as they are needed. */
import type { Connection } from "../wire/connection";
import type { BlueprintDefinition, BlueprintId, EntitySnapshot } from "../wire/generated";
import { Emitter } from "./emitter";
import type { Mirror } from "./mirror";
import { levelDistance, ORIGIN, type Vec } from "./space";

// Replies come in order, so a long queue of designs would hold up a step. The pace is under the server's limit.
const AT_ONCE = 12;
const MS_EACH = 1000 / 150;
const BURST_MS = 600 * MS_EACH;
const RETRY_MS = 1000;

/**
 * A design is kept only while something built from it is in view. That bounds memory, and it is also all that
 * keeps a copy true: one that nothing is built from can be changed in place.
 */
export class Designs {
  readonly arrived = new Emitter<[design: BlueprintDefinition]>();
  readonly released = new Emitter<[id: BlueprintId]>();
  private readonly held = new Map<BlueprintId, BlueprintDefinition>();
  private readonly uses = new Map<BlueprintId, number>();
  private readonly missing = new Map<BlueprintId, Vec>();
  private isFetching = false;
  private paidUntilMs = 0;

  constructor(
    private readonly connection: Connection,
    mirror: Mirror,
    private readonly focus: () => Vec,
  ) {
    mirror.entityChanged.on((now, before) => {
      if (now) this.count(now, 1);
      if (before) this.count(before, -1);
    });
  }

  get isComplete(): boolean {
    return this.missing.size === 0;
  }

  of(entity: EntitySnapshot): BlueprintDefinition | undefined {
    return this.held.get(entity.Components.visual?.Blueprint ?? "");
  }

  /** Any design, as it is now. */
  async fetch(id: BlueprintId): Promise<BlueprintDefinition> {
    const request = { type: "blueprint_request", Blueprint: id } as const;
    return this.held.get(id) ?? (await this.connection.ask(request, "blueprint")).Blueprint;
  }

  private count(entity: EntitySnapshot, change: number): void {
    const id = entity.Components.visual?.Blueprint;
    if (!id) return;
    const uses = (this.uses.get(id) ?? 0) + change;
    if (uses === 0) {
      this.uses.delete(id);
      this.missing.delete(id);
      if (this.held.delete(id)) this.released.emit(id);
      return;
    }
    this.uses.set(id, uses);
    if (this.held.has(id)) return;
    const [at, known] = [entity.Components.transform?.Position ?? ORIGIN, this.missing.get(id)];
    if (!known || levelDistance(at, this.focus()) < levelDistance(known, this.focus()))
      this.missing.set(id, at);
    if (!this.isFetching) void this.fetchMissing();
  }

  private async fetchMissing(): Promise<void> {
    this.isFetching = true;
    await pause(0);
    while (this.missing.size > 0) {
      const focus = this.focus();
      const nearest = [...this.missing].sort(
        ([, a], [, b]) => levelDistance(a, focus) - levelDistance(b, focus),
      );
      const results = await Promise.allSettled(nearest.slice(0, AT_ONCE).map(([id]) => this.take(id)));
      this.paidUntilMs = Math.max(this.paidUntilMs, performance.now()) + results.length * MS_EACH;
      const hasFailed = results.some((result) => result.status === "rejected");
      const waitMs = hasFailed ? RETRY_MS : this.paidUntilMs - BURST_MS - performance.now();
      if (waitMs > 0) await pause(waitMs);
    }
    this.isFetching = false;
  }

  private async take(id: BlueprintId): Promise<void> {
    const design = await this.fetch(id);
    if (!this.missing.delete(id)) return;
    this.held.set(id, design);
    this.arrived.emit(design);
  }
}

function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
