/**
 * Puts a design's patterns into the server's pictures of it. The design is drawn unlit, with its patterns and
 * without, and the difference is added to the picture, which so keeps its light, outlines, scales and person.
 */
import { fetchPieces, type PictureCamera, type Plan } from "./plan";
import { Unlit } from "./unlit";

const MOST_ENLARGEMENT = 2;
// Keeps the light's estimate steady where a part is nearly black.
const [USUAL_LIGHT, NEARLY_BLACK] = [0.85, 12];

async function redrawAll(views: HTMLElement): Promise<void> {
  const plan: Plan = JSON.parse(views.dataset.redrawing ?? "");
  const unlit = await Unlit.of(plan.colours, () => fetchPieces(plan));
  if (!unlit) return;
  try {
    for (const picture of views.querySelectorAll("img")) {
      const camera = plan.cameras[picture.dataset.view ?? ""];
      if (camera) await redraw(picture, camera, unlit);
    }
  } finally {
    unlit.dispose();
  }
}

async function redraw(picture: HTMLImageElement, camera: PictureCamera, unlit: Unlit): Promise<void> {
  await picture.decode();
  const enlargement = Math.min(
    Math.ceil((picture.clientWidth * devicePixelRatio) / camera.size[0]) || 1,
    MOST_ENLARGEMENT,
  );
  const [width, height] = [camera.size[0] * enlargement, camera.size[1] * enlargement];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context) return;
  context.drawImage(picture, 0, 0, width, height);
  const [lit, { patterned, plain }] = [
    context.getImageData(0, 0, width, height),
    unlit.draw(camera, width, height),
  ];
  addPatterns(lit.data, patterned, plain);
  context.putImageData(lit, 0, 0);
  picture.src = canvas.toDataURL();
  picture.alt += ", with its patterns";
}

function addPatterns(lit: Uint8ClampedArray, patterned: Uint8Array, plain: Uint8Array): void {
  for (let pixel = 0; pixel < lit.length; pixel += 4) {
    let [seen, painted] = [USUAL_LIGHT * NEARLY_BLACK, NEARLY_BLACK];
    for (let at = pixel; at < pixel + 3; at++) {
      seen += lit[at] as number;
      painted += plain[at] as number;
    }
    const light = Math.min(seen / painted, 1.1);
    for (let at = pixel; at < pixel + 3; at++)
      lit[at] = (lit[at] as number) + light * ((patterned[at] as number) - (plain[at] as number));
  }
}

const views = document.querySelector<HTMLElement>("[data-redrawing]");
// Whatever goes wrong, the server's pictures are still there.
if (views) redrawAll(views).catch((error) => console.warn("The patterns could not be drawn:", error));
