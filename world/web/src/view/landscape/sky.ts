import {
  Color,
  Group,
  Matrix3,
  Mesh,
  PlaneGeometry,
  type Points,
  ShaderMaterial,
  type Texture,
  UniformsLib,
  UniformsUtils,
  Vector3,
  type WebGLRenderer,
} from "three";
import type { Heavens } from "../../model/heavens";
import { toThree } from "../axes";
import { AIR_UNIFORMS } from "./air";
import { CLOUDS } from "./clouds";
import type { Lighting } from "./lighting";
import { chartToSky, GALAXY_TO_CHART } from "./star-chart";
import { stars } from "./stars";

// Several times life size, as the sun is, or its phase could not be seen.
const MOON_RADIUS_RAD = 0.032;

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
  #include <common>
  #include <fog_pars_fragment>
  uniform sampler2D noiseMap;
  uniform mat3 galaxyToSky;
  uniform vec3 toMoon, moonsNorth, discColour, cloudColour, cloudShade;
  uniform float darkness, moonlight, moonRadius;
  ${CLOUDS}

  vec3 lightened(vec3 colour, vec3 light) {
    return colour + (1.0 - colour) * min(light, 1.0);
  }

  vec3 milkyWay(vec3 gaze) {
    vec3 at = gaze * galaxyToSky;
    vec4 mottle = textureLod(noiseMap, vec2(atan(at.y, at.x) / PI, at.z / PI), 0.0);
    float heart = smoothstep(0.2, 1.0, at.x);
    float band = exp(-pow2(at.z / (0.13 + 0.08 * heart))) * (0.7 + 0.8 * heart) * (1.5 * mottle.r + 0.5 * mottle.g - 0.15);
    float dust = exp(-pow2((at.z + 0.22 * (mottle.b - 0.5)) / 0.035)) * smoothstep(-0.3, 0.6, at.x) * (0.2 + mottle.r);
    return mix(vec3(0.1, 0.115, 0.16), vec3(0.16, 0.135, 0.14), heart) * max(band * (1.0 - dust), 0.0);
  }

  // A ball, lit from where the sun really is.
  vec3 moon(vec3 gaze) {
    vec3 across = (gaze - toMoon) / moonRadius;
    float out2 = dot(across, across);
    vec3 halo = vec3(0.5, 0.6, 0.85) * moonlight * moonlight * (0.3 * exp(-0.6 * sqrt(out2)) + 0.13 * exp(-0.09 * sqrt(out2)));
    if (out2 > 1.0) return halo;
    float lit = smoothstep(-0.05, 0.16, dot(across - toMoon * sqrt(1.0 - out2), toSun));
    vec2 face = vec2(dot(across, cross(toMoon, moonsNorth)), dot(across, moonsNorth));
    vec4 seas = textureLod(noiseMap, face * 0.19 + 0.62, 0.0);
    vec3 ground = mix(vec3(1.0, 0.98, 0.92), vec3(0.66, 0.68, 0.72), smoothstep(0.44, 0.62, seas.r + 0.2 * (seas.g - 0.5)));
    return halo + ground * (lit * mix(0.7, 0.92, darkness) + 0.06 * darkness) * (1.0 - smoothstep(0.88, 1.0, out2));
  }

  void main() {
    vec3 gaze = normalize(vFromEye);
    vec3 colour = skyColour(gaze);
    float risen = smoothstep(0.0, 0.012, gaze.y);
    if (darkness > 0.0) colour += milkyWay(gaze) * pow4(darkness) * (1.0 - 0.6 * moonlight) * smoothstep(0.03, 0.35, gaze.y);
    colour = lightened(colour, moon(gaze) * smoothstep(0.0, 0.04, gaze.y));
    float fromSun = distance(gaze, toSun);
    colour = lightened(colour, discColour * 0.55 * exp(-fromSun * 7.0) * smoothstep(0.0, 0.07, gaze.y));
    colour = lightened(colour, discColour * (1.0 - smoothstep(0.022, 0.03, fromSun)) * risen);

    float above = texture2D(noiseMap, overhead(gaze) - gaze.xz * 0.014).r;
    vec3 cloud = mix(cloudColour, cloudShade, smoothstep(0.56, 0.8, above + 0.05 * (fromSun - 1.0)));
    cloud += vec3(0.3, 0.33, 0.4) * moonlight * exp(-4.0 * distance(gaze, toMoon));
    colour = withHaloes(mix(colour, cloud, cloudCover(gaze, darkness)), gaze, fogFar);
    // Dithered, since a dark gradient shows its bands.
    gl_FragColor = vec4(colour + (rand(gl_FragCoord.xy) - 0.5) / 255.0, 1.0);
  }
`;

/** The sun, the moon, the stars and clouds, over the gradient that the haze shares. */
export class Sky {
  readonly group = new Group();
  private readonly stars: Points;
  private readonly uniforms = {
    chartToSky: { value: new Matrix3() },
    galaxyToSky: { value: new Matrix3() },
    toMoon: { value: new Vector3() },
    moonsNorth: { value: new Vector3() },
    moonRadius: { value: MOON_RADIUS_RAD },
    discColour: { value: new Color() },
    cloudColour: { value: new Color() },
    cloudShade: { value: new Color() },
    darkness: { value: 0 },
    moonlight: { value: 0 },
    pixelRatio: { value: 1 },
  };

  constructor(
    noiseMap: Texture,
    private readonly renderer: WebGLRenderer,
  ) {
    const uniforms = { ...this.uniforms, noiseMap: { value: noiseMap } };
    const sheet = new Mesh(
      new PlaneGeometry(2, 2),
      new ShaderMaterial({
        vertexShader: VERTEX,
        fragmentShader: FRAGMENT,
        uniforms: { ...UniformsUtils.clone(UniformsLib.fog), ...AIR_UNIFORMS, ...uniforms },
        fog: true,
        depthWrite: false,
      }),
    );
    sheet.frustumCulled = false;
    this.stars = stars(uniforms);
    // Last of all that is opaque, so that only the pixels left over are worked out.
    [sheet.renderOrder, this.stars.renderOrder] = [2, 3];
    this.group.add(sheet, this.stars);
  }

  update(heavens: Heavens, { palette, toMoon, darkness, moonlight }: Lighting): void {
    const { uniforms } = this;
    uniforms.chartToSky.value = chartToSky(heavens);
    uniforms.galaxyToSky.value.multiplyMatrices(uniforms.chartToSky.value, GALAXY_TO_CHART);
    uniforms.toMoon.value = toMoon;
    toThree(heavens.star(0, 90), uniforms.moonsNorth.value);
    uniforms.discColour.value = palette.disc;
    uniforms.cloudColour.value = palette.cloud;
    uniforms.cloudShade.value = palette.cloudShade;
    uniforms.darkness.value = darkness;
    uniforms.moonlight.value = moonlight;
    uniforms.pixelRatio.value = this.renderer.getPixelRatio();
    this.stars.visible = darkness > 0;
  }
}
