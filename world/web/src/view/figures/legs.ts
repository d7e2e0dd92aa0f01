/** The angles that put a foot where it is wanted. Seen from the side: Z is ahead, and a swing is forward. */
import { add, clamp, subtract, type Vec, vec } from "../../model/space";
import type { Limbs } from "./postures";
import type { Leg } from "./skeleton";

export interface Footing {
  readonly ankle: Vec;
  /** Toe down. */
  readonly pitch: number;
}

const span = (v: Vec): number => Math.hypot(v.Y, v.Z);
const swingOf = (v: Vec): number => Math.atan2(v.Z, -v.Y);

/** The foot rocks on its heel or its toe, which stays where it is. */
export function footingOf(leg: Leg, limbs: Limbs, legM: number): Footing {
  const { below, behind, ahead } = leg.sole;
  const rise = limbs.groundRise + Math.max(limbs.footLift, 0);
  const flat = add(leg.ankle, vec(0, rise * legM, limbs.footAhead * legM));
  if (!leg.hasFoot) return { ankle: flat, pitch: 0 };
  const [edge, slope] = [limbs.footRoll > 0 ? ahead : -behind, limbs.groundSlope];
  const pitch = limbs.footRoll - slope;
  const [sin, cos] = [Math.sin(pitch), Math.cos(pitch)];
  const contact = add(flat, vec(0, edge * Math.sin(slope) - below, edge * Math.cos(slope)));
  const ankle = add(contact, vec(0, below * cos + edge * sin, below * sin - edge * cos));
  return { ankle, pitch: pitch + limbs.footDroop };
}

/** How far a hip must come down for its leg to reach. */
export function shortfall(leg: Leg, hip: Vec, ankle: Vec): number {
  const [thigh, shin] = bonesOf(leg);
  const reach = span(thigh) + span(shin);
  return hip.Y - ankle.Y - Math.sqrt(Math.max(reach ** 2 - (ankle.Z - hip.Z) ** 2, 0));
}

export interface Bend {
  readonly thigh: number;
  readonly shin: number;
  /** A leg without a knee is shortened by drawing it up into the body. */
  readonly drawnUp: Vec;
}

export function bendOf(leg: Leg, hip: Vec, { ankle }: Footing): Bend {
  let bend = reaching(leg, subtract(ankle, hip));
  if (leg.hasFoot) return bend;
  // The end of a bare leg tilts with it, and it is the lower edge that meets the ground.
  for (let pass = 0; pass < 3; pass++) {
    const dip = Math.sin(bend.shin) * (bend.shin > 0 ? leg.sole.behind : -leg.sole.ahead);
    bend = reaching(leg, subtract(add(ankle, vec(0, dip, 0)), hip));
  }
  return bend;
}

function reaching(leg: Leg, to: Vec): Bend {
  const [thigh, shin] = bonesOf(leg);
  const [upper, lower, distance, toward] = [span(thigh), span(shin), span(to), swingOf(to)];
  if (upper * lower * distance === 0) {
    const [swing, spare] = [toward - swingOf(add(thigh, shin)), Math.max(upper + lower - distance, 0)];
    return {
      thigh: swing,
      shin: swing,
      drawnUp: vec(0, spare * Math.cos(toward), -spare * Math.sin(toward)),
    };
  }
  // A knee that was designed bent backward, like a bird's, goes on bending that way.
  const way = swingOf(thigh) < swingOf(shin) - 0.05 ? -1 : 1;
  const corner = (near: number, far: number) =>
    way * Math.acos(clamp((near ** 2 + distance ** 2 - far ** 2) / (2 * near * distance), -1, 1));
  return {
    thigh: toward + corner(upper, lower) - swingOf(thigh),
    shin: toward - corner(lower, upper) - swingOf(shin),
    drawnUp: vec(0, 0, 0),
  };
}

function bonesOf({ hip, knee, ankle }: Leg): [thigh: Vec, shin: Vec] {
  return [subtract(knee ?? ankle, hip), subtract(ankle, knee ?? ankle)];
}
