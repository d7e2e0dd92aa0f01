/** The canvas, the camera and the frame loop. A frame is drawn only when something asks for one. */
import { PerspectiveCamera, Scene, Vector3, WebGLRenderer } from "three";
import { Emitter } from "../model/emitter";
import type { Vec } from "../model/space";
import type { Clock } from "../wire/clock";
import { fromThree, toThree } from "./axes";
import type { Ray } from "./pick";
import type { Quality } from "./quality";

export interface Frame {
  /** The world's clock, read once for all that is drawn. */
  readonly ticks: number;
  /** Real seconds since the last frame, or a frame's worth after a rest. */
  readonly seconds: number;
}

const FIELD_OF_VIEW_DEG = 55;
const NEAREST_M = 0.1;
// Depth is as fine as the near plane is far, so that plane draws back with the camera.
const NEAREST_PER_M_AWAY = 0.01;
const LONGEST_FRAME_S = 0.25;

export class Stage {
  readonly scene = new Scene();
  readonly camera: PerspectiveCamera;
  readonly renderer: WebGLRenderer;
  /** For moving the camera. */
  readonly aiming = new Emitter<[frame: Frame]>();
  /** For moving everything else. Whatever is still moving calls `requestFrame` again. */
  readonly posing = new Emitter<[frame: Frame]>();
  /** How far from the camera's subject a landmark may be seen. */
  landmarksM = 0;
  private isRequested = false;
  private lastFrameMs: number | null = null;

  constructor(
    readonly canvas: HTMLCanvasElement,
    readonly quality: Quality,
    private readonly clock: Clock,
  ) {
    this.renderer = new WebGLRenderer({ canvas, antialias: quality.isSmoothed });
    this.camera = new PerspectiveCamera(FIELD_OF_VIEW_DEG, 1, NEAREST_M, quality.sightM * 4);
    new ResizeObserver(() => this.fit()).observe(canvas);
    // three.js uploads everything again by itself, but only when it next draws.
    canvas.addEventListener("webglcontextrestored", () => this.requestFrame());
  }

  get isAtRest(): boolean {
    return !this.isRequested;
  }

  requestFrame(): void {
    if (this.isRequested) return;
    this.isRequested = true;
    requestAnimationFrame((nowMs) => this.draw(nowMs));
  }

  look(eye: Vec, target: Vec): void {
    toThree(eye, this.camera.position);
    this.camera.lookAt(toThree(target));
    this.camera.updateMatrixWorld();
  }

  /** For the rest of this frame, suits the range of depth to a camera this far from its subject. */
  fitDepth(awayM: number): void {
    this.camera.near = Math.max(NEAREST_M, awayM * NEAREST_PER_M_AWAY);
    this.camera.far = awayM + Math.max(this.quality.sightM * 4, this.landmarksM);
    this.camera.updateProjectionMatrix();
  }

  rayThrough(clientX: number, clientY: number): Ray {
    const box = this.canvas.getBoundingClientRect();
    const across = new Vector3(
      (2 * (clientX - box.left)) / box.width - 1,
      1 - (2 * (clientY - box.top)) / box.height,
      0.5,
    );
    const direction = fromThree(across.unproject(this.camera).sub(this.camera.position).normalize());
    return { origin: fromThree(this.camera.position), direction, lengthM: this.camera.far };
  }

  /** In CSS pixels from the canvas's corner, or null behind the camera. */
  project(point: Vec): { x: number; y: number } | null {
    const { x, y, z } = toThree(point).project(this.camera);
    if (Math.abs(z) > 1) return null;
    return { x: ((x + 1) / 2) * this.canvas.clientWidth, y: ((1 - y) / 2) * this.canvas.clientHeight };
  }

  private fit(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, this.quality.mostPixelRatio));
    this.renderer.setSize(width, height, false);
    this.camera.aspect = width / Math.max(height, 1);
    this.camera.updateProjectionMatrix();
    this.requestFrame();
  }

  private draw(nowMs: number): void {
    this.isRequested = false;
    const seconds =
      this.lastFrameMs === null ? 1 / 60 : Math.min((nowMs - this.lastFrameMs) / 1000, LONGEST_FRAME_S);
    const frame = { ticks: this.clock.now(), seconds };
    // The camera keeps its near plane out of walls, so that plane must not depend on where the camera was.
    this.fitDepth(0);
    this.aiming.emit(frame);
    this.posing.emit(frame);
    this.renderer.render(this.scene, this.camera);
    this.lastFrameMs = this.isRequested ? nowMs : null;
  }
}
