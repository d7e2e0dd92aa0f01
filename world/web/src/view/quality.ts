/** How much is drawn. `?quality=low` or `high` in the address overrides the guess. */
export interface Quality {
  readonly sightM: number;
  readonly hasShadows: boolean;
  readonly mostPixelRatio: number;
  readonly isSmoothed: boolean;
}

const HIGH: Quality = { sightM: 320, hasShadows: true, mostPixelRatio: 2, isSmoothed: true };
const LOW: Quality = { sightM: 96, hasShadows: false, mostPixelRatio: 1, isSmoothed: false };

export function chooseQuality(): Quality {
  return new URLSearchParams(location.search).get("quality") === "low" ? LOW : HIGH;
}

export const prefersStillness = (): boolean => matchMedia("(prefers-reduced-motion: reduce)").matches;
