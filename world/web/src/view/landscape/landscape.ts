import type { Game } from "../../game";
import type { Pick, Ray } from "../pick";
import type { Stage } from "../stage";

/** The ground, the sea, the sky and the light. */
export class Landscape {
  constructor(_stage: Stage, _game: Game) {}

  /** Where a ray meets the ground or the sea. */
  cast(_ray: Ray): Pick | null {
    return null;
  }
}
