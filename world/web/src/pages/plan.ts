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
  readonly root: BlueprintId;
  /** What the root itself includes. */
  readonly included: readonly BlueprintId[];
  /** Of the root, then what it includes, then what those include, and so on. */
  readonly placings: readonly { readonly offset: Vec; readonly rotation: Turn }[];
  /** The red, green and blue that the pictures show in place of each drawing. */
  readonly colours: Readonly<Record<string, readonly [number, number, number]>>;
  readonly cameras: Readonly<Record<string, PictureCamera>>;
}

interface Description {
  readonly creator: string;
  readonly versions: readonly { readonly id: BlueprintId }[];
  readonly includes: readonly { readonly named: BlueprintId }[];
}

export async function fetchPieces(plan: Plan): Promise<Piece[]> {
  const visualOf = fetcher<ProceduralAssetDefinition>("/visual.json");
  const [ids, pieces] = [await idsOf(plan), [] as Piece[]];
  // One at a time, since the server's workshop refuses a long queue.
  for (const [index, placing] of plan.placings.entries()) {
    const id = ids[index];
    if (!id) throw new Error("the design has changed since its page was made");
    pieces.push({ ...placing, visual: await visualOf(id) });
  }
  return pieces;
}

/** The root's author's includes and the world's follow their revisions. A stranger's, and all within it, do not. */
async function idsOf({ root, included, placings }: Plan): Promise<BlueprintId[]> {
  const describe = fetcher<Description>(".json");
  const isByTrusted = async (id: BlueprintId) =>
    ["world", (await describe(root)).creator].includes((await describe(id)).creator);
  const found = included.map((id) => ({ id, isWithinTrusted: true }));
  for (const whole of found) {
    if (1 + found.length >= placings.length) break;
    const isWithinTrusted = whole.isWithinTrusted && (await isByTrusted(whole.id));
    for (const { named } of (await describe(whole.id)).includes) {
      const follows = isWithinTrusted && (await isByTrusted(named));
      found.push({ id: (follows && (await describe(named)).versions.at(-1)?.id) || named, isWithinTrusted });
    }
  }
  return [root, ...found.map(({ id }) => id)];
}

/** Asks once for each design. */
function fetcher<T>(ending: string): (id: BlueprintId) => Promise<T> {
  const held = new Map<BlueprintId, T>();
  return async (id) => {
    if (!held.has(id)) {
      const response = await fetch(`./${id}${ending}`);
      if (!response.ok) throw new Error(`the server answered ${response.status} for ${response.url}`);
      held.set(id, await response.json());
    }
    return held.get(id) as T;
  };
}
