/** Reads a glTF binary. This module and its libraries are fetched only by a page that meets a prop. */
import { Texture } from "three";
import { GLTFLoader, type GLTFParser } from "three/addons/loaders/GLTFLoader.js";
import { coatsOf } from "./coats";
import { Model } from "./model";

const SHOWN_MAPS = ["map", "emissiveMap"];

export async function readModel(file: ArrayBuffer): Promise<Model> {
  const { scene, scenes } = await new GLTFLoader().register(selfContained).parseAsync(file, "");
  const coats = coatsOf(scene ?? scenes[0]);
  if (coats.length === 0) throw new Error("it has no triangles");
  return new Model(coats);
}

/** The loader would fetch even embedded data, by `blob:` and `data:` addresses, which the page's policy forbids. */
function selfContained(parser: GLTFParser): { name: string } {
  const [loadBuffer, assignTexture] = [parser.loadBuffer.bind(parser), parser.assignTexture.bind(parser)];
  const bitmaps = new Map<number, Promise<ImageBitmap>>();
  const decode = async ({ uri, bufferView }: { uri?: string; bufferView: number }) => {
    const bytes = uri === undefined ? await parser.getDependency("bufferView", bufferView) : embedded(uri);
    return createImageBitmap(new Blob([bytes]), { premultiplyAlpha: "none", colorSpaceConversion: "none" });
  };
  parser.loadBuffer = async (index) => {
    const { uri } = parser.json.buffers[index];
    return uri === undefined ? loadBuffer(index) : embedded(uri);
  };
  parser.loadImageSource = async (index) => {
    const bitmap = bitmaps.get(index) ?? decode(parser.json.images[index]);
    bitmaps.set(index, bitmap);
    return Object.assign(new Texture(await bitmap), { needsUpdate: true });
  };
  parser.assignTexture = async (parameters, name, ...rest) =>
    SHOWN_MAPS.includes(name) ? assignTexture(parameters, name, ...rest) : null;
  return { name: "self-contained" };
}

function embedded(uri: string): ArrayBuffer {
  const head = /^data:[^,]*;base64,/i.exec(uri)?.[0];
  if (!head) throw new Error("it refers to another file");
  return Uint8Array.from(atob(uri.slice(head.length)), (letter) => letter.charCodeAt(0)).buffer;
}
