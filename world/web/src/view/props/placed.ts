/** One prop whose model has arrived. */
import { Matrix4, Ray as ModelRay, Sphere, Vector3 } from "three";
import { length, scaled, subtract, type Vec } from "../../model/space";
import type { PropSnapshot } from "../../wire/generated";
import { fromThree, toThree, turnToThree } from "../axes";
import type { Pick, Ray } from "../pick";
import { dot } from "../shapes/shape";
import type { Ball } from "../things/sight";
import type { Model } from "./model";

/** From a model's axes to the scene's. Both are right-handed with +Z south, so nothing is mirrored. */
export function matrixOf({ Position, Rotation, ScaleXyz: { X, Y, Z } }: PropSnapshot): Matrix4 {
  return new Matrix4().compose(toThree(Position), turnToThree(Rotation), new Vector3(X, Y, Z));
}

export class Placed implements Ball {
  readonly matrix: Matrix4;
  readonly centre: Vec;
  readonly radiusM: number;

  constructor(
    readonly prop: PropSnapshot,
    readonly model: Model,
  ) {
    this.matrix = matrixOf(prop);
    const { center, radius } = model.box.getBoundingSphere(new Sphere()).applyMatrix4(this.matrix);
    [this.centre, this.radiusM] = [fromThree(center), radius];
  }

  cast({ origin, direction, lengthM }: Ray): Pick | null {
    const back = this.matrix.clone().invert();
    const ray = new ModelRay(toThree(origin), toThree(direction));
    const end = ray.at(lengthM, new Vector3()).applyMatrix4(back);
    const hit = this.model.cast(ray.applyMatrix4(back), end.distanceTo(ray.origin));
    if (!hit) return null;
    const point = fromThree(hit.point.applyMatrix4(this.matrix));
    const across = fromThree(hit.normal.transformDirection(back.transpose()));
    const normal = dot(across, direction) > 0 ? scaled(across, -1) : across;
    return {
      point,
      normal,
      distanceM: length(subtract(point, origin)),
      entity: null,
      part: null,
      prop: this.prop,
    };
  }
}
