/** A design with a character's tags, which walks, runs, jumps, swims and rides. */
import { type PlacedPart, place } from "../../model/placement";
import type { Turn } from "../../model/space";
import type { EntitySnapshot, ProceduralAssetDefinition } from "../../wire/generated";
import { advance, type GaitState, isSettling, newGaitState } from "./gait";
import type { Surface } from "./ground";
import { posed } from "./joints";
import { STANDING } from "./postures";
import { type Mount, riding } from "./riding";
import { type Skeleton, skeletonOf } from "./skeleton";

export { type GaitState, newGaitState } from "./gait";

export interface Setting {
  readonly surface?: Surface | undefined;
  readonly mount?: Mount | undefined;
  readonly cycled?: ReadonlyMap<string, Turn> | undefined;
}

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
  pose(
    state: GaitState,
    entity: EntitySnapshot,
    ticks: number,
    isAfloat: boolean,
    { surface, mount, cycled }: Setting = {},
  ): PlacedPart[] {
    const { Scale: scale = 1, Parts: states = {} } = entity.Components.visual ?? {};
    const { riding: aboard } = entity.Components;
    // Its origin leaps between its feet and a seat, so there is nothing to ease from.
    if (aboard) Object.assign(state, newGaitState());
    const posture = aboard
      ? riding(this.skeleton, scale, aboard, mount)
      : advance(state, entity.Components, ticks, isAfloat, this.skeleton, surface);
    const placed =
      cycled || Object.keys(states).length > 0
        ? place(this.visual.Parts, states, ticks, cycled)
        : this.skeleton.rest;
    return posture === STANDING ? [...placed] : posed(this.skeleton, placed, posture);
  }

  /** Whether its pose is still changing, even if it is going nowhere. */
  isSettling(state: GaitState, ticks: number): boolean {
    return isSettling(state, ticks);
  }
}
