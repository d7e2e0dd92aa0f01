/** A mesh for each watched chunk's ground, and another for its sea if it has any. */
import { BufferAttribute, BufferGeometry, Group, type Material, Mesh, Sphere, Vector3 } from "three";
import type { Mirror } from "../../model/mirror";
import { CHUNK_M, chunkKey, type Vec, vec } from "../../model/space";
import type { ChunkId } from "../../wire/generated";
import { toThree } from "../axes";
import { surfaceOf, TRIANGLES } from "./surface";

const HALF_M = CHUNK_M / 2;

interface Tile {
  readonly id: ChunkId;
  readonly meshes: readonly Mesh[];
}

export class Ground {
  readonly group = new Group();
  private readonly tiles = new Map<string, Tile>();
  private readonly stale = new Map<string, ChunkId>();

  constructor(
    private readonly mirror: Mirror,
    private readonly landMaterial: Material,
    private readonly seaMaterial: Material,
  ) {
    mirror.groundChanged.on((id, chunk) => {
      if (!chunk) return this.remove(id);
      // The shading of a neighbour's edge depends on this chunk too.
      for (const X of [id.X - 1, id.X, id.X + 1])
        for (const Z of [id.Z - 1, id.Z, id.Z + 1])
          if (mirror.chunks.has(chunkKey({ X, Z }))) this.stale.set(chunkKey({ X, Z }), { X, Z });
    });
  }

  /** Chunks that are lost in the haze are neither built nor drawn. */
  update(focus: Vec, sightM: number): void {
    const gap = (index: number, at: number) => Math.max(Math.abs(index * CHUNK_M + HALF_M - at) - HALF_M, 0);
    const isInSight = (id: ChunkId) => Math.hypot(gap(id.X, focus.X), gap(id.Z, focus.Z)) < sightM;
    for (const id of this.stale.values()) if (isInSight(id)) this.build(id);
    for (const { id, meshes } of this.tiles.values()) for (const mesh of meshes) mesh.visible = isInSight(id);
  }

  private build(id: ChunkId): void {
    this.remove(id);
    const { positions, normals, colours } = surfaceOf(this.mirror, id);
    const land = new BufferGeometry()
      .setIndex(new BufferAttribute(TRIANGLES, 1))
      .setAttribute("position", new BufferAttribute(positions, 3))
      .setAttribute("normal", new BufferAttribute(normals, 3))
      .setAttribute("color", new BufferAttribute(colours, 3));
    land.computeBoundingBox();
    const meshes = [new Mesh(land, this.landMaterial)];
    if ((land.boundingBox?.min.y ?? 0) < 0) meshes.push(new Mesh(seaOver(land), this.seaMaterial));
    for (const mesh of meshes) {
      toThree(vec(id.X * CHUNK_M, 0, id.Z * CHUNK_M), mesh.position);
      mesh.receiveShadow = true;
      // The land is drawn after what stands on it and hides it, and the sea before any glass.
      mesh.renderOrder = mesh.material.transparent ? -1 : 1;
      this.group.add(mesh);
    }
    this.tiles.set(chunkKey(id), { id, meshes });
  }

  private remove(id: ChunkId): void {
    for (const mesh of this.tiles.get(chunkKey(id))?.meshes ?? []) mesh.removeFromParent().geometry.dispose();
    this.tiles.delete(chunkKey(id));
    this.stale.delete(chunkKey(id));
  }
}

/** The bed's own triangles, which the sea's shader lifts to the surface, so that it knows the exact depth. */
function seaOver(land: BufferGeometry): BufferGeometry {
  const sea = new BufferGeometry()
    .setIndex(land.index)
    .setAttribute("position", land.getAttribute("position"))
    .setAttribute("normal", land.getAttribute("normal"));
  sea.boundingSphere = new Sphere(new Vector3(HALF_M, 0, -HALF_M), HALF_M * Math.SQRT2);
  return sea;
}
