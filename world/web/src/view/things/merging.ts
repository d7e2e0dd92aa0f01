/** Makes a few meshes out of many still things, a little at a time. */
import { type BufferGeometry, Group, InstancedMesh, Matrix4, Mesh, Object3D } from "three";
import { subtract, type Vec } from "../../model/space";
import { toThree } from "../axes";
import { Baker, bake, COATS, type Coat, coatOf, shadowed } from "../shapes/baker";
import type { Materials } from "../shapes/materials";
import type { LaidPart } from "../shapes/model";
import { stand } from "./layer";
import type { Thing } from "./thing";

// Copies of a design get a draw call of their own once that saves this many vertices.
const WORTH_INSTANCING = 3000;
const NOWHERE = new Matrix4().makeScale(0, 0, 0);

export interface StillMaterials {
  readonly merged: Materials;
  /** The same, but apart, so that three.js need not change a material's program from mesh to mesh. */
  readonly instanced: Materials;
}

export class Merged {
  readonly group = new Group();
  private readonly meshes: Mesh[] = [];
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
      else for (const coat of COATS) yield this.instance(bake(parts, coat), copies, coat);
    }
    for (const coat of COATS) yield* this.merge(singles, coat);
  }

  /** Takes one thing out at once, with nothing rebuilt. */
  erase(thing: Thing): void {
    for (const erase of this.erasers.get(thing) ?? []) erase();
    this.erasers.delete(thing);
  }

  dispose(): void {
    this.group.removeFromParent();
    for (const mesh of this.meshes) {
      mesh.geometry.dispose();
      if (mesh instanceof InstancedMesh) mesh.dispose();
    }
  }

  private instance(geometry: BufferGeometry | null, copies: readonly Thing[], coat: Coat): void {
    if (!geometry) return;
    const [mesh, copy] = [
      new InstancedMesh(geometry, this.materials.instanced[coat], copies.length),
      new Object3D(),
    ];
    copies.forEach((thing, index) => {
      stand(copy, thing.stance, this.origin);
      copy.updateMatrix();
      mesh.setMatrixAt(index, copy.matrix);
      this.erasers.get(thing)?.push(instanceEraser(mesh, index));
    });
    mesh.computeBoundingSphere();
    this.keep(mesh);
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
    this.keep(new Mesh(geometry, this.materials.merged[coat]));
  }

  private keep(mesh: Mesh): void {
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
