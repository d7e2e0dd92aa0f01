/** What the camera may not pass through. It would be for ever jumping if that were everything. */
import type { Vec } from "../model/space";
import type { AssetPart, EntitySnapshot } from "../wire/generated";

const POST_WIDTH_M = 0.9;
const SLENDER_M = 0.5;
// Solid blocks are what walls and stairs are made of, a narrow one at a time.
const SLENDER_BLOCK_M = 0.2;

export function screensTheView(
  entity: EntitySnapshot,
  part: AssetPart,
  bounds: { low: Vec; high: Vec } | null,
): boolean {
  const { drive, lap, movement, physics, visual } = entity.Components;
  const isPerson = movement && physics;
  const isGlass = (part.Colour?.Alpha ?? 1) < 1;
  const isFoliage = part.SemanticTag === "foliage" || (part.Material === "Leaves" && !part.Solid);
  const isPost =
    bounds && Math.max(bounds.high.X - bounds.low.X, bounds.high.Z - bounds.low.Z) < POST_WIDTH_M;
  return !(drive || lap || isPerson || isGlass || isFoliage || isPost || isSlender(part, visual?.Scale ?? 1));
}

function isSlender(part: AssetPart, scale: number): boolean {
  if (part.Path?.length || part.SemanticTag === "wall") return false;
  const [, middleM = 0] = [part.Scale.X, part.Scale.Y, part.Scale.Z].sort((a, b) => a - b);
  const isBlock = part.Solid && (part.Primitive === "Cube" || part.Primitive === "BeveledCube");
  return middleM * scale < (isBlock ? SLENDER_BLOCK_M : SLENDER_M);
}
