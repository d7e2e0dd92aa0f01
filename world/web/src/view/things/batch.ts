/** One shape, drawn once for any number of parts that come, go and move singly. */
import {
  BufferAttribute,
  BufferGeometry,
  DynamicDrawUsage,
  InstancedBufferAttribute,
  InstancedMesh,
  type Material,
  type Matrix4,
  type Object3D,
} from "three";
import { shadowed } from "../shapes/baker";
import type { LaidPart } from "../shapes/model";
import type { Shape } from "../shapes/shape";

const FIRST_ROOM = 16;

export interface Slot {
  readonly batch: Batch;
  index: number;
}

export class Batch {
  private readonly slots: Slot[] = [];
  private mesh: InstancedMesh;
  /** The matrix, the paint and the wear of each instance. */
  private columns: [InstancedBufferAttribute, InstancedBufferAttribute, InstancedBufferAttribute];

  constructor(
    readonly shape: Shape,
    readonly material: Material,
    private readonly parent: Object3D,
  ) {
    this.columns = columnsFor(FIRST_ROOM);
    this.mesh = this.newMesh();
  }

  get isEmpty(): boolean {
    return this.slots.length === 0;
  }

  take(): Slot {
    if (this.slots.length === this.columns[0].count) this.grow();
    const slot = { batch: this, index: this.slots.length };
    this.mesh.count = this.slots.push(slot);
    return slot;
  }

  write({ index }: Slot, matrix: Matrix4, { paint, wear }: LaidPart): void {
    const [matrices, paints, wears] = this.columns;
    matrix.toArray(matrices.array, 16 * index);
    for (let channel = 0; channel < 4; channel++)
      paints.array[4 * index + channel] = paint[channel] as number;
    wears.setXYZ(index, wear[0], wear[1], wear[2]);
    matrices.needsUpdate = paints.needsUpdate = wears.needsUpdate = true;
  }

  /** The last instance fills the gap. */
  free({ index }: Slot): void {
    const last = this.slots.pop() as Slot;
    this.mesh.count = this.slots.length;
    if (last.index === index) return;
    for (const column of this.columns) column.copyAt(index, column, last.index).needsUpdate = true;
    last.index = index;
    this.slots[index] = last;
  }

  dispose(): void {
    this.mesh.removeFromParent();
    this.mesh.geometry.dispose();
    this.mesh.dispose();
  }

  private grow(): void {
    const before = this.columns;
    this.dispose();
    this.columns = columnsFor(2 * this.slots.length);
    for (const [index, column] of before.entries()) this.columns[index]?.set(column.array);
    this.mesh = this.newMesh();
  }

  private newMesh(): InstancedMesh {
    const { positions, normals, uvs, insets = new Float32Array(positions.length), triangles } = this.shape;
    const mirrored = (values: Float32Array) =>
      new BufferAttribute(
        values.map((value, index) => (index % 3 === 2 ? -value : value)),
        3,
      );
    const geometry = new BufferGeometry()
      .setIndex(new BufferAttribute(triangles.toReversed(), 1))
      .setAttribute("position", mirrored(positions))
      .setAttribute("normal", mirrored(normals))
      .setAttribute("inset", mirrored(insets))
      .setAttribute("metres", new BufferAttribute(uvs, 2))
      .setAttribute("paint", this.columns[1])
      .setAttribute("wear", this.columns[2]);
    const mesh = shadowed(new InstancedMesh(geometry, this.material, 0));
    mesh.instanceMatrix = this.columns[0];
    mesh.frustumCulled = false;
    this.parent.add(mesh);
    return mesh;
  }
}

function columnsFor(
  room: number,
): [InstancedBufferAttribute, InstancedBufferAttribute, InstancedBufferAttribute] {
  return [
    new InstancedBufferAttribute(new Float32Array(16 * room), 16).setUsage(DynamicDrawUsage),
    new InstancedBufferAttribute(new Uint8Array(4 * room), 4, true).setUsage(DynamicDrawUsage),
    new InstancedBufferAttribute(new Float32Array(3 * room), 3).setUsage(DynamicDrawUsage),
  ];
}
