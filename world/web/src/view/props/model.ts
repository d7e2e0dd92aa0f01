/** A model that has been read, in glTF's own axes, which are three.js's. */
import { Box3, Color, DoubleSide, type Ray, type Vector3 } from "three";
import { MeshBVH } from "three-mesh-bvh";
import type { Coat } from "./coats";

const TEXTURED = new Color("#b9a88c");

export interface Hit {
  readonly point: Vector3;
  /** Of either side. */
  readonly normal: Vector3;
  /** Roughly: a texture is not looked at. */
  readonly colour: Color;
}

export class Model {
  readonly box = new Box3();
  private trees: MeshBVH[] | null = null;

  constructor(readonly coats: readonly Coat[]) {
    for (const { geometry } of coats) {
      geometry.computeBoundingBox();
      this.box.union(geometry.boundingBox as Box3);
    }
  }

  /** Both sides of a triangle stop a ray, as they do a walker. */
  cast(ray: Ray, within: number): Hit | null {
    this.trees ??= this.coats.map(({ geometry }) => new MeshBVH(geometry));
    let [nearest, far] = [null as Hit | null, within];
    for (const [index, { geometry, finish }] of this.coats.entries()) {
      const met = this.trees[index]?.raycastFirst(ray, DoubleSide, 0, far);
      if (!met?.face) continue;
      const colour = new Color().fromBufferAttribute(geometry.getAttribute("color"), met.face.a);
      if (finish.map) colour.multiply(TEXTURED);
      [nearest, far] = [{ point: met.point, normal: met.face.normal, colour }, met.distance];
    }
    return nearest;
  }

  dispose(): void {
    for (const { geometry, finish } of this.coats) {
      geometry.dispose();
      for (const map of [finish.map, finish.emissiveMap]) {
        map?.dispose();
        if (map?.image instanceof ImageBitmap) map.image.close();
      }
    }
  }
}
