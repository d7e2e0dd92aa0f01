/** The client's copy of the chunks that it watches. */
import type {
  ChunkId,
  ChunkSnapshotMessage,
  EntityDeltaMessage,
  EntityId,
  EntitySnapshot,
  HeightmapSnapshot,
} from "../wire/generated";
import { Emitter } from "./emitter";
import { KnownProps } from "./props";
import { CHUNK_M, chunkAt, chunkKey } from "./space";

export const CELL_M = 2;
export const POINTS = CHUNK_M / CELL_M + 1;

export interface Chunk {
  readonly id: ChunkId;
  readonly heightmap: HeightmapSnapshot;
  readonly entities: Set<EntityId>;
}

export class Mirror {
  readonly chunks = new Map<string, Chunk>();
  readonly entities = new Map<EntityId, EntitySnapshot>();
  readonly props = new KnownProps();
  /** A chunk's ground has come, changed, or with `undefined` gone. */
  readonly groundChanged = new Emitter<[id: ChunkId, chunk: Chunk | undefined]>();
  readonly entityChanged = new Emitter<
    [now: EntitySnapshot | undefined, before: EntitySnapshot | undefined]
  >();
  /** A thing on a long route is in every chunk that the route crosses. Anything else is in one. */
  private readonly homes = new Map<EntityId, Set<string>>();

  applySnapshot({ Chunk: id, Heightmap: heightmap, Entities: entities }: ChunkSnapshotMessage): void {
    const key = chunkKey(id);
    const before = this.chunks.get(key);
    const chunk = { id, heightmap, entities: new Set(before?.entities) };
    this.chunks.set(key, chunk);
    if (!before?.heightmap.Heights.every((height, index) => height === heightmap.Heights[index])) {
      this.groundChanged.emit(id, chunk);
    }
    const present = new Set(entities.map((entity) => entity.Id));
    for (const entity of entities) this.put(chunk, entity);
    for (const gone of [...chunk.entities]) if (!present.has(gone)) this.drop(chunk, gone);
  }

  applyDelta(delta: EntityDeltaMessage): void {
    const chunk = this.chunks.get(chunkKey(delta.Chunk));
    if (!chunk) return;
    for (const entity of delta.Updated) this.put(chunk, entity);
    for (const gone of delta.Removed) this.drop(chunk, gone);
  }

  forget(id: ChunkId): void {
    const chunk = this.chunks.get(chunkKey(id));
    if (!chunk) return;
    for (const entity of [...chunk.entities]) this.drop(chunk, entity);
    this.chunks.delete(chunkKey(id));
    this.groundChanged.emit(id, undefined);
  }

  /** The server's own surface, or null outside the watched chunks. */
  groundHeight(x: number, z: number): number | null {
    const id = chunkAt(x, z);
    const heights = this.chunks.get(chunkKey(id))?.heightmap.Heights;
    if (!heights) return null;
    const [u, v] = [(x - id.X * CHUNK_M) / CELL_M, (z - id.Z * CHUNK_M) / CELL_M];
    const [column, row] = [Math.min(Math.floor(u), POINTS - 2), Math.min(Math.floor(v), POINTS - 2)];
    const [east, north] = [u - column, v - row];
    const at = (up: number, along: number) => heights[(row + up) * POINTS + column + along] as number;
    return east >= north
      ? at(0, 0) + (at(0, 1) - at(0, 0)) * east + (at(1, 1) - at(0, 1)) * north
      : at(0, 0) + (at(1, 1) - at(1, 0)) * east + (at(1, 0) - at(0, 0)) * north;
  }

  private put(chunk: Chunk, entity: EntitySnapshot): void {
    const before = this.entities.get(entity.Id);
    const homes = this.homes.get(entity.Id) ?? new Set();
    if (!entity.Components.lap) {
      for (const key of homes) this.chunks.get(key)?.entities.delete(entity.Id);
      homes.clear();
    }
    this.homes.set(entity.Id, homes.add(chunkKey(chunk.id)));
    chunk.entities.add(entity.Id);
    // A tree's version starts again when it regrows, so an equal one proves nothing.
    if (before?.Version === entity.Version && JSON.stringify(before) === JSON.stringify(entity)) return;
    this.entities.set(entity.Id, entity);
    this.entityChanged.emit(entity, before);
  }

  /** One that has crossed a border is already in another chunk, and stays. */
  private drop(chunk: Chunk, id: EntityId): void {
    const homes = this.homes.get(id);
    if (!chunk.entities.delete(id)) return;
    homes?.delete(chunkKey(chunk.id));
    if (homes?.size) return;
    const before = this.entities.get(id);
    this.entities.delete(id);
    this.homes.delete(id);
    this.entityChanged.emit(undefined, before);
  }
}
