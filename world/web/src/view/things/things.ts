import type { Game } from "../../game";
import type { Turn, Vec } from "../../model/space";
import type {
  AssetPart,
  EntitySnapshot,
  ProceduralAssetDefinition,
  TransformComponent,
} from "../../wire/generated";
import type { Pick, Ray } from "../pick";
import type { Stage } from "../stage";

/** Whether a ray stops at this part. */
export type RayFilter = (entity: EntitySnapshot, part: AssetPart) => boolean;

/** A design, or one that it includes, in the root's frame. */
export interface Piece {
  readonly visual: ProceduralAssetDefinition;
  readonly offset: Vec;
  readonly rotation: Turn;
}

/** A see-through design that is not in the world. */
export interface Ghost {
  /** Null hides it. */
  moveTo(transform: TransformComponent | null, isAllowed: boolean): void;
  dispose(): void;
}

/** Every entity in view. It highlights `game.selected`. */
export class Things {
  constructor(_stage: Stage, _game: Game) {}

  /** Everything whose design has arrived is drawn as it should be. */
  get isSettled(): boolean {
    return true;
  }

  cast(_ray: Ray, _filter?: RayFilter): Pick | null {
    return null;
  }

  /** The box round an entity's design, in its own frame and at its scale, once the design has arrived. */
  boundsOf(_entity: EntitySnapshot): { low: Vec; high: Vec } | null {
    return null;
  }

  /** Leaves one entity undrawn, for a camera that is inside it. */
  hide(_entity: string | null): void {}

  ghost(_pieces: readonly Piece[]): Ghost {
    return { moveTo() {}, dispose() {} };
  }
}
