/**
 * What lets a landmark be seen from beyond the haze, where no ground is drawn. It shows faintly, and stands on a
 * knoll that melts into the sky, in place of the hill that it may be on.
 */
import {
  type BufferGeometry,
  Color,
  Float32BufferAttribute,
  MathUtils,
  Mesh,
  MeshLambertMaterial,
  type MeshLambertMaterialParameters,
  RingGeometry,
} from "three";
import { isLandmark } from "../../model/props";
import { levelDistance, type Vec } from "../../model/space";
import type { PropSnapshot } from "../../wire/generated";
import { toThree } from "../axes";

const CLEAREST = 0.62;
const HALVED_EVERY_M = 2000;
const FADES_FROM_SHARE = 0.85;
// Its foundations, which the ground would hide, are left in the haze.
const MISTY_M = 1.5;
const KNOLL = { colour: new Color("#7d8f62"), radii: 3, runPerRise: 4 };

/** How much of it shows through the thickest haze, from 0 to 1. */
export function clearnessOf(prop: PropSnapshot, focus: Vec): number {
  if (!isLandmark(prop)) return 0;
  const awayM = Math.max(levelDistance(prop.Position, focus) - prop.RadiusM, 0);
  const left = 1 - MathUtils.smoothstep(awayM, FADES_FROM_SHARE * prop.VisibleM, prop.VisibleM);
  return CLEAREST * 0.5 ** (awayM / HALVED_EVERY_M) * left;
}

/** For instances that each have a `clearness`. */
export function propMaterial(finish: MeshLambertMaterialParameters): MeshLambertMaterial {
  const material = new MeshLambertMaterial({ ...finish, vertexColors: true });
  material.onBeforeCompile = (shader) => {
    shader.vertexShader = `attribute float clearness;\nvarying vec2 vAfar;\n${shader.vertexShader}`.replace(
      "#include <begin_vertex>",
      "$&\nvAfar = vec2(clearness, (mat3(instanceMatrix) * position).y);",
    );
    shader.fragmentShader = `varying vec2 vAfar;\n${shader.fragmentShader}`.replace(
      "#include <fog_fragment>",
      `vec3 unhazed = gl_FragColor.rgb;
      $&
      gl_FragColor.rgb = mix(gl_FragColor.rgb, unhazed, vAfar.x * smoothstep(-${MISTY_M}, ${MISTY_M}, vAfar.y));`,
    );
  };
  return material;
}

export class Knoll extends Mesh<BufferGeometry, MeshLambertMaterial> {
  private riseM = Number.NEGATIVE_INFINITY;

  constructor(private readonly prop: PropSnapshot) {
    super(undefined, knollMaterial());
    toThree(prop.Position, this.position);
    this.renderOrder = -2;
  }

  update(focus: Vec, sightM: number): void {
    const { Position, RadiusM } = this.prop;
    const riseM = Math.max(Position.Y - focus.Y, 0);
    const reachM = KNOLL.radii * RadiusM + KNOLL.runPerRise * riseM;
    this.material.opacity = clearnessOf(this.prop, focus);
    this.visible = this.material.opacity > 0 && levelDistance(Position, focus) + reachM > sightM;
    if (this.visible && Math.abs(riseM - this.riseM) > 1) this.shape(riseM, reachM);
  }

  discard(): void {
    this.removeFromParent();
    this.geometry.dispose();
    this.material.dispose();
  }

  private shape(riseM: number, reachM: number): void {
    this.riseM = riseM;
    this.geometry.dispose();
    this.geometry = new RingGeometry(0, reachM, 32, 16).rotateX(-Math.PI / 2);
    const [points, colours] = [this.geometry.getAttribute("position"), [] as number[]];
    for (let at = 0; at < points.count; at++) {
      const down = MathUtils.smoothstep(
        Math.hypot(points.getX(at), points.getZ(at)),
        this.prop.RadiusM,
        reachM,
      );
      points.setY(at, -riseM * down);
      colours.push(1, 1, 1, 1 - down);
    }
    this.geometry.setAttribute("color", new Float32BufferAttribute(colours, 4));
  }
}

/** It shows only where the haze has hidden the real ground. */
function knollMaterial(): MeshLambertMaterial {
  const material = new MeshLambertMaterial({
    color: KNOLL.colour,
    vertexColors: true,
    transparent: true,
    depthWrite: false,
  });
  material.onBeforeCompile = (shader) => {
    shader.fragmentShader = shader.fragmentShader.replace(
      "#include <fog_fragment>",
      "gl_FragColor.a *= smoothstep(fogNear, 1.3 * fogFar, distance(vFromEye.xz, eyeToFocus));",
    );
  };
  return material;
}
