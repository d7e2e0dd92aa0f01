/** A glTF scene as a few pieces, each drawn in one call: nodes are applied, and plain colours go into the vertices. */
import {
  BufferAttribute,
  BufferGeometry,
  Color,
  InstancedMesh,
  Matrix4,
  Mesh,
  type MeshLambertMaterialParameters,
  type MeshStandardMaterial,
  type Object3D,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

export interface Coat {
  readonly geometry: BufferGeometry;
  readonly finish: MeshLambertMaterialParameters;
}

const CLEAR_BELOW = 0.02;

export function coatsOf(scene: Object3D | undefined): Coat[] {
  const alike = new Map<string, { pieces: BufferGeometry[]; finish: MeshLambertMaterialParameters }>();
  scene?.updateMatrixWorld(true);
  scene?.traverse((node) => {
    if (!(node instanceof Mesh)) return;
    const finish = finishOf(node.material);
    const key = JSON.stringify({ ...finish, map: finish.map?.id, emissiveMap: finish.emissiveMap?.id });
    const { pieces } = alike.get(key) ?? { pieces: [] as BufferGeometry[] };
    for (const matrix of placesOf(node)) pieces.push(pieceOf(node.geometry, node.material, matrix));
    alike.set(key, { pieces, finish });
  });
  return [...alike.values()]
    .map(({ pieces, finish }) => ({ geometry: mergeGeometries(pieces), finish }))
    .filter(({ geometry }) => geometry.index?.count);
}

/** The scene's light has no reflections, in which a metal would be black, so everything is matt. */
function finishOf(material: MeshStandardMaterial): MeshLambertMaterialParameters {
  const { map, side, transparent, opacity, alphaTest, emissive, emissiveIntensity = 1 } = material;
  return {
    map,
    side,
    transparent,
    opacity: transparent || alphaTest > 0 ? opacity : 1,
    // Exporters mark whole walls as blended for the sake of a few clear texels.
    depthWrite: !transparent || opacity === 1,
    alphaTest: transparent ? CLEAR_BELOW : alphaTest,
    emissive: (emissive?.clone() ?? new Color(0)).multiplyScalar(emissiveIntensity),
    emissiveMap: material.emissiveMap ?? null,
  };
}

function placesOf(mesh: Mesh): Matrix4[] {
  if (!(mesh instanceof InstancedMesh)) return [mesh.matrixWorld];
  return Array.from({ length: mesh.count }, (_, index) =>
    new Matrix4().fromArray(mesh.instanceMatrix.array, 16 * index).premultiply(mesh.matrixWorld),
  );
}

function pieceOf(given: BufferGeometry, material: MeshStandardMaterial, matrix: Matrix4): BufferGeometry {
  // Without normals, glTF's faces are flat, and so can share no corners.
  const source = given.index && !given.hasAttribute("normal") ? given.toNonIndexed() : given;
  const { count } = source.getAttribute("position");
  const piece = new BufferGeometry();
  const copy = (name: string, factors: number[], otherwise = 0) => {
    const [from, size] = [source.attributes[name], factors.length];
    const values = new Float32Array(count * size);
    for (let at = 0; at < count; at++)
      for (let axis = 0; axis < size; axis++)
        values[at * size + axis] =
          (from && axis < from.itemSize ? from.getComponent(at, axis) : otherwise) *
          (factors[axis] as number);
    piece.setAttribute(name, new BufferAttribute(values, size));
  };
  copy("position", [1, 1, 1]);
  copy("normal", [1, 1, 1]);
  copy("color", [...material.color.toArray(), 1], 1);
  for (const map of [material.map, material.emissiveMap]) if (map) copy(`uv${map.channel || ""}`, [1, 1]);

  const corners = Uint32Array.from(
    { length: 3 * Math.floor((source.index?.count ?? count) / 3) },
    (_, at) => source.index?.getX(at) ?? at,
  );
  // A node that mirrors turns its triangles inside out.
  piece.setIndex(new BufferAttribute(matrix.determinant() < 0 ? corners.reverse() : corners, 1));
  piece.applyMatrix4(matrix);
  if (!source.hasAttribute("normal")) piece.computeVertexNormals();
  return piece;
}
