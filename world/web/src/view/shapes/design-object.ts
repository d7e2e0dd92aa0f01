/** A design on level ground, for any renderer. It needs lights, and shares nothing with the world's view. */
import { Group, type Object3D } from "three";
import { compose, type Turn, type Vec } from "../../model/space";
import type { Cycle, ProceduralAssetDefinition } from "../../wire/generated";
import { BakedParts } from "./baker";
import { Cycling } from "./cycling";
import { partMaterials } from "./materials";
import { boxOfParts, type LaidPart, Model, pointIn } from "./model";
import { Patterns } from "./patterns";

/** A design, or one that it includes, in the root's frame. */
export interface Piece {
  readonly visual: ProceduralAssetDefinition;
  readonly offset: Vec;
  readonly rotation: Turn;
  readonly cycles?: readonly Cycle[];
}

export interface DesignObject {
  /** In three.js's axes. */
  readonly object: Object3D;
  /** The corners of its box, in the world's axes. */
  readonly low: Vec;
  readonly high: Vec;
  /** Every pattern has loaded. */
  readonly isSettled: boolean;
  readonly hasCycles: boolean;
  /** Whether this part of the root swings or spins. */
  isCycling(partId: string): boolean;
  /** With null, as designed, which is how it begins. */
  pose(ticks: number | null): void;
  dispose(): void;
}

/** `onChange` is called when a pattern has loaded. */
export function designObject(pieces: readonly Piece[], onChange: () => void): DesignObject {
  const patterns = new Patterns(onChange);
  const materials = partMaterials(patterns, "baked");
  const made = pieces.map((piece) => {
    const { atRest } = new Model(piece.visual, patterns);
    return { parts: inRootFrame(atRest, piece), cycling: new Cycling(piece, atRest, materials) };
  });
  const rigid = made.flatMap(({ parts, cycling }) => parts.filter(({ part }) => !cycling.baked.has(part.Id)));
  const [baked, cyclings] = [new BakedParts(rigid, materials), made.map(({ cycling }) => cycling)];
  return {
    object: new Group().add(baked, ...cyclings),
    ...boxOfParts(made.flatMap(({ parts }) => parts)),
    hasCycles: cyclings.some((each) => each.baked.size > 0),
    isCycling: (partId) => cyclings[0]?.baked.has(partId) ?? false,
    pose(ticks) {
      for (const each of cyclings) each.pose(ticks);
    },
    get isSettled() {
      return patterns.isSettled;
    },
    dispose() {
      for (const each of [baked, ...cyclings.flatMap((cycling) => [...cycling.baked.values()])])
        each.discard();
      for (const each of [materials.opaque, materials.glass, patterns]) each.dispose();
    },
  };
}

function inRootFrame(parts: readonly LaidPart[], { offset, rotation }: Piece): LaidPart[] {
  return parts.map((laid) => ({
    ...laid,
    pivot: pointIn({ position: offset, rotation, scale: 1 }, laid.pivot),
    rotation: compose(rotation, laid.rotation),
  }));
}
