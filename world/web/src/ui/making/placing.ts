/** A ghost that follows the pointer, or stands ahead of the player, until it is built. */
import { signal } from "@preact/signals";
import type { Client } from "../../client";
import type { PointerTool } from "../../game";
import { add, facing, rotate, scaled, type Vec, vec } from "../../model/space";
import type { Pick } from "../../view/pick";
import type { Ghost, Piece, RayFilter } from "../../view/things/things";
import type { BlueprintDefinition, TransformComponent } from "../../wire/generated";
import { Footprint } from "./footprint";
import type { Land } from "./land";

const TURN_DEG = 15;
const CLEAR_OF_PLAYER_M = 1.5;
const FURTHEST_AHEAD_M = 50;
const CLEAR_OF_WALL_M = 0.3;
const STEP_UP_M = 0.5;
const LEVEL_ENOUGH = 0.7;
const DEEPEST_DROP_M = 1100;

const holdsThingsUp: RayFilter = (entity, part) =>
  part.Solid &&
  entity.PersistenceClass !== "Natural" &&
  !entity.Components.journey &&
  !entity.Components.lap &&
  !entity.Components.damage?.Knocked &&
  !entity.Components.drive;

export class Placing implements PointerTool {
  readonly bearingDeg = signal(0);
  /** Why it cannot go where it is, as far as the client can tell. */
  readonly obstacle = signal<string | null>(null);
  /** Null until there is ground under it. */
  site: TransformComponent | null = null;
  private readonly ghost: Ghost;
  private readonly footprint: Footprint;
  private readonly ended = new AbortController();
  private pointedAt: Vec | null = null;
  private press: PointerEvent | null = null;
  private sought = "";
  private isBuilding = false;

  constructor(
    private readonly client: Client,
    private readonly land: Land,
    readonly design: BlueprintDefinition,
    pieces: readonly Piece[],
  ) {
    const { game, view, controls } = client;
    this.ghost = view.things.ghost(pieces);
    this.footprint = new Footprint(pieces);
    // Its front is toward the camera, and square to the compass.
    this.bearingDeg.value = wrapped(Math.round(controls.bearingRad / (Math.PI / 2)) * 90 + 180);
    land.forget();
    game.tool.value?.cancel();
    game.tool.value = this;
    const { signal } = this.ended;
    view.stage.canvas.addEventListener("pointerdown", (event) => this.notePress(event), {
      capture: true,
      signal,
    });
    for (const stop of [
      view.stage.posing.on(() => this.follow()),
      game.mirror.groundChanged.on(() => this.forgetSite()),
      game.tool.subscribe((tool) => tool !== this && this.cancel()),
    ])
      signal.addEventListener("abort", stop);
    this.follow();
  }

  hover(pick: Pick | null): void {
    if (!pick) return;
    const isWall = (pick.entity || pick.prop) && pick.normal.Y < LEVEL_ENOUGH;
    this.pointedAt = isWall ? add(pick.point, scaled(pick.normal, CLEAR_OF_WALL_M)) : pick.point;
    this.follow();
  }

  /** A finger has shown no ghost before it lands, so a tap only moves it. */
  click(pick: Pick | null): void {
    this.hover(pick);
    if (pick && this.press?.pointerType !== "touch") void this.build(this.press?.shiftKey);
  }

  cancel(): void {
    if (this.ended.signal.aborted) return;
    this.ended.abort();
    this.ghost.dispose();
    if (this.client.game.tool.peek() === this) this.client.game.tool.value = null;
  }

  turn(steps: number): void {
    this.bearingDeg.value = wrapped(this.bearingDeg.value + steps * TURN_DEG);
    this.follow();
  }

  /** It is sent even when tinted, since the server has the last word and gives the reason. */
  async build(andAnother = false): Promise<void> {
    const { site, design } = this;
    if (!site || this.isBuilding) return;
    this.isBuilding = true;
    const result = await this.client.game.attempt({
      action: "spawn_blueprint",
      Blueprint: design.Id,
      ...site,
    });
    this.isBuilding = false;
    if (!result?.Entity) return this.land.forget();
    if (!andAnother) this.cancel();
    await this.land.offerUnder(result.Entity, design.Name, this.footprint.chunksAt(site));
  }

  private notePress(event: PointerEvent): void {
    this.press = event;
  }

  private forgetSite(): void {
    this.sought = "";
  }

  private get ahead(): Vec {
    const { game, controls } = this.client;
    const from = game.body ? game.transformOf(game.body).Position : game.focus;
    const away = vec(0, 0, Math.min(this.footprint.radiusM + CLEAR_OF_PLAYER_M, FURTHEST_AHEAD_M));
    return add(from, rotate(facing(controls.bearingRad), away));
  }

  /** Moving the ghost asks for a frame, and each frame calls this, so it must do nothing when nothing has changed. */
  private follow(): void {
    const near = this.pointedAt ?? this.ahead;
    const { gridM } = this.footprint;
    const at = vec(snapped(near.X, gridM), snapped(near.Y, 0.05), snapped(near.Z, gridM));
    const sought = JSON.stringify([at, this.bearingDeg.value]);
    if (sought === this.sought) return;
    this.sought = sought;
    const height = this.surfaceUnder(at);
    if (height === null) return;
    const seaLevel = this.client.game.session.bootstrap.value?.SeaLevelMeters ?? 0;
    const site = {
      Position: { ...at, Y: Math.max(height, seaLevel) },
      Rotation: facing((this.bearingDeg.value * Math.PI) / 180),
    };
    this.site = site;
    if (height < seaLevel) this.show("Nothing can be built on open water.");
    else if (!this.client.game.session.player.value) this.show("Enter with a name to build.");
    else void this.checkLand(site);
  }

  private surfaceUnder(at: Vec): number | null {
    const { game, view } = this.client;
    const ground = game.mirror.groundHeight(at.X, at.Z);
    if (ground === null) return null;
    const origin = { ...at, Y: Math.max(at.Y, ground) + STEP_UP_M };
    const floor = view.things.cast(
      { origin, direction: vec(0, -1, 0), lengthM: DEEPEST_DROP_M },
      holdsThingsUp,
    );
    return floor ? Math.max(ground, snapped(floor.point.Y, 0.0001)) : ground;
  }

  private async checkLand(site: TransformComponent): Promise<void> {
    this.show(this.obstacle.value);
    const plots = await Promise.all(this.footprint.chunksAt(site).map((chunk) => this.land.plotOf(chunk)));
    if (site !== this.site || this.ended.signal.aborted) return;
    const closed = plots.find((plot) => plot && !plot.mayBuild);
    this.show(closed ? `You may not build on ${closed.holderName ?? "somebody else"}’s land.` : null);
  }

  private show(obstacle: string | null): void {
    this.obstacle.value = obstacle;
    this.ghost.moveTo(this.site, obstacle === null);
  }
}

const wrapped = (degrees: number): number => ((degrees % 360) + 360) % 360;
const snapped = (metres: number, gridM: number): number =>
  Number((Math.round(metres / gridM) * gridM).toFixed(4));
