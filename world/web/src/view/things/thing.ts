/** One entity as it is drawn: where it stands, and where its parts are. */
import { riderTransform } from "../../model/driving";
import type { Mirror } from "../../model/mirror";
import { isTravelling, isUnderWay, partValue, transformAt } from "../../model/motion";
import { type PartStates, place } from "../../model/placement";
import { between, length, ORIGIN, subtract, type Turn, UNTURNED, type Vec } from "../../model/space";
import type { EntityId, EntitySnapshot, PartMotion, TransformComponent } from "../../wire/generated";
import { type GaitState, newGaitState } from "../figures/figure";
import type { Surface } from "../figures/ground";
import { Mechanisms } from "../rides/mechanisms";
import { Ride } from "../rides/ride";
import { AS_DESIGNED } from "../shapes/baker";
import { boxOfParts, Draping, type LaidPart, pointIn, type Stance } from "../shapes/model";
import type { Box } from "../shapes/shape";
import { arrivalTicks, scaleAt, spunAbout, spunBy, turnedToward } from "./stances";
import type { Design } from "./wardrobe";

// A figure's limbs swing out of the box that it stands in.
const FIGURE_REACH = 1.6;
const WATERLINE_M = 0.01;

const middleOf = ({ low, high }: Box): Vec => between(low, high, 0.5);

/** All of a snapshot that decides how it is drawn. */
function lookOf({ Components: components }: EntitySnapshot): string {
  const { transform, visual, journey, physics, growth, drive, riding } = components;
  return JSON.stringify([transform, visual, journey, physics, growth, drive, riding]);
}

export class Thing {
  stance: Stance = AS_DESIGNED;
  parts: readonly LaidPart[];
  /** Of a ball that holds it all. */
  centre = ORIGIN;
  radiusM = 0;
  /** Rises whenever parts that are not moving may have changed. */
  revision = 0;
  /** A vehicle has one. */
  readonly ride: Ride | null = null;
  private readonly mechanisms: Mechanisms | null = null;
  private box: Box;
  private laidRevision = -1;
  private motions: [part: string, motion: PartMotion][] = [];
  private draping: Draping | null = null;
  private spun = UNTURNED;
  private heading: Turn | null = null;
  private isTurning = false;
  private movedAtTicks = 0;
  private readonly gait: GaitState | null;

  constructor(
    public entity: EntitySnapshot,
    readonly design: Design,
    private readonly mirror: Mirror,
    ticks: number,
    private readonly find: (id: EntityId) => Thing | undefined = () => undefined,
    private readonly surface?: Surface,
  ) {
    this.parts = design.model.atRest;
    this.box = design.model.box;
    this.gait = design.figure && newGaitState();
    const profile = entity.Components.rideable?.Profile;
    if (profile) {
      const build = { profile, box: this.box, groundAt: (x: number, z: number) => mirror.groundHeight(x, z) };
      this.ride = new Ride(build, entity.Components, ticks);
      this.mechanisms = new Mechanisms(design.model.visual.Parts);
    }
    this.noteMotions();
    this.move(ticks, Infinity);
  }

  /** It is, or is likely to be, drawn afresh from frame to frame. */
  get isLively(): boolean {
    const { Components: components } = this.entity;
    const { growth, riding } = components;
    return Boolean(this.gait || growth || riding || isTravelling(components) || this.motions.length > 0);
  }

  /** What it is aboard, if that is in view. */
  get ridden(): Thing | undefined {
    const { riding } = this.entity.Components;
    return riding && this.find(riding.Entity);
  }

  /** Returns whether it looks any different. */
  update(entity: EntitySnapshot, ticks: number): boolean {
    const before = this.entity;
    this.entity = entity;
    if (lookOf(before) === lookOf(entity)) return false;
    this.ride?.hear(entity.Components, ticks);
    const [leg, next] = [before.Components.physics, entity.Components.physics];
    if (leg?.StartTimeTicks !== next?.StartTimeTicks)
      this.spun = spunBy(leg, next?.StartTimeTicks ?? ticks, this.spun);
    const isReshaped = JSON.stringify(before.Components.visual) !== JSON.stringify(entity.Components.visual);
    if (isReshaped || this.design.model.followsGround) this.unsettle();
    this.noteMotions();
    this.stance = AS_DESIGNED;
    this.move(ticks, 0);
    return true;
  }

  /** Its parts are laid afresh when it is next posed. */
  unsettle(): void {
    this.draping = null;
    this.revision++;
  }

