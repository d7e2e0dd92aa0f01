/** What of a thing has broken away. */
import type { Blow, BreakableComponent, Components, Fragment } from "../wire/generated";

const NONE: ReadonlySet<string> = new Set();

/** How the whole thing, or the zone that a blow took, comes apart. */
export function fractureOf(
  breakable: BreakableComponent | undefined,
  blow: Blow,
): { pattern: string; fragments: readonly Fragment[] } {
  const zone = breakable?.Zones.find(({ Name }) => Name === blow.Zone);
  return {
    pattern: zone?.Pattern ?? breakable?.Pattern ?? "scatter",
    fragments: (blow.Zone === null ? breakable : zone)?.Fragments ?? [],
  };
}

export const isWhollyBroken = ({ damage }: Components): boolean =>
  damage?.Broken.some(({ Zone }) => Zone === null) ?? false;

/** The ids of the parts that are neither solid nor drawn. */
export function partsGone({ breakable, damage }: Components): ReadonlySet<string> {
  if (!damage) return NONE;
  const fragments = damage.Broken.flatMap((blow) => fractureOf(breakable, blow).fragments);
  return new Set(fragments.flatMap(({ Parts }) => Parts));
}
