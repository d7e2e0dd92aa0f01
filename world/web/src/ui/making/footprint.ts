/** The ground that a design covers. */
import { type PlacedPart, place } from "../../model/placement";
import { add, chunkAt, chunkKey, rotate, type Vec, vec } from "../../model/space";
import type { Piece } from "../../view/things/things";
import type { ChunkId, TransformComponent } from "../../wire/generated";

// A wall that is flush with a border does not reach over it.
const ROUNDING_M = 1e-4;

export class Footprint {
  /** The furthest that anything lies from the origin, on the level. */
  readonly radiusM: number;
  private readonly outlines: Vec[][];

  constructor(pieces: readonly Piece[]) {
    this.outlines = pieces.flatMap(({ visual, offset, rotation }) => [
      [offset],
      ...place(visual.Parts).map((part) => cornersOf(part).map((at) => add(offset, rotate(rotation, at)))),
    ]);
    this.radiusM = this.outlines.flat().reduce((most, at) => Math.max(most, Math.hypot(at.X, at.Z)), 0);
  }

  /** Small things are placed more finely than buildings. */
  get gridM(): number {
    return this.radiusM < 0.5 ? 0.1 : this.radiusM < 2 ? 0.25 : 0.5;
  }

  /** The chunk of each piece's origin, and each that the box round a part at rest reaches into. */
  chunksAt({ Position: at, Rotation: turn }: TransformComponent): ChunkId[] {
    const around = chunksUnder([-this.radiusM, this.radiusM].map((m) => add(at, vec(m, 0, m))));
    if (around.length === 1) return around;
    const reached = this.outlines.flatMap((corners) =>
      chunksUnder(corners.map((corner) => add(at, rotate(turn, corner)))),
    );
    return [...new Map(reached.map((chunk) => [chunkKey(chunk), chunk])).values()];
  }
}

function cornersOf({ part, pivot, rotation }: PlacedPart): Vec[] {
  const { X: width, Y: height, Z: depth } = part.Scale;
  const path = part.Path ?? [];
  const [xs, zs] = [path.map((point) => point.X), path.map((point) => point.Z)];
  const [low, high] =
    path.length === 0
      ? [vec(-width / 2, -height / 2, -depth / 2), vec(width / 2, height / 2, depth / 2)]
      : part.Primitive === "Prism"
        ? [
            vec(Math.min(...xs) * width, 0, Math.min(...zs) * depth),
            vec(Math.max(...xs) * width, height, Math.max(...zs) * depth),
          ]
        : [
            vec(Math.min(...xs) - width / 2, -height / 2, Math.min(...zs) - width / 2),
            vec(Math.max(...xs) + width / 2, height / 2, Math.max(...zs) + width / 2),
          ];
  return [low.X, high.X].flatMap((x) =>
    [low.Y, high.Y].flatMap((y) => [low.Z, high.Z].map((z) => add(pivot, rotate(rotation, vec(x, y, z))))),
  );
}

function chunksUnder(points: readonly Vec[]): ChunkId[] {
  const [xs, zs] = [points.map((point) => point.X), points.map((point) => point.Z)];
  const first = chunkAt(Math.min(...xs) + ROUNDING_M, Math.min(...zs) + ROUNDING_M);
  const last = chunkAt(Math.max(...xs) - ROUNDING_M, Math.max(...zs) - ROUNDING_M);
  const chunks: ChunkId[] = [];
  for (let X = first.X; X <= Math.max(first.X, last.X); X++)
    for (let Z = first.Z; Z <= Math.max(first.Z, last.Z); Z++) chunks.push({ X, Z });
  return chunks;
}
