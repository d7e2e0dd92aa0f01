/** What pointing at the world means: a tool's business, a walk or a selection. */
import type { Game } from "../game";
import { stateOf } from "../model/placement";
import { add, scaled, type Vec, vec } from "../model/space";
import type { Pick } from "../view/pick";
import type { View } from "../view/view";
import type { Camera } from "./camera";
import type { Spot } from "./gestures";
import { isGrounds } from "./grounds";

// The cosine of the steepest slope that can be walked up.
const WALKABLE_NORMAL_Y = Math.SQRT1_2 - 1e-3;
const MESH_STEP_M = 0.7;
const ON_TO_A_TREAD_M = 0.15;
const CURSOR_EVERY_MS = 80;

export class Pointing {
  private hovered: Spot | null = null;
  private isCursorDue = false;

  constructor(
    private readonly game: Game,
    private readonly view: View,
    camera: Camera,
    private readonly goTo: (point: Vec) => void,
  ) {
    // The world moves under a still pointer too. A tool is told outside the signal, whose readers it may change.
    const again = () => queueMicrotask(() => this.hovered && this.hover(this.hovered));
    camera.moved.on(again);
    game.tool.subscribe(again);
  }

  hover(spot: Spot | null): void {
    this.hovered = spot;
    // A ghost stays where it was while the pointer is away on the tool's own buttons.
    if (spot) this.game.tool.value?.hover(this.pick(spot));
    if (this.isCursorDue) return;
    this.isCursorDue = true;
    setTimeout(() => this.showCursor(), CURSOR_EVERY_MS);
  }

  click(spot: Spot): void {
    const [tool, pick] = [this.game.tool.value, this.pick(spot)];
    if (tool) {
      tool.hover(pick);
      tool.click(pick);
      return;
    }
    const footing = pick && this.footingAt(pick);
    this.select(footing ? null : pick);
    if (footing) this.goTo(footing);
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

  private showCursor(): void {
    this.isCursorDue = false;
    const { style } = this.view.stage.canvas;
    if (this.game.tool.value) {
      style.cursor = "crosshair";
      return;
    }
    const pick = this.hovered && this.pick(this.hovered);
    if (pick) style.cursor = this.footingAt(pick) ? "default" : "pointer";
    else style.cursor = "grab";
  }
}
