import { Vector3 } from "three";
import type { Game } from "../../game";
import { UNTOLD } from "../../model/heavens";
import { toThree } from "../axes";
import type { Pick, Ray } from "../pick";
import { prefersStillness } from "../quality";
import type { Stage } from "../stage";
import { castAtLand } from "./cast";
import { Daylight } from "./daylight";
import { Ground } from "./ground";
import { Haze } from "./haze";
import { landMaterial } from "./land-material";
import { lightingOf } from "./lighting";
import { noiseTexture } from "./noise";
import { seaMaterial } from "./sea-material";
import { Sky } from "./sky";
import { redrawAsTheSkyTurns } from "./turning";

/** The ground, the sea, the sky and the light. */
export class Landscape {
  constructor(
    stage: Stage,
    private readonly game: Game,
  ) {
    const { sightM, isSmoothed } = stage.quality;
    const noiseMap = noiseTexture(isSmoothed ? 8 : 1);
    const [focus, rippleSeconds] = [new Vector3(), { value: 0 }];
    const haze = new Haze(stage.scene, sightM);
    const daylight = new Daylight(stage);
    const ground = new Ground(game.mirror, landMaterial(noiseMap), seaMaterial(noiseMap, rippleSeconds));
    const sky = new Sky(noiseMap, stage.renderer);
    stage.scene.add(ground.group, sky.group);
    redrawAsTheSkyTurns(stage, game.session);

    game.mirror.groundChanged.on(() => stage.requestFrame());
    stage.posing.on(({ ticks, seconds }) => {
      const heavens = game.session.almanac.peek()?.at(ticks) ?? UNTOLD;
      const lighting = lightingOf(heavens);
      toThree(game.focus, focus);
      if (!prefersStillness()) rippleSeconds.value += seconds;
      stage.fitDepth(stage.camera.position.distanceTo(focus));
      ground.update(game.focus, sightM);
      haze.update(stage.camera.position, focus, lighting);
      daylight.update(lighting, focus);
      sky.update(heavens, lighting);
    });
  }

  /** Where a ray meets the ground or the sea. */
  cast(ray: Ray): Pick | null {
    return castAtLand(ray, (x, z) => this.game.mirror.groundHeight(x, z));
  }
}
