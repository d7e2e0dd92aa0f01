import { POINTS } from "../../model/mirror";
import { clamp } from "../../model/space";
import type { BiomeType, HeightmapSnapshot } from "../../wire/generated";

type Rgb = readonly [number, number, number];

// Paler than the world's, so that what is built stands out.
const LAND: Readonly<Record<BiomeType, Rgb>> = {
  Ocean: [232, 219, 176],
  Beach: [232, 219, 176],
  Grassland: [172, 201, 132],
  Forest: [139, 176, 112],
  Rock: [176, 170, 161],
  Snow: [238, 241, 245],
};
const SHALLOWS: Rgb = [146, 205, 216];
const DEEPS: Rgb = [78, 142, 190];
const DEEP_M = 12;
const SHADE_PER_M_RISE = 0.22;

/** A pixel for each of the heightmap's points, north up, lit from the north-west as maps are. */
export function reliefOf({ Heights: heights, Biomes: biomes }: HeightmapSnapshot): HTMLCanvasElement {
  const image = new ImageData(POINTS, POINTS);
  const rise = (point: number, index: number, stride: number) => {
    const [back, on] = [Number(index > 0), Number(index < POINTS - 1)];
    return ((heights[point + on * stride] ?? 0) - (heights[point - back * stride] ?? 0)) / (back + on);
  };
  heights.forEach((height, point) => {
    const [row, column] = [Math.floor(point / POINTS), point % POINTS];
    const slope = rise(point, column, 1) - rise(point, row, POINTS);
    const light = 1 + clamp(slope * SHADE_PER_M_RISE, -0.35, 0.15);
    const land = LAND[biomes[point] as BiomeType] ?? LAND.Grassland;
    const depth = Math.min(-height / DEEP_M, 1);
    const at = 4 * ((POINTS - 1 - row) * POINTS + column);
    for (const channel of [0, 1, 2] as const)
      image.data[at + channel] =
        height < 0 ? SHALLOWS[channel] + (DEEPS[channel] - SHALLOWS[channel]) * depth : land[channel] * light;
    image.data[at + 3] = 255;
  });
  const canvas = Object.assign(document.createElement("canvas"), { width: POINTS, height: POINTS });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}
