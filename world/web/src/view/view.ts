/** The drawn world, as the controls and the panels use it. */
import type { Game } from "../game";
import { drawnSurfaces } from "./figures/surfaces";
import { Labels } from "./labels/labels";
import { People } from "./labels/people";
import { lightLamps } from "./landscape/lamplight";
import { Landscape } from "./landscape/landscape";
import { nearer, type Pick, type Ray } from "./pick";
import { Props } from "./props/props";
import type { Quality } from "./quality";
import { Stage } from "./stage";
import { type RayFilter, Things } from "./things/things";

export class View {
  readonly stage: Stage;
  readonly landscape: Landscape;
  readonly things: Things;
  readonly props: Props;
  readonly people: People;

  constructor(canvas: HTMLCanvasElement, quality: Quality, game: Game) {
    this.stage = new Stage(canvas, quality, game.session.clock);
    this.landscape = new Landscape(this.stage, game);
    const surfaces = drawnSurfaces(
      game.mirror,
      (ray, filter) => this.castAtBuilt(ray, filter),
      () => game.focus,
    );
    this.things = new Things(this.stage, game, surfaces);
    this.props = new Props(this.stage, game);
    this.people = new People(game);
    this.stage.posing.on(() => lightLamps(this.things.withLamps, this.stage.camera.position, game.focus));
    new Labels(this, game);
    game.session.speed.subscribe(() => this.stage.requestFrame());
    game.session.ready.on(() => this.stage.requestFrame());
  }

  cast(ray: Ray, filter?: RayFilter): Pick | null {
    return nearer(this.castAtBuilt(ray, filter), this.landscape.cast(ray));
  }

  /** At things and props. A prop stops every ray. */
  castAtBuilt(ray: Ray, filter?: RayFilter): Pick | null {
    return nearer(this.things.cast(ray, filter), this.props.cast(ray));
  }
}
