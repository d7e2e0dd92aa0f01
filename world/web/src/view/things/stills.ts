/** The things that stand still, merged by chunk. */
import { Emitter } from "../../model/emitter";
import {
  CHUNK_M,
  chunkAt,
  chunkKey,
  length,
  levelDistance,
  subtract,
  type Vec,
  vec,
} from "../../model/space";
import type { Clock } from "../../wire/clock";
import { fromThree } from "../axes";
import type { Stage } from "../stage";
import { Merged, type StillMaterials } from "./merging";
import type { Ball, Sight } from "./sight";
import type { Thing } from "./thing";

// Of the distance that can be seen.
const DETAILED_SHARE = 0.25;
const SLICE_MS = 6;
// While a town's designs stream in, a chunk would otherwise be rebuilt for each one.
const REBUILT_EVERY_MS = 400;

class Plot implements Ball {
  readonly things = new Set<Thing>();
  radiusM = 0;
  merged: Merged | null = null;
  builtAtMs = -Infinity;

  constructor(
    readonly key: string,
    readonly centre: Vec,
  ) {}

  reach(thing: Thing): void {
    this.radiusM = Math.max(this.radiusM, length(subtract(thing.centre, this.centre)) + thing.radiusM);
  }
}

export class Stills {
  readonly shown = new Emitter<[thing: Thing]>();
  private readonly plots = new Map<string, Plot>();
  private readonly homes = new Map<Thing, Plot>();
  private readonly outdated = new Set<Plot>();
  private work: Generator<void> | null = null;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly materials: StillMaterials,
    private readonly stage: Stage,
    private readonly sight: Sight,
    private readonly clock: Clock,
  ) {}

  get isSettled(): boolean {
    return !this.work && this.outdated.size === 0;
  }

  has(thing: Thing): boolean {
    return this.homes.has(thing);
  }

  /** Those of the chunks whose ball passes the test. */
  *within(passes: (ball: Ball) => boolean): Iterable<Thing> {
    for (const plot of this.plots.values()) if (passes(plot)) yield* plot.things;
  }

  /** Adds it, or notes that its parts are to be laid afresh. It must not have moved. */
  put(thing: Thing): void {
    const { X, Y, Z } = thing.stance.position;
    const chunk = chunkAt(X, Z);
    const centre = vec((chunk.X + 0.5) * CHUNK_M, Y, (chunk.Z + 0.5) * CHUNK_M);
    const plot = this.plots.get(chunkKey(chunk)) ?? new Plot(chunkKey(chunk), centre);
    this.plots.set(plot.key, plot);
    this.homes.set(thing, plot);
    plot.things.add(thing);
    plot.reach(thing);
    this.outdated.add(plot);
    this.resume(0);
  }

  remove(thing: Thing): void {
    const plot = this.homes.get(thing);
    if (!plot) return;
    this.homes.delete(thing);
    plot.things.delete(thing);
    plot.merged?.erase(thing);
    if (this.sight.sees(thing)) this.stage.requestFrame();
    if (plot.things.size > 0) return;
    plot.merged?.dispose();
    this.plots.delete(plot.key);
    this.outdated.delete(plot);
  }

  /** Leaves out what the haze hides, and detail that is too far off to see. */
  suitTheCamera(): void {
    const eye = fromThree(this.stage.camera.position);
    for (const plot of this.plots.values()) {
      if (!plot.merged) continue;
      const { X, Y, Z } = subtract(plot.centre, eye);
      const beyond = (offsetM: number) => Math.max(Math.abs(offsetM) - CHUNK_M / 2, 0);
      const isFar = Math.hypot(beyond(X), beyond(Y), beyond(Z)) > this.stage.quality.sightM * DETAILED_SHARE;
      plot.merged.group.visible = this.sight.isClearOfHaze(plot);
      plot.merged.showFrom(isFar ? "far" : "near");
    }
  }

  private resume(afterMs: number): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.workAwhile();
    }, afterMs);
  }

  private workAwhile(): void {
    const untilMs = performance.now() + SLICE_MS;
    do {
      this.work ??= this.nextWork();
      if (!this.work) break;
      if (this.work.next().done) this.work = null;
    } while (performance.now() < untilMs);
    if (!this.isSettled) this.resume(this.work ? 0 : SLICE_MS);
  }

  private nextWork(): Generator<void> | null {
    const away = ({ centre }: Plot) => levelDistance(centre, this.sight.focus());
    const [plot] = [...this.outdated]
      .filter(({ builtAtMs }) => performance.now() - builtAtMs > REBUILT_EVERY_MS)
      .sort((a, b) => away(a) - away(b));
    return plot ? this.rebuild(plot) : null;
  }

  private *rebuild(plot: Plot): Generator<void> {
    this.outdated.delete(plot);
    const things = [...plot.things];
    for (const thing of things) {
      if (!plot.things.has(thing)) continue;
      thing.pose(this.clock.now());
      plot.reach(thing);
      yield;
    }
    const merged = new Merged(plot.centre, this.materials);
    yield* merged.build(things);
    // Nothing has reached the graphics card yet, so there is nothing to dispose of.
    if (this.plots.get(plot.key) !== plot) return;
    plot.merged?.dispose();
    [plot.merged, plot.builtAtMs] = [merged, performance.now()];
    this.stage.scene.add(merged.group);
    for (const thing of things) {
      if (plot.things.has(thing)) this.shown.emit(thing);
      else merged.erase(thing);
    }
    if (this.sight.sees(plot)) this.stage.requestFrame();
  }
}
