/** Moves the focus for somebody who has no body to follow. */
import type { Game } from "../game";
import { add, between, clamp, levelDistance, scaled, type Vec, vec } from "../model/space";
import { prefersStillness } from "../view/quality";
import type { View } from "../view/view";
import { ahead, eased } from "./orbit";

const GLIDE_RATE = 4;
const SLOWEST_M_PER_S = 4;
const WORLD_REACH_M = 100_000;
const STEP_M = 0.8;
const HEADROOM_M = 2.2;
const TALLEST_M = 200;

export class Spectator {
  private goal: Vec | null = null;

  constructor(
    private readonly game: Game,
    private readonly view: View,
  ) {
    game.session.tookBody.on(() => {
      this.goal = null;
    });
  }

  goTo(point: Vec): void {
    const isInSight = levelDistance(this.game.focus, point) < this.game.streaming.sightM;
    this.goal = isInSight && !prefersStillness() ? point : null;
    if (!this.goal) this.moveTo(point);
    this.view.stage.requestFrame();
  }

  /** An imported town may have a building on the spawn, whose inside is a poor first sight. True if it had. */
  climbOffTheSpawn(): boolean {
    const spawn = this.game.session.bootstrap.value?.SpawnPosition;
    if (!spawn || this.game.focus !== spawn) return false;
    const origin = add(spawn, vec(0, TALLEST_M, 0));
    const down = { origin, direction: vec(0, -1, 0), lengthM: TALLEST_M - HEADROOM_M };
    const roof = this.view.castAtBuilt(down, (_, part) => part.Solid);
    if (roof) this.moveTo(roof.point);
    return Boolean(roof);
  }

  /** Once a frame. The further out the camera is, the faster the keys move it. */
  advance(headingRad: number | null, cameraM: number, seconds: number): void {
    const focus = this.game.focus;
    if (headingRad !== null) {
      this.goal = null;
      const to = add(focus, scaled(ahead(headingRad), Math.max(SLOWEST_M_PER_S, cameraM) * seconds));
      this.moveTo({ ...to, Y: this.floorUnder(to) });
    } else if (this.goal) {
      const wayM = levelDistance(focus, this.goal);
      const leftM = eased(wayM, 0, GLIDE_RATE, seconds);
      this.moveTo(leftM === 0 ? this.goal : between(this.goal, focus, leftM / wayM));
      if (leftM === 0) this.goal = null;
    } else if (focus.Y < this.groundAt(focus)) this.moveTo(focus);
  }

  private moveTo({ X, Y, Z }: Vec): void {
    const to = vec(clamp(X, -WORLD_REACH_M, WORLD_REACH_M), Y, clamp(Z, -WORLD_REACH_M, WORLD_REACH_M));
    this.game.focus = { ...to, Y: Math.max(Y, this.groundAt(to)) };
    this.view.stage.requestFrame();
  }

  private groundAt(point: Vec): number {
    const groundY = this.game.mirror.groundHeight(point.X, point.Z);
    return groundY === null ? point.Y : Math.max(groundY, 0);
  }

  private floorUnder(point: Vec): number {
    const down = { origin: add(point, vec(0, STEP_M, 0)), direction: vec(0, -1, 0), lengthM: 2 * STEP_M };
    return this.view.castAtBuilt(down, (_, part) => part.Solid)?.point.Y ?? this.groundAt(point);
  }
}
