/** The datadisks' buildings, as they are drawn and pointed at. */
import type { Game } from "../../game";
import { Emitter } from "../../model/emitter";
import { isLandmark } from "../../model/props";
import type { PropSnapshot } from "../../wire/generated";
import { nearer, type Pick, type Ray } from "../pick";
import type { Stage } from "../stage";
import { Sight } from "../things/sight";
import { clearnessOf, Knoll } from "./afar";
import { Blocks } from "./blocks";
import { Copies } from "./copies";
import { Fetching } from "./fetching";
import type { Model } from "./model";
import { Placed } from "./placed";

/** The props that share a model. */
interface Kind {
  /** Null until the model has come. */
  readonly members: Map<PropSnapshot, Placed | null>;
  readonly wanted: AbortController;
  copies: Copies | null;
  isAwaited: boolean;
}

export class Props {
  readonly modelArrived = new Emitter();
  /** By the model's digest. */
  private readonly kinds = new Map<string, Kind>();
  private readonly knolls = new Map<PropSnapshot, Knoll>();
  private readonly fetching = new Fetching();
  private readonly sight: Sight;
  /** Null after any change, until the next ray. */
  private blocks: Blocks | null = null;

  constructor(
    private readonly stage: Stage,
    private readonly game: Game,
  ) {
    this.sight = new Sight(stage, () => game.focus);
    game.mirror.props.changed.on((added, removed) => {
      // In this order, a prop that is replaced keeps its model.
      for (const prop of added) this.add(prop);
      for (const prop of removed) this.remove(prop);
      this.blocks = null;
      const landmarks = [...game.mirror.props.all.values()].filter(isLandmark);
      stage.landmarksM = Math.max(0, ...landmarks.map(({ VisibleM, RadiusM }) => VisibleM + 2 * RadiusM));
      stage.requestFrame();
    });
    stage.posing.on(() => this.pose());
  }

  /** Every model has arrived, or failed to. */
  get isSettled(): boolean {
    return ![...this.kinds.values()].some(({ isAwaited }) => isAwaited);
  }

  modelOf(prop: PropSnapshot): Model | undefined {
    return this.kinds.get(prop.ModelDigest)?.copies?.model;
  }

  cast(ray: Ray): Pick | null {
    let pick: Pick | null = null;
    this.blocks ??= new Blocks(
      [...this.kinds.values()].flatMap(({ members }) =>
        [...members.values()].filter((each) => each !== null),
      ),
    );
    for (const placed of this.blocks.along(ray))
      if (this.shows(placed)) pick = nearer(pick, placed.cast(ray));
    return pick;
  }

  private add(prop: PropSnapshot): void {
    const kind = this.kinds.get(prop.ModelDigest) ?? this.newKind(prop);
    kind.members.set(prop, kind.copies && this.place(prop, kind.copies.model));
  }

  private newKind(first: PropSnapshot): Kind {
    const kind: Kind = { members: new Map(), wanted: new AbortController(), copies: null, isAwaited: true };
    this.kinds.set(first.ModelDigest, kind);
    void this.fetching.model(first, kind.wanted.signal).then((model) => {
      kind.isAwaited = false;
      if (!model) return;
      kind.copies = new Copies(model);
      for (const prop of kind.members.keys()) kind.members.set(prop, this.place(prop, model));
      this.blocks = null;
      this.stage.scene.add(kind.copies.group);
      this.stage.requestFrame();
      this.modelArrived.emit();
    });
    return kind;
  }

  private place(prop: PropSnapshot, model: Model): Placed {
    // A landmark without a mesh is at sea.
    if (prop.HasMesh) {
      const knoll = new Knoll(prop);
      this.knolls.set(prop, knoll);
      this.stage.scene.add(knoll);
    }
    return new Placed(prop, model);
  }

  private remove(prop: PropSnapshot): void {
    this.knolls.get(prop)?.discard();
    this.knolls.delete(prop);
    const kind = this.kinds.get(prop.ModelDigest);
    if (!kind?.members.delete(prop) || kind.members.size > 0) return;
    kind.wanted.abort();
    kind.copies?.dispose();
    this.kinds.delete(prop.ModelDigest);
  }

  private shows(placed: Placed): boolean {
    return this.sight.isClearOfHaze(placed) || clearnessOf(placed.prop, this.game.focus) > 0;
  }

  private pose(): void {
    if (this.kinds.size === 0) return;
    const { focus } = this.game;
    this.sight.update();
    for (const { members, copies } of this.kinds.values()) {
      const shown: Placed[] = [];
      for (const placed of members.values())
        if (placed && this.shows(placed) && this.sight.isInFrame(placed)) shown.push(placed);
      copies?.show(shown, focus);
    }
    for (const knoll of this.knolls.values()) knoll.update(focus, this.stage.quality.sightM);
  }
}
