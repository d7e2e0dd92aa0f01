/** A drawing as one square tile of pixels. */

export const TILE_PX = 256;

const ROOT = /(<(?:[\w.-]+:)?svg)((?:[^>"']|"[^"]*"|'[^']*')*)>/;
const ATTRIBUTE = /\s([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')/g;
const SIZING = new Set(["width", "height", "viewBox", "preserveAspectRatio"]);
const UNSIZED = 100;

/** The drawing stretched to fill a square, and the width over height that undoes that. */
export function squared(svg: string): { svg: string; aspect: number } {
  let aspect = 1;
  const resized = svg.replace(/<!--[\s\S]*?-->/g, "").replace(ROOT, (_, opening: string, rest: string) => {
    const given = new Map<string, string>();
    const kept = rest.replace(ATTRIBUTE, (whole, name: string, double?: string, single?: string) => {
      given.set(name, double ?? single ?? "");
      return SIZING.has(name) ? "" : whole;
    });
    const [x, y, width, height] = viewOf(given);
    aspect = width / height;
    const sizing = `width="${TILE_PX}" height="${TILE_PX}" viewBox="${x} ${y} ${width} ${height}"`;
    return `${opening} ${sizing} preserveAspectRatio="none"${kept}>`;
  });
  return { svg: resized, aspect };
}

function viewOf(given: ReadonlyMap<string, string>): [number, number, number, number] {
  const numbers = given.get("viewBox")?.match(/[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?/gi) ?? [];
  const [x = 0, y = 0, width = 0, height = 0] = numbers.map(Number);
  if (width > 0 && height > 0) return [x, y, width, height];
  const side = (name: string) => Math.abs(Number.parseFloat(given.get(name) ?? "")) || UNSIZED;
  return [0, 0, side("width"), side("height")];
}

/** Rows from the top, over white, so that bare tile leaves a part its own colour. Null if it cannot be drawn. */
export async function rasterise(squareSvg: string): Promise<Uint8ClampedArray | null> {
  const image = new Image();
  const canvas = Object.assign(document.createElement("canvas"), { width: TILE_PX, height: TILE_PX });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context) return null;
  try {
    image.src = `data:image/svg+xml,${encodeURIComponent(squareSvg)}`;
    await image.decode();
    context.fillStyle = "white";
    context.fillRect(0, 0, TILE_PX, TILE_PX);
    context.drawImage(image, 0, 0, TILE_PX, TILE_PX);
    return context.getImageData(0, 0, TILE_PX, TILE_PX).data;
  } catch {
    return null;
  }
}
