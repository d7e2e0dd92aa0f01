/** The lights, the shadows of the sun or the moon, and the tone curve. */
import {
  CustomToneMapping,
  DirectionalLight,
  HemisphereLight,
  Matrix4,
  Object3D,
  ShaderChunk,
  Vector3,
} from "three";
import { clamp } from "../../model/space";
import type { Stage } from "../stage";
import type { Lighting } from "./lighting";
import { LEAST_TURN_RAD } from "./turning";

// A light of intensity π shows a surface that faces it in exactly its own colour.
const FULL = Math.PI;

const LEAST_REACH_M = 64;
const REACH_PER_M_AWAY = 2.2;
const REACH_STEP = Math.SQRT2;
const TALLEST_CASTER_M = 300;

// Colours pass untouched up to the knee. Above it all three channels are eased together, which keeps the hue.
const TONE_CURVE = /* glsl */ `
  vec3 CustomToneMapping(vec3 color) {
    const float knee = 0.75, room = 1.0 - knee;
    float peak = max(color.r, max(color.g, color.b));
    return peak <= knee ? color : color * (1.0 - room * room / (peak - knee + room)) / peak;
  }`;

const FADED_AT_EDGE = /* glsl */ `
  float inside = 1.0 - smoothstep(0.4, 0.5, distance(shadowCoord.xy, vec2(0.5)));
  return mix(1.0, shadow, shadowIntensity * inside);`;

export class Daylight {
  /** The moon, by night. */
  private readonly sun = new DirectionalLight(undefined, FULL);
  /** From the side away from the sun, so that two shaded walls differ and a room has corners. */
  private readonly bounce = new DirectionalLight(undefined, FULL);
  private readonly ambient = new HemisphereLight(undefined, undefined, FULL);
  private readonly toSun = new Vector3(0, 1, 0);
  private readonly sunAxes = new Matrix4();

  constructor(private readonly stage: Stage) {
    const { renderer, scene, quality } = stage;
    ShaderChunk.tonemapping_pars_fragment = ShaderChunk.tonemapping_pars_fragment.replace(
      "vec3 CustomToneMapping( vec3 color ) { return color; }",
      TONE_CURVE,
    );
    ShaderChunk.shadowmap_pars_fragment = ShaderChunk.shadowmap_pars_fragment.replace(
      "return mix( 1.0, shadow, shadowIntensity );",
      FADED_AT_EDGE,
    );
    renderer.toneMapping = CustomToneMapping;
    renderer.shadowMap.enabled = this.sun.castShadow = quality.hasShadows;
    this.sun.shadow.mapSize.setScalar(quality.shadowTexels);
    this.sun.shadow.radius = 1.6;
    scene.add(this.sun, this.sun.target, this.bounce, this.ambient);
  }

  update({ toSun, toLight, direct, palette }: Lighting, focus: Vector3): void {
    this.sun.color.copy(direct);
    this.bounce.color.copy(palette.bounce);
    this.ambient.color.copy(palette.fromAbove);
    this.ambient.groundColor.copy(palette.fromBelow);
    this.bounce.position.set(-toSun.x, 0.1, -toSun.z).applyAxisAngle(Object3D.DEFAULT_UP, -0.3);
    // In steps, since the least turn draws every shadow's edge afresh, and they would shimmer.
    if (this.toSun.distanceTo(toLight) > LEAST_TURN_RAD / 2) this.toSun.copy(toLight);
    this.aimShadows(this.toSun, focus);
  }

  private aimShadows(toSun: Vector3, focus: Vector3): void {
    const reachM = this.shadowReachM(focus);
    const { shadow, target, position } = this.sun;
    const texelM = (2 * reachM) / shadow.mapSize.x;

    // The map moves by whole texels, or the edges of shadows would crawl as the focus moves.
    this.sunAxes.lookAt(toSun, new Vector3(), Object3D.DEFAULT_UP);
    target.position.copy(focus).applyMatrix4(this.sunAxes.transpose());
    target.position
      .divideScalar(texelM)
      .round()
      .multiplyScalar(texelM)
      .applyMatrix4(this.sunAxes.transpose());
    position.copy(target.position).addScaledVector(toSun, reachM + TALLEST_CASTER_M);

    const far = 3 * reachM + TALLEST_CASTER_M;
    Object.assign(shadow.camera, { left: -reachM, right: reachM, bottom: -reachM, top: reachM, far });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = 1.5 * texelM;
  }

  /** Wider as the camera draws back, in steps, since each change of size shifts every edge. */
  private shadowReachM(focus: Vector3): number {
    const wanted = (this.stage.camera.position.distanceTo(focus) * REACH_PER_M_AWAY) / LEAST_REACH_M;
    const steps = Math.ceil(Math.log(wanted) / Math.log(REACH_STEP));
    return clamp(LEAST_REACH_M * REACH_STEP ** steps, LEAST_REACH_M, this.stage.quality.sightM);
  }
}
