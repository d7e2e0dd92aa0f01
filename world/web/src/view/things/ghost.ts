import { Group } from "three";
import type { Mirror } from "../../model/mirror";
import { place } from "../../model/placement";
import { compose, ORIGIN } from "../../model/space";
import type { TransformComponent } from "../../wire/generated";
import { AS_DESIGNED, BakedParts } from "../shapes/baker";
import type { Piece } from "../shapes/design-object";
import { partMaterial } from "../shapes/materials";
import { Draping, Model, pointIn, type Stance } from "../shapes/model";
import type { Patterns } from "../shapes/patterns";
import type { Stage } from "../stage";
import { stand } from "./layer";

/** A see-through design that is not in the world. */
export interface Ghost {
  /** Null hides it. */
  moveTo(transform: TransformComponent | null, isAllowed: boolean): void;
  dispose(): void;
}

const ALLOWED = { colour: "#b4ffcf", glow: "#1d7a45" };
const REFUSED = { colour: "#ff8a7a", glow: "#8f1a10" };
const OPACITY = 0.65;
// After the sea, the glass and all else that is seen through.
const DRAWN_AT = 10;

export function newGhost(pieces: readonly Piece[], stage: Stage, patterns: Patterns, mirror: Mirror): Ghost {
  // Its depth is drawn first, so that only its nearest face shows and not all that is inside it.
  const depth = partMaterial(patterns, "baked", { transparent: true, colorWrite: false });
  const skin = partMaterial(patterns, "baked", { transparent: true, opacity: OPACITY, depthWrite: false });
  const group = new Group();
  const shown = pieces.map((piece) => ({
    piece,
    model: new Model(piece.visual, patterns),
    baked: [] as BakedParts[],
  }));
  stage.scene.add(group);

  function standAt(root: Stance): void {
    for (const each of shown) {
      const { piece, model } = each;
      const stance = {
        position: pointIn(root, piece.offset),
        rotation: compose(root.rotation, piece.rotation),
        scale: 1,
      };
      if (each.baked.length === 0 || model.followsGround) {
        const draping = new Draping(stance, (x, z) => mirror.groundHeight(x, z));
        const parts = model.lay(place(piece.visual.Parts), {}, draping);
        for (const old of each.baked) old.discard();
        each.baked = [depth, skin].map((material, pass) => {
          const baked = new BakedParts(parts, { opaque: material, glass: material });
          baked.renderOrder = DRAWN_AT + pass;
          return baked;
        });
        group.add(...each.baked);
      }
      for (const baked of each.baked) stand(baked, stance, ORIGIN);
    }
  }

  return {
    moveTo(transform, isAllowed) {
      const { colour, glow } = isAllowed ? ALLOWED : REFUSED;
      skin.color.set(colour);
      skin.emissive.set(glow);
      group.visible = transform !== null;
      if (transform) standAt({ ...AS_DESIGNED, position: transform.Position, rotation: transform.Rotation });
      stage.requestFrame();
    },
    dispose() {
      for (const { model, baked } of shown.splice(0)) {
        for (const each of baked) each.discard();
        model.dispose();
      }
      depth.dispose();
      skin.dispose();
      group.removeFromParent();
      stage.requestFrame();
    },
  };
}
