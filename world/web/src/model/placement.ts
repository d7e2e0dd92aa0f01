/** Where each part of a design ends up, by the same arithmetic as the server's. */
import type { AssetPart, PartState } from "../wire/generated";
import { partValue } from "./motion";
import { aboutAxis, add, compose, rotate, scaled, type Turn, type Vec, vec } from "./space";

export type PartStates = Readonly<Record<string, PartState>>;

/** A part in its design's frame. */
export interface PlacedPart {
  readonly part: AssetPart;
  readonly parent: PlacedPart | null;
  readonly pivot: Vec;
  readonly rotation: Turn;
  /** For what hangs from a draped part: where it reads the ground that its height is measured from. */
  readonly ridesAt: Vec | null;
}

/** Parents come before their children. A part that does not hang from a root is left out. */
export function place(
  parts: readonly AssetPart[],
  states: PartStates = {},
  ticks = 0,
  cycled?: ReadonlyMap<string, Turn>,
): PlacedPart[] {
  const children = new Map<string, AssetPart[]>();
  for (const part of parts) {
    const siblings = children.get(part.Parent || "");
    if (siblings) siblings.push(part);
    else children.set(part.Parent || "", [part]);
  }
  const placed: PlacedPart[] = [];
  const placeUnder = (parent: PlacedPart | null) => {
    const id = parent?.part.Id ?? "";
    for (const part of children.get(id) ?? [])
      placed.push(placePart(part, parent, stateOf(states, part.Id), ticks, cycled?.get(part.Id)));
    children.delete(id);
  };
  placeUnder(null);
  for (const parent of placed) placeUnder(parent);
  return placed;
}

export function withDescendants(parts: readonly AssetPart[], ids: Iterable<string>): Set<string> {
  const found = new Set(ids);
  if (found.size > 0) for (const { part } of place(parts)) if (found.has(part.Parent)) found.add(part.Id);
  return found;
}

/** A part may be called `constructor`. */
export function stateOf(states: PartStates, id: string): PartState | undefined {
  return Object.hasOwn(states, id) ? states[id] : undefined;
}

function placePart(
  part: AssetPart,
  parent: PlacedPart | null,
  state: PartState | undefined,
  ticks: number,
  cycled: Turn | undefined,
): PlacedPart {
  let { Position: offset, Rotation: turn } = part;
  if (state?.Slide)
    offset = add(offset, rotate(turn, scaled(axisNamed(state.Slide.Axis), partValue(state.Slide, ticks))));
  if (state?.Turn)
    turn = compose(
      turn,
      aboutAxis(axisNamed(state.Turn.Axis), (partValue(state.Turn, ticks) * Math.PI) / 180),
    );
  if (cycled) turn = compose(turn, cycled);
  if (!parent) return { part, parent, pivot: offset, rotation: turn, ridesAt: null };
  const pivot = add(parent.pivot, rotate(parent.rotation, offset));
  const rotation = compose(parent.rotation, turn);
  if (parent.part.Draped) return { part, parent, pivot, rotation, ridesAt: pivot };
  if (part.Draped) return { part, parent, pivot: { ...pivot, Y: offset.Y }, rotation, ridesAt: null };
  return { part, parent, pivot, rotation, ridesAt: parent.ridesAt };
}

export function axisNamed(name: string): Vec {
  return vec(Number(name === "x"), Number(name === "y"), Number(name === "z"));
}
