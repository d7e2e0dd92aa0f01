/** Every prop that has one model: a draw call for each of its coats, however many there are. */
import {
  DoubleSide,
  DynamicDrawUsage,
  Group,
  InstancedBufferAttribute,
  InstancedMesh,
  type MeshLambertMaterial,
} from "three";
import type { Vec } from "../../model/space";
import { toThree } from "../axes";
import { clearnessOf, propMaterial } from "./afar";
import type { Model } from "./model";
import type { Placed } from "./placed";

export class Copies {
  readonly group = new Group();
  private readonly materials: MeshLambertMaterial[];
  private meshes: InstancedMesh[] = [];
  private matrices = column(0, 16);
  private clearnesses = column(0, 1);

  constructor(readonly model: Model) {
    // A model need not be closed, and a roof of one sheet must still cast a shadow.
    this.materials = model.coats.map(({ finish }) => propMaterial({ ...finish, shadowSide: DoubleSide }));
  }

  /** They are placed from the focus, since single precision is coarse at the edge of the world. */
  show(shown: readonly Placed[], focus: Vec): void {
    this.group.visible = shown.length > 0;
    if (shown.length > this.matrices.count) this.makeRoom(2 * shown.length);
    const origin = toThree(focus, this.group.position);
    for (const [index, { prop, matrix }] of shown.entries()) {
      const [x, y, z] = [prop.Position.X - origin.x, prop.Position.Y - origin.y, -prop.Position.Z - origin.z];
      matrix.toArray(this.matrices.array, 16 * index);
      this.matrices.set([x, y, z], 16 * index + 12);
      this.clearnesses.setX(index, clearnessOf(prop, focus));
    }
    this.matrices.needsUpdate = this.clearnesses.needsUpdate = true;
    for (const mesh of this.meshes) mesh.count = shown.length;
  }

  dispose(): void {
    this.group.removeFromParent();
    for (const each of [...this.meshes, ...this.materials, this.model]) each.dispose();
  }

  private makeRoom(room: number): void {
    for (const mesh of this.meshes) {
      mesh.removeFromParent().dispose();
      mesh.geometry.dispose();
    }
    [this.matrices, this.clearnesses] = [column(room, 16), column(room, 1)];
    this.meshes = this.model.coats.map(({ geometry, finish }, index) => {
      geometry.setAttribute("clearness", this.clearnesses);
      const mesh = new InstancedMesh(geometry, this.materials[index] as MeshLambertMaterial, 0);
      [mesh.castShadow, mesh.receiveShadow] = [Boolean(finish.depthWrite), true];
      mesh.instanceMatrix = this.matrices;
      mesh.frustumCulled = false;
      return mesh;
    });
    this.group.add(...this.meshes);
  }
}

function column(room: number, size: number): InstancedBufferAttribute {
  return new InstancedBufferAttribute(new Float32Array(room * size), size).setUsage(DynamicDrawUsage);
}
