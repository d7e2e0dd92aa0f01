/** A design and all that it includes, as the server would build them now. */
import { add, compose, ORIGIN, rotate, UNTURNED } from "../../model/space";
import type { Piece } from "../../view/things/things";
import type {
  BlueprintDefinition,
  BlueprintId,
  Cycle,
  MotionsComponent,
  SaveBlueprintAction,
} from "../../wire/generated";

export type Whole = Pick<BlueprintDefinition, "Creator" | "Visual" | "Includes"> & {
  readonly Components?: SaveBlueprintAction["Components"];
};

export interface DesignSource {
  definition(id: BlueprintId): Promise<Whole>;
  newest(id: BlueprintId): Promise<BlueprintId>;
}

const MOST_PIECES = 256;

/** The root comes first. Its author's includes and the world's follow their revisions, and a stranger's do not. */
export async function piecesOf(root: Whole, source: DesignSource): Promise<Piece[]> {
  const [definition, newest] = [once((id) => source.definition(id)), once((id) => source.newest(id))];
  const found = [{ design: root, offset: ORIGIN, rotation: UNTURNED, isTrusted: true }];
  for (const whole of found) {
    for (const include of whole.design.Includes) {
      if (found.length === MOST_PIECES) break;
      const named = await definition(include.Blueprint);
      const isTrusted = whole.isTrusted && [root.Creator, "world"].includes(named.Creator);
      found.push({
        design: isTrusted ? await definition(await newest(include.Blueprint)) : named,
        offset: add(whole.offset, rotate(whole.rotation, include.Offset)),
        rotation: compose(whole.rotation, include.Rotation),
        isTrusted,
      });
    }
  }
  return found.map(({ design, offset, rotation }) => ({
    visual: design.Visual,
    offset,
    rotation,
    cycles: cyclesOf(design),
  }));
}

/** A design's components are JSON text. */
function cyclesOf({ Components: components }: Whole): Cycle[] {
  const text = components?.motions;
  return typeof text === "string" ? (JSON.parse(text) as MotionsComponent).Cycles : [];
}

function once<T>(ask: (id: BlueprintId) => Promise<T>): (id: BlueprintId) => Promise<T> {
  const asked = new Map<BlueprintId, Promise<T>>();
  return (id) => {
    const answer = asked.get(id) ?? ask(id);
    asked.set(id, answer);
    return answer;
  };
}
