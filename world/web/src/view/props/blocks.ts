/** Props gathered by chunk, so that a ray through a city tries few of them. */
import { chunkAt, chunkKey, length, subtract, type Vec } from "../../model/space";
import type { Ray } from "../pick";
import { passesThrough } from "../things/casting";
import type { Placed } from "./placed";

export class Blocks {
  private readonly blocks = new Map<string, { centre: Vec; radiusM: number; members: Placed[] }>();

  constructor(all: Iterable<Placed>) {
    for (const placed of all) {
      const { centre, radiusM } = placed;
      const key = chunkKey(chunkAt(centre.X, centre.Z));
      const block = this.blocks.get(key) ?? { centre, radiusM, members: [] };
      block.radiusM = Math.max(block.radiusM, length(subtract(centre, block.centre)) + radiusM);
      block.members.push(placed);
      this.blocks.set(key, block);
    }
  }

  /** Those whose balls it passes through. */
  *along(ray: Ray): Iterable<Placed> {
    for (const block of this.blocks.values())
      if (passesThrough(ray, block)) yield* block.members.filter((placed) => passesThrough(ray, placed));
  }
}
