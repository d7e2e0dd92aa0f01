/** Level cuts through solids, seen from a line: u runs along it, and v to its right. After world/_line.pyx. */
import { clamp, type Vec, vec } from "../../model/space";
import { isRound, rectangle, type Solid } from "./solids";

export const HAIR = 1e-9;
export const GRACE = 1e-6;

export interface Line {
  readonly from: Vec;
  /** Level, and of unit length. */
  readonly way: Vec;
  readonly lengthM: number;
}

export type Span = readonly [start: number, end: number];
export const EVERYWHERE: Span = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
const NOWHERE: Span = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];

/** How far a point of the line is from a section, and the way out from the section to it. */
export interface Gap {
  readonly distance: number;
  readonly u: number;
  readonly v: number;
}

export interface Section {
  /** No distance at all for a point inside. */
  gapAt(u: number): Gap;
  /** Where the line first comes within `radius`, between two points of it. */
  entry(radius: number, start: number, end: number): { at: number; gap: Gap } | null;
}

/** The part of a span on which low ≤ atZero + rate × u ≤ high. */
export function narrowed(span: Span, atZero: number, rate: number, low: number, high: number): Span {
  if (rate === 0) return low <= atZero && atZero <= high ? span : NOWHERE;
  const [a, b] = [(low - atZero) / rate, (high - atZero) / rate];
  return [Math.max(span[0], Math.min(a, b)), Math.min(span[1], Math.max(a, b))];
}

/** A solid in a line's frame. */
export class Near {
  readonly sine: number;
  readonly cosine: number;
  readonly whole: Polygon;
  private readonly u: number;
  private readonly v: number;

  constructor(
    readonly solid: Solid,
    { from, way }: Line,
  ) {
    const [east, north] = [solid.at.X - from.X, solid.at.Z - from.Z];
    const turnRad = solid.bearingRad - Math.atan2(way.X, way.Z);
    [this.u, this.v] = [east * way.X + north * way.Z, east * way.Z - north * way.X];
    [this.sine, this.cosine] = [Math.sin(turnRad), Math.cos(turnRad)];
    this.whole = this.polygon(solid.outline);
  }

  /** A point of the line, in the solid's own frame. */
  local(u: number): Vec {
    const along = u - this.u;
    return vec(-along * this.sine - this.v * this.cosine, 0, along * this.cosine - this.v * this.sine);
  }

  topAt(u: number): number {
    const { shape, bottom, top, half } = this.solid;
    return shape === "Wedge"
      ? bottom + (top - bottom) * clamp((this.local(u).Z / half.Z + 1) / 2, 0, 1)
      : top;
  }

  /** The widest section between two heights. */
  cut(low: number, high: number): Section {
    const { shape, bottom, top, half } = this.solid;
    const [from, to] = [(low - bottom) / (top - bottom), (high - bottom) / (top - bottom)];
    if (shape === "Wedge")
      return this.polygon(rectangle(half.X, half.Z * (2 * clamp(from, 0, 1 - GRACE) - 1), half.Z));
    if (!isRound(this.solid)) return this.whole;
    let share = 1;
    if (shape === "Sphere") share = Math.sqrt(Math.max(0, 1 - Math.max(0, 2 * from - 1, 1 - 2 * to) ** 2));
    if (shape === "Cone") share = Math.min(1, 1 - from);
    return new Ellipse(this, Math.max(share, GRACE) * half.X, Math.max(share, GRACE) * half.Z);
  }

  private polygon(outline: readonly Vec[]): Polygon {
    const { u, v, sine, cosine } = this;
    return new Polygon(outline.map(({ X, Z }) => [u + Z * cosine - X * sine, v + Z * sine + X * cosine]));
  }
}

type Corner = readonly [u: number, v: number];
type Edge = readonly [Corner, Corner];

class Polygon implements Section {
  private readonly edges: Edge[];

  constructor(readonly corners: readonly Corner[]) {
    this.edges = corners.map((corner, i) => [corners.at(i - 1) as Corner, corner]);
  }

  /** Where the line is inside. */
  get spans(): Span[] {
    const side = (v: number) => (Math.abs(v) < HAIR / 4 ? 0 : v);
    const found = this.edges
      .filter(([a, b]) => side(a[1]) > 0 !== side(b[1]) > 0)
      .map(([a, b]) => a[0] + ((b[0] - a[0]) * side(a[1])) / (side(a[1]) - side(b[1])))
      .sort((a, b) => a - b);
    return found.flatMap((u, i): Span[] => (i % 2 ? [[found[i - 1] as number, u]] : []));
  }

