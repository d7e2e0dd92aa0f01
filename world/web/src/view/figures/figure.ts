/** A design with a character's tags, which walks, swims and falls. */
import { type PlacedPart, place } from "../../model/placement";
import type { EntitySnapshot, ProceduralAssetDefinition } from "../../wire/generated";
import { advance, type GaitState, isSettling } from "./gait";
import { posed } from "./joints";
import { STANDING } from "./postures";
import { type Skeleton, skeletonOf } from "./skeleton";

export { type GaitState, newGaitState } from "./gait";

export class Figure {
  private constructor(
    private readonly visual: ProceduralAssetDefinition,
    private readonly skeleton: Skeleton,
  ) {}

  /** Null if the design lacks a tag that a character needs. */
  static of(visual: ProceduralAssetDefinition): Figure | null {
    const skeleton = skeletonOf(visual.Parts);
    return skeleton && new Figure(visual, skeleton);
  }

  /** The parts in the design's frame, in the order that `place` gives them. It brings `state` up to `ticks`. */
  pose(state: GaitState, entity: EntitySnapshot, ticks: number, isAfloat: boolean): PlacedPart[] {
    const { Scale: scale = 1, Parts: states = {} } = entity.Components.visual ?? {};
    const posture = advance(state, entity.Components, ticks, isAfloat, this.skeleton.legM * scale);
    const placed =
      Object.keys(states).length > 0 ? place(this.visual.Parts, states, ticks) : this.skeleton.rest;
    return posture === STANDING ? [...placed] : posed(this.skeleton, placed, posture);
  }

  /** Whether its pose is still changing, even if it is going nowhere. */
  isSettling(state: GaitState, ticks: number): boolean {
    return isSettling(state, ticks);
  }
}
