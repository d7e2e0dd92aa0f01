/** The minimap's canvas: north up, with the focus in the middle. */
import type { Client } from "../../client";
import { isTravelling } from "../../model/motion";
import { bearingOf, CHUNK_M, type Vec, vec } from "../../model/space";
import { Tiles } from "./tiles";

const REDRAW_MS = 100;
const TURN = 2 * Math.PI;
const ARROW = [
  [0, -7],
  [5, 5],
  [0, 2],
  [-5, 5],
] as const;

export class Chart {
  private spanM = CHUNK_M;
  private readonly tiles: Tiles;
  private readonly stops: (() => void)[];
  private timer: ReturnType<typeof setTimeout> | undefined;
  private drawnView = "";

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly client: Client,
    private readonly centred: (middle: Vec) => void,
  ) {
    const { game, view } = client;
    const resizing = new ResizeObserver(() => this.redrawSoon());
    resizing.observe(canvas);
    this.tiles = new Tiles(game, view.props, () => this.redrawSoon());
    this.stops = [
      () => resizing.disconnect(),
      view.stage.posing.on(() => this.viewNow() !== this.drawnView && this.redrawSoon()),
      view.people.changed.on(() => this.redrawSoon()),
      game.mirror.entityChanged.on(
        (now, before) => (now ?? before)?.Components.movement && this.redrawSoon(),
      ),
    ];
  }

  dispose(): void {
    for (const stop of this.stops) stop();
    this.tiles.dispose();
    clearTimeout(this.timer);
  }

  /** How much ground it shows from side to side. */
  span(metres: number): void {
    this.spanM = metres;
    this.redrawSoon();
  }

  pointAt(clientX: number, clientY: number): Vec {
    const { game } = this.client;
    const box = this.canvas.getBoundingClientRect();
    const x = game.focus.X + ((clientX - box.left) / box.width - 0.5) * this.spanM;
    const z = game.focus.Z - ((clientY - box.top) / box.height - 0.5) * this.spanM;
    return vec(x, Math.max(game.mirror.groundHeight(x, z) ?? game.focus.Y, 0), z);
  }

  private viewNow(): string {
    const { game, controls } = this.client;
    return [game.focus.X, game.focus.Z, controls.bearingRad].join();
  }

  private redrawSoon(): void {
    this.timer ??= setTimeout(() => this.draw(), REDRAW_MS);
  }

  private draw(): void {
    [this.timer, this.drawnView] = [undefined, this.viewNow()];
    const { focus } = this.client.game;
    const side = Math.round(this.canvas.clientWidth * devicePixelRatio);
    const pen = this.canvas.getContext("2d");
    if (!pen || side === 0) return;
    this.canvas.width = this.canvas.height = side;
    // Whole pixels, so that tiles meet without a line between them.
    const tilePixels = Math.ceil((side * CHUNK_M) / this.spanM);
    const perM = tilePixels / CHUNK_M;
    const [left, top] = [Math.round(side / 2 - focus.X * perM), Math.round(side / 2 + focus.Z * perM)];
    for (const [id, tile] of this.tiles.round(focus, this.spanM / 2, tilePixels))
      pen.drawImage(tile, left + id.X * tilePixels, top - (id.Z + 1) * tilePixels);

    this.drawMarks(pen, (at, bearingRad) => {
      pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, left + at.X * perM, top - at.Z * perM);
      pen.rotate(bearingRad);
      pen.beginPath();
    });
    this.centred(focus);
  }

  private drawMarks(pen: CanvasRenderingContext2D, startAt: (at: Vec, bearingRad: number) => void): void {
    const { game, view, controls } = this.client;
    const finish = (colour: string) => {
      [pen.fillStyle, pen.strokeStyle, pen.lineWidth, pen.lineJoin] = [colour, "#fff", 3, "round"];
      pen.closePath();
      pen.stroke();
      pen.fill();
    };
    startAt(game.focus, controls.bearingRad);
    const beam = pen.createRadialGradient(0, 0, 0, 0, 0, 44);
    beam.addColorStop(0, "#ffffffd0");
    beam.addColorStop(1, "#ffffff10");
    pen.fillStyle = beam;
    pen.moveTo(0, 0);
    pen.arc(0, 0, 44, -0.35 * TURN, -0.15 * TURN);
    pen.fill();

    for (const person of view.people.present()) {
      if (isTravelling(person.Components) && game.session.speed.value > 0) this.redrawSoon();
      if (person === game.body) continue;
      startAt(game.transformOf(person).Position, 0);
      pen.arc(0, 0, 3, 0, TURN);
      finish("#1d5fc2");
    }

    const own = game.body && game.transformOf(game.body);
    startAt(own?.Position ?? game.focus, own ? bearingOf(own.Rotation) : 0);
    if (own) for (const [x, y] of ARROW) pen.lineTo(x, y);
    else pen.arc(0, 0, 2, 0, TURN);
    finish(own ? "#d1402a" : "#33291d");
  }
}
