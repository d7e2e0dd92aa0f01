/** Whether a change to something could show on the screen. */
import { Frustum, Matrix4, Sphere } from "three";
import { levelDistance, type Vec } from "../../model/space";
import { toThree } from "../axes";
import type { Stage } from "../stage";

// How far a shadow may fall from its thing, in the thing's radii.
const SHADOW_REACH = 3;

export interface Ball {
  readonly centre: Vec;
  readonly radiusM: number;
}

export class Sight {
  private readonly frustum = new Frustum();
  private readonly matrix = new Matrix4();
  private readonly sphere = new Sphere();

  constructor(
    private readonly stage: Stage,
    readonly focus: () => Vec,
  ) {}

  /** For when the camera has moved. */
  update(): void {
    const { projectionMatrix, matrixWorldInverse } = this.stage.camera;
    this.frustum.setFromProjectionMatrix(this.matrix.multiplyMatrices(projectionMatrix, matrixWorldInverse));
  }

  isClearOfHaze({ centre, radiusM }: Ball): boolean {
    return levelDistance(centre, this.focus()) - radiusM < this.stage.quality.sightM;
  }

  sees(ball: Ball): boolean {
    return this.isClearOfHaze(ball) && this.isInFrame(ball);
  }

  /** It, or its shadow. */
  isInFrame(ball: Ball): boolean {
    toThree(ball.centre, this.sphere.center);
    this.sphere.radius = ball.radiusM * (this.stage.quality.hasShadows ? SHADOW_REACH : 1);
    return this.frustum.intersectsSphere(this.sphere);
  }
}
