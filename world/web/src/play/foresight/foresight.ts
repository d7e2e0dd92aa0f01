/**
 * Whether the server would refuse a walk outright. It never says where a walk goes, and in any doubt it lets the
 * server be asked. tests/browser/test_foresight.py holds it to the server's answers.
 */

import { TICKS_PER_SECOND, transformAt } from "../../model/motion";
import { add, between, levelDistance, scaled, subtract, type Vec, vec } from "../../model/space";
import type { EntitySnapshot } from "../../wire/generated";
import { CLEARANCE_M, type Contact, Faces } from "./faces";
import { type Gait, heightAt, STEP_M, trace } from "./footing";
import { GRACE, HAIR, type Line, Near } from "./sections";
import { heightOf, holds, type Solid, type Surroundings, solidsNear } from "./solids";

export type Hindrance = "flying" | "carried" | "battery" | "water" | "blocked";

const LONGEST_JOURNEY_M = 2000;
// The body may walk on while the request is on its way.
const SHORTENED_M = 1990;
const SHORTEST_MOVE_M = 0.001;
const MOST_SLIDES = 2;
const LOOK_BEYOND_M = 0.5;
// Nothing further on can stop a body where it stands.
const FIRST_LOOK_M = 5;
const LOWEST_HEAD_M = STEP_M + 0.01;
const ON_ITS_FEET_M = 0.06;

interface Walking extends Gait {
  readonly world: Surroundings;
  readonly from: Vec;
  readonly heightM: number;
  readonly solids: readonly Solid[];
}

export function withinAJourney(from: Vec, to: Vec): Vec {
  const distanceM = levelDistance(from, to);
  return distanceM > LONGEST_JOURNEY_M ? between(from, to, SHORTENED_M / distanceM) : to;
}

/** Nothing with weight goes straight up or down of itself. */
export function isCarried({ Components: { journey, physics } }: EntitySnapshot): boolean {
  return Boolean(
    physics && journey?.Waypoints.every(({ X, Z }, _, [first]) => X === first?.X && Z === first.Z),
  );
}

export function foreseeRefusal(
  world: Surroundings,
  body: EntitySnapshot,
  to: Vec,
  ticks: number,
): Hindrance | null {
  const { energy, journey, physics, riding } = body.Components;
  if (energy?.ChargeWh === 0) return "battery";
  // The server chooses where a sitter gets up.
  if (riding) return null;
  // News of a motion's end may be on its way, and a walker will be elsewhere by the time that it is asked.
  if (journey) return isCarried(body) && ticks < journey.EndTimeTicks ? "carried" : null;
  if (physics?.Origin)
    return ticks < (physics.StartTimeTicks ?? 0) + (physics.DurationSeconds ?? 0) * TICKS_PER_SECOND
      ? "flying"
      : null;

  const [design, from] = [world.designs.of(body), transformAt(body.Components, ticks).Position];
  const swims = physics?.Swims ?? false;
  const mayBeWet = !swims && (world.mirror.groundHeight(to.X, to.Z) ?? 0) < 0;
  const lookM = Math.max(FIRST_LOOK_M, mayBeWet ? levelDistance(from, to) + LOOK_BEYOND_M : 0);
  const solids = solidsNear(world, body.Id, from, lookM + CLEARANCE_M);
  if (!solids || !design) return null;
  const heightM = Math.max(heightOf(design), LOWEST_HEAD_M);
  const walking = { world, from, heightM, solids, swims, falls: physics !== undefined };
  if (mayBeWet && endsInWater(walking, to)) return "water";
  return getsNowhere(walking, to) ? "blocked" : null;
}

function endsInWater(walking: Walking, to: Vec): boolean {
  const lengthM = levelDistance(walking.from, to);
  if (lengthM < SHORTEST_MOVE_M) return false;
  const line = lineAlong(walking.from, subtract(to, walking.from), Number.POSITIVE_INFINITY);
  const isBridged = nearsOf(walking, line).some(
    (near) => holds(near.solid) && near.topAt(lengthM) >= 0 && near.whole.gapAt(lengthM).distance < GRACE,
  );
  const met = isBridged ? null : firstContact(walking, line);
  return met?.obstacle === "water" && met.at < lengthM;
}

/** It is stopped where it stands, and so is each slide that the server would try next. */
function getsNowhere(walking: Walking, to: Vec): boolean {
  const wanted = subtract(to, walking.from);
  let left = wanted;
  for (let leg = 0; leg <= MOST_SLIDES; leg++) {
    const lengthM = Math.hypot(left.X, left.Z);
    if (lengthM < SHORTEST_MOVE_M) return leg > 0;
    const line = lineAlong(walking.from, left, FIRST_LOOK_M);
    const met = firstContact(walking, line);
    if (!met || met.obstacle === "ledge" || met.at >= lengthM || met.stop >= SHORTEST_MOVE_M) return false;
    const alongFace = add(scaled(line.way, met.gap.v), scaled(vec(line.way.Z, 0, -line.way.X), -met.gap.u));
    left = scaled(alongFace, lengthM * met.gap.v);
    if (left.X * wanted.X + left.Z * wanted.Z <= HAIR) break;
  }
  return true;
}

function lineAlong(from: Vec, { X, Z }: Vec, mostM: number): Line {
  const lengthM = Math.hypot(X, Z);
  return { from, way: vec(X / lengthM, 0, Z / lengthM), lengthM: Math.min(lengthM + LOOK_BEYOND_M, mostM) };
}

function nearsOf({ solids }: Walking, line: Line): Near[] {
  return solids
    .map((solid) => new Near(solid, line))
    .filter(({ whole }) => [-1, 1].every((side) => whole.corners.some(([, v]) => side * v >= -CLEARANCE_M)));
}

/** Null for none, and for any doubt. */
function firstContact(walking: Walking, line: Line): Contact | null {
  const nears = nearsOf(walking, line);
  const footing = trace(walking.world.mirror, line, nears, walking);
  if (!footing) return null;
  const faces = new Faces(footing, line.from.Y, walking.heightM);
  const underfoot = footing.path[0] ?? footing.ending?.refused;
  const isPerched = !underfoot || heightAt(underfoot, 0) < line.from.Y - ON_ITS_FEET_M;
  return isPerched || nears.some((near) => faces.startsInside(near)) ? null : faces.first(nears);
}
