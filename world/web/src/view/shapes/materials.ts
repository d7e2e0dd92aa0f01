/** three.js's own lighting, shadows and fog, with each part's paint and pattern. */
import { MeshLambertMaterial, type MeshLambertMaterialParameters } from "three";
import { BEVEL_SHARE, WIDEST_BEVEL_M } from "./boxes";
import type { Patterns } from "./patterns";

/** `baked` geometry holds whole designs, and `stretched` is one shape with a part to each instance. */
export type Layout = "baked" | "stretched";

export interface Materials {
  readonly opaque: MeshLambertMaterial;
  readonly glass: MeshLambertMaterial;
}

const VARYINGS = `
varying vec4 vPaint;
varying vec2 vTile;
flat varying float vLayer;
`;

const VERTEX_HEAD = `
#include <colorspace_pars_fragment>
attribute vec4 paint;
attribute vec3 wear;
#ifdef STRETCHED
  attribute vec2 metres;
  attribute vec3 inset;
#endif
${VARYINGS}`;

const VERTEX_BODY = `
#include <beginnormal_vertex>
vec3 size = vec3(1.0), drawnIn = vec3(0.0);
#ifdef USE_INSTANCING
  size = vec3(length(instanceMatrix[0].xyz), length(instanceMatrix[1].xyz), length(instanceMatrix[2].xyz));
#endif
vPaint = sRGBTransferEOTF(paint);
vTile = wear.xy * size.x;
vLayer = wear.z;
#ifdef STRETCHED
  vTile *= metres;
  if (inset != vec3(0.0)) {
    drawnIn = inset / size * min(${BEVEL_SHARE} * min(size.x, min(size.y, size.z)), ${WIDEST_BEVEL_M});
    objectNormal *= size;
  }
#endif
`;

const FRAGMENT_BODY = `
diffuseColor *= vPaint;
vec2 tileAcross = dFdx(vTile), tileUp = dFdy(vTile);
if (vLayer > -0.5) diffuseColor.rgb *= textureGrad(patterns, vec3(vTile, vLayer), tileAcross, tileUp).rgb;
// Only the world has fog, and so night. A preview has neither.
#ifdef USE_FOG
  if (vLayer < -1.5) totalEmissiveRadiance += diffuseColor.rgb * 1.8 * night.x;
#endif
`;

export function partMaterial(
  patterns: Patterns,
  layout: Layout,
  parameters: MeshLambertMaterialParameters = {},
): MeshLambertMaterial {
  const material = new MeshLambertMaterial(parameters);
  if (layout === "stretched") material.defines = { STRETCHED: "" };
  material.onBeforeCompile = (shader) => {
    shader.uniforms.patterns = patterns.texture;
    shader.vertexShader =
      VERTEX_HEAD +
      shader.vertexShader
        .replace("#include <beginnormal_vertex>", VERTEX_BODY)
        .replace("#include <begin_vertex>", "$&\ntransformed += drawnIn;");
    shader.fragmentShader = `uniform sampler2DArray patterns;${VARYINGS}${shader.fragmentShader.replace("#include <color_fragment>", FRAGMENT_BODY)}`;
  };
  return material;
}

export function partMaterials(patterns: Patterns, layout: Layout): Materials {
  return {
    opaque: partMaterial(patterns, layout),
    glass: partMaterial(patterns, layout, { transparent: true, depthWrite: false }),
  };
}
