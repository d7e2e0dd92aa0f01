/** A design made ready to draw. */
import { type PartStates, type PlacedPart, place, stateOf } from "../../model/placement";
import { add, inverse, rotate, scaled, type Turn, type Vec, vec } from "../../model/space";
import type { AssetPart, ProceduralAssetDefinition, SvgMaterial } from "../../wire/generated";
import { Mesher, type Sized } from "./mesher";
import { type Paint, paintFromHex, paintOf } from "./palette";
import type { Pattern, Patterns } from "./patterns";
import { ribbon } from "./ribbon";
import { type Box, boxAround, cornersOf, type Shape, times } from "./shape";

/** Where a design's own frame is. */
export interface Stance {
  readonly position: Vec;
  readonly rotation: Turn;
  readonly scale: number;
}

/** Repeats in a metre rightward and upward, and the pattern's layer: or −1 for none, and −2 for a lamp. */
export type Wear = readonly [number, number, number];

/** A part as it is drawn, in its design's frame. */
export interface LaidPart extends Sized {
  readonly part: AssetPart;
  readonly pivot: Vec;
  readonly rotation: Turn;
  readonly paint: Paint;
  readonly wear: Wear;
}

const BARE: Wear = [0, 0, -1];
const GLOWING: Wear = [0, 0, -2];

export const isLamp = (part: AssetPart): boolean => part.SemanticTag === "lamp" && !part.Surface;

export const pointIn = ({ position, rotation, scale }: Stance, point: Vec): Vec =>
  add(position, rotate(rotation, scaled(point, scale)));

export function boxOfParts(parts: readonly LaidPart[]): Box {
  return boxAround(
    parts.flatMap(({ shape, stretch, pivot, rotation }) =>
      cornersOf(shape).map((corner) => add(pivot, rotate(rotation, times(corner, stretch)))),
    ),
  );
}

/** The ground under one thing, as it was when each ribbon was first laid on it. */
export class Draping {
  private readonly shapes = new Map<AssetPart, Shape>();

  constructor(
    private readonly stance: Stance,
    private readonly groundAt: (x: number, z: number) => number | null,
  ) {}

  /** In the design's frame. Ground that has not arrived is taken as level. */
  lift(point: Vec): Vec {
    const { position, rotation, scale } = this.stance;
    const at = pointIn(this.stance, point);
    const riseM = (this.groundAt(at.X, at.Z) ?? position.Y) - position.Y;
    return rotate(inverse(rotation), vec(0, riseM / scale, 0));
  }

  shapeOf({ part, pivot, rotation }: PlacedPart): Shape {
    const lift = (point: Vec) => rotate(inverse(rotation), this.lift(add(pivot, rotate(rotation, point))));
    const shape = this.shapes.get(part) ?? ribbon(part, lift);
    this.shapes.set(part, shape);
    return shape;
  }
}

export class Model {
  /** As designed, on level ground. */
  readonly atRest: readonly LaidPart[];
  readonly box: Box;
  readonly followsGround: boolean;
  readonly hasLamps: boolean;
  private readonly mesher = new Mesher();
  private readonly worn = new Map<string, { drawing: SvgMaterial; pattern: Pattern }>();
  private readonly finishes = new WeakMap<AssetPart, { paint: Paint; wear: Wear }>();

  constructor(
    readonly visual: ProceduralAssetDefinition,
    private readonly patterns: Patterns,
  ) {
    for (const drawing of visual.Materials ?? []) {
      const isWanted = !this.worn.has(drawing.Id) && visual.Parts.some((part) => part.Surface === drawing.Id);
      const pattern = isWanted && patterns.acquire(drawing);
      if (pattern) this.worn.set(drawing.Id, { drawing, pattern });
    }
    this.followsGround = visual.Parts.some((part) => part.Draped);
    this.hasLamps = visual.Parts.some(isLamp);
    this.atRest = this.lay(place(visual.Parts));
    this.box = boxOfParts(this.atRest);
  }

  /** A hidden part is left out, but not what hangs from it. */
  lay(placed: readonly PlacedPart[], states: PartStates = {}, draping: Draping | null = null): LaidPart[] {
    const laid: LaidPart[] = [];
    for (const each of placed) {
      const { part, rotation, ridesAt } = each;
      const state = stateOf(states, part.Id);
      if (state?.Visible === false) continue;
      const { shape, stretch } = this.mesher.sized(part);
      const { paint, wear } = this.finishOf(part);
      const rides = draping && ridesAt && !part.Draped;
      laid.push({
        part,
        shape: draping && part.Draped ? draping.shapeOf(each) : shape,
        stretch,
        pivot: rides ? add(each.pivot, draping.lift({ ...ridesAt, Y: 0 })) : each.pivot,
        rotation,
        paint: state?.Colour ? paintFromHex(state.Colour) : paint,
        wear,
      });
    }
    return laid;
  }

  dispose(): void {
    for (const { drawing } of this.worn.values()) this.patterns.release(drawing);
    this.worn.clear();
  }

  private finishOf(part: AssetPart): { paint: Paint; wear: Wear } {
    const known = this.finishes.get(part);
    if (known) return known;
    const pattern = this.worn.get(part.Surface ?? "")?.pattern;
    // A tile's rows run downward.
    const wear: Wear = pattern
      ? [part.SurfaceTiling, -part.SurfaceTiling * pattern.aspect, pattern.layer]
      : isLamp(part)
        ? GLOWING
        : BARE;
    const finish = { paint: paintOf(part), wear };
    this.finishes.set(part, finish);
    return finish;
  }
}
