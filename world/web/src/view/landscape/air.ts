/** The uniforms that every material with fog shares. */

export const MOST_LAMPS = 16;

// three.js copies a vector for each material, but shares a typed array.
export const air = {
  eyeToFocus: new Float32Array(2),
  toSun: new Float32Array(3),
  toLight: new Float32Array(3),
  glintColour: new Float32Array(3),
  zenithColour: new Float32Array(3),
  glowColour: new Float32Array(3),
  /** How far lamps are lit, how dark it is, and how many of `lamps` are in use. */
  night: new Float32Array(3),
  /** Where each is from the eye, and how far it shines. */
  lamps: new Float32Array(4 * MOST_LAMPS),
  lampColours: new Float32Array(3 * MOST_LAMPS),
};

export const AIR_UNIFORMS = Object.fromEntries(Object.entries(air).map(([name, value]) => [name, { value }]));

export const AIR_DECLARATIONS = /* glsl */ `
  uniform vec2 eyeToFocus;
  uniform vec3 toSun, toLight, glintColour, zenithColour, glowColour, night;
  uniform vec4 lamps[${MOST_LAMPS}];
  uniform vec3 lampColours[${MOST_LAMPS}];
`;
