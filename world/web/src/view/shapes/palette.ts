import type { AssetMaterial, AssetPart } from "../../wire/generated";

/** Red, green, blue and alpha in sRGB, each from 0 to 255. */
export type Paint = readonly [number, number, number, number];

export const MATERIAL_COLOURS: Readonly<Record<AssetMaterial, string>> = {
  Grass: "#7aa957",
  ForestGrass: "#54833f",
  Wood: "#9a6b40",
  Leaves: "#478a45",
  Stone: "#a3a19b",
  Water: "#4d94c9",
  Metal: "#8f9aa6",
  White: "#ffffff",
  Black: "#26272b",
  Red: "#cc4036",
  Blue: "#3869c7",
  Yellow: "#f0cb42",
  Orange: "#e88630",
};

export const isGlass = (paint: Paint): boolean => paint[3] < 255;

export function paintOf({ Colour: colour, Material: material }: AssetPart): Paint {
  if (!colour) return paintFromHex(MATERIAL_COLOURS[material] ?? MATERIAL_COLOURS.White);
  const byte = (share: number) => Math.round(share * 255);
  return [byte(colour.Red), byte(colour.Green), byte(colour.Blue), byte(colour.Alpha)];
}

/** `#rgb`, `#rrggbb` or `#rrggbbaa`. */
export function paintFromHex(hex: string): Paint {
  const digits = (hex.length === 4 ? hex.slice(1).replace(/./g, "$&$&") : hex.slice(1)).padEnd(8, "f");
  const byte = (index: number) => Number.parseInt(digits.slice(2 * index, 2 * index + 2), 16);
  return [byte(0), byte(1), byte(2), byte(3)];
}
