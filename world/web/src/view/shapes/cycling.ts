/** The parts of a design that swing or spin, for a scene that has no batches. */
import { Group } from "three";
import { cycleTurns } from "../../model/cycles";
import { place, withDescendants } from "../../model/placement";
import { compose, ORIGIN, UNTURNED } from "../../model/space";
import { toThree, turnToThree } from "../axes";
import { BakedParts } from "./baker";
import type { Piece } from "./design-object";
import type { Materials } from "./materials";
import { type LaidPart, pointIn } from "./model";

export class Cycling extends Group {
  readonly baked = new Map<string, BakedParts>();

  constructor(
    private readonly piece: Piece,
    parts: readonly LaidPart[],
    materials: Materials,
  ) {
    super();
    const ids = withDescendants(
      piece.visual.Parts,
      (piece.cycles ?? []).map(({ Part }) => Part),
    );
    for (const laid of parts.filter(({ part }) => ids.has(part.Id))) {
      const baked = new BakedParts([{ ...laid, pivot: ORIGIN, rotation: UNTURNED }], materials);
      this.baked.set(laid.part.Id, baked);
      this.add(baked);
    }
    this.pose(null);
  }

  /** With null, as designed. */
  pose(ticks: number | null): void {
    if (this.baked.size === 0) return;
    const { visual, cycles = [], offset, rotation } = this.piece;
    for (const placed of place(visual.Parts, {}, 0, ticks === null ? undefined : cycleTurns(cycles, ticks))) {
      const baked = this.baked.get(placed.part.Id);
      if (!baked) continue;
      toThree(pointIn({ position: offset, rotation, scale: 1 }, placed.pivot), baked.position);
      turnToThree(compose(rotation, placed.rotation), baked.quaternion);
    }
  }
}
