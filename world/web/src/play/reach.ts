/** The things round the player: using the nearest, choosing among them, and walking up to one. */
import type { Game } from "../game";
import { isWhollyBroken } from "../model/damage";
import { placesOn } from "../model/driving";
import { isTravelling } from "../model/motion";
import {
  add,
  between,
  clamp,
  inverse,
  levelDistance,
  ORIGIN,
  rotate,
  subtract,
  type Vec,
  vec,
} from "../model/space";
import type { View } from "../view/view";
import type { EntityId, EntitySnapshot } from "../wire/generated";
import { isGrounds } from "./grounds";
import { otherSides, type Walker } from "./walker";

const ARMS_LENGTH_M = 8;
const BOARDING_M = 6;
const BOARDING_HEIGHT_M = 2.8;
const NEARBY_M = 20;
const BESIDE_A_WRECK_M = 4;
// An approach aims well within range, since the ground on the way may rise or fall.
const WELL_WITHIN = 0.75;
const MOST_TRIES = 3;

/** Some of a thing's parts, or with none all of it, and how near to be if not within its usual range. */
export interface Aim {
  readonly parts: readonly string[];
  readonly rangeM: number | null;
}

const rangeOf = (thing: EntitySnapshot): number =>
  thing.Components.interactable?.RangeMeters ?? ARMS_LENGTH_M;

export class Reach {
  constructor(
    private readonly game: Game,
    private readonly view: View,
    private readonly walker: Walker,
  ) {}

  useNearest(): void {
    const { game } = this;
    const [thing] = this.nearestFirst((each) => this.isUsable(each));
    if (!thing) {
      game.noticed.emit("There is nothing to use within reach.", "news");
      return;
    }
    // A panel and a highlight would be in the way of a game.
    if (!game.body || !isGrounds(this.view.things.boundsOf(thing))) game.selected.value = thing.Id;
    if (game.body) void game.attempt({ action: "use_entity", Entity: thing.Id });
  }

  /** What `useNearest` would use, if that is a pitch or the like. */
  nearestGrounds(): EntitySnapshot | undefined {
    const [thing] = this.game.body ? this.nearestFirst((each) => this.isUsable(each)) : [];
    return thing && isGrounds(this.view.things.boundsOf(thing)) ? thing : undefined;
  }

  /** The nearest thing with a free place, unless something that can be used is nearer. */
  nearestToBoard(): EntitySnapshot | undefined {
    const [thing] = this.game.body ? this.nearestFirst((each) => this.isBoardable(each)) : [];
    if (!thing) return undefined;
    const { distanceM } = this.gapTo(thing);
    const isNearer = (each: EntitySnapshot) => this.isUsable(each) && this.gapTo(each).distanceM < distanceM;
    return [...this.game.mirror.entities.values()].some((each) => each !== this.game.body && isNearer(each))
      ? undefined
      : thing;
  }

  /** A thing that is wholly broken has nothing left to point at. */
  nearestWreck(): EntitySnapshot | undefined {
    const isBeside = (each: EntitySnapshot) =>
      isWhollyBroken(each.Components) && this.gapTo(each).distanceM <= BESIDE_A_WRECK_M;
    return this.game.body && this.nearestFirst(isBeside)[0];
  }

  cycle(step: 1 | -1): void {
    const things = this.nearestFirst((each) => this.gapTo(each).distanceM <= NEARBY_M);
    const index = things.findIndex(({ Id }) => Id === this.game.selected.value);
    const next = index < 0 ? Math.min(step, 0) : (index + step) % things.length;
    this.game.selected.value = things.at(next)?.Id ?? null;
  }

  async approach(id: EntityId, isBoarding: boolean, mayWalk: boolean, aim?: Aim): Promise<boolean> {
    const { game, walker } = this;
    for (let tries = 0; ; tries++) {
      const thing = game.mirror.entities.get(id);
      if (!thing || !game.body) return false;
      const rangeM = isBoarding ? BOARDING_M : (aim?.rangeM ?? rangeOf(thing));
      if (this.gapTo(thing, aim).distanceM <= rangeM) return true;
      if (tries === MOST_TRIES || !mayWalk) return false;
      const [here, { nearest, aboveM }] = [this.here, this.gapTo(thing, aim)];
      const shortM = WELL_WITHIN * Math.sqrt(Math.max(0, rangeM ** 2 - aboveM ** 2));
      const share = Math.min(1, shortM / Math.max(levelDistance(here, nearest), 1e-6));
      const spot = between(nearest, here, share);
      // The near side may be within walls, as it is for a door that is seen from behind its house.
      const walking = walker.walkTo(spot, tries === 0, otherSides(nearest, subtract(spot, nearest)));
      const order = walker.orders;
      if (!(await walking)) return false;
      await this.comingToRest(order);
      if (walker.orders !== order) return false;
    }
  }

  private async comingToRest(order: number): Promise<void> {
    const { game } = this;
    // Its answer comes after the delta that shows the journey.
    await game.connection.ask({ type: "clock_request" }, "clock").catch(() => null);
    await new Promise<void>((resolve) => {
      const look = () => {
        if (game.body && isTravelling(game.body.Components) && this.walker.orders === order) return;
        stopLooking();
        resolve();
      };
      const stopLooking = game.mirror.entityChanged.on(look);
      look();
    });
  }

  private get here(): Vec {
    return this.game.body ? this.game.transformOf(this.game.body).Position : this.game.focus;
  }

  private isUsable(thing: EntitySnapshot): boolean {
    return thing.Components.interactable !== undefined && this.gapTo(thing).distanceM <= rangeOf(thing);
  }

  private isBoardable(thing: EntitySnapshot): boolean {
    const { damage } = thing.Components;
    if (!placesOn(thing.Components).includes(null) || damage?.Knocked || isWhollyBroken(thing.Components))
      return false;
    const { nearest } = this.gapTo(thing);
    return (
      levelDistance(this.here, nearest) <= BOARDING_M &&
      Math.abs(nearest.Y - this.here.Y) <= BOARDING_HEIGHT_M
    );
  }

  private nearestFirst(isWanted: (thing: EntitySnapshot) => boolean): EntitySnapshot[] {
    return [...this.game.mirror.entities.values()]
      .filter((thing) => thing !== this.game.body && isWanted(thing))
      .map((thing) => ({ thing, distanceM: this.gapTo(thing).distanceM }))
      .sort((a, b) => a.distanceM - b.distanceM)
      .map(({ thing }) => thing);
  }

  /** As the server measures it: from the body's upright line to the box round the thing. */
  private gapTo(thing: EntitySnapshot, aim?: Aim): { distanceM: number; aboveM: number; nearest: Vec } {
    const { game, view } = this;
    const { Position, Rotation } = game.transformOf(thing);
    const { low, high } = view.things.boundsOf(thing, aim?.parts) ?? { low: ORIGIN, high: ORIGIN };
    const heightM = (game.body && view.things.boundsOf(game.body)?.high.Y) ?? 0;
    const from = rotate(inverse(Rotation), subtract(this.here, Position));
    const to = vec(clamp(from.X, low.X, high.X), clamp(from.Y, low.Y, high.Y), clamp(from.Z, low.Z, high.Z));
    const aboveM = Math.max(low.Y - from.Y - heightM, 0, from.Y - high.Y);
    return {
      distanceM: Math.hypot(levelDistance(from, to), aboveM),
      aboveM,
      nearest: add(Position, rotate(Rotation, to)),
    };
  }
}
