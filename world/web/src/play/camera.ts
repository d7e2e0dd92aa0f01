/** Follows the body, or a spectator's focus, and keeps out of whatever is in the way. */
import type { Game } from "../game";
import { driveSeconds, driveSpeed } from "../model/driving";
import { Emitter } from "../model/emitter";
import { isTravelling } from "../model/motion";
import { add, clamp, facing, length, ORIGIN, rotate, scaled, subtract, type Vec, vec } from "../model/space";
import { prefersStillness } from "../view/quality";
import type { Frame } from "../view/stage";
import type { View } from "../view/view";
import type { AssetPart, EntitySnapshot } from "../wire/generated";
import { Chase, ON_FOOT_M } from "./chase";
import { eased, Orbit } from "./orbit";
import { screensTheView } from "./screens";

const OPENING = { bearingRad: -0.06, pitchRad: 0.22, distanceM: 12 };
const STREAMED_AHEAD_S = 2;
const PERSON_M = 1.75;
const EYE_SHARE = 0.86;
const RISE_RATE = 7;
const MOST_LAG_M = 1;
const RETURN_RATE = 3;
const OFF_A_WALL_M = 0.12;
const HIDES_BODY_WITHIN_M = 0.8;
// Under a walker's clearance, so that no feeler starts inside the wall that it stands against.
const WIDEST_FEELER_M = 0.135;
const FEELERS = [
  [0, 0],
  [-1, -1],
  [-1, 1],
  [1, -1],
  [1, 1],
] as const;

export class Camera {
  readonly orbit = new Orbit();
  readonly moved = new Emitter();
  private readonly chase = new Chase(this.orbit);
  private pivotY: number | null = null;
  /** How far out a wall has left it. */
  private heldAtM = Number.POSITIVE_INFINITY;
  private eye = ORIGIN;

  constructor(
    private readonly game: Game,
    private readonly view: View,
  ) {
    this.orbit.set(OPENING.bearingRad, OPENING.pitchRad, OPENING.distanceM);
    game.session.bodyId.subscribe((id) => {
      if (id) this.orbit.zoomTo(ON_FOOT_M);
      this.chase.reset();
      view.stage.requestFrame();
    });
    game.mirror.entityChanged.on((now) => {
      if (now && now === game.body) view.stage.requestFrame();
    });
  }

  frame(bearingRad: number, pitchRad: number, distanceM: number): void {
    this.orbit.set(bearingRad, pitchRad, distanceM);
    this.chase.lookRound();
    [this.pivotY, this.heldAtM] = [null, Number.POSITIVE_INFINITY];
    this.view.stage.requestFrame();
  }

  turn(byBearingRad: number, byPitchRad: number): void {
    this.orbit.turn(byBearingRad, byPitchRad);
    this.chase.lookRound();
    this.view.stage.requestFrame();
  }

  zoom(factor: number): void {
    this.orbit.zoom(factor, this.heldAtM);
    this.view.stage.requestFrame();
  }

  /** Moves the focus to the body, as it is drawn. */
  follow(body: EntitySnapshot, { ticks, seconds }: Frame): void {
    const [{ game, chase }, { things }, { riding, drive }] = [this, this.view, body.Components];
    const easingSeconds = prefersStillness() ? Number.POSITIVE_INFINITY : seconds;
    const ridden = riding && game.mirror.entities.get(riding.Entity);
    const box = ridden?.Components.rideable ? things.boundsOf(ridden) : null;
    chase.frame(box);
    if (ridden && box)
      chase.swingBehind(
        things.placeOf(ridden, ticks).Rotation,
        isTravelling(ridden.Components),
        seconds,
        easingSeconds,
      );
    const leadM = drive ? driveSpeed(drive, driveSeconds(drive, ticks)) * STREAMED_AHEAD_S : 0;
    game.streaming.lead = rotate(facing(drive?.Heading ?? 0), vec(0, 0, leadM));
    game.focus = chase.follow(things.placeOf(body, ticks).Position, riding?.Entity ?? null, easingSeconds);
    if (chase.isEasing) this.view.stage.requestFrame();
  }

  /** Once a frame, after the focus has been moved. */
  aim(seconds: number): void {
    const { game, orbit, view } = this;
    const body = game.body;
    const easingSeconds = prefersStillness() ? Number.POSITIVE_INFINITY : seconds;
    orbit.advance(easingSeconds);
    const heightM = (body && view.things.heightOf(body)) ?? PERSON_M;
    const head = add(game.focus, vec(0, Math.max(heightM * EYE_SHARE, 2 * OFF_A_WALL_M), 0));
    const pivot = this.pivotFor(head, seconds);
    const clearM = this.clearBehind(pivot, heightM * (1 - EYE_SHARE));
    const outM = Math.min(clearM, eased(Math.min(this.heldAtM, clearM), clearM, RETURN_RATE, easingSeconds));
    this.heldAtM = outM < orbit.distanceM ? outM : Number.POSITIVE_INFINITY;

    const eye = add(pivot, scaled(orbit.axes.back, outM));
    view.stage.look(eye, subtract(eye, orbit.axes.back));
    view.things.hide(body && outM < HIDES_BODY_WITHIN_M ? body.Id : null);
    if (length(subtract(eye, this.eye)) > 0) this.moved.emit();
    this.eye = eye;
    const isUnderWay = body && isTravelling(body.Components) && game.session.speed.value > 0;
    if (isUnderWay || orbit.isZooming || outM < clearM || this.pivotY !== head.Y) view.stage.requestFrame();
  }

  /** Its height trails the head's, which takes the jolt out of steps and lifts. */
  private pivotFor(head: Vec, seconds: number): Vec {
    const trailingY = eased(this.pivotY ?? head.Y, head.Y, RISE_RATE, seconds);
    this.pivotY = clamp(trailingY, head.Y - MOST_LAG_M, head.Y + MOST_LAG_M);
    const lagM = this.pivotY - head.Y;
    if (lagM === 0) return head;
    const way = vec(0, Math.sign(lagM), 0);
    return add(head, scaled(way, this.clearAlong(head, way, Math.abs(lagM))));
  }

  /** Feels along the middle and the corners of the near plane, and overhead, to keep under a ceiling's beams. */
  private clearBehind(pivot: Vec, headroomM: number): number {
    const { near, fov, aspect } = this.view.stage.camera;
    const halfHeightM = 1.15 * near * Math.tan((fov * Math.PI) / 360);
    const halfWidthM = Math.min(halfHeightM * aspect, WIDEST_FEELER_M);
    const { back, right, up } = this.orbit.axes;
    const overheadM = this.clearAlong(add(pivot, vec(0, headroomM, 0)), back, this.orbit.distanceM);
    return FEELERS.reduce((clearM, [across, above]) => {
      const offset = add(scaled(right, across * halfWidthM), scaled(up, above * halfHeightM));
      return this.clearAlong(add(pivot, offset), back, clearM);
    }, overheadM);
  }

  private clearAlong(origin: Vec, direction: Vec, mostM: number): number {
    const met = this.view.cast({ origin, direction, lengthM: mostM + OFF_A_WALL_M }, this.isInTheWay);
    return met ? clamp(met.distanceM - OFF_A_WALL_M, 0, mostM) : mostM;
  }

  private readonly isInTheWay = (entity: EntitySnapshot, part: AssetPart): boolean =>
    entity.Id !== this.game.session.bodyId.value &&
    !(entity.Components.rideable && entity.Id === this.game.body?.Components.riding?.Entity) &&
    screensTheView(entity, part, this.view.things.boundsOf(entity));
}
