/** Getting on and off, and what the player is offered. */
import { signal } from "@preact/signals";
import type { Game } from "../game";
import type { View } from "../view/view";
import type { EntitySnapshot } from "../wire/generated";
import type { Reach } from "./reach";

const REVIEW_MS = 200;
const VERBS = new Map([
  ["car", "Drive"],
  ["boat", "Sail"],
  ["plane", "Fly"],
]);

export class Boarding {
  /** What F would do, if that is to get on or off something, or to play on the grounds underfoot. */
  readonly offer = signal<string | null>(null);
  /** Something beside the player that is wholly broken, and so cannot be pointed at. */
  readonly wreck = signal<EntitySnapshot | undefined>(undefined);
  private timer: ReturnType<typeof setTimeout> | undefined;
  private isAsking = false;

  constructor(
    private readonly game: Game,
    view: View,
    private readonly reach: Reach,
  ) {
    const reviewSoon = () => {
      this.timer ??= setTimeout(() => this.review(), REVIEW_MS);
    };
    for (const emitter of [game.mirror.entityChanged, game.designs.arrived, view.stage.aiming])
      emitter.on(reviewSoon);
    game.session.bodyId.subscribe(reviewSoon);
  }

  /** False if the player is on foot, and the nearest thing is nothing to board. */
  getOnOrOff(): boolean {
    if (this.isAsking) return true;
    const isAboard = Boolean(this.game.body?.Components.riding);
    const thing = isAboard ? undefined : this.reach.nearestToBoard();
    if (!isAboard && !thing) return false;
    this.isAsking = true;
    void this.game
      .attempt(thing ? { action: "board_entity", Entity: thing.Id } : { action: "leave_entity" })
      .then(() => {
        this.isAsking = false;
      });
    return true;
  }

  private review(): void {
    this.timer = undefined;
    const riding = this.game.body?.Components.riding;
    this.wreck.value = riding ? undefined : this.reach.nearestWreck();
    const thing = riding ? this.game.mirror.entities.get(riding.Entity) : this.reach.nearestToBoard();
    if (!thing) this.offer.value = riding ? "Get off" : this.verbOfTheGrounds();
    else if (riding) this.offer.value = wayOff(thing);
    else this.offer.value = `${wayOn(thing)} ${this.game.designs.of(thing)?.Name ?? thing.Type}`;
  }

  private verbOfTheGrounds(): string | null {
    return this.reach.nearestGrounds()?.Components.interactable?.Verb ?? null;
  }
}

function wayOn({ Components: { rideable } }: EntitySnapshot): string {
  if (!rideable) return "Sit on";
  return rideable.Rider === null ? (VERBS.get(rideable.Profile ?? "") ?? "Ride") : "Ride in";
}

function wayOff({ Components: { rideable } }: EntitySnapshot): string {
  if (!rideable) return "Stand up";
  return VERBS.has(rideable.Profile ?? "") ? "Get out" : "Get off";
}
