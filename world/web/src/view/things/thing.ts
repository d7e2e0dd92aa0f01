/** One entity as it is drawn: where it stands, and where its parts are. */
import { cycleTurns } from "../../model/cycles";
import { isWhollyBroken, partsGone } from "../../model/damage";
import { riderTransform } from "../../model/driving";
import { setsOffTicks } from "../../model/laps";
import type { Mirror } from "../../model/mirror";
import { isTravelling, isUnderWay, partValue, TICKS_PER_SECOND, transformAt } from "../../model/motion";
import { type PartStates, place, withDescendants } from "../../model/placement";
import { between, clamp, length, ORIGIN, subtract, type Turn, UNTURNED, type Vec } from "../../model/space";
import type { Cycle, EntityId, EntitySnapshot, PartMotion, TransformComponent } from "../../wire/generated";
import { Fallen } from "../damage/fallen";
import { type GaitState, newGaitState } from "../figures/figure";
import type { Surface } from "../figures/ground";
import { Mechanisms } from "../rides/mechanisms";
import { Ride } from "../rides/ride";
import { AS_DESIGNED } from "../shapes/baker";
import { boxOfParts, Draping, type LaidPart, pointIn, type Stance } from "../shapes/model";
import type { Box } from "../shapes/shape";
import { cycledLaying } from "./cycled";
import { lyingParts } from "./lying";
import { arrivalTicks, isGoing, scaleAt, spunAbout, spunBy, turnedToward } from "./stances";
import type { Design } from "./wardrobe";

// A figure's limbs swing out of the box that it stands in.
const FIGURE_REACH = 1.6;
const WATERLINE_M = 0.01;
const EFFORT_S = 0.3;
// A route's corners are sharp, so they are taken more slowly than a walker's.
const LAP_TURNING_SHARE = 0.35;
// Longer than it takes to be noticed while no frames are being drawn.
const STIRS_TICKS = 0.15 * TICKS_PER_SECOND;
const NO_CYCLES: readonly Cycle[] = [];

const middleOf = ({ low, high }: Box): Vec => between(low, high, 0.5);

/** All of a snapshot that decides how it is drawn. */
function lookOf({ Components: components }: EntitySnapshot): string {
  const { transform, visual, journey, physics, growth, drive, riding, lap, motions, damage } = components;
  return JSON.stringify([
    transform,
    visual,
    journey,
    physics,
    growth,
    drive,
    riding,
    lap,
    motions,
    damage,
    components.lying,
  ]);
}

const shapeOf = ({ Components: { visual, motions, damage, lying } }: EntitySnapshot): string =>
  JSON.stringify([visual, motions, damage, lying]);

