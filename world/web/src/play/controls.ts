import type { Game } from "../game";
import type { Vec } from "../model/space";
import type { Frame } from "../view/stage";
import type { View } from "../view/view";
import type { EntityId, EntitySnapshot } from "../wire/generated";
import { Boarding } from "./boarding";
import { Camera } from "./camera";
import { Driver, type Levers } from "./driver";
import { Gestures } from "./gestures";
import { Hotspots } from "./hotspots";
import { addJumpButton } from "./jump-button";
import { type Command, Keyboard } from "./keyboard";
import { Marker } from "./marker";
import { Pointing } from "./pointing";
import { Reach } from "./reach";
import { Spectator } from "./spectator";
import { Steering } from "./steering";
import { Stick } from "./stick";
import { Walker } from "./walker";
import { Whereabouts } from "./whereabouts";

const DRAG_RAD_PER_PX = 0.006;
const TURN_RAD_PER_S = 1.9;
const TILT_RAD_PER_S = 1;
// A tap can begin and end between two frames, and should still be seen to do something.
const OVERLOOK = { pitchRad: 0.5, distanceM: 70 };
const TAP_S = 0.03;
const ZOOM_PER_PRESS = 1.2;
const CANNOT_HOP = ["car", "plane"];

/** The camera, and walking and driving by pointer, keys and touch. */
export class Controls {
  readonly driver: Driver;
  readonly boarding: Boarding;
  readonly whereabouts: Whereabouts;
  readonly hotspots: Hotspots;
  readonly pointing: Pointing;
  private readonly camera: Camera;
  private readonly spectator: Spectator;
  private readonly walker: Walker;
  private readonly steering: Steering;
  private readonly reach: Reach;
  private readonly keyboard: Keyboard;
  private readonly stick: Stick;
  private buttonClimb = 0;

  constructor(
    private readonly game: Game,
    private readonly view: View,
  ) {
    this.camera = new Camera(game, view);
    this.spectator = new Spectator(game, view);
    this.walker = new Walker(game, () => this.keyboard.isHeld("run") || this.stick.isRunning);
    this.reach = new Reach(game, view, this.walker);
    this.boarding = new Boarding(game, view, this.reach);
    this.driver = new Driver(game, () => this.levers);
    this.whereabouts = new Whereabouts(game, this.walker);
    this.hotspots = new Hotspots(game, this.whereabouts, (id, aim) =>
      this.reach.approach(id, false, !this.isDriving, aim),
    );
    this.pointing = new Pointing(game, view, this.camera, this);
    const marker = new Marker(view);
    this.walker.headed.on((end) => marker.showAt(end));

    this.steering = new Steering(game, this.walker, () => this.headingRad);
    const changed = () => {
      this.steering.update();
      this.driver.update();
      view.stage.requestFrame();
    };
    this.keyboard = new Keyboard(
      (command, event) => this.obey(command, event),
      changed,
      () => this.isDriving,
    );
    this.stick = new Stick(view.stage.canvas, changed);
    addJumpButton(view.stage.canvas, () => this.jump());
    this.driver.profile.subscribe(() => {
      this.buttonClimb = 0;
      changed();
    });
    // A key that is still down from the walk to a seat would get its sitter straight up.
    this.driver.aboard.subscribe((id) => id && !this.driver.vehicle && this.letGo());
    addEventListener("blur", () => this.letGo());
    document.addEventListener("visibilitychange", () => document.hidden && this.letGo());
    this.followGestures();
    view.stage.aiming.on((frame) => this.aim(frame));
  }

  /** The compass bearing that the camera looks along. */
  get bearingRad(): number {
    return this.camera.orbit.bearingRad;
  }

  /** Walks the body toward a point, or takes a spectator's view there. */
  goTo(point: Vec): void {
    if (this.isDriving) this.game.noticed.emit("Get off first, to walk there.", "news");
    else if (this.game.session.bodyId.value) void this.walker.walkTo(point);
    else this.spectator.goTo(point);
  }

