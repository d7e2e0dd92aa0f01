/** What a design says of its rooms and features, and the floor plan that follows. See docs/floor-plans.md. */
import type { BlueprintDefinition, Components, Room, RoomExit, RoomsComponent } from "../wire/generated";

const STOREYS_APART_M = 1.5 - 1e-6;

/** An exit, as one storey sees it. */
export interface Way {
  readonly exit: RoomExit;
  /** One that it joins, on this storey. */
  readonly room: Room;
  /** How many storeys up it leads. */
  readonly climb: number;
}

export interface Storey {
  readonly rooms: readonly Room[];
  readonly ways: readonly Way[];
}

const parsed = new WeakMap<BlueprintDefinition, Components>();

/** A component that stays in the design, since it never changes. Its nulls are left out. */
export function declared<Key extends "rooms" | "features">(
  design: BlueprintDefinition | undefined,
  key: Key,
): Components[Key] {
  const text = design?.Components[key];
  if (!text) return undefined;
  const known = parsed.get(design) ?? {};
  parsed.set(design, known);
  known[key] ??= JSON.parse(text);
  return known[key];
}

export const labelOf = (room: Room): string => room.Map.Label || room.Title || room.Name.replaceAll("_", " ");

/** From the lowest up. Nothing in them follows from a hidden room or exit. */
export function storeysOf({ Rooms, Exits }: RoomsComponent): Storey[] {
  const storeys: { floor: number; rooms: Room[]; ways: Way[] }[] = [];
  const shown = new Map<string, { room: Room; level: number }>();
  for (const room of Rooms.filter((each) => each.Map.Visible).sort((a, b) => a.Floor - b.Floor)) {
    if (room.Floor - (storeys.at(-1)?.floor ?? -Infinity) >= STOREYS_APART_M)
      storeys.push({ floor: room.Floor, rooms: [], ways: [] });
    storeys.at(-1)?.rooms.push(room);
    shown.set(room.Name, { room, level: storeys.length - 1 });
  }
  for (const exit of Exits) {
    const [from, to] = [shown.get(exit.From), shown.get(exit.To ?? exit.From)];
    if (!exit.Map.Visible || !from || !to) continue;
    const climb = to.level - from.level;
    storeys[from.level]?.ways.push({ exit, room: from.room, climb });
    if (climb !== 0) storeys[to.level]?.ways.push({ exit, room: to.room, climb: -climb });
  }
  return storeys;
}
