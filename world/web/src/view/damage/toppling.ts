/** Something that tips over the edge of its foot, until it lies on the ground. */
import {
  aboutAxis,
  add,
  between,
  clamp,
  compose,
  rotate,
  scaled,
  subtract,
  type Vec,
  vec,
} from "../../model/space";
import type { Stance } from "../shapes/model";
import { boxAround, cross, dot, unit } from "../shapes/shape";
import type { Floor } from "./outline";

const UP = vec(0, 1, 0);
const GRAVITY = 9.81;
// Of its height. What is lower than this is its foot.
const FOOT_SHARE = 0.1;
const STEP_RAD = Math.PI / 180;
const FURTHEST_RAD = 0.65 * Math.PI;
// A rod that is given a shove is down in about this many times √(height / g).
const FALL_TIME = 1.8;
const SHOVED_SHARE = 0.3;

export class Toppling {
  readonly durationS: number;
  private readonly axis: Vec;
  private readonly hinge: Vec;
  private readonly lyingRad: number;

  constructor(
    private readonly upright: Stance,
    outline: readonly Vec[],
    toward: Vec,
    floor: Floor,
  ) {
    const way = toward.X || toward.Z ? unit({ ...toward, Y: 0 }) : vec(0, 0, 1);
    const { low, high } = boxAround(outline);
    const [middle, side] = [between(low, high, 0.5), cross(UP, way)];
    // A post that is set in the ground tips where it comes out.
    const footY = Math.max(low.Y, floor(middle));
    const heightM = Math.max(high.Y - footY, 0);
    const isFoot = ({ Y }: Vec) => Y <= footY + FOOT_SHARE * heightM;
    const [edge = upright.position] = outline.filter(isFoot).sort((a, b) => dot(subtract(b, a), way));
    // Along the ground, so that it comes to lie flat across a slope.
    this.axis = unit({ ...side, Y: (floor(add(middle, side)) - floor(subtract(middle, side))) / 2 });
    this.hinge = { ...add(middle, scaled(way, dot(subtract(edge, middle), way))), Y: footY };
    this.durationS = FALL_TIME * Math.sqrt(heightM / GRAVITY);
    const upper = outline.filter((point) => !isFoot(point));
    const isClear = (radians: number) =>
      upper.map((point) => this.turned(point, radians)).every((point) => point.Y >= floor(point));
    let radians = 0;
    while (radians < FURTHEST_RAD && isClear(radians + STEP_RAD)) radians += STEP_RAD;
    this.lyingRad = radians;
  }

  stanceAt(seconds: number): Stance {
    const share = seconds < this.durationS ? clamp(seconds / this.durationS, 0, 1) : 1;
    const radians = this.lyingRad * (SHOVED_SHARE * share + (1 - SHOVED_SHARE) * share ** 3);
    const { position, rotation, scale } = this.upright;
    return {
      position: this.turned(position, radians),
      rotation: compose(aboutAxis(this.axis, radians), rotation),
      scale,
    };
  }

  private turned(point: Vec, radians: number): Vec {
    return add(this.hinge, rotate(aboutAxis(this.axis, radians), subtract(point, this.hinge)));
  }
}
