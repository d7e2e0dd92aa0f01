import { MeshLambertMaterial, type Texture } from "three";
import { BIOME_COLOURS } from "./surface";

const VARYINGS = "varying vec3 vLocal;\nvarying float vFlatness;\n";

// Every pattern repeats a whole number of times in a chunk, so a chunk's own coordinates leave no seam.
const MOTTLING = /* glsl */ `
  vec2 tile = vLocal.xz / 128.0;
  vec4 broad = texture2D(noiseMap, mat2(2.0, 1.0, -1.0, 2.0) * tile) - 0.5;
  vec4 fine = texture2D(noiseMap, mat2(17.0, -11.0, 11.0, 17.0) * tile) - 0.5;
  float greenness = clamp((vColor.g - vColor.r) * 7.0, 0.0, 1.0);
  const vec3 rock = vec3(${BIOME_COLOURS.Rock.toArray().join()});
  float snow = clamp((vColor.b - rock.b) / 0.6, 0.0, 1.0) * smoothstep(-0.1, -0.05, vColor.b - vColor.r);
  // Snow lies in patches at its edge, and thinly where it is steep.
  float bare = 1.0 - smoothstep(0.42, 0.58, snow * (vFlatness * 1.6 - 0.62) + broad.g * 0.35 + fine.r * 0.3);
  diffuseColor.rgb = mix(diffuseColor.rgb, rock, bare * min(snow * 40.0, 1.0));
  float stone = (1.0 - greenness) * (1.0 - smoothstep(0.35, 0.6, diffuseColor.r));
  float mottle = broad.r * 0.3 + broad.g * 0.14 + fine.r * 0.16 + fine.g * 0.24;
  diffuseColor.rgb *= 1.0 + mottle * (0.45 + 0.55 * greenness + 1.3 * stone);
  diffuseColor.r *= 1.0 + greenness * (broad.b * 0.3 + fine.b * 0.14);
  float wetness = 1.0 - smoothstep(0.0, 0.3, vLocal.y + fine.r * 0.15);
  diffuseColor.rgb *= 1.0 - 0.22 * wetness;
`;

export function landMaterial(noiseMap: Texture): MeshLambertMaterial {
  // Pushed back a little in depth, so that a road lying on it wins at any distance.
  const material = new MeshLambertMaterial({
    vertexColors: true,
    polygonOffset: true,
    polygonOffsetFactor: 0.5,
    polygonOffsetUnits: 4,
  });
  material.onBeforeCompile = (shader) => {
    shader.uniforms.noiseMap = { value: noiseMap };
    shader.vertexShader = `${VARYINGS}${shader.vertexShader}`.replace(
      "#include <begin_vertex>",
      "$&\nvLocal = position;\nvFlatness = normal.y;",
    );
    shader.fragmentShader = `${VARYINGS}uniform sampler2D noiseMap;\n${shader.fragmentShader}`.replace(
      "#include <color_fragment>",
      `$&\n${MOTTLING}`,
    );
  };
  return material;
}