export class Thing {
  stance: Stance = AS_DESIGNED;
  parts: readonly LaidPart[];
  /** The parts that have broken away, where they were. */
  missing: readonly LaidPart[] = [];
  /** For somebody who has asked for reduced motion: no part swings or spins, and nothing is seen to fall over. */
  isCalm = false;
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
  /** From 0 when it is still to 1 when it is going. */
  private effort = 0;
  private fallen: Fallen | null = null;
  private wasCycling = false;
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
    const { damage, growth, lying, motions, riding } = components;
    const isChanging = this.motions.length > 0 || motions || damage?.Knocked || growth || lying;
    return Boolean(this.gait || isChanging || riding || isTravelling(components));
  }

  /** When it must be looked at again, if it is waiting on its route. */
  stirsAtTicks(ticks: number): number {
    const { lap } = this.entity.Components;
    return lap ? setsOffTicks(lap, ticks) - STIRS_TICKS : Infinity;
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
    const isReshaped = shapeOf(before) !== shapeOf(entity);
    if (isReshaped || this.design.model.followsGround) this.unsettle();
    this.noteMotions();
    this.stance = AS_DESIGNED;
    this.move(ticks, 0);
    return true;
  }

  /** Its parts are laid afresh when it is next posed. */
  unsettle(): void {
    this.draping = this.fallen = null;
    this.revision++;
  }

  isMoving(ticks: number): boolean {
    return (
      this.isTurning ||
      Boolean(this.ride?.isMoving || this.ridden?.isMoving(ticks)) ||
      ticks < arrivalTicks(this.entity.Components) ||
      ticks >= this.stirsAtTicks(ticks) ||
      this.isCycling ||
      Boolean(!this.isCalm && this.fallen?.isFalling(ticks)) ||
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
    return withDescendants(this.design.model.visual.Parts, [
      ...this.motions.map(([id]) => id),
      ...this.cycles.map(({ Part }) => Part),
      ...(this.mechanisms?.hubs.keys() ?? []),
    ]);
  }

  /** Where it is drawn, if it is a vehicle or aboard something. A `ridden` that is no vehicle must have moved first. */
  carriedTo(ticks: number): TransformComponent | undefined {
    const [{ riding }, { ridden }] = [this.entity.Components, this];
    if (!riding || !ridden) return this.ride?.at(ticks);
    if (ridden.entity.Components.lap) ridden.move(ticks, ridden.isCalm ? Infinity : 0);
    const { position: Position, rotation: Rotation } = ridden.stance;
    return riderTransform(ridden.ride?.at(ticks) ?? { Position, Rotation }, riding);
  }

  /** Off a ride, `stance` stays the same object while nothing changes. `seconds` is how long its heading has had to ease. */
  move(ticks: number, seconds: number): void {
    const { Components: components } = this.entity;
    const scale = scaleAt(components, ticks);
    const { lap, damage } = components;
    const isOnItsWay = lap || Math.min(ticks, this.movedAtTicks) < arrivalTicks(components);
    // By the clock, so that a rider and the camera can ask for the same moment again.
    const sinceS = seconds === Infinity ? seconds : Math.abs(ticks - this.movedAtTicks) / TICKS_PER_SECOND;
    this.movedAtTicks = ticks;
    if (components.motions && sinceS > 0)
      this.effort = clamp(this.effort + (isGoing(components, ticks) ? sinceS : -sinceS) / EFFORT_S, 0, 1);
    const carried = this.carriedTo(ticks);
    if (carried) {
      [this.heading, this.isTurning] = [null, false];
      this.stance = { position: carried.Position, rotation: carried.Rotation, scale };
      this.measure();
      return;
    }
    if (damage?.Knocked) {
      const { Position: position, Rotation: rotation } = transformAt(components, ticks);
      if (isOnItsWay) this.fallen = null;
      this.fallen ??= new Fallen(
        this.design.model.atRest,
        { position, rotation, scale },
        damage.Knocked,
        this.mirror,
      );
      this.stance = this.fallen.stanceAt(this.isCalm ? Infinity : ticks);
      this.measure();
      return;
    }
    if (this.stance !== AS_DESIGNED && scale === this.stance.scale && !isOnItsWay && !this.isTurning) return;
    const { Position: position, Rotation: wanted } = transformAt(components, ticks);
    const eases = this.gait || components.movement || lap;
    const easingS = lap ? sinceS * (this.gait ? 1 : LAP_TURNING_SHARE) : seconds;
    const rotation = eases && this.heading ? turnedToward(this.heading, wanted, easingS) : wanted;
    [this.heading, this.isTurning] = [rotation, rotation !== wanted];
    const spin = spunBy(components.physics, ticks, this.spun);
    this.stance = spunAbout({ position, rotation, scale }, middleOf(this.design.model.box), spin);
    this.measure();
  }

  /** `parts` stays the same object while nothing changes. */
  pose(ticks: number): void {
    const { model, figure } = this.design;
    const { cycles, effort, isCycling } = this;
    const isRigid = !figure && !this.ride && this.motions.length === 0 && !isCycling && !this.wasCycling;
    if (this.laidRevision === this.revision && isRigid) return;
    [this.laidRevision, this.wasCycling] = [this.revision, isCycling];
    const states = this.states;
    const isAsDesigned = Object.keys(states).length === 0 && !model.followsGround;
    if (model.followsGround)
      this.draping ??= new Draping(this.stance, (x, z) => this.mirror.groundHeight(x, z));
    const cycled = () => (isCycling ? cycleTurns(cycles, ticks, effort) : undefined);
    let box = isAsDesigned ? model.box : null;
    if (figure && this.gait) {
      const { ridden, surface } = this;
      const mount = ridden && {
        profile: ridden.entity.Components.rideable?.Profile ?? null,
        parts: ridden.parts,
      };
      const placed = figure.pose(this.gait, this.entity, ticks, this.isAfloat, {
        surface,
        mount,
        cycled: cycled(),
      });
      this.parts = model.lay(placed, states, this.draping);
    } else if (isAsDesigned && isCycling) {
      ({ parts: this.parts, box } = cycledLaying(model, cycles, ticks, effort));
    } else {
      this.parts = isAsDesigned
        ? model.atRest
        : model.lay(place(model.visual.Parts, states, ticks, cycled()), states, this.draping);
    }
    if (this.ride && this.mechanisms) this.parts = this.mechanisms.worked(this.parts, this.ride.workings);
    if (this.entity.Components.lying)
      [this.parts, box] = [[...this.parts, ...lyingParts(this.entity.Components, model)], null];
    this.box = box ?? boxOfParts(this.parts);
    this.partWithTheBroken();
    this.measure();
  }

  private partWithTheBroken(): void {
    const gone = partsGone(this.entity.Components);
    if (gone.size === 0 && this.missing.length === 0) return;
    this.missing = this.parts.filter(({ part }) => gone.has(part.Id));
    this.parts = this.parts.filter(({ part }) => !gone.has(part.Id));
  }

  private get cycles(): readonly Cycle[] {
    return this.entity.Components.motions?.Cycles ?? NO_CYCLES;
  }

  private get isCycling(): boolean {
    const isAtWork = ({ WhileMoving }: Cycle) => !WhileMoving || this.effort > 0;
    return !this.isCalm && !isWhollyBroken(this.entity.Components) && this.cycles.some(isAtWork);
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
