/** The items that lie in a building, as more of its parts. */
import { place } from "../../model/placement";
import { add, UNTURNED, vec } from "../../model/space";
import type { AssetPart, Components, ItemLook, LyingItem } from "../../wire/generated";
import type { LaidPart, Model } from "../shapes/model";
import { paintFromHex } from "../shapes/palette";

const USUAL: ItemLook = { Shape: "BeveledCube", Colour: "#c9a23f", Width: 0.15, Height: 0.15, Depth: 0.15 };
// Those that share a placement spiral out from it, and stay close enough to keep on a table.
const APART_M = 0.19;
const FURTHEST_M = 0.45;
const GOLDEN_RAD = Math.PI * (3 - Math.sqrt(5));

/** The id of the part that draws it. No design's part can have a space in its own. */
export const lyingAs = ({ Item }: LyingItem): string => `lying ${Item.Id}`;

export function lyingParts({ lying }: Components, model: Model): LaidPart[] {
  const counts = new Map<string, number>();
  return (lying?.Items ?? []).flatMap((each) => {
    if (each.Room === null || !each.Position) return [];
    const spot = `${each.Room} ${each.Placement}`;
    const count = counts.get(spot) ?? 0;
    counts.set(spot, count + 1);
    const { Shape, Colour, Width, Height, Depth } = each.Item.Look ?? USUAL;
    const [outM, round] = [Math.min(APART_M * Math.sqrt(count), FURTHEST_M), count * GOLDEN_RAD];
    const part = {
      Id: lyingAs(each),
      Parent: "",
      Primitive: Shape,
      Position: add(each.Position, vec(outM * Math.sin(round), Height / 2, outM * Math.cos(round))),
      Rotation: UNTURNED,
      Scale: vec(Width, Height, Depth),
      Solid: false,
    } as AssetPart;
    return model.lay(place([part])).map((laid) => ({ ...laid, paint: paintFromHex(Colour) }));
  });
}
