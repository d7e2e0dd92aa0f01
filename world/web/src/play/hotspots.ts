/** The one action that pointing at a part comes to, and sending it from near enough. */
import type { Game } from "../game";
import { declared } from "../model/rooms";
import { actionFor } from "../ui/needs";
import type { Pick } from "../view/pick";
import { lyingAs } from "../view/things/lying";
import type { Action, EntityId, EntitySnapshot, HotspotSnapshot, Item } from "../wire/generated";
import type { Aim } from "./reach";
import type { Whereabouts } from "./whereabouts";

// Nothing announces a grant, so what may be used is asked again now and then.
const TRUSTED_MS = 4000;
const PICKING_UP_M = 7;

export interface Deed {
  readonly label: string;
  readonly action: Action;
}

export const stackName = ({ Name, Quantity }: Item): string =>
  Quantity > 1 ? `${Quantity} × ${Name}` : Name;

export const pickingUp = (building: EntityId, item: Item): Deed => ({
  label: `Pick up: ${stackName(item)}`,
  action: { action: "pick_up_item", Entity: building, Item: item.Id ?? item.Name },
});

export class Hotspots {
  private known: { of: EntitySnapshot; untilMs: number; all: Promise<HotspotSnapshot[]> } | null = null;

  constructor(
    private readonly game: Game,
    private readonly whereabouts: Whereabouts,
    private readonly approach: (id: EntityId, aim?: Aim) => Promise<boolean>,
  ) {
    game.session.bodyId.subscribe(() => {
      this.known = null;
    });
  }

  /** Null at once where there can be none. The server says what a hotspot means, so the rest is a promise. */
  at(pick: Pick | null): Promise<Deed | null> | null {
    const entity = this.game.mirror.entities.get(pick?.entity ?? "");
    const part = pick?.part;
    if (!entity || !part) return null;
    const lying = entity.Components.lying?.Items.find((each) => lyingAs(each) === part);
    if (lying) return Promise.resolve(pickingUp(entity.Id, lying.Item));
    if (!declared(this.game.designs.of(entity), "features")) return null;
    return this.of(entity).then((all) => {
      const found = all.find(({ Parts }) => Parts.includes(part))?.Affordance;
      return found ? { label: found.Label, action: actionFor(found, {}) } : null;
    });
  }

  /** Clicks, keys and the panels' buttons all end here. */
  async send(action: Action): Promise<void> {
    const { game } = this;
    if (action.action === "go_to_room") return void (await this.whereabouts.go(action));
    const entity = game.mirror.entities.get(("Entity" in action && action.Entity) || "");
    // An owner's things are never out of range.
    if (entity && game.body && entity.Owner !== game.session.owner.value)
      if (!(await this.drawNear(entity, action))) return;
    const result = await game.attempt(action);
    if (!result || action.action !== "inspect_entity") return;
    const { Feature: seen } = result;
    if (seen) game.noticed.emit([seen.Title, seen.Description].filter(Boolean).join(": "), "news");
    else game.selected.value = action.Entity;
  }

  /** False if there is no more to say or do. Somebody who is merely still too far off is told so by the server. */
  private async drawNear(entity: EntitySnapshot, action: Action): Promise<boolean> {
    const need = this.needOf(entity, action);
    if (!need) return true;
    const { room: Room, aim } = need;
    if (Room && !this.whereabouts.isIn(entity.Id, Room))
      if (!(await this.whereabouts.go({ Building: entity.Id, Room }))) return false;
    if (Room && aim?.parts.length === 0) return true;
    // Somebody who has walked off has changed their mind.
    return (await this.approach(entity.Id, aim)) || !this.game.body?.Components.journey;
  }

  private needOf(entity: EntitySnapshot, action: Action): { room?: string | null; aim?: Aim } | null {
    if (action.action === "pick_up_item") {
      const lying = entity.Components.lying?.Items.find((each) => each.Item.Id === action.Item);
      return lying ? { room: lying.Room, aim: { parts: [lyingAs(lying)], rangeM: PICKING_UP_M } } : null;
    }
    if (action.action !== "use_entity") return null;
    const features = declared(this.game.designs.of(entity), "features")?.Features;
    const feature = features?.find(({ Name }) => Name === action.Feature);
    return feature ? { room: feature.Room, aim: { parts: feature.Parts, rangeM: feature.RangeMeters } } : {};
  }

  private of(entity: EntitySnapshot): Promise<HotspotSnapshot[]> {
    if (this.known?.of !== entity || performance.now() > this.known.untilMs) {
      const all = this.game.connection.act({ action: "inspect_entity", Entity: entity.Id }).then(
        (result) => result.Hotspots ?? [],
        () => [],
      );
      this.known = { of: entity, untilMs: performance.now() + TRUSTED_MS, all };
    }
    return this.known.all;
  }
}