  isMoving(ticks: number): boolean {
    return (
      this.isTurning ||
      Boolean(this.ride?.isMoving || this.ridden?.isMoving(ticks)) ||
      ticks < arrivalTicks(this.entity.Components) ||
      this.hasMovingParts(ticks) ||
      Boolean(this.gait && this.design.figure?.isSettling(this.gait, ticks))
    );
  }

  hasMovingParts(ticks: number): boolean {
    return this.motions.some(([, motion]) => partValue(motion, ticks) !== motion.To);
  }

  /** The ids of the parts that move within the design, or null if any may. */
  restlessParts(): Set<string> | null {
    if (this.gait) return null;
    const restless = new Set([...this.motions.map(([id]) => id), ...(this.mechanisms?.hubs.keys() ?? [])]);
    for (const { part } of place(this.design.model.visual.Parts))
      if (restless.has(part.Parent)) restless.add(part.Id);
    return restless;
  }

  /** Where it is drawn, if it is a vehicle or aboard something. A `ridden` that is no vehicle must have moved first. */
  carriedTo(ticks: number): TransformComponent | undefined {
    const [{ riding }, { ridden }] = [this.entity.Components, this];
    if (!riding || !ridden) return this.ride?.at(ticks);
    const { position: Position, rotation: Rotation } = ridden.stance;
    return riderTransform(ridden.ride?.at(ticks) ?? { Position, Rotation }, riding);
  }

  /** Off a ride, `stance` stays the same object while nothing changes. `seconds` is how long its heading has had to ease. */
  move(ticks: number, seconds: number): void {
    const { Components: components } = this.entity;
    const scale = scaleAt(components, ticks);
    const isOnItsWay = Math.min(ticks, this.movedAtTicks) < arrivalTicks(components);
    this.movedAtTicks = ticks;
    const carried = this.carriedTo(ticks);
    if (carried) {
      [this.heading, this.isTurning] = [null, false];
      this.stance = { position: carried.Position, rotation: carried.Rotation, scale };
      this.measure();
      return;
    }
    if (this.stance !== AS_DESIGNED && scale === this.stance.scale && !isOnItsWay && !this.isTurning) return;
    const { Position: position, Rotation: wanted } = transformAt(components, ticks);
    const eases = this.gait || components.movement;
    const rotation = eases && this.heading ? turnedToward(this.heading, wanted, seconds) : wanted;
    [this.heading, this.isTurning] = [rotation, rotation !== wanted];
    const spin = spunBy(components.physics, ticks, this.spun);
    this.stance = spunAbout({ position, rotation, scale }, middleOf(this.design.model.box), spin);
    this.measure();
  }

  /** `parts` stays the same object while nothing changes. */
  pose(ticks: number): void {
    const { model, figure } = this.design;
    if (this.laidRevision === this.revision && !figure && !this.ride && this.motions.length === 0) return;
    this.laidRevision = this.revision;
    const states = this.states;
    const isAsDesigned = Object.keys(states).length === 0 && !model.followsGround;
    if (model.followsGround)
      this.draping ??= new Draping(this.stance, (x, z) => this.mirror.groundHeight(x, z));
    if (figure && this.gait) {
      const { ridden, surface } = this;
      const mount = ridden && {
        profile: ridden.entity.Components.rideable?.Profile ?? null,
        parts: ridden.parts,
      };
      const placed = figure.pose(this.gait, this.entity, ticks, this.isAfloat, { surface, mount });
      this.parts = model.lay(placed, states, this.draping);
    } else {
      this.parts = isAsDesigned
        ? model.atRest
        : model.lay(place(model.visual.Parts, states, ticks), states, this.draping);
    }
    if (this.ride && this.mechanisms) this.parts = this.mechanisms.worked(this.parts, this.ride.workings);
    this.box = isAsDesigned ? model.box : boxOfParts(this.parts);
    this.measure();
  }

  private get states(): PartStates {
    return this.entity.Components.visual?.Parts ?? {};
  }

  private get isAfloat(): boolean {
    const { X, Y, Z } = this.stance.position;
    const isAtSea = Math.abs(Y) < WATERLINE_M && (this.mirror.groundHeight(X, Z) ?? 0) < -WATERLINE_M;
    return isAtSea && Boolean(this.entity.Components.physics?.Swims);
  }

  private noteMotions(): void {
    this.motions = [];
    for (const [id, { Turn: turn, Slide: slide }] of Object.entries(this.states))
      for (const motion of [turn, slide]) if (motion && isUnderWay(motion)) this.motions.push([id, motion]);
  }

  private measure(): void {
    this.centre = pointIn(this.stance, middleOf(this.box));
    const acrossM = length(subtract(this.box.high, this.box.low)) * this.stance.scale;
    this.radiusM = (acrossM / 2) * (this.gait ? FIGURE_REACH : 1);
  }
}
