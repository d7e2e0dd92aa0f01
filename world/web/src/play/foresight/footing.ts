/** What the feet would be on along a line. After world/_footing.pyx. */
import { CELL_M, type Mirror } from "../../model/mirror";
import { add, scaled } from "../../model/space";
import { EVERYWHERE, GRACE, HAIR, type Line, type Near, narrowed, type Span } from "./sections";
import { holds } from "./solids";

export const STEP_M = 0.5;
const FOOTPRINT_M = 0.1249;
const DIP_M = 0.02;
const SAME_LEVEL_M = 0.06;
const WEDGE_STRIDE_M = 0.05;

/** Part of a plane: `y` is its height at the line's start. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
  readonly y: number;
  readonly rise: number;
  readonly riseAcross: number;
  readonly on: Near | "ground" | "water";
}

export interface Gait {
  readonly swims: boolean;
  readonly falls: boolean;
}

export interface Footing {
  readonly path: readonly Stretch[];
  readonly tops: readonly Stretch[];
  /** Why it ends before the line does, and the stretch that the feet would not take. */
  readonly ending: { readonly why: "water" | "ledge" | "steep"; readonly refused: Stretch } | null;
}

const LEVEL = { start: 0, end: 0, y: 0, rise: 0, riseAcross: 0 };
const WATER: Stretch = { ...LEVEL, on: "water" };

export const heightAt = (stretch: Stretch, u: number): number => stretch.y + stretch.rise * u;

/** Null if it runs on to ground that has not arrived. */
export function trace(mirror: Mirror, line: Line, nears: readonly Near[], gait: Gait): Footing | null {
  const [path, tops] = [[] as Stretch[], nears.filter(({ solid }) => holds(solid)).flatMap(topsOf)];
  const meetsWater = gait.swims || line.from.Y >= -DIP_M;
  for (let u = 0, y = line.from.Y; u < line.lengthM; ) {
    const ground = groundAt(mirror, line, u);
    if (!ground) return null;
    let best = meetsWater && isAbove(WATER, ground, u) ? WATER : ground;
    const reach = Math.max(y, heightAt(best, u)) + STEP_M + GRACE;
    const over = tops.filter(({ start, end }) => start <= u + HAIR && end > u + HAIR);
    for (const top of over) if (heightAt(top, u) <= reach && isAbove(top, best, u)) best = top;
    const rim = heightAt(best, u) < y - DIP_M ? hang(nears, tops, u, y, heightAt(best, u) + DIP_M) : null;
    best = rim ?? best;
    const end = [
      ground.end,
      rim?.end ?? ground.end,
      ...tops.flatMap(({ start, end }) => [start, end]).filter((at) => at > u + HAIR),
      ...[ground, ...(meetsWater ? [WATER] : []), ...over].map((other) => overtakenAt(best, other, u)),
    ].reduce((a, b) => Math.min(a, b), line.lengthM);
    const stretch = { ...best, start: u, end };
    const why = whyNot(stretch, y, gait);
    if (why) return { path, tops, ending: { why, refused: stretch } };
    path.push(stretch);
    [u, y] = [end, heightAt(stretch, end)];
  }
  return { path, tops, ending: null };
}

function whyNot(stretch: Stretch, y: number, gait: Gait): "water" | "ledge" | "steep" | null {
  const { on, rise, riseAcross } = stretch;
  const height = heightAt(stretch, stretch.start);
  if (on === "water" && !gait.swims) return "water";
  if (gait.falls && height < y - STEP_M - GRACE) return "ledge";
  if (rise <= HAIR || rise ** 2 + riseAcross ** 2 <= 1 + GRACE) return null;
  return typeof on === "string" || on.solid.top > Math.min(y, height) + STEP_M + GRACE ? "steep" : null;
}

