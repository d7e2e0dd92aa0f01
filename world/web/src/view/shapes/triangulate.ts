/** Ear clipping, by the rule in docs/protocol.md. */

export interface Point {
  readonly X: number;
  readonly Z: number;
}

const turn = (a: Point, b: Point, c: Point): number => (b.X - a.X) * (c.Z - a.Z) - (b.Z - a.Z) * (c.X - a.X);

export function isAnticlockwise(outline: readonly Point[]): boolean {
  const first = outline[0] as Point;
  return outline.reduce((sum, point, index) => sum + turn(first, outline[index - 1] ?? first, point), 0) > 0;
}

/** Three indices to a triangle, each anticlockwise. An outline that crosses itself may be left part covered. */
export function triangulate(outline: readonly Point[]): number[] {
  const first = outline[0];
  if (!first) return [];
  const ring = outline.map(({ X, Z }, index) => ({ X: X - first.X, Z: Z - first.Z, index }));
  if (!isAnticlockwise(outline)) ring.push(...ring.splice(1).reverse());
  const reach = Math.max(...ring.map(({ X, Z }) => Math.max(Math.abs(X), Math.abs(Z))));
  let slack = reach * reach * 2 ** -40;
  const at = (place: number) => ring[(place + ring.length) % ring.length] as (typeof ring)[number];
  const isConvex = (place: number) => turn(at(place - 1), at(place), at(place + 1)) > slack;
  const triangles: number[] = [];
  for (let tip = 0, tried = 0; ring.length > 2; tip = (tip + ring.length) % ring.length) {
    const [a, b, c] = [at(tip - 1), at(tip), at(tip + 1)];
    const blocks = (p: Point, place: number) =>
      p !== a &&
      p !== c &&
      Math.min(turn(a, b, p), turn(b, c, p), turn(c, a, p)) >= -slack &&
      !isConvex(place);
    if (isConvex(tip) && !ring.some(blocks)) {
      triangles.push(a.index, b.index, c.index);
      ring.splice(tip, 1);
      tried = 0;
      if (isConvex(tip - 1)) tip--;
      continue;
    }
    tip++;
    if (++tried < ring.length) continue;
    if (slack === 0) break;
    [slack, tried] = [0, 0];
  }
  return triangles;
}
