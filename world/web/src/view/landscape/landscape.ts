import { Vector3 } from "three";
import type { Game } from "../../game";
import { toThree } from "../axes";
import type { Pick, Ray } from "../pick";
import { prefersStillness } from "../quality";
import type { Stage } from "../stage";
import { castAtLand } from "./cast";
import { Daylight } from "./daylight";
import { Ground } from "./ground";
import { Haze } from "./haze";
import { landMaterial } from "./land-material";
import { noiseTexture } from "./noise";
import { seaMaterial } from "./sea-material";
import { sky } from "./sky";
import { sunDirection } from "./sun";

/** The ground, the sea, the sky and the light. */
export class Landscape {
  constructor(
    stage: Stage,
    private readonly game: Game,
  ) {
    const { sightM, isSmoothed } = stage.quality;
    const noiseMap = noiseTexture(isSmoothed ? 8 : 1);
    const [toSun, focus, rippleSeconds] = [new Vector3(), new Vector3(), { value: 0 }];
    const haze = new Haze(stage.scene, sightM);
    const daylight = new Daylight(stage);
    const ground = new Ground(
      game.mirror,
      landMaterial(noiseMap),
      seaMaterial(noiseMap, rippleSeconds, toSun),
    );
    stage.scene.add(ground.group, sky(noiseMap, toSun));

    game.mirror.groundChanged.on(() => stage.requestFrame());
    stage.posing.on(({ ticks, seconds }) => {
      toThree(sunDirection(ticks), toSun);
      toThree(game.focus, focus);
      if (!prefersStillness()) rippleSeconds.value += seconds;
      stage.fitDepth(stage.camera.position.distanceTo(focus));
      ground.update(game.focus, sightM);
      haze.update(stage.camera.position, focus);
      daylight.update(toSun, focus);
    });
  }

  /** Where a ray meets the ground or the sea. */
  cast(ray: Ray): Pick | null {
    return castAtLand(ray, (x, z) => this.game.mirror.groundHeight(x, z));
  }
}