  /** Walks until a thing is within its range of use, or of boarding. False if it cannot, or the player goes elsewhere. */
  approach(entity: EntitySnapshot | EntityId, isBoarding = false): Promise<boolean> {
    return this.reach.approach(typeof entity === "string" ? entity : entity.Id, isBoarding, !this.isDriving);
  }

  useOrBoard(): void {
    if (!this.boarding.getOnOrOff()) this.reach.useNearest();
  }

  /** For a plane's buttons: 1, −1, or 0 once they are let go. */
  holdClimb(climb: number): void {
    this.buttonClimb = climb;
    this.driver.update();
  }

  /** Puts the camera at once at a bearing, an angle above the level and a distance from the focus. */
  frame(bearingRad: number, pitchRad: number, distanceM: number): void {
    this.camera.frame(bearingRad, pitchRad, distanceM);
  }

  private get isDriving(): boolean {
    return this.driver.profile.peek() !== null;
  }

  private get levers(): Levers {
    const { keyboard, stick } = this;
    return {
      Throttle: keyboard.axis("ahead", "back") || stick.tilt.ahead,
      Steer: keyboard.axis("right", "left") || stick.tilt.right,
      Climb: keyboard.axis("jump", "run") || this.buttonClimb,
    };
  }

  /** The compass bearing that the keys or the stick are holding, for somebody who is not driving. */
  private get headingRad(): number | null {
    if (this.isDriving) return null;
    const [right, ahead] = [this.keyboard.axis("right", "left"), this.keyboard.axis("ahead", "back")];
    const offRad = right || ahead ? Math.atan2(right, ahead) : this.stick.angleRad;
    return offRad === null ? null : this.bearingRad + offRad;
  }

  private aim(frame: Frame): void {
    const [{ game, camera }, { seconds }] = [this, frame];
    this.turnByKeys(seconds);
    if (game.body) camera.follow(game.body, frame);
    else if (game.session.bootstrap.value && !game.session.bodyId.value) {
      if (this.spectator.climbOffTheSpawn())
        camera.frame(this.bearingRad, OVERLOOK.pitchRad, OVERLOOK.distanceM);
      this.spectator.advance(this.headingRad, camera.orbit.distanceM, seconds);
    }
    camera.aim(seconds);
  }

  private turnByKeys(seconds: number): void {
    const [turn, tilt] = [
      this.keyboard.axis("turnRight", "turnLeft"),
      this.keyboard.axis("lookDown", "lookUp"),
    ];
    if (turn || tilt) this.camera.turn(turn * TURN_RAD_PER_S * seconds, tilt * TILT_RAD_PER_S * seconds);
  }

  private obey(command: Command, { repeat, shiftKey }: KeyboardEvent): void {
    if (command === "zoomIn") this.camera.zoom(1 / ZOOM_PER_PRESS);
    else if (command === "zoomOut") this.camera.zoom(ZOOM_PER_PRESS);
    else if (repeat) return;
    else if (command === "use") this.usePointedOrNearest();
    else if (command === "run" && this.driver.profile.value === "car") this.driver.boost();
    else if (command === "jump") this.jump();
    else if (command === "next") this.reach.cycle(shiftKey ? -1 : 1);
    else this.turnByKeys(TAP_S);
  }

  private usePointedOrNearest(): void {
    const pointed = this.pointing.pointed.peek();
    if (pointed && !this.game.body?.Components.riding) void this.hotspots.send(pointed.deed.action);
    else this.useOrBoard();
  }

  private jump(): void {
    if (!CANNOT_HOP.includes(this.driver.profile.peek() ?? "")) this.steering.jump();
  }

  private letGo(): void {
    this.buttonClimb = 0;
    this.keyboard.releaseAll();
    this.stick.release();
  }

  private followGestures(): void {
    const { pointing } = this;
    new Gestures(this.view.stage.canvas, {
      hover: (spot) => pointing.hover(spot),
      click: (spot) => pointing.click(spot),
      rightClick: (spot) => pointing.rightClick(spot),
      longPress: (spot) => pointing.longPress(spot),
      drag: (rightPx, downPx) => this.camera.turn(rightPx * DRAG_RAD_PER_PX, downPx * DRAG_RAD_PER_PX),
      zoom: (factor) => this.camera.zoom(factor),
    });
  }
}
