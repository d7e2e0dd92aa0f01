import type { Session } from "../../session";
import type { Stage } from "../stage";

/** About two pixels. The Earth turns this far in 24 s. */
export const LEAST_TURN_RAD = (0.1 * Math.PI) / 180;

/** A view in which nothing else moves is drawn again only when the sky has visibly turned. */
export function redrawAsTheSkyTurns(stage: Stage, { almanac, speed }: Session): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  almanac.subscribe(() => stage.requestFrame());
  stage.posing.on(() => {
    clearTimeout(timer);
    const dayS = almanac.peek()?.solar.SiderealDaySeconds;
    if (!dayS || speed.peek() === 0) return;
    const waitS = (dayS * LEAST_TURN_RAD) / (2 * Math.PI) / speed.peek();
    timer = setTimeout(() => stage.requestFrame(), 1000 * waitS);
  });
}
