/** A picture of each chunk that is on the map, painted again only when something on it has changed. */
import type { Game } from "../../game";
import { isWhollyBroken } from "../../model/damage";
import { type Chunk, POINTS } from "../../model/mirror";
import { bearingOf, CHUNK_M, chunkAt, chunkKey, type Vec } from "../../model/space";
import type { Props } from "../../view/props/props";
import { paintOf } from "../../view/shapes/palette";
import type { BlueprintDefinition, ChunkId, EntitySnapshot, PropSnapshot } from "../../wire/generated";
import { footprintsOf } from "./footprints";
import { reliefOf } from "./relief";
import { paintRoofs } from "./roofs";

const OVERHANG_M = 64;
const EDGE_COLOUR = "#33291db0";

interface Plan {
  readonly reachM: number;
  readonly shapes: readonly { path: Path2D; colour: string; widthM: number | null }[];
}

interface Tile {
  readonly canvas: HTMLCanvasElement;
  /** The designs that had not arrived when it was painted. */
  readonly awaited: Set<string>;
  isStale: boolean;
}

export class Tiles {
  private tiles = new Map<string, Tile>();
  private readonly plans = new WeakMap<BlueprintDefinition, Plan>();
  private readonly stops: (() => void)[];

  constructor(
    private readonly game: Game,
    private readonly props: Props,
    private readonly changed: () => void,
  ) {
    this.stops = [
      game.mirror.groundChanged.on((id) => {
        this.spoil(this.tiles.get(chunkKey(id)));
        changed();
      }),
      game.mirror.entityChanged.on((now, before) => {
        if (markOf(now) === markOf(before)) return;
        for (const entity of [now, before]) {
          const at = entity?.Components.transform?.Position;
          if (at) for (const id of chunksRound(at, OVERHANG_M)) this.spoil(this.tiles.get(chunkKey(id)));
        }
      }),
      game.mirror.props.changed.on((added, removed) => {
        for (const prop of [...added, ...removed]) this.spoilUnder(prop);
      }),
      props.modelArrived.on(() => {
        for (const tile of this.tiles.values()) this.spoil(tile);
      }),
      game.designs.arrived.on(({ Id }) => {
        for (const tile of this.tiles.values()) if (tile.awaited.has(Id)) this.spoil(tile);
      }),
    ];
  }

  dispose(): void {
    for (const stop of this.stops) stop();
  }

  /** Those within reach, each `pixels` square. The rest are forgotten. */
  round(middle: Vec, reachM: number, pixels: number): [ChunkId, HTMLCanvasElement][] {
    const [held, found] = [this.tiles, [] as [ChunkId, HTMLCanvasElement][]];
    this.tiles = new Map();
    // One at a time, so that a town arriving does not hold up the page.
    let mayRepaint = true;
    for (const id of chunksRound(middle, reachM)) {
      const chunk = this.game.mirror.chunks.get(chunkKey(id));
      if (!chunk) continue;
      let tile = held.get(chunkKey(id));
      if (!tile || tile.canvas.width !== pixels) tile = this.paint(chunk, pixels);
      else if (tile.isStale && mayRepaint) [tile, mayRepaint] = [this.paint(chunk, pixels), false];
      else if (tile.isStale) this.changed();
      this.tiles.set(chunkKey(id), tile);
      found.push([id, tile.canvas]);
    }
    return found;
  }

  private spoil(tile: Tile | undefined): void {
    if (!tile) return;
    tile.isStale = true;
    this.changed();
  }

  private spoilUnder({ Position, RadiusM }: PropSnapshot): void {
    for (const id of chunksRound(Position, RadiusM)) this.spoil(this.tiles.get(chunkKey(id)));
  }

