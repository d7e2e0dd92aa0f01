/** A closed mesh of triangles about its part's pivot, in the world's axes. */
import { scaled, type Vec, vec } from "../../model/space";

export interface Box {
  readonly low: Vec;
  readonly high: Vec;
}

export interface Shape extends Box {
  readonly positions: Float32Array;
  readonly normals: Float32Array;
  /** Metres rightward and upward over the surface, for patterns. */
  readonly uvs: Float32Array;
  /** For each triangle, (b − a) × (c − a) points out. */
  readonly triangles: Uint32Array;
  /** For the bevelled cube of any size: which way each vertex is drawn in from its corner of the box. */
  readonly insets?: Float32Array;
}

export const dot = (a: Vec, b: Vec): number => a.X * b.X + a.Y * b.Y + a.Z * b.Z;
export const cross = (a: Vec, b: Vec): Vec =>
  vec(a.Y * b.Z - a.Z * b.Y, a.Z * b.X - a.X * b.Z, a.X * b.Y - a.Y * b.X);
export const unit = (a: Vec): Vec => scaled(a, 1 / (Math.sqrt(dot(a, a)) || 1));
export const times = (a: Vec, b: Vec): Vec => vec(a.X * b.X, a.Y * b.Y, a.Z * b.Z);
export const over = (a: Vec, b: Vec): Vec => vec(a.X / b.X, a.Y / b.Y, a.Z / b.Z);

export const vertexOf = (values: ArrayLike<number>, index: number): Vec =>
  vec(values[3 * index] as number, values[3 * index + 1] as number, values[3 * index + 2] as number);

export function boxAround(points: Iterable<Vec>): Box {
  let [west, bottom, south, east, top, north] = [
    Infinity,
    Infinity,
    Infinity,
    -Infinity,
    -Infinity,
    -Infinity,
  ];
  for (const { X, Y, Z } of points) {
    west = Math.min(west, X);
    bottom = Math.min(bottom, Y);
    south = Math.min(south, Z);
    east = Math.max(east, X);
    top = Math.max(top, Y);
    north = Math.max(north, Z);
  }
  if (west > east) return { low: vec(0, 0, 0), high: vec(0, 0, 0) };
  return { low: vec(west, bottom, south), high: vec(east, top, north) };
}

export const cornersOf = ({ low, high }: Box): Vec[] =>
  [0, 1, 2, 3, 4, 5, 6, 7].map((n) =>
    vec((n & 1 ? high : low).X, (n & 2 ? high : low).Y, (n & 4 ? high : low).Z),
  );

export class ShapeBuilder {
  private readonly points: Vec[] = [];
  private readonly normals: Vec[] = [];
  private readonly uvs: number[] = [];
  private readonly triangles: number[] = [];

  get count(): number {
    return this.points.length;
  }

  vertex(point: Vec, normal: Vec, u: number, v: number): number {
    this.normals.push(normal);
    this.uvs.push(u, v);
    return this.points.push(point) - 1;
  }

  triangle(a: number, b: number, c: number): void {
    this.triangles.push(a, b, c);
  }

  quad(a: number, b: number, c: number, d: number): void {
    this.triangles.push(a, b, c, a, c, d);
  }

  finish(): Shape {
    return {
      positions: packed(this.points),
      normals: packed(this.normals),
      uvs: Float32Array.from(this.uvs),
      triangles: Uint32Array.from(this.triangles),
      ...boxAround(this.points),
    };
  }
}

function packed(points: readonly Vec[]): Float32Array {
  const values = new Float32Array(3 * points.length);
  points.forEach(({ X, Y, Z }, index) => {
    values[3 * index] = X;
    values[3 * index + 1] = Y;
    values[3 * index + 2] = Z;
  });
  return values;
}
