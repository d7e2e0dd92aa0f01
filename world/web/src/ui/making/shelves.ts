/** The order in which designs are offered. */
import type { BlueprintSummary } from "../../wire/generated";
// The list does not say which of the world's own designs are shipped, but an import never takes one of these names.
import SHIPPED from "./shipped.json";

export const SHELVES = ["Yours", "Shipped", "By others", "Imported"] as const;
export type Shelf = (typeof SHELVES)[number];

export function shelfOf(design: BlueprintSummary, owner: string | null): Shelf {
  if (design.Creator === owner) return "Yours";
  if (design.Creator !== "world") return "By others";
  return SHIPPED.includes(design.Name) ? "Shipped" : "Imported";
}

/** Those with every word of the search in their name or type, shelf by shelf. */
export function shelve(
  designs: readonly BlueprintSummary[],
  owner: string | null,
  search: string,
): Record<Shelf, BlueprintSummary[]> {
  const words = search.toLowerCase().split(/\s+/);
  const shelves: Record<Shelf, BlueprintSummary[]> = {
    Yours: [],
    Shipped: [],
    "By others": [],
    Imported: [],
  };
  for (const design of designs) {
    const text = `${design.Name} ${design.EntityType ?? ""}`.toLowerCase();
    if (words.every((word) => text.includes(word))) shelves[shelfOf(design, owner)].push(design);
  }
  shelves.Shipped.sort((a, b) => SHIPPED.indexOf(a.Name) - SHIPPED.indexOf(b.Name));
  return shelves;
}
