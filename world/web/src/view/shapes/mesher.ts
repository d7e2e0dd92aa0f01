import { type Vec, vec } from "../../model/space";
import type { AssetPart } from "../../wire/generated";
import { bevelledCube, cube, stretchableBevelledCube, wedge } from "./boxes";
import { prism } from "./prism";
import { ribbon } from "./ribbon";
import { cone, cylinder, sphere } from "./rounds";
import type { Shape } from "./shape";

export const UNSTRETCHED = vec(1, 1, 1);

/** A shape, with the stretch that brings it to its part's size. */
export interface Sized {
  readonly shape: Shape;
  readonly stretch: Vec;
}

const ROUND = { Sphere: sphere, Cylinder: cylinder, Cone: cone };
const stock = new Map<string, Shape>();

/** Whether a part is a stretched copy of a shape that all designs share. A pattern must not be stretched. */
export const isStock = (part: AssetPart): boolean =>
  !part.Surface && part.Primitive !== "Prism" && part.Primitive !== "Ribbon";

/** Gives parts that are alike the very same shape. */
export class Mesher {
  private readonly ofParts = new WeakMap<AssetPart, Sized>();
  private readonly madeToMeasure = new Map<string, Shape>();

  constructor(private readonly mostSides = Infinity) {}

  sized(part: AssetPart): Sized {
    const sized = this.ofParts.get(part) ?? this.make(part);
    this.ofParts.set(part, sized);
    return sized;
  }

  private make(part: AssetPart): Sized {
    const sides = part.Primitive in ROUND ? Math.min(sidesFor(part.Scale), this.mostSides) : 0;
    const [shapes, key, stretch] = isStock(part)
      ? [stock, `${part.Primitive} ${sides}`, part.Scale]
      : [this.madeToMeasure, JSON.stringify([part.Primitive, part.Scale, part.Path]), UNSTRETCHED];
    const shape = shapes.get(key) ?? shapeOf(part, isStock(part) ? UNSTRETCHED : part.Scale, sides);
    shapes.set(key, shape);
    return { shape, stretch };
  }
}

function sidesFor(size: Vec): number {
  const widthM = Math.max(size.X, size.Z);
  return widthM < 0.25 ? 12 : widthM < 6 ? 16 : 48;
}

function shapeOf(part: AssetPart, size: Vec, sides: number): Shape {
  switch (part.Primitive) {
    case "Prism":
      return prism(part);
    case "Ribbon":
      return ribbon(part);
    case "Wedge":
      return wedge(size);
    case "BeveledCube":
      return isStock(part) ? stretchableBevelledCube() : bevelledCube(size);
    case "Sphere":
    case "Cylinder":
    case "Cone":
      return ROUND[part.Primitive]({ size, sides, isPatterned: !isStock(part) });
    default:
      return cube(size);
  }
}
