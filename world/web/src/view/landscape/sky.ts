import {
  Mesh,
  PlaneGeometry,
  ShaderMaterial,
  type Texture,
  UniformsLib,
  UniformsUtils,
  type Vector3,
} from "three";

// A sheet across the whole screen, at the far plane.
const VERTEX = /* glsl */ `
  #include <fog_pars_vertex>
  void main() {
    vec3 mvPosition = vec3(position.x / projectionMatrix[0][0], position.y / projectionMatrix[1][1], -1.0);
    #include <fog_vertex>
    gl_Position = vec4(position.xy, 1.0, 1.0);
  }
`;

const FRAGMENT = /* glsl */ `
  #include <fog_pars_fragment>
  uniform sampler2D noiseMap;
  uniform vec3 toSun;

  void main() {
    vec3 gaze = normalize(vFromEye);
    float aloft = smoothstep(0.02, 0.16, gaze.y);
    float fromSun = distance(gaze, toSun);
    float glare = 0.55 * exp(-fromSun * 7.0) + 1.0 - smoothstep(0.022, 0.03, fromSun);
    vec3 colour = mix(skyColour(gaze), vec3(1.0, 0.98, 0.9), min(glare, 1.0) * aloft);

    vec2 overhead = gaze.xz / (max(gaze.y, 0.0) + 0.22) * 0.2 + 0.3;
    float cloud = texture2D(noiseMap, overhead).r;
    float above = texture2D(noiseMap, overhead - gaze.xz * 0.014).r;
    vec3 lit = mix(vec3(1.0, 0.995, 0.98), vec3(0.8, 0.85, 0.92), smoothstep(0.56, 0.8, above));
    gl_FragColor = vec4(mix(colour, lit, smoothstep(0.56, 0.67, cloud) * aloft * 0.93), 1.0);
  }
`;

/** The sun and clouds, over the gradient that the haze shares. */
export function sky(noiseMap: Texture, toSun: Vector3): Mesh {
  const material = new ShaderMaterial({
    vertexShader: VERTEX,
    fragmentShader: FRAGMENT,
    uniforms: {
      ...UniformsUtils.clone(UniformsLib.fog),
      noiseMap: { value: noiseMap },
      toSun: { value: toSun },
    },
    fog: true,
    depthWrite: false,
  });
  const mesh = new Mesh(new PlaneGeometry(2, 2), material);
  mesh.frustumCulled = false;
  // Last of all that is opaque, so that only the pixels left over are worked out.
  mesh.renderOrder = 2;
  return mesh;
}
