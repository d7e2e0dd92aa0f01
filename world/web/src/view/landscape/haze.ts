/**
 * Reshapes three.js's fog for every material that has it. What is streamed is a disc round the focus, so the haze
 * closes in by level distance from there, wherever the camera is. It takes the colour of the sky behind it, so
 * that a hill fades away and leaves no pale outline.
 */
import { Color, Fog, type Scene, ShaderChunk, ShaderLib, type Vector3 } from "three";

const HORIZON = new Color("#d3e4ee");
const ZENITH = new Color("#4a8fdc").convertLinearToSRGB();
const CLEAR_SHARE = 0.6;

// three.js copies a vector for each material, but shares a typed array.
const eyeToFocus = new Float32Array(2);

/** Needs `fogColor`. In the screen's colour space, as fog is. */
const SKY_COLOUR = /* glsl */ `
  vec3 skyColour(vec3 direction) {
    float height = max(direction.y, 0.0);
    return mix(fogColor, vec3(${ZENITH.toArray().join()}), 1.0 - exp(-3.4 * height * height / (height + 0.04)));
  }
`;

function reshapeFog(): void {
  for (const { uniforms } of Object.values(ShaderLib))
    if (uniforms.fogColor) uniforms.eyeToFocus = { value: eyeToFocus };
  const withFog = (code: string) => `\n#ifdef USE_FOG\n${code}\n#endif\n`;
  ShaderChunk.fog_pars_vertex = withFog("varying vec3 vFromEye;");
  ShaderChunk.fog_vertex = withFog("vFromEye = mvPosition.xyz * mat3(viewMatrix);");
  ShaderChunk.fog_pars_fragment = withFog(/* glsl */ `
    varying vec3 vFromEye;
    uniform vec3 fogColor;
    uniform float fogNear;
    uniform float fogFar;
    uniform vec2 eyeToFocus;
    ${SKY_COLOUR}`);
  ShaderChunk.fog_fragment = withFog(/* glsl */ `
    float fromEye = length(vFromEye);
    float clearness = exp(-fromEye * 0.0007) * (1.0 - smoothstep(fogNear, fogFar, distance(vFromEye.xz, eyeToFocus)));
    gl_FragColor.rgb = mix(skyColour(vFromEye / fromEye), gl_FragColor.rgb, clearness);`);
}

export class Haze {
  constructor(scene: Scene, sightM: number) {
    reshapeFog();
    scene.fog = new Fog(HORIZON, sightM * CLEAR_SHARE, sightM);
  }

  update(eye: Vector3, focus: Vector3): void {
    eyeToFocus.set([focus.x - eye.x, focus.z - eye.z]);
  }
}
