/** Keeps the chunks round a moving point watched, nearest first. */
import type { Connection } from "../wire/connection";
import type { ChunkId } from "../wire/generated";
import type { Mirror } from "./mirror";
import { add, CHUNK_M, chunkKey, ORIGIN, type Vec } from "./space";

// A thing can reach this far beyond the chunk that it is streamed with.
const OVERHANG_M = 64;
// So that pacing to and fro at the edge fetches nothing twice.
const KEPT_BEYOND_M = 64;
const WORLD_REACH_M = 100_000;
const RETRY_MS = 1000;

export class Streaming {
  /** From the focus to where it will soon be. What can be seen from there is watched too. */
  lead = ORIGIN;
  private readonly watched = new Set<string>();
  private isBusy = false;
  private isStarted = false;

  constructor(
    private readonly connection: Connection,
    private readonly mirror: Mirror,
    private readonly focus: () => Vec,
    /** How far from the focus everything must be known. */
    readonly sightM: number,
  ) {
    connection.closed.on(() => {
      this.isStarted = false;
      this.watched.clear();
      mirror.props.doubtAll();
    });
  }

  get isComplete(): boolean {
    return this.nextWanted() === undefined && !this.isBusy;
  }

  /** For a new socket, once it is known who this is. What is held stays in view until its snapshot replaces it. */
  restart(): void {
    this.isStarted = true;
    this.update();
  }

  update(): void {
    if (this.isStarted && !this.isBusy) void this.catchUp();
  }

  private async catchUp(): Promise<void> {
    this.isBusy = true;
    try {
      for (let next = this.nextWanted(); next; next = this.nextWanted()) {
        this.dropDistant();
        // A chunk that is already watched gets no answer, which would hold up every later one.
        await this.connection.ask({ type: "chunk_subscribe", Chunks: [next] }, "chunk_snapshot", (snapshot) =>
          Boolean(next && chunkKey(snapshot.Chunk) === chunkKey(next)),
        );
        this.watched.add(chunkKey(next));
      }
      this.mirror.props.dropDoubted();
    } catch {
      setTimeout(() => this.update(), RETRY_MS);
    } finally {
      this.isBusy = false;
    }
  }

  private nextWanted(): ChunkId | undefined {
    const [focus, reachM] = [this.focus(), this.sightM + OVERHANG_M];
    const span = (middle: number, leadM: number) => {
      const first = Math.floor(Math.max(middle + Math.min(leadM, 0) - reachM, -WORLD_REACH_M) / CHUNK_M);
      const last = Math.floor(Math.min(middle + Math.max(leadM, 0) + reachM, WORLD_REACH_M) / CHUNK_M);
      return Array.from({ length: last - first + 1 }, (_, index) => first + index);
    };
    return span(focus.X, this.lead.X)
      .flatMap((X) => span(focus.Z, this.lead.Z).map((Z) => ({ X, Z })))
      .filter((chunk) => !this.watched.has(chunkKey(chunk)) && this.nearestM(chunk) <= reachM)
      .sort((a, b) => distanceM(a, focus) - distanceM(b, focus))[0];
  }

  private nearestM(chunk: ChunkId): number {
    return Math.min(distanceM(chunk, this.focus()), distanceM(chunk, add(this.focus(), this.lead)));
  }

  private dropDistant(): void {
    const furthestM = this.sightM + OVERHANG_M + KEPT_BEYOND_M;
    const distant = [...this.mirror.chunks.values()]
      .map(({ id }) => id)
      .filter((id) => this.nearestM(id) > furthestM);
    if (distant.length === 0) return;
    this.connection.tell({ type: "chunk_unsubscribe", Chunks: distant });
    for (const id of distant) {
      this.watched.delete(chunkKey(id));
      this.mirror.forget(id);
    }
  }
}

function distanceM(chunk: ChunkId, to: Vec): number {
  const gap = (index: number, at: number) => Math.max(index * CHUNK_M - at, 0, at - (index + 1) * CHUNK_M);
  return Math.hypot(gap(chunk.X, to.X), gap(chunk.Z, to.Z));
}
