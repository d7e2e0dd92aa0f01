/** The upright solid parts of things at rest, as the server's walks meet them. */
import { partsGone } from "../../model/damage";
import type { Designs } from "../../model/designs";
import type { Mirror } from "../../model/mirror";
import { isTravelling, isUnderWay } from "../../model/motion";
import { type PlacedPart, place, stateOf } from "../../model/placement";
import {
  add,
  bearingOf,
  compose,
  levelDistance,
  ORIGIN,
  rotate,
  scaled,
  type Vec,
  vec,
} from "../../model/space";
import { ribbonEdges } from "../../view/shapes/ribbon";
import type {
  AssetPart,
  BlueprintDefinition,
  EntitySnapshot,
  PrimitiveShape,
  PropSnapshot,
} from "../../wire/generated";

export interface Surroundings {
  readonly mirror: Mirror;
  readonly designs: Pick<Designs, "of">;
}

export interface Solid {
  readonly shape: PrimitiveShape;
  readonly at: Vec;
  readonly bearingRad: number;
  readonly half: Vec;
  /** In its own frame. For a round shape, the box round it. */
  readonly outline: readonly Vec[];
  readonly reachM: number;
  readonly bottom: number;
  readonly top: number;
}

// To the corner of the room that a design may take.
const FURTHEST_PART_M = 64 * Math.SQRT2;
const UPRIGHT = 1e-8;
// A snapshot is replaced whenever its thing changes.
const known = new WeakMap<EntitySnapshot, Solid[]>();

export const isRound = ({ shape }: Solid): boolean => ["Sphere", "Cylinder", "Cone"].includes(shape);
export const holds = (solid: Solid): boolean => !isRound(solid) && solid.shape !== "Ribbon";

/** Null if a mesh might reach there, or a design that has yet to arrive, or something that may give way. */
export function solidsNear(world: Surroundings, own: string, point: Vec, withinM: number): Solid[] | null {
  const props = world.mirror.props.near(point, withinM);
  if (props.some(({ HasMesh }) => HasMesh)) return null;
  const found = props.flatMap(collidersOf);
  for (const entity of world.mirror.entities.values()) {
    const { transform, growth, knockable, proximity } = entity.Components;
    if (entity.Id === own || growth || isTravelling(entity.Components)) continue;
    if (levelDistance(transform?.Position ?? ORIGIN, point) > withinM + FURTHEST_PART_M) continue;
    const design = world.designs.of(entity);
    if (!design) return null;
    const solids = known.get(entity) ?? solidsOf(entity, design, world.mirror);
    // What hangs from a draped part moves with the ground, and so cannot be remembered.
    if (!design.Visual.FollowsGround) known.set(entity, solids);
    const near = solids.filter((solid) => levelDistance(solid.at, point) <= withinM + solid.reachM);
    if (near.length > 0 && (knockable || proximity)) return null;
    found.push(...near);
  }
  return found;
}

export function heightOf(design: BlueprintDefinition): number {
  const tops = place(design.Visual.Parts).flatMap(({ part, pivot, rotation }) =>
    outlinesOf(part)
      .flat()
      .flatMap((corner) => extentOf(part).map((Y) => pivot.Y + rotate(rotation, { ...corner, Y }).Y)),
  );
  return tops.reduce((a, b) => Math.max(a, b), 0);
}

function collidersOf({ Colliders, Position, HeightM }: PropSnapshot): Solid[] {
  return Colliders.map(({ X, Z, RadiusM }) => ({
    shape: "Cylinder",
    at: vec(X, Position.Y + HeightM / 2, Z),
    bearingRad: 0,
    half: vec(RadiusM, HeightM / 2, RadiusM),
    outline: rectangle(RadiusM, -RadiusM, RadiusM),
    reachM: RadiusM * Math.SQRT2,
    bottom: Position.Y,
    top: Position.Y + HeightM,
  }));
}

function solidsOf(entity: EntitySnapshot, design: BlueprintDefinition, mirror: Mirror): Solid[] {
  const { transform, visual, damage } = entity.Components;
  if (!transform || !visual || damage?.Knocked) return [];
  const gone = partsGone(entity.Components);
  const inWorld = (point: Vec) =>
    add(transform.Position, rotate(transform.Rotation, scaled(point, visual.Scale)));
  const isMoving = (placed: PlacedPart | null): boolean => {
    if (!placed) return false;
    const state = stateOf(visual.Parts, placed.part.Id);
    return isUnderWay(state?.Turn ?? null) || isUnderWay(state?.Slide ?? null) || isMoving(placed.parent);
  };
  return place(design.Visual.Parts, visual.Parts).flatMap((placed) => {
    const { part, pivot, ridesAt } = placed;
    const turn = compose(transform.Rotation, placed.rotation);
    const isSolid =
      (stateOf(visual.Parts, part.Id)?.Solid ?? part.Solid) && !part.Draped && !gone.has(part.Id);
    if (!isSolid || turn.X ** 2 + turn.Z ** 2 >= UPRIGHT || isMoving(placed)) return [];
    const [at, ride] = [inWorld(pivot), ridesAt && inWorld(ridesAt)];
    const groundY = (ride && mirror.groundHeight(ride.X, ride.Z)) ?? transform.Position.Y;
    const [y, [under, over]] = [at.Y + groundY - transform.Position.Y, extentOf(part)];
    return outlinesOf(part).map((corners) => ({
      shape: part.Primitive,
      at,
      bearingRad: bearingOf(turn),
      half: scaled(part.Scale, visual.Scale / 2),
      outline: corners.map((corner) => scaled(corner, visual.Scale)),
      reachM: visual.Scale * Math.max(...corners.map(({ X, Z }) => Math.hypot(X, Z))),
      bottom: y + under * visual.Scale,
      top: y + over * visual.Scale,
    }));
  });
}

function extentOf({ Primitive, Scale }: AssetPart): [number, number] {
  return Primitive === "Prism" ? [0, Scale.Y] : [-Scale.Y / 2, Scale.Y / 2];
}

function outlinesOf(part: AssetPart): Vec[][] {
  const { X, Z } = part.Scale;
  if (part.Primitive === "Prism") return [(part.Path ?? []).map((point) => vec(point.X * X, 0, point.Z * Z))];
  if (part.Primitive !== "Ribbon") return [rectangle(X / 2, -Z / 2, Z / 2)];
  const { left, right } = ribbonEdges(part);
  return left.slice(1).map((_, i) => [...left.slice(i, i + 2), ...right.slice(i, i + 2).reverse()]);
}

export function rectangle(halfX: number, back: number, front: number): Vec[] {
  return [vec(-halfX, 0, back), vec(halfX, 0, back), vec(halfX, 0, front), vec(-halfX, 0, front)];
}
