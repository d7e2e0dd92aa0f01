/** The designs that things in view are drawn from, each kept while something uses it. */
import { UNTURNED, vec } from "../../model/space";
import type { AssetPart, ProceduralAssetDefinition } from "../../wire/generated";
import { Figure } from "../figures/figure";
import { Model } from "../shapes/model";
import type { Patterns } from "../shapes/patterns";

export interface Design {
  readonly model: Model;
  readonly figure: Figure | null;
}

const BLOCK: AssetPart = {
  Id: "placeholder",
  Primitive: "BeveledCube",
  Parent: "",
  Position: vec(0, 0.5, 0),
  Rotation: UNTURNED,
  Scale: vec(0.8, 1, 0.8),
  Material: "White",
  Colour: { Red: 0.9, Green: 0.94, Blue: 1, Alpha: 0.45, IsValid: true },
  Surface: null,
  SurfaceTiling: 1,
  SemanticTag: null,
  Solid: false,
  Path: null,
  Draped: false,
  IsRoot: true,
};

export class Wardrobe {
  /** Stands in for a design that has not arrived. */
  readonly placeholder: Design;
  private readonly held = new Map<ProceduralAssetDefinition, Design & { uses: number }>();

  constructor(private readonly patterns: Patterns) {
    const visual = { Name: "", Parts: [BLOCK], Materials: [], PartCount: 1, Roots: [], FollowsGround: false };
    this.placeholder = { model: new Model(visual, patterns), figure: null };
  }

  acquire(visual: ProceduralAssetDefinition | undefined): Design {
    if (!visual) return this.placeholder;
    const design = this.held.get(visual) ?? {
      model: new Model(visual, this.patterns),
      figure: Figure.of(visual),
      uses: 0,
    };
    design.uses++;
    this.held.set(visual, design);
    return design;
  }

  release({ model }: Design): void {
    const design = this.held.get(model.visual);
    if (!design || --design.uses > 0) return;
    this.held.delete(model.visual);
    model.dispose();
  }
}
