/**
 * Reshapes three.js's fog for every material that has it. What is streamed is a disc round the focus, so the haze
 * closes in by level distance from there, wherever the camera is. It takes the colour of the sky behind it, so
 * that a hill fades away and leaves no pale outline.
 */
import { Fog, type Scene, ShaderChunk, ShaderLib, type Vector3 } from "three";
import { AIR_DECLARATIONS, AIR_UNIFORMS, air } from "./air";
import { HALOES, LAMPLIGHT } from "./lamplight";
import type { Lighting } from "./lighting";

const CLEAR_SHARE = 0.6;

/** In the screen's colour space, as fog is. `fogColor` is the horizon's. */
const SKY_COLOUR = /* glsl */ `
  vec3 skyColour(vec3 direction) {
    float height = max(direction.y, 0.0);
    float sunward = 0.5 + 0.5 * dot(direction, toSun);
    sunward *= sunward;
    sunward *= sunward;
    float thinning = 3.4 * height * height / (height + 0.04);
    vec3 low = mix(fogColor, glowColour, sunward * exp(-0.5 * thinning));
    return mix(low, zenithColour, 1.0 - exp(-thinning * (1.0 - 0.35 * sunward)));
  }
`;

function reshapeFog(): void {
  for (const { uniforms } of Object.values(ShaderLib))
    if (uniforms.fogColor) Object.assign(uniforms, AIR_UNIFORMS);
  const withFog = (code: string) => `\n#ifdef USE_FOG\n${code}\n#endif\n`;
  ShaderChunk.fog_pars_vertex = withFog("varying vec3 vFromEye;");
  ShaderChunk.fog_vertex = withFog("vFromEye = mvPosition.xyz * mat3(viewMatrix);");
  ShaderChunk.fog_pars_fragment = withFog(/* glsl */ `
    varying vec3 vFromEye;
    uniform vec3 fogColor;
    uniform float fogNear;
    uniform float fogFar;
    ${AIR_DECLARATIONS}
    ${SKY_COLOUR}
    ${HALOES}`);
  ShaderChunk.fog_fragment = withFog(/* glsl */ `
    float fromEye = length(vFromEye);
    float clearness = exp(-fromEye * 0.0007) * (1.0 - smoothstep(fogNear, fogFar, distance(vFromEye.xz, eyeToFocus)));
    gl_FragColor.rgb = mix(skyColour(vFromEye / fromEye), gl_FragColor.rgb, clearness);
    gl_FragColor.rgb = withHaloes(gl_FragColor.rgb, vFromEye / fromEye, fromEye);`);
  ShaderChunk.lights_fragment_end += withFog(LAMPLIGHT);
}

export class Haze {
  private readonly fog: Fog;

  constructor(scene: Scene, sightM: number) {
    reshapeFog();
    scene.fog = this.fog = new Fog(0, sightM * CLEAR_SHARE, sightM);
  }

  update(eye: Vector3, focus: Vector3, { palette, toSun, toLight, glint, lamps, darkness }: Lighting): void {
    air.eyeToFocus.set([focus.x - eye.x, focus.z - eye.z]);
    this.fog.color.copy(palette.horizon).convertSRGBToLinear();
    palette.zenith.toArray(air.zenithColour);
    palette.glow.toArray(air.glowColour);
    glint.toArray(air.glintColour);
    toSun.toArray(air.toSun);
    toLight.toArray(air.toLight);
    air.night.set([lamps, darkness]);
  }
}
