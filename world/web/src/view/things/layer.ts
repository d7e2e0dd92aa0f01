/** Things that are drawn part by part, with one draw call for each shape among them all. */
import { Group, type Material, Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import { compose, ORIGIN, subtract, type Vec } from "../../model/space";
import { toThree, turnToThree } from "../axes";
import { BakedParts, coatOf } from "../shapes/baker";
import type { Layout, Materials } from "../shapes/materials";
import { isStock } from "../shapes/mesher";
import { type LaidPart, pointIn, type Stance } from "../shapes/model";
import type { Shape } from "../shapes/shape";
import { Batch, type Slot } from "./batch";
import type { Thing } from "./thing";

// Each shape that is made to measure costs a draw call. With more than this, the rigid ones are merged.
const MOST_OWN_SHAPES = 3;
// What is on a route tends to come in flocks, whose copies share those calls.
const MOST_OWN_SHAPES_ON_A_ROUTE = 32;

const [matrix, place, turn, size] = [new Matrix4(), new Vector3(), new Quaternion(), new Vector3()];

export function stand(object: Object3D, { position, rotation, scale }: Stance, origin: Vec): void {
  toThree(subtract(position, origin), object.position);
  turnToThree(rotation, object.quaternion);
  object.scale.setScalar(scale);
}

export class Layer {
  readonly group = new Group();
  /** Near the camera, for single precision. Whatever is shown must be shown again when it changes. */
  origin = ORIGIN;
  private readonly batches = new Map<Material, Map<Shape, Batch>>();

  constructor(readonly materials: Record<Layout, Materials>) {}

  moveOrigin(origin: Vec): void {
    this.origin = origin;
    toThree(origin, this.group.position);
  }

  /** Keeps `slot` if it suits the part. */
  write(slot: Slot | undefined, laid: LaidPart, stance: Stance): Slot {
    const material = this.materials.stretched[coatOf(laid)];
    const suits = slot?.batch.shape === laid.shape && slot.batch.material === material;
    const kept = suits ? slot : this.batchFor(laid.shape, material).take();
    if (slot && !suits) this.free(slot);
    toThree(subtract(pointIn(stance, laid.pivot), this.origin), place);
    turnToThree(compose(stance.rotation, laid.rotation), turn);
    size.set(laid.stretch.X, laid.stretch.Y, laid.stretch.Z).multiplyScalar(stance.scale);
    kept.batch.write(kept, matrix.compose(place, turn, size), laid);
    return kept;
  }

  free(slot: Slot): void {
    const { batch } = slot;
    batch.free(slot);
    if (!batch.isEmpty) return;
    batch.dispose();
    this.batches.get(batch.material)?.delete(batch.shape);
  }

  private batchFor(shape: Shape, material: Material): Batch {
    const byShape = this.batches.get(material) ?? new Map<Shape, Batch>();
    const batch = byShape.get(shape) ?? new Batch(shape, material, this.group);
    this.batches.set(material, byShape.set(shape, batch));
    return batch;
  }
}

/** One thing in a layer. */
export class Drawing {
  private slots: Slot[] = [];
  private hull: { object: BakedParts; ids: Set<string> } | null = null;
  private shown: { parts: readonly LaidPart[]; stance: Stance; origin: Vec; revision: number } | null = null;

  constructor(
    readonly thing: Thing,
    private readonly layer: Layer,
  ) {}

  get isShown(): boolean {
    return this.shown !== null;
  }

  /** Returns whether anything changed. */
  show(): boolean {
    const [{ parts, stance, revision }, { origin }, before] = [this.thing, this.layer, this.shown];
    if (before?.parts === parts && before.stance === stance && before.origin === origin) return false;
    this.shown = { parts, stance, origin, revision };
    if (before?.revision !== revision) this.mergeRigidParts();
    const { hull } = this;
    if (hull) stand(hull.object, stance, origin);
    const singles = hull ? parts.filter(({ part }) => !hull.ids.has(part.Id)) : parts;
    for (const spare of this.slots.splice(singles.length)) this.layer.free(spare);
    this.slots = singles.map((laid, index) => this.layer.write(this.slots[index], laid, stance));
    return true;
  }

  clear(): void {
    for (const slot of this.slots.splice(0)) this.layer.free(slot);
    this.hull?.object.discard();
    this.hull = this.shown = null;
  }

  private mergeRigidParts(): void {
    this.hull?.object.discard();
    this.hull = null;
    const own = this.thing.parts.filter(({ part }) => !isStock(part));
    const most = this.thing.entity.Components.lap ? MOST_OWN_SHAPES_ON_A_ROUTE : MOST_OWN_SHAPES;
    if (new Set(own.map(({ shape }) => shape)).size <= most) return;
    const restless = this.thing.restlessParts();
    if (!restless) return;
    const rigid = own.filter(({ part }) => !restless.has(part.Id));
    const object = new BakedParts(rigid, this.layer.materials.baked);
    this.hull = { object, ids: new Set(rigid.map(({ part }) => part.Id)) };
    this.layer.group.add(object);
  }
}