/** The triangle of the ground that the line is on just after `u`. */
function groundAt(mirror: Mirror, { from, way }: Line, u: number): Stretch | null {
  const nextEdge = (offset: number, rate: number) => {
    if (Math.abs(rate) <= 1e-12) return Number.POSITIVE_INFINITY;
    const [along, speed] = [offset * Math.sign(rate), Math.abs(rate)];
    let edge = (Math.floor((along + speed * u) / CELL_M) * CELL_M - along) / speed;
    while (edge <= u + HAIR) edge += CELL_M / speed;
    return edge;
  };
  const end = Math.min(
    nextEdge(from.X, way.X),
    nextEdge(from.Z, way.Z),
    nextEdge(from.X - from.Z, way.X - way.Z),
  );
  const middle = (u + end) / 2;
  const { X, Z } = add(from, scaled(way, middle));
  const [west, south] = [Math.floor(X / CELL_M) * CELL_M, Math.floor(Z / CELL_M) * CELL_M];
  const corner = (east: number, north: number) =>
    mirror.groundHeight(west + east * CELL_M, south + north * CELL_M) ?? Number.NaN;
  const isSouthEast = X - west >= Z - south;
  const third = isSouthEast ? corner(1, 0) : corner(0, 1);
  const [first, second] = [(third - corner(0, 0)) / CELL_M, (corner(1, 1) - third) / CELL_M];
  const [eastward, northward] = isSouthEast ? [first, second] : [second, first];
  const rise = eastward * way.X + northward * way.Z;
  const y = corner(0, 0) + eastward * (X - west) + northward * (Z - south) - rise * middle;
  if (Number.isNaN(y)) return null;
  return { start: u, end, y, rise, riseAcross: eastward * way.Z - northward * way.X, on: "ground" };
}

function topsOf(near: Near): Stretch[] {
  const [{ shape, half, bottom, top }, { X, Z }, margin] = [near.solid, near.local(0), HAIR / 4];
  const acrossX = narrowed(EVERYWHERE, X, -near.sine, -half.X - margin, half.X + margin);
  const spans: Span[] =
    shape === "Prism"
      ? near.whole.spans.map(([start, end]) => [start - margin, end + margin])
      : [narrowed(acrossX, Z, near.cosine, -half.Z - margin, half.Z + margin)];
  const pitch = shape === "Wedge" ? (top - bottom) / (2 * half.Z) : 0;
  const plane = { y: top + pitch * (Z - half.Z), rise: pitch * near.cosine, riseAcross: pitch * near.sine };
  return spans
    .filter(([start, end]) => end > Math.max(start, 0) + HAIR)
    .map(([start, end]) => ({ ...plane, start, end, on: near }));
}

/** What the footprint's rim rests on: the feet's own level, else a step that they are coming to, else the highest. */
function hang(
  nears: readonly Near[],
  tops: readonly Stretch[],
  u: number,
  y: number,
  floor: number,
): Stretch | null {
  let [best, bestMerit] = [null as Near | null, Number.NEGATIVE_INFINITY];
  for (const near of nears) {
    const up = near.topAt(u) - y;
    if (!holds(near.solid) || y + up <= floor || up > STEP_M + GRACE) continue;
    if (up > SAME_LEVEL_M && !tops.some(({ on, start }) => on === near && start > u)) continue;
    let merit = up > 0 ? 1 - up : up;
    if (Math.abs(up) <= SAME_LEVEL_M) merit = 2 + up;
    if (merit > bestMerit && near.whole.gapAt(u).distance < FOOTPRINT_M - GRACE)
      [best, bestMerit] = [near, merit];
  }
  if (!best) return null;
  const touching = best.whole.rims(FOOTPRINT_M).filter(([start]) => start <= u);
  const end = Math.max(u + GRACE, ...touching.map(([, until]) => until));
  const mostM = best.solid.shape === "Wedge" ? WEDGE_STRIDE_M : Number.POSITIVE_INFINITY;
  return { ...LEVEL, y: best.topAt(u), end: Math.min(end, u + mostM), on: best };
}

function isAbove(a: Stretch, b: Stretch, u: number): boolean {
  const lead = heightAt(a, u) - heightAt(b, u);
  return lead > GRACE || (lead >= -GRACE && a.rise > b.rise + HAIR);
}

function overtakenAt(trodden: Stretch, other: Stretch, u: number): number {
  const lead = heightAt(trodden, u) - heightAt(other, u);
  if (lead <= 0 || other.rise <= trodden.rise + HAIR) return Number.POSITIVE_INFINITY;
  return u + Math.max(2 * HAIR, lead / (other.rise - trodden.rise));
}
