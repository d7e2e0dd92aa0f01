/** Makes a few meshes out of many still things, a little at a time. */
import { type BufferGeometry, Group, InstancedMesh, Matrix4, Mesh, Object3D } from "three";
import { subtract, type Vec } from "../../model/space";
import { toThree } from "../axes";
import { Baker, bake, COATS, type Coat, coatOf, shadowed } from "../shapes/baker";
import type { Materials } from "../shapes/materials";
import { Mesher } from "../shapes/mesher";
import type { LaidPart } from "../shapes/model";
import { stand } from "./layer";
import type { Thing } from "./thing";

// Copies of a design get a draw call of their own once that saves this many vertices.
const WORTH_INSTANCING = 3000;
const DISTANT_SIDES = 8;
const NOWHERE = new Matrix4().makeScale(0, 0, 0);

export interface StillMaterials {
  readonly merged: Materials;
  /** The same, but apart, so that three.js need not change a material's program from mesh to mesh. */
  readonly instanced: Materials;
}

export class Merged {
  readonly group = new Group();
  private readonly meshes: Mesh[] = [];
  private readonly details = new Map<InstancedMesh, { near: BufferGeometry; far: BufferGeometry }>();
  private readonly erasers = new Map<Thing, (() => void)[]>();

  constructor(
    private readonly origin: Vec,
    private readonly materials: StillMaterials,
  ) {
    toThree(origin, this.group.position);
  }

  /** It may be left between any two steps. */
  *build(things: readonly Thing[]): Generator<void> {
    const alike = new Map<readonly LaidPart[], Thing[]>();
    for (const thing of things) {
      if (!alike.get(thing.parts)?.push(thing)) alike.set(thing.parts, [thing]);
      this.erasers.set(thing, []);
    }
    const singles: [Thing, readonly LaidPart[]][] = [];
    for (const [parts, copies] of alike) {
      const vertices = parts.reduce((sum, { shape }) => sum + shape.positions.length / 3, 0);
      if (vertices * (copies.length - 1) < WORTH_INSTANCING)
        for (const copy of copies) singles.push([copy, parts]);
      else for (const coat of COATS) yield this.instance(parts, copies, coat);
    }
    for (const coat of COATS) yield* this.merge(singles, coat);
  }

  /** Takes one thing out at once, with nothing rebuilt. */
  erase(thing: Thing): void {
    for (const erase of this.erasers.get(thing) ?? []) erase();
    this.erasers.delete(thing);
  }

  /** Round shapes in repeated designs, which are most of a wood's triangles, have fewer sides from afar. */
  showFrom(distance: "near" | "far"): void {
    for (const [mesh, geometries] of this.details) mesh.geometry = geometries[distance];
  }

  dispose(): void {
    this.group.removeFromParent();
    for (const { geometry } of this.meshes) geometry.dispose();
    for (const [mesh, { near, far }] of this.details) for (const each of [mesh, near, far]) each.dispose();
  }

  private instance(parts: readonly LaidPart[], copies: readonly Thing[], coat: Coat): void {
    const mesher = new Mesher(DISTANT_SIDES);
    const near = bake(parts, coat);
    const far = bake(
      parts.map((laid) => ({ ...laid, ...mesher.sized(laid.part) })),
      coat,
    );
    if (!near || !far) return;
    const [mesh, copy] = [
      new InstancedMesh(near, this.materials.instanced[coat], copies.length),
      new Object3D(),
    ];
    copies.forEach((thing, index) => {
      stand(copy, thing.stance, this.origin);
      copy.updateMatrix();
      mesh.setMatrixAt(index, copy.matrix);
      this.erasers.get(thing)?.push(instanceEraser(mesh, index));
    });
    mesh.computeBoundingSphere();
    this.details.set(mesh, { near, far });
    this.group.add(shadowed(mesh));
  }

  private *merge(singles: readonly [Thing, readonly LaidPart[]][], coat: Coat): Generator<void> {
    const chosen = singles.map(([thing, parts]) => ({
      thing,
      parts: parts.filter((laid) => coatOf(laid) === coat),
    }));
    const baker = new Baker(chosen.flatMap(({ parts }) => parts));
    const ends: number[] = [];
    for (const { thing, parts } of chosen) {
      const stance = { ...thing.stance, position: subtract(thing.stance.position, this.origin) };
      for (const laid of parts) baker.add(laid, stance);
      ends.push(baker.indexCount);
      yield;
    }
    const geometry = baker.finish();
    if (!geometry) return;
    chosen.forEach(({ thing }, index) => {
      this.erasers.get(thing)?.push(rangeEraser(geometry, ends[index - 1] ?? 0, ends[index] ?? 0));
    });
    geometry.computeBoundingSphere();
    const mesh = new Mesh(geometry, this.materials.merged[coat]);
    this.meshes.push(mesh);
    this.group.add(shadowed(mesh));
  }
}

function instanceEraser(mesh: InstancedMesh, index: number): () => void {
  return () => {
    mesh.setMatrixAt(index, NOWHERE);
    mesh.instanceMatrix.needsUpdate = true;
  };
}

function rangeEraser({ index }: BufferGeometry, start: number, end: number): () => void {
  return () => {
    if (!index || start === end) return;
    index.array.fill(0, start, end);
    index.addUpdateRange(start, end - start);
    index.needsUpdate = true;
  };
}
