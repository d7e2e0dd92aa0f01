/** A prop's model as it looks from far above. */
import { Ray, Vector3 } from "three";
import { bearingOf, clamp } from "../../model/space";
import type { Model } from "../../view/props/model";
import type { PropSnapshot } from "../../wire/generated";

const PIXELS_PER_M = 2;
const [FEWEST_PIXELS, MOST_PIXELS] = [16, 192];
const DOWN = new Vector3(0, -1, 0);
const TO_LIGHT = new Vector3(-1, 2, -1).normalize();
// A drop of this many pixels' widths is a wall, and is drawn as a line.
const WALL_PIXELS = 2;
const pictures = new WeakMap<Model, HTMLCanvasElement>();

/** The pen is in metres from the prop's position, with north as +y. */
export function paintRoofs(pen: CanvasRenderingContext2D, prop: PropSnapshot, model: Model): void {
  const picture = pictures.get(model) ?? pictureOf(model, prop.ScaleM);
  pictures.set(model, picture);
  const { min, max } = model.box;
  pen.rotate(-bearingOf(prop.Rotation));
  pen.scale(prop.ScaleXyz.X, -prop.ScaleXyz.Z);
  pen.drawImage(picture, min.x, min.z, max.x - min.x, max.z - min.z);
}

function pictureOf(model: Model, scale: number): HTMLCanvasElement {
  const [{ min, max }, size] = [model.box, model.box.getSize(new Vector3())];
  const pixels = (across: number) =>
    Math.ceil(clamp(across * scale * PIXELS_PER_M, FEWEST_PIXELS, MOST_PIXELS));
  const [width, height] = [pixels(size.x), pixels(size.z)];
  const [stepX, stepZ] = [size.x / width, size.z / height];
  const hits = Array.from({ length: width * height }, (_, at) => {
    const [x, z] = [min.x + ((at % width) + 0.5) * stepX, min.z + (Math.floor(at / width) + 0.5) * stepZ];
    return model.cast(new Ray(new Vector3(x, max.y + 1, z), DOWN), size.y + 2);
  });
  const topAt = (x: number, z: number) =>
    (x < 0 || x >= width ? null : hits[z * width + x])?.point.y ?? -Infinity;

  const image = new ImageData(width, height);
  for (const [at, hit] of hits.entries()) {
    if (!hit) continue;
    const [x, z] = [at % width, Math.floor(at / width)];
    const lowest = Math.min(topAt(x - 1, z), topAt(x + 1, z), topAt(x, z - 1), topAt(x, z + 1));
    const isEdge = hit.point.y - lowest > WALL_PIXELS * Math.max(stepX, stepZ);
    const light = isEdge ? 0.25 : 0.55 + 0.55 * Math.abs(hit.normal.dot(TO_LIGHT));
    const { r, g, b } = hit.colour.multiplyScalar(light).convertLinearToSRGB();
    image.data.set([255 * r, 255 * g, 255 * b, 255], 4 * at);
  }
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}
