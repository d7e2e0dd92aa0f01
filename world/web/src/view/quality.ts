/** How much is drawn. `?quality=low`, `medium` or `high` in the address overrides the guess. */
export interface Quality {
  readonly sightM: number;
  readonly hasShadows: boolean;
  /** Along each side of the shadow map. */
  readonly shadowTexels: number;
  readonly mostPixelRatio: number;
  readonly isSmoothed: boolean;
}

const HIGH: Quality = {
  sightM: 320,
  hasShadows: true,
  shadowTexels: 4096,
  mostPixelRatio: 2,
  isSmoothed: true,
};
const MEDIUM: Quality = { ...HIGH, sightM: 192, shadowTexels: 2048, mostPixelRatio: 1.5 };
const LOW: Quality = { ...MEDIUM, sightM: 96, hasShadows: false, mostPixelRatio: 1, isSmoothed: false };
const BY_NAME = new Map(Object.entries({ high: HIGH, medium: MEDIUM, low: LOW }));

const SOFTWARE = /swiftshader|llvmpipe|softpipe|software|basic render/i;

export function chooseQuality(): Quality {
  const asked = BY_NAME.get(new URLSearchParams(location.search).get("quality") ?? "");
  return asked ?? guessQuality(rendererName(), matchMedia("(pointer: coarse)").matches);
}

export function guessQuality(renderer: string, isHandheld: boolean): Quality {
  if (SOFTWARE.test(renderer)) return LOW;
  return isHandheld ? MEDIUM : HIGH;
}

/** From a canvas of its own, since smoothing must be chosen before the real one has a context. */
function rendererName(): string {
  const gl = document.createElement("canvas").getContext("webgl2");
  if (!gl) return "";
  const name = gl.getParameter(
    gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER,
  );
  gl.getExtension("WEBGL_lose_context")?.loseContext();
  return String(name);
}

const STILLNESS = "(prefers-reduced-motion: reduce)";

export const prefersStillness = (): boolean => matchMedia(STILLNESS).matches;

export function whenStillnessChanges(listener: () => void): void {
  matchMedia(STILLNESS).addEventListener("change", listener);
}