  private paint({ id, heightmap }: Chunk, pixels: number): Tile {
    const canvas = Object.assign(document.createElement("canvas"), { width: pixels, height: pixels });
    const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
    pen.drawImage(reliefOf(heightmap), 0.5, 0.5, POINTS - 1, POINTS - 1, 0, 0, pixels, pixels);
    pen.lineJoin = "round";
    const [perM, awaited] = [pixels / CHUNK_M, new Set<string>()];
    for (const entity of this.fixturesNear(id)) {
      const { transform, visual } = entity.Components;
      const design = this.game.designs.of(entity);
      if (visual && !design) awaited.add(visual.Blueprint);
      if (!design || !transform || !visual) continue;
      const [x, z] = [transform.Position.X - id.X * CHUNK_M, transform.Position.Z - id.Z * CHUNK_M];
      const plan = this.planOf(design);
      if (Math.max(-x, -z, x - CHUNK_M, z - CHUNK_M) > plan.reachM * visual.Scale) continue;
      pen.setTransform(perM, 0, 0, -perM, x * perM, pixels - z * perM);
      pen.rotate(-bearingOf(transform.Rotation));
      pen.scale(visual.Scale, visual.Scale);
      const isNatural = entity.PersistenceClass === "Natural";
      pen.globalAlpha = isNatural ? 0.5 : 1;
      paintPlan(pen, plan, isNatural ? 0 : Math.min(1.5 / perM, 1));
    }
    pen.globalAlpha = 1;
    for (const prop of this.game.mirror.props.near(middleOf(id), CHUNK_M * Math.SQRT1_2)) {
      const [x, z] = [prop.Position.X - id.X * CHUNK_M, prop.Position.Z - id.Z * CHUNK_M];
      const model = this.props.modelOf(prop);
      pen.setTransform(perM, 0, 0, -perM, x * perM, pixels - z * perM);
      if (model) paintRoofs(pen, prop, model);
    }
    return { canvas, awaited, isStale: false };
  }

  /** What lies on the ground comes first, to be painted under what stands on it. */
  private fixturesNear(id: ChunkId): EntitySnapshot[] {
    const { mirror, designs } = this.game;
    const layer = (entity: EntitySnapshot) => Number(!designs.of(entity)?.Visual.FollowsGround);
    return chunksRound(middleOf(id), CHUNK_M)
      .flatMap((near) => [...(mirror.chunks.get(chunkKey(near))?.entities ?? [])])
      .flatMap((entity) => mirror.entities.get(entity) ?? [])
      .filter(isFixture)
      .sort((a, b) => layer(a) - layer(b));
  }

  private planOf(design: BlueprintDefinition): Plan {
    const plan = this.plans.get(design) ?? makePlan(design);
    this.plans.set(design, plan);
    return plan;
  }
}

function makePlan(design: BlueprintDefinition): Plan {
  let reachM = 0;
  const shapes = footprintsOf(design.Visual.Parts).map(({ part, points, widthM }) => {
    const path = new Path2D();
    for (const { X, Z } of points) {
      path.lineTo(X, Z);
      reachM = Math.max(reachM, Math.hypot(X, Z) + (widthM ?? 1));
    }
    if (widthM === null) path.closePath();
    return { path, widthM, colour: `rgb(${paintOf(part).slice(0, 3).join()})` };
  });
  return { reachM, shapes };
}

/** Edges go down first, so that only the outermost are left showing. */
function paintPlan(pen: CanvasRenderingContext2D, { shapes }: Plan, edgeM: number): void {
  [pen.strokeStyle, pen.lineWidth] = [EDGE_COLOUR, edgeM];
  if (edgeM > 0) for (const { path, widthM } of shapes) if (widthM === null) pen.stroke(path);
  for (const { path, colour, widthM } of shapes) {
    pen.fillStyle = pen.strokeStyle = colour;
    pen.lineWidth = widthM ?? 1;
    if (widthM === null) pen.fill(path);
    else pen.stroke(path);
  }
}

const middleOf = ({ X, Z }: ChunkId): Vec => ({ X: (X + 0.5) * CHUNK_M, Y: 0, Z: (Z + 0.5) * CHUNK_M });
const isFixture = ({ Components }: EntitySnapshot): boolean =>
  !(Components.movement || Components.physics || Components.lap || isWhollyBroken(Components));

/** Equal for two states of a thing that look the same on the map. */
function markOf(entity: EntitySnapshot | undefined): string {
  if (!entity || !isFixture(entity)) return "";
  const { transform, visual } = entity.Components;
  return JSON.stringify([transform, visual?.Blueprint, visual?.Scale]);
}

function chunksRound({ X, Z }: Vec, reachM: number): ChunkId[] {
  const [low, high, ids] = [
    chunkAt(X - reachM, Z - reachM),
    chunkAt(X + reachM, Z + reachM),
    [] as ChunkId[],
  ];
  for (let x = low.X; x <= high.X; x++) for (let z = low.Z; z <= high.Z; z++) ids.push({ X: x, Z: z });
  return ids;
}
