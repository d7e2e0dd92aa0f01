/** A design's bare colours through the pictures' cameras: with its patterns, and as the server paints it. */
import { AmbientLight, OrthographicCamera, Plane, Scene, Vector3, WebGLRenderer } from "three";
import { length, scaled, subtract } from "../model/space";
import { toThree } from "../view/axes";
import { type DesignObject, designObject, type Piece } from "../view/shapes/design-object";
import { paintOf } from "../view/shapes/palette";
import type { AssetPart } from "../wire/generated";
import type { PictureCamera, Plan } from "./plan";

export class Unlit {
  private constructor(
    private readonly renderer: WebGLRenderer,
    private readonly patterned: DesignObject,
    private readonly plain: DesignObject,
  ) {}

  /** Null if the browser has no WebGL. */
  static async of(colours: Plan["colours"], fetchPieces: () => Promise<Piece[]>): Promise<Unlit | null> {
    const canvas = document.createElement("canvas");
    const context = canvas.getContext("webgl2", { antialias: true });
    if (!context) return null;
    const pieces = await fetchPieces();
    const patterned = await new Promise<DesignObject>((resolve) => {
      const settle = () => design.isSettled && resolve(design);
      const design = designObject(pieces, settle);
      settle();
    });
    const plain = designObject(
      pieces.map((piece) => withoutPatterns(piece, colours)),
      () => {},
    );
    return new Unlit(new WebGLRenderer({ canvas, context }), patterned, plain);
  }

  draw(view: PictureCamera, width: number, height: number): Record<"patterned" | "plain", Uint8Array> {
    const { renderer } = this;
    renderer.setSize(width, height, false);
    renderer.setClearColor(0xffffff);
    renderer.clippingPlanes = view.hidesUnderground
      ? [new Plane(new Vector3(0, 1, 0), view.metresPerPixel / 10)]
      : [];
    const camera = cameraOf(view, this.plain);
    const pixelsOf = ({ object }: DesignObject) => {
      renderer.render(new Scene().add(object, new AmbientLight(0xffffff, Math.PI)), camera);
      const [context, upward] = [renderer.getContext(), new Uint8Array(4 * width * height)];
      context.readPixels(0, 0, width, height, context.RGBA, context.UNSIGNED_BYTE, upward);
      return fromTheTop(upward, 4 * width);
    };
    return { patterned: pixelsOf(this.patterned), plain: pixelsOf(this.plain) };
  }

  dispose(): void {
    for (const each of [this.patterned, this.plain, this.renderer]) each.dispose();
    this.renderer.forceContextLoss();
  }
}

function withoutPatterns(piece: Piece, colours: Plan["colours"]): Piece {
  const painted = (part: AssetPart): AssetPart => {
    const [own, drawn] = [paintOf(part), colours[part.Surface ?? ""]];
    if (!drawn) return part;
    const channel = (index: 0 | 1 | 2) => (own[index] / 255) * drawn[index];
    const Colour = {
      IsValid: true,
      Red: channel(0),
      Green: channel(1),
      Blue: channel(2),
      Alpha: own[3] / 255,
    };
    return { ...part, Surface: null, Colour };
  };
  return { ...piece, visual: { ...piece.visual, Parts: piece.visual.Parts.map(painted) } };
}

function cameraOf(
  { direction, up, centre, metresPerPixel, size }: PictureCamera,
  { low, high }: DesignObject,
): OrthographicCamera {
  const [across, above] = [(size[0] * metresPerPixel) / 2, (size[1] * metresPerPixel) / 2];
  const reachM = length(subtract(high, low)) + length(subtract(centre, low));
  const camera = new OrthographicCamera(-across, across, above, -above, 0, 2 * reachM);
  toThree(subtract(centre, scaled(direction, reachM)), camera.position);
  toThree(up, camera.up);
  camera.lookAt(toThree(centre));
  return camera;
}

function fromTheTop(upward: Uint8Array, rowBytes: number): Uint8Array {
  const downward = new Uint8Array(upward.length);
  for (let at = 0; at < upward.length; at += rowBytes)
    downward.set(upward.subarray(at, at + rowBytes), upward.length - at - rowBytes);
  return downward;
}
