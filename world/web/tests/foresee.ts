/** Reads scenes and walks from tests/browser/test_foresight.py, and prints what the client foresees of each walk. */
import { readFileSync } from "node:fs";
import { Mirror } from "../src/model/mirror";
import type { Vec } from "../src/model/space";
import { foreseeRefusal } from "../src/play/foresight/foresight";
import type { BlueprintDefinition, ChunkSnapshotMessage, EntitySnapshot } from "../src/wire/generated";

interface Scene {
  readonly chunk: ChunkSnapshotMessage;
  readonly designs: Record<string, BlueprintDefinition>;
  readonly walks: { body: EntitySnapshot; others: EntitySnapshot[]; to: Vec; ticks: number }[];
}

const scenes: Scene[] = JSON.parse(readFileSync(0, "utf8"));
const foreseen = scenes.flatMap(({ chunk, designs, walks }) => {
  const mirror = new Mirror();
  const of = (entity: EntitySnapshot) => designs[entity.Components.visual?.Blueprint ?? ""];
  mirror.applySnapshot(chunk);
  return walks.map(({ body, others, to, ticks }) => {
    mirror.applyDelta({ type: "entity_delta", Chunk: chunk.Chunk, Updated: [body, ...others], Removed: [] });
    return foreseeRefusal({ mirror, designs: { of } }, body, to, ticks);
  });
});
console.log(JSON.stringify(foreseen));
