import { DoubleSide, type IUniform, MeshLambertMaterial, type Texture } from "three";

const DECLARATIONS = /* glsl */ `
  varying vec3 vBed;
  uniform sampler2D noiseMap;
  uniform float seconds;
`;

const TINT = /* glsl */ `
  float depth = -vBed.y;
  vec2 tile = vBed.xz / 128.0;
  vec4 swell = texture2D(noiseMap, mat2(3.0, 2.0, -1.0, 5.0) * tile + seconds * 0.008) - 0.5;
  vec4 ripple = texture2D(noiseMap, mat2(9.0, -7.0, 4.0, 19.0) * tile - seconds * 0.02) - 0.5;
  float lap = depth + swell.r * 0.22 + ripple.r * 0.14;
  float foam = max(1.0 - smoothstep(0.03, 0.1, lap), 0.7 * (1.0 - smoothstep(0.0, 0.025, abs(lap - 0.27))));
  foam *= 0.75 + ripple.g;
  vec3 water = mix(vec3(0.04, 0.38, 0.48), vec3(0.015, 0.14, 0.33), 1.0 - exp(-depth * 0.22));
  diffuseColor.rgb = mix(water, vec3(0.95), foam);
  diffuseColor.a = max(1.0 - 0.8 * exp(-depth * 0.9), foam * 0.85) * smoothstep(0.0, 0.025, depth);
`;

// After the change of colour space, where the sky's own colours are.
const REFLECTION = /* glsl */ `
  vec3 gaze = normalize(vFromEye);
  vec3 facet = normalize(vec3(swell.ba * 0.26 + ripple.ba * 0.22, 1.0).xzy);
  vec3 mirrored = reflect(gaze, facet);
  mirrored.y = abs(mirrored.y);
  float fresnel = 0.03 + 0.55 * pow(1.0 - min(abs(dot(gaze, facet)), 1.0), 4.0);
  float glint = pow(max(dot(mirrored, toLight), 0.0), 350.0);
  float shine = (1.0 - foam) * smoothstep(0.0, 0.15, depth);
  gl_FragColor = mix(gl_FragColor, vec4(skyColour(mirrored), 1.0), fresnel * shine);
  gl_FragColor += (1.0 - gl_FragColor) * vec4(glintColour, glintColour.r) * glint * shine * 0.85;
`;

/** For a mesh of the sea's bed, which it draws at sea level. */
export function seaMaterial(noiseMap: Texture, seconds: IUniform<number>): MeshLambertMaterial {
  const material = new MeshLambertMaterial({ transparent: true, side: DoubleSide, forceSinglePass: true });
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, { noiseMap: { value: noiseMap }, seconds });
    shader.vertexShader = `varying vec3 vBed;\n${shader.vertexShader}`
      .replace("#include <beginnormal_vertex>", "vec3 objectNormal = vec3(0.0, 1.0, 0.0);")
      .replace("#include <begin_vertex>", "$&\nvBed = position;\ntransformed.y = 0.0;");
    shader.fragmentShader = (DECLARATIONS + shader.fragmentShader)
      .replace("#include <color_fragment>", TINT)
      .replace("#include <fog_fragment>", `${REFLECTION}\nif (depth <= 0.0) discard;\n$&`);
  };
  return material;
}
