/** A vehicle's wheels, cranks, propellers and steering, which their tags pick out. Each turns about its own Y. */
import { place } from "../../model/placement";
import { aboutAxis, add, compose, rotate, subtract, type Turn, vec } from "../../model/space";
import type { AssetPart } from "../../wire/generated";
import type { LaidPart } from "../shapes/model";

export interface Workings {
  /** Forward, less backward. */
  readonly rolledM: number;
  readonly steerRad: number;
  readonly propellerRad: number;
}

const UP = vec(0, 1, 0);
const TAGS = new Set(["wheel", "front_wheel", "crank", "propeller", "steering"]);
const CRANK_RAD_PER_M = (2 * Math.PI) / 4;
const LEAST_RADIUS_M = 0.02;

export class Mechanisms {
  /** For each part that turns, the tagged one that it is or hangs from. */
  readonly hubs = new Map<string, string>();

  constructor(parts: readonly AssetPart[]) {
    for (const { part } of place(parts)) {
      const hub = this.hubs.get(part.Parent) ?? (TAGS.has(part.SemanticTag ?? "") ? part.Id : undefined);
      if (hub !== undefined) this.hubs.set(part.Id, hub);
    }
  }

  /** Parents come before their children. */
  worked(parts: readonly LaidPart[], workings: Workings): LaidPart[] {
    const turns = new Map<string | undefined, { hub: LaidPart; turn: Turn }>();
    return parts.map((laid) => {
      const id = this.hubs.get(laid.part.Id);
      if (id === laid.part.Id) turns.set(id, { hub: laid, turn: turnOf(laid, workings) });
      const turning = turns.get(id);
      if (!turning) return laid;
      const { hub, turn } = turning;
      const pivot = add(hub.pivot, rotate(turn, subtract(laid.pivot, hub.pivot)));
      return { ...laid, pivot, rotation: compose(turn, laid.rotation) };
    });
  }
}

/** In the design's frame. */
function turnOf({ part, pivot, rotation }: LaidPart, { rolledM, steerRad, propellerRad }: Workings): Turn {
  const [tag, axle] = [part.SemanticTag, rotate(rotation, UP)];
  if (tag === "propeller") return aboutAxis(axle, propellerRad);
  if (tag === "steering") return aboutAxis(axle, steerRad);
  const radPerM = tag === "crank" ? CRANK_RAD_PER_M : 1 / Math.max(pivot.Y, LEAST_RADIUS_M);
  // Its top goes forward, whichever way its axle points.
  const rolled = aboutAxis(axle, rolledM * radPerM * (axle.X < 0 ? -1 : 1));
  return tag === "front_wheel" ? compose(aboutAxis(UP, steerRad), rolled) : rolled;
}
