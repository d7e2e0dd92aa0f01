/** A warm wash over the thing that is selected, and where its broken parts were. */
import { type Layout, partMaterial } from "../shapes/materials";
import type { Patterns } from "../shapes/patterns";
import type { Slot } from "./batch";
import { Drawing, Layer } from "./layer";
import type { Thing } from "./thing";

const WASH = {
  color: "black",
  emissive: "#ffd75e",
  transparent: true,
  opacity: 0.3,
  depthWrite: false,
  polygonOffset: true,
  polygonOffsetFactor: -1,
  polygonOffsetUnits: -4,
};

export class Highlight {
  readonly layer: Layer;
  private drawing: Drawing | null = null;
  private missing: Slot[] = [];

  constructor(patterns: Patterns) {
    const washed = (layout: Layout) => {
      const material = partMaterial(patterns, layout, WASH);
      return { opaque: material, glass: material };
    };
    this.layer = new Layer({ baked: washed("baked"), stretched: washed("stretched") });
  }

  follow(thing: Thing | undefined, ticks: number): void {
    if (this.drawing?.thing !== thing) {
      this.drawing?.clear();
      this.drawing = thing ? new Drawing(thing, this.layer) : null;
    }
    if (thing && !thing.isLively) thing.pose(ticks);
    this.drawing?.show();
    for (const spare of this.missing.splice(thing?.missing.length ?? 0)) this.layer.free(spare);
    if (thing)
      this.missing = thing.missing.map((laid, index) =>
        this.layer.write(this.missing[index], laid, thing.stance),
      );
  }
}
