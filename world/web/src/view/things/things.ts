import type { Game } from "../../game";
import { placesOn } from "../../model/driving";
import { transformAt } from "../../model/motion";
import { CHUNK_M, length, scaled, subtract, type Vec } from "../../model/space";
import type { ChunkId, EntityId, EntitySnapshot, TransformComponent } from "../../wire/generated";
import { Debris } from "../damage/debris";
import type { Surfaces } from "../figures/surfaces";
import { nearer, type Pick, type Ray } from "../pick";
import { prefersStillness, whenStillnessChanges } from "../quality";
import type { Piece } from "../shapes/design-object";
import { partMaterials } from "../shapes/materials";
import { boxOfParts } from "../shapes/model";
import { Patterns } from "../shapes/patterns";
import type { Frame, Stage } from "../stage";
import { castAt, passesThrough, type RayFilter } from "./casting";
import { type Ghost, newGhost } from "./ghost";
import { Highlight } from "./highlight";
import { Layer } from "./layer";
import { Loose } from "./loose";
import { type Ball, Sight } from "./sight";
import { Stills } from "./stills";
import { Thing } from "./thing";
import { Wardrobe } from "./wardrobe";

export type { Ghost, Piece, RayFilter };

const ORIGIN_WITHIN_M = 512;
const SEATED_SHARE = 0.55;

/**
 * Every entity in view. It highlights `game.selected`.
 *
 * A thing is merged into its chunk until it first moves or changes. From then on it is loose, so that a door or
 * a blinking lamp never has a chunk rebuilt.
 */
export class Things {
  readonly withLamps = new Set<Thing>();
  readonly debris: Debris;
  private readonly all = new Map<EntityId, Thing>();
  private readonly awaitingDesigns = new Set<Thing>();
  private readonly patterns: Patterns;
  private readonly wardrobe: Wardrobe;
  private readonly sight: Sight;
  private readonly layer: Layer;
  private readonly loose: Loose;
  private readonly stills: Stills;
  private readonly highlight: Highlight;
  private hidden: EntityId | null = null;

  constructor(
    private readonly stage: Stage,
    private readonly game: Game,
    private readonly surfaces: Surfaces,
  ) {
    this.patterns = new Patterns(() => stage.requestFrame());
    const [merged, instanced] = [
      partMaterials(this.patterns, "baked"),
      partMaterials(this.patterns, "baked"),
    ];
    this.wardrobe = new Wardrobe(this.patterns);
    this.sight = new Sight(stage, () => game.focus);
    this.layer = new Layer({ baked: merged, stretched: partMaterials(this.patterns, "stretched") });
    this.loose = new Loose(this.layer, stage, this.sight, game.session);
    this.stills = new Stills({ merged, instanced }, stage, this.sight, game.session.clock);
    this.debris = new Debris(this.layer, game.mirror);
    this.highlight = new Highlight(this.patterns);
    stage.scene.add(this.layer.group, this.highlight.layer.group);

    game.mirror.entityChanged.on((now, before) => (now ? this.put(now) : before && this.remove(before.Id)));
    game.mirror.groundChanged.on((id, chunk) => chunk && this.followGround(id));
    game.designs.arrived.on(({ Id: id }) => {
      for (const { entity } of [...this.awaitingDesigns])
        if (entity.Components.visual?.Blueprint === id) this.put(entity);
    });
    // Its placeholder has stood in until now.
    this.stills.shown.on(({ entity }) => this.loose.remove(entity.Id));
    game.selected.subscribe(() => stage.requestFrame());
    whenStillnessChanges(() => {
      for (const thing of [...this.loose.things()]) this.loose.put(thing);
    });
    stage.posing.on((frame) => this.pose(frame));
  }

  /** Everything whose design has arrived is drawn as it should be. */
  get isSettled(): boolean {
    return this.stills.isSettled && this.patterns.isSettled;
  }

  /** It passes through hidden parts, and the entity that `hide` names. */
  cast(ray: Ray, filter?: RayFilter): Pick | null {
    const stills = this.stills.within((ball) => passesThrough(ray, ball));
    return nearer(castAt(stills, ray, filter), castAt(this.loose.things(), ray, filter));
  }

  /** The box round an entity's design or some of its parts, in its own frame and at its scale, once the design has arrived. */
  boundsOf(entity: EntitySnapshot, partIds?: readonly string[]): { low: Vec; high: Vec } | null {
    const thing = this.all.get(entity.Id);
    if (!thing || this.awaitingDesigns.has(thing)) return null;
    const chosen = partIds && thing.parts.filter(({ part }) => partIds.includes(part.Id));
    const [{ low, high }, { scale }] = [
      chosen?.length ? boxOfParts(chosen) : thing.design.model.box,
      thing.stance,
    ];
    return { low: scaled(low, scale), high: scaled(high, scale) };
  }

