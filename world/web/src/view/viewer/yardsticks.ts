/** What a design is measured against: a grid on the ground, and a person. */
import {
  type Box3,
  CapsuleGeometry,
  GridHelper,
  Group,
  Mesh,
  MeshLambertMaterial,
  SphereGeometry,
} from "three";

const PERSON_M = 1.75;
const PERSON_ROOM_M = 0.7;
const MOST_METRE_SQUARES = 60;
const [PERSON, LINE, STRONG_LINE] = [0xa4b0bf, 0xc5ced6, 0x8fa0ae];

export class Yardsticks {
  readonly object = new Group();
  readonly person = new Group();
  private readonly paint = new MeshLambertMaterial({ color: PERSON });
  private readonly bodyParts: Mesh[];
  private grid: GridHelper | null = null;

  constructor() {
    const limb = (x: number, bottom: number, top: number, radius: number) =>
      new Mesh(
        new CapsuleGeometry(radius, top - bottom - 2 * radius, 4, 10).translate(x, (top + bottom) / 2, 0),
        this.paint,
      );
    this.bodyParts = [
      new Mesh(new SphereGeometry(0.115, 14, 10).translate(0, PERSON_M - 0.115, 0), this.paint),
      limb(0, 0.78, 1.52, 0.17),
      ...[-1, 1].flatMap((side) => [
        limb(side * 0.085, 0, 0.98, 0.075),
        limb(side * 0.215, 0.78, 1.44, 0.05),
      ]),
    ];
    this.person.add(...this.bodyParts).scale.z = 0.8;
    this.object.add(this.person);
  }

  /** The person stands by the front corner, on the west. Squares are 1 m, or 10 m under a very wide design. */
  fit({ min, max }: Box3): void {
    this.person.position.set(min.x - PERSON_ROOM_M, 0, Math.min(min.z + 0.3, (min.z + max.z) / 2));
    this.grid?.removeFromParent().dispose();
    const widthM = 2 * Math.ceil(Math.max(max.x - min.x, max.z - min.z) / 2 + 2);
    const squareM = 10 ** Math.max(0, Math.ceil(Math.log10(widthM / MOST_METRE_SQUARES)));
    const squares = 2 * Math.ceil(widthM / squareM / 2);
    const grid = new GridHelper(squares * squareM, squares, STRONG_LINE, LINE);
    const middle = (low: number, high: number) => Math.round((low + high) / 2 / squareM) * squareM;
    grid.position.set(middle(min.x, max.x), -widthM / 4000, middle(min.z, max.z));
    this.grid = grid;
    this.object.add(grid);
  }

  dispose(): void {
    this.grid?.removeFromParent().dispose();
    this.paint.dispose();
    for (const { geometry } of this.bodyParts) geometry.dispose();
  }
}
