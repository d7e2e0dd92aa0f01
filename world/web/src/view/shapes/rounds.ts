/** The shapes that are round about their own Y. */
import { between, length, subtract, type Vec, vec } from "../../model/space";
import { over, type Shape, ShapeBuilder, times, unit } from "./shape";

/** In a unit box: a radius, a height, and a normal's outward and up. */
type Row = readonly [radius: number, height: number, outward: number, up: number];

export interface Turning {
  readonly size: Vec;
  /** A multiple of 4. */
  readonly sides: number;
  /** Gives each side vertices of its own, so that a pattern keeps its size where the shape narrows. */
  readonly isPatterned: boolean;
}

export function sphere(turning: Turning): Shape {
  const bands = turning.sides / 2;
  const profile = Array.from({ length: bands + 1 }, (_, band): Row => {
    const latitude = Math.PI * (band / bands - 0.5);
    const [outward, up] = [band % bands ? Math.cos(latitude) : 0, Math.sin(latitude)];
    return [outward / 2, up / 2, outward, up];
  });
  return turned(turning, profile, []);
}

export function cylinder(turning: Turning): Shape {
  const profile = [-0.5, 0.5].map((height): Row => [0.5, height, 1, 0]);
  return turned(turning, profile, [-1, 1]);
}

export function cone(turning: Turning): Shape {
  // The ring near the tip keeps the shading from streaking.
  const profile = [0.5, 0.05, 0].map((radius): Row => [radius, 0.5 - 2 * radius, 2, 1]);
  return turned(turning, profile, [-1]);
}

function turned(
  { size, sides, isPatterned }: Turning,
  profile: readonly Row[],
  caps: readonly number[],
): Shape {
  const builder = new ShapeBuilder();
  const round = (side: number, radius: number, height: number) => {
    const angle = (2 * Math.PI * (side % sides)) / sides;
    return vec(radius * Math.cos(angle), height, radius * Math.sin(angle));
  };
  const at = (side: number, [radius, height]: Row) => times(round(side, radius, height), size);
  const width = (side: number, row: Row) => length(subtract(at(side + 1, row), at(side, row)));
  const middle = (side: number, row: Row) => between(at(side, row), at(side + 1, row), 0.5);
  const edge = (side: number, which: 0 | 1, middleM: number) => {
    let upM = 0;
    return profile.map((row, index) => {
      upM += length(subtract(middle(side, row), middle(side, profile[index - 1] ?? row)));
      const normal = unit(over(round(side + which, row[2], row[3]), size));
      return builder.vertex(at(side + which, row), normal, middleM + (which - 0.5) * width(side, row), upM);
    });
  };
  let [roundM, right] = [0, [] as number[]];
  for (let side = 0; side < sides; side++) {
    const widestM = width(side, [0.5, 0, 0, 0]);
    const left = isPatterned || side === 0 ? edge(side, 0, roundM + widestM / 2) : right;
    right = edge(side, 1, roundM + widestM / 2);
    roundM += widestM;
    for (let row = 0; row + 1 < profile.length; row++) {
      const [a, b] = [left[row] as number, right[row] as number];
      if (profile[row]?.[0]) builder.triangle(a, b + 1, b);
      if (profile[row + 1]?.[0]) builder.triangle(a, a + 1, b + 1);
    }
  }
  for (const up of caps) {
    const first = builder.count;
    for (let side = 0; side < sides; side++) {
      const point = at(up > 0 ? sides - side : side, [0.5, up / 2, 0, 0]);
      builder.vertex(point, vec(0, up, 0), point.X + size.X / 2, up * point.Z + size.Z / 2);
      if (side > 1) builder.triangle(first, first + side - 1, first + side);
    }
  }
  return builder.finish();
}
