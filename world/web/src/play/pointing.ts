/** What pointing at the world means: a tool's business, a hotspot's action, a walk or a selection. */
import { signal } from "@preact/signals";
import type { Game } from "../game";
import { stateOf } from "../model/placement";
import { add, scaled, type Vec, vec } from "../model/space";
import type { Pick } from "../view/pick";
import type { View } from "../view/view";
import type { Camera } from "./camera";
import type { Spot } from "./gestures";
import { isGrounds } from "./grounds";
import type { Deed, Hotspots } from "./hotspots";
import type { Whereabouts } from "./whereabouts";

// The cosine of the steepest slope that can be walked up.
const WALKABLE_NORMAL_Y = Math.SQRT1_2 - 1e-3;
const MESH_STEP_M = 0.7;
const ON_TO_A_TREAD_M = 0.15;
const CURSOR_EVERY_MS = 80;

interface Player {
  readonly hotspots: Hotspots;
  readonly whereabouts: Whereabouts;
  goTo(point: Vec): void;
}

export class Pointing {
  /** The hotspot or the item that is under the pointer. */
  readonly pointed = signal<{ deed: Deed; spot: Spot } | null>(null);
  private hovered: Spot | null = null;
  private isCursorDue = false;
  private looks = 0;
  private clicks = 0;

  constructor(
    private readonly game: Game,
    private readonly view: View,
    camera: Camera,
    private readonly player: Player,
  ) {
    // The world moves under a still pointer too. A tool is told outside the signal, whose readers it may change.
    const again = () => queueMicrotask(() => this.hovered && this.hover(this.hovered));
    camera.moved.on(again);
    game.tool.subscribe(again);
    game.mirror.entityChanged.on((now) => (now?.Components.lying || this.pointed.peek()) && again());
  }

  hover(spot: Spot | null): void {
    this.hovered = spot;
    // A ghost stays where it was while the pointer is away on the tool's own buttons.
    if (spot) this.game.tool.value?.hover(this.pick(spot));
    if (this.isCursorDue) return;
    this.isCursorDue = true;
    setTimeout(() => void this.showCursor(), CURSOR_EVERY_MS);
  }

  click(spot: Spot): void {
    const [tool, pick] = [this.game.tool.value, this.pick(spot)];
    if (tool) {
      tool.hover(pick);
      tool.click(pick);
      return;
    }
    const [number, asked] = [++this.clicks, this.player.hotspots.at(pick)];
    if (asked) void asked.then((deed) => number === this.clicks && this.choose(pick, deed));
    else this.choose(pick, null);
  }

  rightClick(spot: Spot): void {
    if (this.game.tool.value) this.game.tool.value.cancel();
    else this.longPress(spot);
  }

  longPress(spot: Spot): void {
    const [tool, pick] = [this.game.tool.value, this.pick(spot)];
    if (tool) tool.hover(pick);
    else this.select(pick);
  }

  private choose(pick: Pick | null, deed: Deed | null): void {
    const footing = pick && this.footingAt(pick);
    this.select(deed || footing || this.isScenery(pick) ? null : pick);
    if (deed) void this.player.hotspots.send(deed.action);
    else if (footing) this.player.goTo(footing);
  }

  /** The walls and furniture round the player, unless the whole building is something to use. */
  private isScenery(pick: Pick | null): boolean {
    const building = this.game.mirror.entities.get(this.player.whereabouts.place.peek()?.Building ?? "");
    return building !== undefined && building.Id === pick?.entity && !building.Components.interactable;
  }

  /** Nothing can be done with a prop, so it is only named. */
  private select(pick: Pick | null): void {
    this.game.selected.value = pick?.entity ?? null;
    if (pick?.prop) this.game.noticed.emit(pick.prop.Name, "news");
  }

  private pick({ x, y }: Spot): Pick | null {
    const { stage } = this.view;
    const ray = stage.rayThrough(x, y);
    // What is nearer than the near plane is not drawn, and so cannot have been meant.
    const origin = add(ray.origin, scaled(ray.direction, stage.camera.near));
    const ignored = this.game.tool.value && this.game.session.bodyId.value;
    return this.view.cast({ ...ray, origin }, (entity) => entity.Id !== ignored);
  }

  /** Where a click there walks to, if anywhere. */
  private footingAt(pick: Pick): Vec | null {
    if (!pick.prop) return this.isUnderfoot(pick) ? pick.point : null;
    if (!pick.prop.HasMesh) return null;
    if (pick.normal.Y > WALKABLE_NORMAL_Y) return pick.point;
    // From below, stairs are all risers, so a riser means the tread above it.
    const origin = add(add(pick.point, scaled(pick.normal, -ON_TO_A_TREAD_M)), vec(0, MESH_STEP_M, 0));
    const tread = this.view.props.cast({ origin, direction: vec(0, -1, 0), lengthM: MESH_STEP_M });
    return tread && tread.normal.Y > WALKABLE_NORMAL_Y ? tread.point : null;
  }

  private isUnderfoot(pick: Pick): boolean {
    if (pick.entity === null) return true;
    const entity = this.game.mirror.entities.get(pick.entity);
    const part = entity && this.game.designs.of(entity)?.Visual.Parts.find(({ Id }) => Id === pick.part);
    if (!part) return false;
    const { interactable, physics, lap, damage } = entity.Components;
    if (physics || lap || damage?.Knocked) return false;
    // A pitch's markings are not solid.
    if (interactable)
      return isGrounds(this.view.things.boundsOf(entity)) && pick.normal.Y > WALKABLE_NORMAL_Y;
    const isSolid = stateOf(entity.Components.visual?.Parts ?? {}, part.Id)?.Solid ?? part.Solid;
    return part.Draped || ((isSolid || part.Primitive === "Ribbon") && pick.normal.Y > WALKABLE_NORMAL_Y);
  }

  private async showCursor(): Promise<void> {
    this.isCursorDue = false;
    const [{ style }, spot, number] = [this.view.stage.canvas, this.hovered, ++this.looks];
    const pick = spot && !this.game.tool.value ? this.pick(spot) : null;
    const deed = await this.player.hotspots.at(pick);
    if (number !== this.looks) return;
    this.pointed.value = deed && spot && { deed, spot };
    if (this.game.tool.value) style.cursor = "crosshair";
    else if (!pick) style.cursor = "grab";
    else style.cursor = !deed && (this.footingAt(pick) || this.isScenery(pick)) ? "default" : "pointer";
  }
}
