import { vec } from "../../model/space";
import type { AssetPart } from "../../wire/generated";
import { type Shape, ShapeBuilder, unit } from "./shape";
import { isAnticlockwise, type Point, triangulate } from "./triangulate";

export function prism({ Path: path, Scale: size }: AssetPart): Shape {
  const ring = (path ?? []).map(({ X, Z }) => ({ X: X * size.X, Z: Z * size.Z }));
  if (!isAnticlockwise(ring)) ring.push(...ring.splice(1).reverse());
  const builder = new ShapeBuilder();
  for (const { X, Z } of ring) builder.vertex(vec(X, 0, Z), vec(0, -1, 0), X, -Z);
  for (const { X, Z } of ring) builder.vertex(vec(X, size.Y, Z), vec(0, 1, 0), X, Z);
  const caps = triangulate(ring);
  for (let index = 0; index < caps.length; index += 3) {
    const [a, b, c] = caps.slice(index, index + 3) as [number, number, number];
    builder.triangle(a, b, c);
    builder.triangle(ring.length + c, ring.length + b, ring.length + a);
  }
  let roundM = 0;
  ring.forEach((from, index) => {
    const to = ring[(index + 1) % ring.length] as Point;
    const normal = unit(vec(to.Z - from.Z, 0, from.X - to.X));
    const onwardM = roundM + Math.hypot(to.X - from.X, to.Z - from.Z);
    const corner = ({ X, Z }: Point, u: number, y: number) => builder.vertex(vec(X, y, Z), normal, u, y);
    builder.quad(
      corner(from, roundM, 0),
      corner(from, roundM, size.Y),
      corner(to, onwardM, size.Y),
      corner(to, onwardM, 0),
    );
    roundM = onwardM;
  });
  return builder.finish();
}
