/** The colours of the sky and of its light, from the heights of the sun and the moon. */
import { Color, MathUtils, type Vector3 } from "three";
import type { Heavens } from "../../model/heavens";
import { toThree } from "../axes";

const { smoothstep, radToDeg } = MathUtils;

/** The sky is painted in the screen's colour space. */
const paint = (hex: string): Color => new Color(hex).convertLinearToSRGB();
const light = (hex: string, strength: number): Color => new Color(hex).multiplyScalar(strength);

const DAY = {
  horizon: paint("#d3e4ee"),
  zenith: paint("#4a8fdc"),
  /** Of the horizon beneath the sun. */
  glow: paint("#d3e4ee"),
  disc: paint("#fffae6"),
  cloud: paint("#fffefa"),
  cloudShade: paint("#ccd9eb"),
  sunlight: light("#ffefd2", 0.88),
  fromAbove: light("#c9d8f2", 0.68),
  fromBelow: light("#fff3e2", 0.68),
  bounce: light("#f2f1ff", 0.18),
};
export type Palette = typeof DAY;

// Weaker, or the ground would be bleached.
const OVERHEAD: Palette = { ...DAY, sunlight: light("#ffefd2", 0.62) };
const GOLDEN: Palette = {
  horizon: paint("#e0d9d2"),
  zenith: paint("#4f86cc"),
  glow: paint("#ffdca0"),
  disc: paint("#fff0c4"),
  cloud: paint("#fff0d8"),
  cloudShade: paint("#c2bdd0"),
  sunlight: light("#ffcf94", 1.1),
  fromAbove: light("#d0d2ec", 0.62),
  fromBelow: light("#ffe4c8", 0.55),
  bounce: light("#dfe0ff", 0.16),
};
const SUNSET: Palette = {
  horizon: paint("#c9a5b0"),
  zenith: paint("#44609f"),
  glow: paint("#ffa04e"),
  disc: paint("#ffcf85"),
  cloud: paint("#ffb98e"),
  cloudShade: paint("#8f7ba2"),
  sunlight: light("#ff9a55", 0.95),
  fromAbove: light("#cdbfe0", 0.5),
  fromBelow: light("#f5c9b4", 0.4),
  bounce: light("#c9c8ff", 0.13),
};
const TWILIGHT: Palette = {
  horizon: paint("#625f92"),
  zenith: paint("#1f2f66"),
  glow: paint("#e2744c"),
  disc: paint("#d86a48"),
  cloud: paint("#b06c84"),
  cloudShade: paint("#443f6e"),
  sunlight: light("#000000", 0),
  fromAbove: light("#aeb0ee", 0.33),
  fromBelow: light("#b9a6d0", 0.23),
  bounce: light("#aab4ff", 0.08),
};
// Far brighter than a real night, so that it is as easy to play in as the day.
const NIGHT: Palette = {
  horizon: paint("#1f2d50"),
  zenith: paint("#070d24"),
  glow: paint("#1f2d50"),
  disc: paint("#000000"),
  cloud: paint("#2c3858"),
  cloudShade: paint("#161e38"),
  sunlight: light("#000000", 0),
  fromAbove: light("#a3b8f0", 0.21),
  fromBelow: light("#98a6d8", 0.14),
  bounce: light("#aabcff", 0.07),
};

/** By the sun's height in degrees. */
const PALETTES: readonly (readonly [number, Palette])[] = [
  [-14, NIGHT],
  [-5, TWILIGHT],
  [1, SUNSET],
  [8, GOLDEN],
  [20, DAY],
  [38, DAY],
  [80, OVERHEAD],
];
const FULL_MOON = light("#c4d4ff", 0.26);
const MOONS_GLINT = paint("#dfe8ff");
// Both lights are out at this height of the sun, so shadows never jump from one to the other.
const HANDOVER_DEG = -3;
// A lower light would stretch the shadow map's texels to metres.
const LOWEST_LIGHT = 0.08;

/** Directions are in three.js's axes. */
export interface Lighting {
  readonly palette: Palette;
  readonly toSun: Vector3;
  readonly toMoon: Vector3;
  /** Whichever of the two casts shadows. */
  readonly toLight: Vector3;
  readonly direct: Color;
  /** Of that light on the sea. */
  readonly glint: Color;
  /** From 0 to 1, as are the rest. */
  readonly moonlight: number;
  readonly lamps: number;
  readonly darkness: number;
}

export function lightingOf({ sun, moon }: Pick<Heavens, "sun" | "moon">): Lighting {
  const [toSun, toMoon] = [toThree(sun), toThree(moon)];
  const [sunDeg, moonDeg] = [heightDeg(toSun), heightDeg(toMoon)];
  const palette = paletteAt(sunDeg);
  const sunlight = smoothstep(sunDeg, HANDOVER_DEG, 1);
  const litShare = (1 - toSun.dot(toMoon)) / 2;
  const moonlight =
    (1 - smoothstep(sunDeg, -9, HANDOVER_DEG)) *
    smoothstep(moonDeg, -1, 6) *
    Math.sqrt(Math.max(litShare, 0));
  const [toLight, direct, glint, strength] =
    sunDeg > HANDOVER_DEG
      ? [toSun, palette.sunlight, palette.disc, sunlight]
      : [toMoon, FULL_MOON, MOONS_GLINT, moonlight];
  return {
    palette,
    toSun,
    toMoon,
    toLight: toLight.clone().setY(Math.max(toLight.y, LOWEST_LIGHT)).normalize(),
    direct: direct.clone().multiplyScalar(strength),
    glint: glint.clone().multiplyScalar(strength),
    moonlight,
    lamps: 1 - smoothstep(sunDeg, -5, 4),
    darkness: 1 - smoothstep(sunDeg, -14, -1),
  };
}

const heightDeg = ({ x, y, z }: Vector3): number => radToDeg(Math.atan2(y, Math.hypot(x, z)));

function paletteAt(sunDeg: number): Palette {
  const next = PALETTES.findIndex(([deg]) => deg > sunDeg);
  const [below, above] = [PALETTES[next - 1], PALETTES[next]];
  if (!below || !above) return above ? NIGHT : OVERHEAD;
  const share = MathUtils.inverseLerp(below[0], above[0], sunDeg);
  const blend = { ...DAY };
  for (const name of Object.keys(blend) as (keyof Palette)[])
    blend[name] = below[1][name].clone().lerp(above[1][name], share);
  return blend;
}
