/** Smooth noise, the same in every browser. */
import { DataTexture, LinearFilter, LinearMipmapLinearFilter, RepeatWrapping } from "three";

const TEXELS = 256;
const CHANNEL_OCTAVES = [
  [4, 8, 16, 32, 64],
  [32, 64, 128],
  [8, 16, 32],
  [8, 16, 32],
];

/** From 0 to 1. */
export function hash(x: number, y: number, salt: number): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1) ^ Math.imul(salt + 1, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** From 0 to 1, with features one unit across. `period` is a power of two, or 0 for none. */
export function noise(x: number, y: number, salt: number, period = 0): number {
  const column = Math.floor(x);
  const row = Math.floor(y);
  const u = ease(x - column);
  const v = ease(y - row);
  const wrap = period - 1;
  const low =
    hash(column & wrap, row & wrap, salt) * (1 - u) + hash((column + 1) & wrap, row & wrap, salt) * u;
  const high =
    hash(column & wrap, (row + 1) & wrap, salt) * (1 - u) +
    hash((column + 1) & wrap, (row + 1) & wrap, salt) * u;
  return low + (high - low) * v;
}

const ease = (share: number): number => share * share * (3 - 2 * share);

/** A tile with broad patches in red, grain in green, and two unrelated swells in blue and alpha. */
export function noiseTexture(anisotropy: number): DataTexture {
  const bytes = new Uint8Array(TEXELS * TEXELS * 4);
  CHANNEL_OCTAVES.forEach((octaves, channel) => {
    for (let texel = 0; texel < TEXELS * TEXELS; texel++) {
      const x = (texel % TEXELS) / TEXELS;
      const y = Math.floor(texel / TEXELS) / TEXELS;
      let sum = 0.5;
      let weight = 0.55;
      for (const cells of octaves) {
        // Each octave is shifted, or their lattices would line up and show.
        sum += weight * (noise(x * cells + weight * 7, y * cells + weight * 3, cells + channel, cells) - 0.5);
        weight *= 0.58;
      }
      bytes[texel * 4 + channel] = Math.min(Math.max(sum, 0), 1) * 255;
    }
  });
  const texture = new DataTexture(bytes, TEXELS, TEXELS);
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.magFilter = LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.anisotropy = anisotropy;
  texture.needsUpdate = true;
  return texture;
}
