/** One design on a turntable, in a canvas of its own. A frame is drawn only when something has changed. */
import {
  Box3,
  Color,
  DirectionalLight,
  HemisphereLight,
  MathUtils,
  PerspectiveCamera,
  Scene,
  Sphere,
  Vector3,
  WebGLRenderer,
} from "three";
import { TICKS_PER_SECOND } from "../../model/ticks";
import { toThree } from "../axes";
import { prefersStillness } from "../quality";
import { type DesignObject, designObject, type Piece } from "../shapes/design-object";
import { Highlight } from "./highlight";
import { Turntable } from "./turntable";
import { Yardsticks } from "./yardsticks";

const FIELD_OF_VIEW_DEG = 32;
const MOST_PIXEL_RATIO = 2;
const BACKDROP = 0xeef2f5;
// Beside anything smaller, a whole person would leave too little to see.
const SMALLEST_BESIDE_A_WHOLE_PERSON_M = 0.7;

/** The page's CSS must give the canvas its size. */
export class DesignViewer {
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera(FIELD_OF_VIEW_DEG);
  private readonly sun = new DirectionalLight(0xfff4e0, 1.5);
  private readonly yardsticks = new Yardsticks();
  private readonly marks = new Highlight();
  private readonly turntable: Turntable;
  private readonly life = new AbortController();
  private readonly resizing = new ResizeObserver(() => this.requestFrame());
  private readonly framed = new Sphere();
  private shown: DesignObject | null = null;
  private root: Piece | undefined;
  private markedIds: readonly string[] = [];
  private isRequested = false;

  /** Throws if the browser has no WebGL. */
  constructor(private readonly canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    this.turntable = new Turntable(canvas, this.life.signal, () => this.requestFrame());
    this.scene.background = new Color(BACKDROP);
    this.scene.add(
      new HemisphereLight(0xffffff, 0xa8a090, 1.9),
      this.sun,
      this.yardsticks.object,
      this.marks.object,
    );
    canvas.addEventListener("webglcontextrestored", () => this.requestFrame(), { signal: this.life.signal });
    this.resizing.observe(canvas);
    this.show([]);
  }

  /** The root comes first. The angle, the zoom and the highlight are kept. */
  show(pieces: readonly Piece[]): void {
    const hasParts = pieces.some(({ visual }) => visual.Parts.length > 0);
    const next = hasParts ? designObject(pieces, () => this.requestFrame()) : null;
    this.shown?.dispose();
    this.shown = next;
    if (next) this.scene.add(next.object);
    this.frame(new Box3().setFromPoints(next ? [toThree(next.low), toThree(next.high)] : [new Vector3()]));
    this.root = pieces[0];
    this.highlight(this.markedIds);
  }

  /** Parts of the root. */
  highlight(partIds: readonly string[]): void {
    this.markedIds = partIds;
    this.marks.mark(this.root, partIds);
    this.requestFrame();
  }

  dispose(): void {
    this.life.abort();
    this.resizing.disconnect();
    for (const each of [this.shown, this.marks, this.yardsticks, this.renderer]) each?.dispose();
    // A page gets only a few contexts, and the one that it would lose is the world's.
    setTimeout(() => {
      if (!this.canvas.isConnected) this.renderer.forceContextLoss();
    });
  }

  private frame(box: Box3): void {
    this.yardsticks.fit(box);
    const sizeM = Math.max(...box.getSize(new Vector3()).toArray());
    const isSmall = sizeM > 0 && sizeM < SMALLEST_BESIDE_A_WHOLE_PERSON_M;
    const { person } = this.yardsticks;
    (isSmall ? box.expandByPoint(person.position) : box.expandByObject(person)).getBoundingSphere(
      this.framed,
    );
  }

  private requestFrame(): void {
    if (this.isRequested) return;
    this.isRequested = true;
    requestAnimationFrame(() => {
      this.isRequested = false;
      if (!this.life.signal.aborted && this.canvas.clientWidth > 0 && this.canvas.clientHeight > 0)
        this.draw();
    });
  }

  private draw(): void {
    const { camera, canvas, framed, turntable } = this;
    const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
    const [width, height] = [Math.round(canvas.clientWidth * ratio), Math.round(canvas.clientHeight * ratio)];
    if (width !== canvas.width || height !== canvas.height) this.renderer.setSize(width, height, false);
    camera.aspect = width / height;
    const narrowest = Math.atan(
      Math.tan(MathUtils.degToRad(FIELD_OF_VIEW_DEG / 2)) * Math.min(camera.aspect, 1),
    );
    const distanceM = (turntable.distance * framed.radius) / Math.sin(narrowest);
    toThree(turntable.towardEye, camera.position).multiplyScalar(distanceM).add(framed.center);
    camera.lookAt(framed.center);
    camera.near = distanceM / 20;
    camera.far = distanceM + 2 * framed.radius + 10;
    camera.updateProjectionMatrix();
    // Over the viewer's left shoulder, so that no side is in the dark.
    this.sun.position.set(-0.55, 0.6, 0.6).applyQuaternion(camera.quaternion);
    this.animate();
    this.renderer.render(this.scene, camera);
  }

  /** A mark is drawn where its part was designed, so the part stays there. */
  private animate(): void {
    const { shown } = this;
    if (!shown?.hasCycles) return;
    const isStill = prefersStillness() || this.markedIds.some((id) => shown.isCycling(id));
    shown.pose(isStill ? null : (performance.now() / 1000) * TICKS_PER_SECOND);
    if (!isStill) this.requestFrame();
  }
}
