import {
  AdditiveBlending,
  BufferGeometry,
  Float32BufferAttribute,
  type IUniform,
  Points,
  ShaderMaterial,
} from "three";
import { CLOUDS } from "./clouds";
import { allStars } from "./star-chart";

const VERTEX = /* glsl */ `
  attribute vec2 look;
  uniform sampler2D noiseMap;
  uniform mat3 chartToSky;
  uniform vec3 toMoon;
  uniform float darkness, moonlight, moonRadius, pixelRatio;
  varying vec3 vColour;
  ${CLOUDS}

  void main() {
    vec3 gaze = chartToSky * position;
    float magnitude = look.x, redness = look.y;
    // The brightest come out first.
    float faintest = mix(-2.5, 7.6 - 0.7 * moonlight, sqrt(darkness));
    float seen = clamp((faintest - magnitude) / 4.4, 0.0, 1.0) * smoothstep(0.01, 0.2, gaze.y);
    seen *= (1.0 - cloudCover(gaze, darkness)) * smoothstep(moonRadius, 2.0 * moonRadius, distance(gaze, toMoon));
    vec3 tint = mix(vec3(0.74, 0.84, 1.0), vec3(1.0, 0.97, 0.92), smoothstep(-0.2, 0.6, redness));
    vColour = mix(tint, vec3(1.0, 0.76, 0.54), smoothstep(0.7, 1.8, redness)) * seen * (0.4 + 0.8 * seen);
    gl_PointSize = pixelRatio * (3.0 + 1.35 * max(4.3 - magnitude, 0.0));
    gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * gaze, 1.0)).xyww;
    // A point exactly on the far plane may be clipped.
    gl_Position.z *= 0.9999999;
  }
`;

const FRAGMENT = /* glsl */ `
  varying vec3 vColour;

  void main() {
    vec2 across = 2.0 * gl_PointCoord - 1.0;
    float away2 = dot(across, across);
    gl_FragColor = vec4(vColour * exp(-3.5 * away2) * max(1.0 - away2, 0.0) * 1.35, 1.0);
  }
`;

/** All of them in one draw call, at the far plane. */
export function stars(uniforms: Record<string, IUniform>): Points {
  const all = allStars();
  const looks = all.flatMap(({ magnitude, redness }) => [magnitude, redness]);
  const points = new Points(
    new BufferGeometry()
      .setFromPoints(all.map(({ at }) => at))
      .setAttribute("look", new Float32BufferAttribute(looks, 2)),
    new ShaderMaterial({
      vertexShader: VERTEX,
      fragmentShader: FRAGMENT,
      uniforms,
      blending: AdditiveBlending,
      depthWrite: false,
    }),
  );
  points.frustumCulled = false;
  return points;
}
