/** Answers tests/browser/test_shapes.py, which compares the client's shapes with the server's. */
import { readFileSync } from "node:fs";
import { place } from "../src/model/placement";
import { bake } from "../src/view/shapes/baker";
import { Model } from "../src/view/shapes/model";
import { MATERIAL_COLOURS, paintOf } from "../src/view/shapes/palette";
import { Patterns } from "../src/view/shapes/patterns";
import { ribbonEdges } from "../src/view/shapes/ribbon";
import { type Point, triangulate } from "../src/view/shapes/triangulate";
import type { AssetMaterial, AssetPart } from "../src/wire/generated";

const { outlines, parts } = JSON.parse(readFileSync(0, "utf8")) as {
  outlines: Point[][];
  parts: AssetPart[];
};
const visual = { Name: "", Parts: [], Materials: [], PartCount: 0, Roots: [], FollowsGround: false };
const model = new Model(visual, new Patterns(() => {}));

function meshOf(part: AssetPart) {
  const geometry = bake(model.lay(place([part])), "opaque");
  const listed = (name: string) => Array.from(geometry?.getAttribute(name).array ?? []);
  return {
    positions: listed("position"),
    normals: listed("normal"),
    triangles: Array.from(geometry?.index?.array ?? []),
    edges: part.Primitive === "Ribbon" ? ribbonEdges(part) : null,
  };
}

const paints = Object.keys(MATERIAL_COLOURS).map((name) => [
  name,
  paintOf({ ...(parts[0] as AssetPart), Material: name as AssetMaterial }),
]);
console.log(
  JSON.stringify({
    triangles: outlines.map(triangulate),
    meshes: parts.map(meshOf),
    paints: Object.fromEntries(paints),
  }),
);