  /** Where the line is within `radius` of each edge. */
  rims(radius: number): Span[] {
    return this.edges.map((edge) => nearEdge(edge, radius));
  }

  gapAt(u: number): Gap {
    const gap = this.edges
      .map((edge) => gapToEdge(edge, u))
      .reduce((a, b) => (b.distance < a.distance ? b : a));
    return this.spans.some(([start, end]) => start < u && u < end) ? { ...gap, distance: 0 } : gap;
  }

  entry(radius: number, start: number, end: number): { at: number; gap: Gap } | null {
    let first: { at: number; gap: Gap } | null = null;
    for (const edge of this.edges) {
      const [from, to] = nearEdge(edge, radius);
      if (to <= start || from > Math.min(end, to)) continue;
      const at = Math.max(from, start);
      const gap = gapToEdge(edge, at);
      if (!first || at < first.at - HAIR || (at <= first.at + HAIR && gap.u < first.gap.u))
        first = { at, gap };
    }
    return first;
  }
}

function gapToEdge([[au, av], [bu, bv]]: Edge, u: number): Gap {
  const [du, dv] = [bu - au, bv - av];
  const [length, along] = [Math.hypot(du, dv), (u - au) * du - av * dv];
  if (along <= 0 || along >= length ** 2) {
    const [fromU, fromV] = along > 0 ? [u - bu, -bv] : [u - au, -av];
    const distance = Math.hypot(fromU, fromV);
    if (distance >= GRACE) return { distance, u: fromU / distance, v: fromV / distance };
  }
  const across = ((u - au) * dv + av * du) / length;
  const side = (Math.abs(across) >= GRACE ? across < 0 : dv > 0) ? -1 : 1;
  return { distance: Math.abs(across), u: (side * dv) / length, v: (-side * du) / length };
}

function nearEdge(edge: Edge, radius: number): Span {
  const [[au, av], [bu, bv]] = edge;
  const [du, dv] = [bu - au, bv - av];
  const length = Math.hypot(du, dv);
  const beside = narrowed(EVERYWHERE, -au * du - av * dv, du, 0, length ** 2);
  let [start, end] = narrowed(beside, av * du - au * dv, dv, -radius * length, radius * length);
  if (start > end) [start, end] = NOWHERE;
  for (const [u, v] of edge) {
    if (Math.abs(v) >= radius) continue;
    const half = Math.sqrt(radius ** 2 - v ** 2);
    [start, end] = [Math.min(start, u - half), Math.max(end, u + half)];
  }
  return [start, end];
}

const MOST_NEWTON_STEPS = 200;

class Ellipse implements Section {
  constructor(
    private readonly near: Near,
    private readonly a: number,
    private readonly b: number,
  ) {}

  /** The nearest point is (a²x / (t + a²), b²z / (t + b²)), for the t that puts it on the rim. */
  gapAt(u: number): Gap {
    const [{ X, Z }, { sine, cosine }, a, b] = [this.near.local(u), this.near, this.a, this.b];
    if (Math.hypot(X / a, Z / b) <= 1) return { distance: 0, u: -1, v: 0 };
    let t = Math.max(0, a * Math.abs(X) - a * a, b * Math.abs(Z) - b * b);
    for (let step = 0; step < MOST_NEWTON_STEPS; step++) {
      const [p, q] = [((a * X) / (t + a * a)) ** 2, ((b * Z) / (t + b * b)) ** 2];
      const advance = (p + q - 1) / (2 * (p / (t + a * a) + q / (t + b * b)));
      t += advance;
      if (advance <= 1e-14 * t) break;
    }
    const [p, q] = [X / (t + a * a), Z / (t + b * b)];
    const size = Math.hypot(p, q);
    return { distance: t * size, u: (q * cosine - p * sine) / size, v: (q * sine + p * cosine) / size };
  }

  entry(radius: number, start: number, end: number): { at: number; gap: Gap } | null {
    let [at, gap] = [start, this.gapAt(start)];
    for (let step = 0; step < MOST_NEWTON_STEPS && gap.u <= -HAIR; step++) {
      at += (gap.distance - radius) / -gap.u;
      if (at > end) break;
      gap = this.gapAt(at);
      if (gap.distance - radius < HAIR) return { at, gap };
    }
    return null;
  }
}
