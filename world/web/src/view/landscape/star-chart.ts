/** The stars, in a frame that is fixed among them: X toward the equinox of 2000, and Z toward the ecliptic's pole. */
import { MathUtils, Matrix3, Matrix4, Vector3 } from "three";
import type { Heavens } from "../../model/heavens";
import { toThree } from "../axes";
import bright from "./bright-stars.json";
import { hash } from "./noise";

const OBLIQUITY_IN_2000_RAD = MathUtils.degToRad(23.4393);
const FAINT_STARS = 5000;
const [BRIGHTEST_MADE_UP, FAINTEST] = [4, 6.4];

export interface Star {
  readonly at: Vector3;
  readonly magnitude: number;
  /** B − V: 0 is blue-white, and 1.5 is orange. */
  readonly redness: number;
}

export function charted(ascensionDeg: number, declinationDeg: number): Vector3 {
  const [ascension, declination] = [MathUtils.degToRad(ascensionDeg), MathUtils.degToRad(declinationDeg)];
  return new Vector3(Math.cos(ascension), Math.sin(ascension), 0)
    .multiplyScalar(Math.cos(declination))
    .setZ(Math.sin(declination))
    .applyAxisAngle(new Vector3(1, 0, 0), -OBLIQUITY_IN_2000_RAD);
}

const [GALAXYS_HEART, GALAXYS_POLE] = [charted(266.405, -28.936), charted(192.859, 27.128)];

/** From the Milky Way's frame, whose X is its heart and Z its pole. */
export const GALAXY_TO_CHART = new Matrix3().setFromMatrix4(
  new Matrix4().makeBasis(GALAXYS_HEART, GALAXYS_POLE.clone().cross(GALAXYS_HEART), GALAXYS_POLE),
);

export function chartToSky(heavens: Heavens): Matrix3 {
  const [x, y, z] = [heavens.star(0, 0), heavens.star(90, 0), heavens.star(0, 90)];
  return new Matrix3().setFromMatrix4(new Matrix4().makeBasis(toThree(x), toThree(y), toThree(z)));
}

/** The bright ones are real. The faint ones are made up, the same for everybody, and crowd toward the Milky Way. */
export function allStars(): Star[] {
  const real = bright.stars.map(([ascension = 0, declination = 0, magnitude = 0, redness = 0]) => ({
    at: charted(ascension, declination),
    magnitude,
    redness,
  }));
  return [...real, ...Array.from({ length: FAINT_STARS }, (_, index) => faintStar(index))];
}

function faintStar(index: number): Star {
  const chance = (which: number) => hash(index, which, 0);
  const height = (2 * chance(0) - 1) * (index % 3 === 0 ? 0.35 * chance(1) : 1);
  const [round, level] = [2 * Math.PI * chance(2), Math.sqrt(1 - height * height)];
  return {
    at: new Vector3(level * Math.cos(round), level * Math.sin(round), height).applyMatrix3(GALAXY_TO_CHART),
    // Each magnitude has about three times the stars of the one before.
    magnitude: Math.max(FAINTEST + 2 * Math.log10(chance(3)), BRIGHTEST_MADE_UP),
    redness: 1.3 * chance(4) - 0.1,
  };
}
