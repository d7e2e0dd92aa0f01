/** A design on level ground, for any renderer. It needs lights, and shares nothing with the world's view. */
import type { Object3D } from "three";
import { compose, type Turn, type Vec } from "../../model/space";
import type { ProceduralAssetDefinition } from "../../wire/generated";
import { BakedParts } from "./baker";
import { partMaterials } from "./materials";
import { boxOfParts, type LaidPart, Model, pointIn } from "./model";
import { Patterns } from "./patterns";

/** A design, or one that it includes, in the root's frame. */
export interface Piece {
  readonly visual: ProceduralAssetDefinition;
  readonly offset: Vec;
  readonly rotation: Turn;
}

export interface DesignObject {
  /** In three.js's axes. */
  readonly object: Object3D;
  /** The corners of its box, in the world's axes. */
  readonly low: Vec;
  readonly high: Vec;
  /** Every pattern has loaded. */
  readonly isSettled: boolean;
  dispose(): void;
}

/** `onChange` is called when a pattern has loaded. */
export function designObject(pieces: readonly Piece[], onChange: () => void): DesignObject {
  const patterns = new Patterns(onChange);
  const materials = partMaterials(patterns, "baked");
  const parts = pieces.flatMap((piece) => inRootFrame(new Model(piece.visual, patterns).atRest, piece));
  const baked = new BakedParts(parts, materials);
  return {
    object: baked,
    ...boxOfParts(parts),
    get isSettled() {
      return patterns.isSettled;
    },
    dispose() {
      baked.discard();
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
