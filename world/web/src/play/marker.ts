/** A ring where a walk will really end, which may be short of where was asked for. */
import { Group, Mesh, MeshBasicMaterial, RingGeometry, Vector3 } from "three";
import { add, scaled, type Vec, vec } from "../model/space";
import { toThree } from "../view/axes";
import type { View } from "../view/view";

const UP = vec(0, 1, 0);
const RING_FACES = new Vector3(0, 0, 1);
// A road is drawn above the ground that its walkers are on.
const SURFACE_WITHIN_M = 0.4;
const AFLOAT_M = 0.03;

function ring(innerM: number, outerM: number, color: string, opacity: number): Mesh {
  const paint = new MeshBasicMaterial({
    color,
    opacity,
    transparent: true,
    depthWrite: false,
    toneMapped: false,
  });
  return new Mesh(new RingGeometry(innerM, outerM, 32), paint);
}

export class Marker {
  private readonly rings = new Group();

  constructor(private readonly view: View) {
    this.rings.name = "destination";
    this.rings.visible = false;
    this.rings.add(ring(0, 0.07, "#fff", 0.95), ring(0.22, 0.3, "#fff", 0.95), ring(0.3, 0.34, "#123", 0.4));
    view.stage.scene.add(this.rings);
  }

  showAt(point: Vec | null): void {
    if (!point && !this.rings.visible) return;
    this.rings.visible = point !== null;
    this.view.stage.requestFrame();
    if (!point) return;
    const origin = add(point, scaled(UP, SURFACE_WITHIN_M));
    const down = { origin, direction: scaled(UP, -1), lengthM: 2 * SURFACE_WITHIN_M };
    const surface = this.view.cast(down, (entity) => !entity.Components.physics) ?? { point, normal: UP };
    toThree(add(surface.point, scaled(surface.normal, AFLOAT_M)), this.rings.position);
    this.rings.quaternion.setFromUnitVectors(RING_FACES, toThree(surface.normal));
  }
}
