/** Merges parts into one geometry, in three.js's axes. */
import { BufferAttribute, BufferGeometry, Group, Mesh } from "three";
import { compose, ORIGIN, rotate, UNTURNED, vec } from "../../model/space";
import { bevelOf } from "./boxes";
import type { Materials } from "./materials";
import { type LaidPart, pointIn, type Stance } from "./model";
import { isGlass } from "./palette";

export const AS_DESIGNED: Stance = { position: ORIGIN, rotation: UNTURNED, scale: 1 };

/** Opaque parts and glass are drawn apart. */
export type Coat = keyof Materials;
export const COATS: readonly Coat[] = ["opaque", "glass"];
export const coatOf = ({ paint }: LaidPart): Coat => (isGlass(paint) ? "glass" : "opaque");

export class Baker {
  private readonly positions: Float32Array;
  // Padded, since graphics cards read in fours.
  private readonly normals: Int8Array;
  private readonly paints: Uint8Array;
  private readonly wears: Float32Array;
  private readonly indices: Uint16Array | Uint32Array;
  private vertexCount = 0;
  indexCount = 0;

  /** With room for exactly these. */
  constructor(parts: readonly LaidPart[]) {
    const vertices = parts.reduce((sum, { shape }) => sum + shape.positions.length / 3, 0);
    const indices = parts.reduce((sum, { shape }) => sum + shape.triangles.length, 0);
    this.positions = new Float32Array(3 * vertices);
    this.normals = new Int8Array(4 * vertices);
    this.paints = new Uint8Array(4 * vertices);
    this.wears = new Float32Array(3 * vertices);
    this.indices = vertices < 0xffff ? new Uint16Array(indices) : new Uint32Array(indices);
  }

  add(laid: LaidPart, stance: Stance): void {
    const { shape, stretch, paint, wear } = laid;
    const { positions, normals, uvs, insets, triangles } = shape;
    const [pivot, turn, { scale }] = [
      pointIn(stance, laid.pivot),
      compose(stance.rotation, laid.rotation),
      stance,
    ];
    const [a, b, c] = [rotate(turn, vec(1, 0, 0)), rotate(turn, vec(0, 1, 0)), rotate(turn, vec(0, 0, 1))];
    const bevelM = bevelOf(stretch);
    const bend = insets ? vec(1, 1, 1) : stretch;
    const first = this.vertexCount;
    for (let from = 0; from < positions.length; from += 3) {
      const to = this.vertexCount++;
      let x = ((positions[from] as number) * stretch.X + (insets?.[from] ?? 0) * bevelM) * scale;
      let y = ((positions[from + 1] as number) * stretch.Y + (insets?.[from + 1] ?? 0) * bevelM) * scale;
      let z = ((positions[from + 2] as number) * stretch.Z + (insets?.[from + 2] ?? 0) * bevelM) * scale;
      this.positions[3 * to] = pivot.X + x * a.X + y * b.X + z * c.X;
      this.positions[3 * to + 1] = pivot.Y + x * a.Y + y * b.Y + z * c.Y;
      this.positions[3 * to + 2] = -(pivot.Z + x * a.Z + y * b.Z + z * c.Z);
      x = (normals[from] as number) / bend.X;
      y = (normals[from + 1] as number) / bend.Y;
      z = (normals[from + 2] as number) / bend.Z;
      const toByte = 127 / Math.sqrt(x * x + y * y + z * z);
      this.normals[4 * to] = Math.round((x * a.X + y * b.X + z * c.X) * toByte);
      this.normals[4 * to + 1] = Math.round((x * a.Y + y * b.Y + z * c.Y) * toByte);
      this.normals[4 * to + 2] = -Math.round((x * a.Z + y * b.Z + z * c.Z) * toByte);
      for (let channel = 0; channel < 4; channel++) this.paints[4 * to + channel] = paint[channel] as number;
      this.wears[3 * to] = (uvs[2 * (to - first)] as number) * wear[0] * scale;
      this.wears[3 * to + 1] = (uvs[2 * (to - first) + 1] as number) * wear[1] * scale;
      this.wears[3 * to + 2] = wear[2];
    }
    // Mirroring Z turns each triangle over.
    for (let from = triangles.length - 1; from >= 0; from--)
      this.indices[this.indexCount++] = first + (triangles[from] as number);
  }

  /** Null if it is empty. */
  finish(): BufferGeometry | null {
    if (this.indexCount === 0) return null;
    return new BufferGeometry()
      .setIndex(new BufferAttribute(this.indices, 1))
      .setAttribute("position", new BufferAttribute(this.positions, 3))
      .setAttribute("normal", new BufferAttribute(this.normals, 4, true))
      .setAttribute("paint", new BufferAttribute(this.paints, 4, true))
      .setAttribute("wear", new BufferAttribute(this.wears, 3));
  }
}

export function bake(parts: readonly LaidPart[], coat: Coat): BufferGeometry | null {
  const chosen = parts.filter((laid) => coatOf(laid) === coat);
  const baker = new Baker(chosen);
  for (const laid of chosen) baker.add(laid, AS_DESIGNED);
  return baker.finish();
}

/** Shadows cost nothing where the renderer has them off. Glass casts none. */
export function shadowed<T extends Mesh>(mesh: T): T {
  mesh.castShadow = [mesh.material].flat().every((material) => !material.transparent);
  mesh.receiveShadow = true;
  return mesh;
}

/** Parts that move as one, in their design's frame. */
export class BakedParts extends Group {
  private readonly geometries: BufferGeometry[] = [];

  constructor(parts: readonly LaidPart[], materials: Materials) {
    super();
    for (const coat of COATS) {
      const geometry = bake(parts, coat);
      if (!geometry) continue;
      this.geometries.push(geometry);
      this.add(shadowed(new Mesh(geometry, materials[coat])));
    }
  }

  discard(): void {
    this.removeFromParent();
    for (const geometry of this.geometries) geometry.dispose();
  }
}
