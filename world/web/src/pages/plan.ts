/** What the server says of a design's pictures, and the pieces that are in them. */
import type { Turn, Vec } from "../model/space";
import type { Piece } from "../view/shapes/design-object";
import type { BlueprintId, ProceduralAssetDefinition } from "../wire/generated";

/** It has no perspective. */
export interface PictureCamera {
  readonly direction: Vec;
  readonly up: Vec;
  readonly centre: Vec;
  readonly metresPerPixel: number;
  readonly size: readonly [width: number, height: number];
  readonly hidesUnderground: boolean;
}

/** Written by `world/server/design_redrawing.py`. */
export interface Plan {
  /** Of the root, then what it includes, then what those include, and so on. */
  readonly placings: readonly { readonly id: BlueprintId; readonly offset: Vec; readonly rotation: Turn }[];
  /** The red, green and blue that the pictures show in place of each drawing. */
  readonly colours: Readonly<Record<string, readonly [number, number, number]>>;
  readonly cameras: Readonly<Record<string, PictureCamera>>;
}

export async function fetchPieces(plan: Plan): Promise<Piece[]> {
  const visuals = new Map<BlueprintId, ProceduralAssetDefinition>();
  const pieces: Piece[] = [];
  // One at a time, since the server's workshop refuses a long queue.
  for (const { id, offset, rotation } of plan.placings) {
    const visual = visuals.get(id) ?? (await fetchVisual(id));
    visuals.set(id, visual);
    pieces.push({ visual, offset, rotation });
  }
  return pieces;
}

async function fetchVisual(id: BlueprintId): Promise<ProceduralAssetDefinition> {
  const response = await fetch(`./${id}/visual.json`);
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${response.url}`);
  return response.json();
}
