import type { Game } from "../game";
import { add, type Vec, vec } from "../model/space";
import type { View } from "../view/view";

/** The camera, and walking by pointer, keys and touch. */
export class Controls {
  /** The compass bearing that the camera looks along. */
  bearingRad = 0;

  constructor(
    private readonly game: Game,
    private readonly view: View,
  ) {
    view.stage.aiming.on(() => {
      if (game.body) game.focus = game.transformOf(game.body).Position;
      view.stage.look(add(game.focus, vec(0, 6, -12)), add(game.focus, vec(0, 1.5, 0)));
    });
  }

  /** Walks the body toward a point, or takes a spectator's view there. */
  goTo(point: Vec): void {
    const body = this.game.body;
    if (body) void this.game.attempt({ action: "move_entity", Entity: body.Id, Destination: point });
    else this.game.focus = point;
  }

  /** Puts the camera at once at a bearing, an angle above the level and a distance from the focus. */
  frame(bearingRad: number, _pitchRad: number, _distanceM: number): void {
    this.bearingRad = bearingRad;
    this.view.stage.requestFrame();
  }
}
