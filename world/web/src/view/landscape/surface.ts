/** A chunk's ground as vertex data, in three.js's axes from the chunk's south-west corner. */
import { Color } from "three";
import { CELL_M, type Mirror, POINTS } from "../../model/mirror";
import { CHUNK_M, chunkKey, clamp } from "../../model/space";
import type { BiomeType, ChunkId } from "../../wire/generated";
import { noise } from "./noise";

export interface Surface {
  readonly positions: Float32Array;
  readonly normals: Float32Array;
  /** Linear red, green and blue. */
  readonly colours: Float32Array;
}

export const BIOME_COLOURS: Readonly<Record<BiomeType, Color>> = {
  Ocean: new Color("#cdbf94"),
  Beach: new Color("#e6d5a4"),
  Grassland: new Color("#86ad58"),
  Forest: new Color("#5f8c47"),
  Rock: new Color("#999289"),
  Snow: new Color("#e2e6ec"),
};

const CELLS = POINTS - 1;
const BLEND = [1 / 9, 2 / 9, 3 / 9, 2 / 9, 1 / 9];
const MARGIN = 2;
const WIDE = POINTS + 2 * MARGIN;
const MEADOW_M = 47;

/** Each cell is split from south-west to north-east, as on the server. */
export const TRIANGLES = Uint16Array.from(
  Array.from({ length: CELLS * CELLS }, (_, cell) => {
    const southWest = Math.floor(cell / CELLS) * POINTS + (cell % CELLS);
    const northEast = southWest + POINTS + 1;
    return [southWest, southWest + 1, northEast, southWest, northEast, northEast - 1];
  }).flat(),
);

export function surfaceOf(mirror: Mirror, id: ChunkId): Surface {
  const { heights, colours: unblended } = withMargin(mirror, id);
  const blended = blur(blur(unblended, 3), 3 * WIDE);
  const array = () => new Float32Array(POINTS * POINTS * 3);
  const [positions, normals, colours] = [array(), array(), array()];
  const height = (at: number) => heights[at] as number;
  for (let point = 0; point < POINTS * POINTS; point++) {
    const row = Math.floor(point / POINTS);
    const column = point % POINTS;
    const at = (row + MARGIN) * WIDE + column + MARGIN;
    const out = point * 3;
    positions[out] = column * CELL_M;
    positions[out + 1] = height(at);
    positions[out + 2] = -row * CELL_M;

    const eastRise = (height(at + 1) - height(at - 1)) / (2 * CELL_M);
    const northRise = (height(at + WIDE) - height(at - WIDE)) / (2 * CELL_M);
    const up = 1 / Math.sqrt(eastRise ** 2 + 1 + northRise ** 2);
    normals[out] = -eastRise * up;
    normals[out + 1] = up;
    normals[out + 2] = northRise * up;

    // Green ground is drier in some places than others, on a scale too broad for the shader's tile.
    const red = blended[at * 3] as number;
    const green = blended[at * 3 + 1] as number;
    const x = id.X * CHUNK_M + column * CELL_M;
    const z = id.Z * CHUNK_M + row * CELL_M;
    const dryness = (noise(x / MEADOW_M, z / MEADOW_M, 0) - 0.5) * Math.max(green - red, 0);
    colours[out] = red + dryness * 0.6;
    colours[out + 1] = green + dryness * 0.3;
    colours[out + 2] = blended[at * 3 + 2] as number;
  }
  return { positions, normals, colours };
}

/** The chunk's points and a border of its neighbours', so that both sides of an edge work out the same shading. */
function withMargin(mirror: Mirror, id: ChunkId): { heights: Float32Array; colours: Float32Array } {
  const around = [-1, 0, 1].flatMap((north) =>
    [-1, 0, 1].map((east) => mirror.chunks.get(chunkKey({ X: id.X + east, Z: id.Z + north }))?.heightmap),
  );
  const [heights, colours] = [new Float32Array(WIDE * WIDE), new Float32Array(WIDE * WIDE * 3)];
  for (let at = 0; at < WIDE * WIDE; at++) {
    const row = Math.floor(at / WIDE) - MARGIN;
    const column = (at % WIDE) - MARGIN;
    let north = Number(row > CELLS) - Number(row < 0);
    let east = Number(column > CELLS) - Number(column < 0);
    // Where there is no neighbour, the nearest edge stands in.
    if (!around[4 + 3 * north + east] && !around[4 + 3 * north]) north = 0;
    if (!around[4 + 3 * north + east]) east = 0;
    const point = clamp(row - north * CELLS, 0, CELLS) * POINTS + clamp(column - east * CELLS, 0, CELLS);
    const heightmap = around[4 + 3 * north + east];
    heights[at] = heightmap?.Heights[point] ?? 0;
    (BIOME_COLOURS[heightmap?.Biomes[point] as BiomeType] ?? BIOME_COLOURS.Grassland).toArray(
      colours,
      at * 3,
    );
  }
  return { heights, colours };
}

/** Along one axis. What it makes of the margin is never read. */
function blur(values: Float32Array, stride: number): Float32Array {
  const blurred = new Float32Array(values.length);
  for (let at = MARGIN * stride; at < values.length - MARGIN * stride; at++) {
    let sum = 0;
    for (let tap = 0; tap < BLEND.length; tap++)
      sum += (BLEND[tap] as number) * (values[at + (tap - MARGIN) * stride] as number);
    blurred[at] = sum;
  }
  return blurred;
}
