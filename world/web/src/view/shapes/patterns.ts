/** The drawings in use, each a layer of one texture. */
import {
  DataArrayTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  RepeatWrapping,
  SRGBColorSpace,
} from "three";
import type { SvgMaterial } from "../../wire/generated";
import { rasterise, squared, TILE_PX } from "./tile";

export const MOST_PATTERNS = 128;
const FIRST_LAYERS = 8;
const LAYER_BYTES = TILE_PX * TILE_PX * 4;
const ANISOTROPY = 8;

export interface Pattern {
  readonly layer: number;
  /** Width over height. */
  readonly aspect: number;
}

export class Patterns {
  /** A uniform, since the texture is replaced as it grows. */
  readonly texture = { value: textureOf(new Uint8Array(4), 1) };
  private pixels = new Uint8Array(0);
  // By text, since a design that has not been saved may give two drawings one id.
  private readonly held = new Map<string, Pattern & { uses: number }>();
  private loading = 0;

  constructor(private readonly onChange: () => void) {}

  get isSettled(): boolean {
    return this.loading === 0;
  }

  /** Null if there is no room. Otherwise it must be released. */
  acquire({ Svg: text }: SvgMaterial): Pattern | null {
    const known = this.held.get(text);
    if (known) {
      known.uses++;
      return known;
    }
    if (this.held.size === MOST_PATTERNS) return null;
    const taken = new Set([...this.held.values()].map(({ layer }) => layer));
    let layer = 0;
    while (taken.has(layer)) layer++;
    const { svg, aspect } = squared(text);
    const pattern = { layer, aspect, uses: 1 };
    this.held.set(text, pattern);
    this.blank(layer);
    this.loading++;
    void rasterise(svg).then((pixels) => {
      this.loading--;
      if (this.held.get(text) !== pattern) return;
      if (pixels) this.pixels.set(pixels, layer * LAYER_BYTES);
      this.texture.value.needsUpdate = true;
      this.onChange();
    });
    return pattern;
  }

  release({ Svg: text }: SvgMaterial): void {
    const pattern = this.held.get(text);
    if (pattern && --pattern.uses === 0) this.held.delete(text);
  }

  dispose(): void {
    this.held.clear();
    this.texture.value.dispose();
  }

  private blank(layer: number): void {
    if (layer * LAYER_BYTES >= this.pixels.length) {
      const grown = new Uint8Array(Math.max(2 * this.pixels.length, FIRST_LAYERS * LAYER_BYTES));
      grown.set(this.pixels);
      this.pixels = grown;
      this.texture.value.dispose();
      this.texture.value = textureOf(grown, TILE_PX);
    }
    this.pixels.fill(255, layer * LAYER_BYTES, (layer + 1) * LAYER_BYTES);
    this.texture.value.needsUpdate = true;
  }
}

function textureOf(pixels: Uint8Array, side: number): DataArrayTexture {
  const texture = new DataArrayTexture(pixels, side, side, pixels.length / (side * side * 4));
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.magFilter = LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.anisotropy = ANISOTROPY;
  texture.colorSpace = SRGBColorSpace;
  texture.needsUpdate = true;
  return texture;
}
