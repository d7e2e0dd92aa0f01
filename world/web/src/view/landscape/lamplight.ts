/**
 * The light that the nearest lamps shed, and their haloes. Both are worked out by the materials that are drawn
 * anyway, in a loop that is empty by day, so there is no draw call for them and nothing to compile at dusk.
 */
import { Color, MathUtils, SRGBColorSpace, type Vector3 } from "three";
import { length, subtract, type Vec } from "../../model/space";
import { toThree } from "../axes";
import { isLamp, pointIn } from "../shapes/model";
import type { Paint } from "../shapes/palette";
import { times } from "../shapes/shape";
import type { Thing } from "../things/thing";
import { air, MOST_LAMPS } from "./air";

const FURTHEST_M = 150;
const FADES_OVER_SHARE = 0.25;
// By its area, so that a street lamp lights a street and a button lights its panel.
const REACH_M_PER_M2 = 120;
const LONGEST_REACH_M = 13;

/** Follows three.js's own lights. Colours drain by night, as they do for the eye, except in lamplight. */
export const LAMPLIGHT = /* glsl */ `
  const vec3 luma = vec3(0.3, 0.55, 0.15), nightBlue = vec3(0.68, 0.98, 1.6);
  reflectedLight.directDiffuse = mix(reflectedLight.directDiffuse, nightBlue * dot(reflectedLight.directDiffuse, luma), 0.45 * night.y);
  reflectedLight.indirectDiffuse = mix(reflectedLight.indirectDiffuse, nightBlue * dot(reflectedLight.indirectDiffuse, luma), 0.45 * night.y);
  vec3 facing = geometryNormal * mat3(viewMatrix);
  for (int lamp = 0; lamp < int(night.z); lamp++) {
    vec3 toLamp = (lamps[lamp].xyz - vFromEye) / lamps[lamp].w;
    float away2 = dot(toLamp, toLamp) + 1e-6, within = max(1.0 - away2, 0.0);
    float slant = max(0.2 + 0.8 * dot(facing, toLamp) * inversesqrt(away2), 0.0);
    reflectedLight.directDiffuse += diffuseColor.rgb * lampColours[lamp] * 1.5 * slant * within * within / (1.0 + 14.0 * away2);
  }
`;

/** The glow of the air between the eye and a surface, in the screen's colour space. */
export const HALOES = /* glsl */ `
  vec3 withHaloes(vec3 colour, vec3 gaze, float surfaceM) {
    vec3 glow = vec3(0.0);
    for (int lamp = 0; lamp < int(night.z); lamp++) {
      vec3 past = (lamps[lamp].xyz - gaze * clamp(dot(lamps[lamp].xyz, gaze), 0.0, surfaceM)) / lamps[lamp].w;
      float away2 = dot(past, past);
      glow += lampColours[lamp] * max(1.0 - 25.0 * away2, 0.0) / (1.0 + 900.0 * away2);
    }
    return colour + (1.0 - colour) * min(0.8 * glow, 1.0);
  }
`;

interface Lamp {
  readonly at: Vec;
  readonly awayM: number;
  readonly reachM: number;
  readonly paint: Paint;
}

/** Once a frame, after the haze has been updated and the things posed. */
export function lightLamps(things: Iterable<Thing>, eye: Vector3, focus: Vec): void {
  const [lit = 0] = air.night;
  const near = lit > 0 ? lampsNear(things, focus) : [];
  // The furthest fade out before they give up their places.
  const edgeM = near[MOST_LAMPS]?.awayM ?? FURTHEST_M;
  const shining = near.slice(0, MOST_LAMPS);
  air.night[2] = shining.length;
  shining.forEach(({ at, awayM, reachM, paint: [red, green, blue] }, index) => {
    air.lamps.set([...toThree(at).sub(eye), reachM], 4 * index);
    new Color()
      .setRGB(red / 255, green / 255, blue / 255, SRGBColorSpace)
      .multiplyScalar(lit * MathUtils.smoothstep(edgeM - awayM, 0, FADES_OVER_SHARE * edgeM))
      .toArray(air.lampColours, 3 * index);
  });
}

function lampsNear(things: Iterable<Thing>, focus: Vec): Lamp[] {
  const lamps: Lamp[] = [];
  for (const { parts, stance, centre, radiusM } of things) {
    if (length(subtract(centre, focus)) > FURTHEST_M + radiusM) continue;
    for (const { part, pivot, shape, stretch, paint } of parts) {
      if (!isLamp(part)) continue;
      const at = pointIn(stance, pivot);
      const size = times(subtract(shape.high, shape.low), stretch);
      const areaM2 = Math.cbrt(size.X * size.Y * size.Z) ** 2 * stance.scale ** 2;
      const [awayM, reachM] = [
        length(subtract(at, focus)),
        Math.min(areaM2 * REACH_M_PER_M2, LONGEST_REACH_M),
      ];
      if (awayM < FURTHEST_M && reachM > 0) lamps.push({ at, awayM, reachM, paint });
    }
  }
  return lamps.sort((a, b) => a.awayM - b.awayM);
}
