/** For the sky, which paints them, and the stars, which they hide. Needs `noiseMap`. */
export const CLOUDS = /* glsl */ `
  vec2 overhead(vec3 gaze) {
    return gaze.xz / (max(gaze.y, 0.0) + 0.22) * 0.2 + 0.3;
  }

  // They thin out by night, to leave the constellations whole.
  float cloudCover(vec3 gaze, float darkness) {
    float cloud = texture2D(noiseMap, overhead(gaze)).r - 0.07 * darkness;
    return smoothstep(0.56, 0.67, cloud) * smoothstep(0.02, 0.16, gaze.y) * (0.93 - 0.3 * darkness);
  }
`;