  /** From its origin to its top. A sitter's origin is its seat. */
  heightOf(entity: EntitySnapshot): number | null {
    const [bounds, { riding }] = [this.boundsOf(entity), entity.Components];
    const isSeated = riding && !riding.Standing && this.all.get(entity.Id)?.design.figure;
    return bounds && bounds.high.Y * (isSeated ? SEATED_SHARE : 1);
  }

  /** Where an entity is drawn. A vehicle and its riders are tipped, and a little behind the clock. */
  placeOf(entity: EntitySnapshot, ticks: number): TransformComponent {
    const thing = this.all.get(entity.Id);
    const isDriven = thing?.ride || thing?.ridden?.ride || thing?.ridden?.entity.Components.lap;
    return (isDriven && thing.carriedTo(ticks)) || transformAt(entity.Components, ticks);
  }

  /** Leaves one entity undrawn, for a camera that is inside it. */
  hide(entity: string | null): void {
    if (entity === this.hidden) return;
    this.hidden = entity;
    const thing = this.all.get(entity ?? "");
    if (thing) this.loosen(thing);
    this.loose.hide(entity);
  }

  ghost(pieces: readonly Piece[]): Ghost {
    return newGhost(pieces, this.stage, this.patterns, this.game.mirror);
  }

  private put(entity: EntitySnapshot): void {
    const [known, visual] = [this.all.get(entity.Id), this.game.designs.of(entity)?.Visual];
    const ticks = this.game.session.clock.now();
    if (known && (visual ? known.design.model.visual === visual : this.awaitingDesigns.has(known))) {
      const wasSeen = this.sight.sees(known);
      if (!known.update(entity, ticks)) return;
      if (wasSeen) this.stage.requestFrame();
      this.loosen(known);
      this.wakeRiders(known);
      this.noteDamage(known, ticks);
      return;
    }
    const thing = new Thing(
      entity,
      this.wardrobe.acquire(visual),
      this.game.mirror,
      ticks,
      (id) => this.all.get(id),
      this.surfaces(entity.Id),
    );
    if (known) this.forget(known);
    this.all.set(entity.Id, thing);
    if (thing.design.model.hasLamps) this.withLamps.add(thing);
    if (!visual) this.awaitingDesigns.add(thing);
    if (!visual || thing.isLively || entity.Id === this.hidden) this.loose.put(thing);
    else this.stills.put(thing);
    this.wakeRiders(thing);
    if (visual) this.noteDamage(thing, ticks);
  }

  private noteDamage(thing: Thing, ticks: number): void {
    if (thing.entity.Components.damage && !prefersStillness()) this.debris.note(thing, ticks);
    else this.debris.forget(thing);
  }

  private wakeRiders({ entity }: Thing): void {
    for (const id of placesOn(entity.Components)) {
      const rider = this.all.get(id ?? "");
      if (rider) this.loosen(rider);
    }
  }

  private remove(id: EntityId): void {
    const thing = this.all.get(id);
    if (thing) this.forget(thing);
    this.all.delete(id);
    this.loose.remove(id);
  }

  private forget(thing: Thing): void {
    this.stills.remove(thing);
    this.awaitingDesigns.delete(thing);
    this.withLamps.delete(thing);
    this.debris.forget(thing);
    this.wardrobe.release(thing.design);
  }

  private loosen(thing: Thing): void {
    this.stills.remove(thing);
    this.loose.put(thing);
  }

  private followGround(chunk: ChunkId): void {
    const overlaps = ({ centre, radiusM }: Ball) =>
      Math.max(
        Math.abs(centre.X - (chunk.X + 0.5) * CHUNK_M),
        Math.abs(centre.Z - (chunk.Z + 0.5) * CHUNK_M),
      ) <=
      CHUNK_M / 2 + radiusM;
    for (const thing of [...this.stills.within(overlaps), ...this.loose.things()]) {
      // A figure may turn out to be afloat, and a vehicle to be on a slope.
      const { model, figure } = thing.design;
      const isFallen = thing.entity.Components.damage?.Knocked;
      if (!(model.followsGround || figure || thing.ride || isFallen) || !overlaps(thing)) continue;
      thing.unsettle();
      if (thing.ride) thing.move(this.game.session.clock.now(), 0);
      if (this.stills.has(thing)) this.stills.put(thing);
      else this.loose.put(thing);
    }
  }

  private pose({ ticks, seconds }: Frame): void {
    this.sight.update();
    if (length(subtract(this.game.focus, this.layer.origin)) > ORIGIN_WITHIN_M) {
      for (const layer of [this.layer, this.highlight.layer]) layer.moveOrigin(this.game.focus);
      this.loose.showAllAgain();
    }
    this.stills.suitTheCamera();
    this.loose.advance(ticks, seconds);
    const isDebrisSeen = this.debris.advance(ticks).some((ball) => this.sight.sees(ball));
    if (isDebrisSeen && this.game.session.speed.peek() > 0) this.stage.requestFrame();
    const selected = this.game.selected.peek();
    this.highlight.follow(selected === this.hidden ? undefined : this.all.get(selected ?? ""), ticks);
  }
}
