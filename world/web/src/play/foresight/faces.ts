/** The first face that a body would meet along a traced line. After world/_faces.pyx. */
import { type Footing, heightAt, STEP_M, type Stretch } from "./footing";
import { type Gap, GRACE, HAIR, type Near, narrowed } from "./sections";
import { holds } from "./solids";

export const CLEARANCE_M = 0.1524;
const TOO_NEAR_M = CLEARANCE_M - 0.0005;
const LONGEST_RETREAT_M = 2;
const SHALLOWEST_TREAD_M = 0.05;
const RUN_UP_M = 0.5;
const FINEST_RISE_M = 0.0005;
const HEAD_ON: Gap = { distance: 0, u: -1, v: 0 };

export interface Contact {
  readonly obstacle: "face" | "water" | "ledge";
  /** Where the body would come too near, and where it is stopped for that. */
  readonly at: number;
  readonly stop: number;
  readonly gap: Gap;
}

export class Faces {
  constructor(
    private readonly footing: Footing,
    private readonly startY: number,
    private readonly heightM: number,
  ) {}

  first(nears: readonly Near[]): Contact | null {
    return nears.reduce((first, near) => sooner(first, this.meeting(near)), this.ending());
  }

  /** A body that a solid has been built on walks out of it. */
  startsInside(near: Near): boolean {
    const [low, high] = [this.startY + STEP_M, this.startY + this.heightM];
    const isLevel = near.solid.top > low + GRACE && near.solid.bottom < high - GRACE;
    return isLevel && near.cut(low, high).gapAt(0).distance < GRACE;
  }

  private ending(): Contact | null {
    if (!this.footing.ending) return null;
    const { why, refused } = this.footing.ending;
    if (why === "steep") return contact("face", refused.start, contour(refused));
    return contact(why, refused.start, { ...HEAD_ON, distance: why === "ledge" ? CLEARANCE_M : 0 });
  }

  /** A solid is no face where the feet take its top, nor on the run-up to that. */
  private meeting(near: Near): Contact | null {
    let [start, untroddenUntil] = [0, 0];
    for (const top of holds(near.solid) ? this.footing.tops : []) {
      if (top.on !== near) continue;
      if (this.isTrodden(top)) {
        const met = this.along(near, start, Math.max(top.start - RUN_UP_M, untroddenUntil));
        if (met) return met;
        start = Math.max(start, top.end + GRACE);
      } else untroddenUntil = top.end;
    }
    return this.along(near, start, Number.POSITIVE_INFINITY);
  }

  private isTrodden(top: Stretch): boolean {
    const [start, last] = [Math.max(top.start, 0), this.footing.path.at(-1)];
    if (!last || start > last.end) return false;
    const feet = Math.min(this.feetBefore(start - SHALLOWEST_TREAD_M), this.feetBefore(start - GRACE));
    return heightAt(top, start) <= feet + STEP_M + GRACE;
  }

  private feetBefore(u: number): number {
    const stretch = u > 0 && this.footing.path.find(({ end }) => end >= u);
    return stretch ? heightAt(stretch, u) : this.startY;
  }

  private along(near: Near, start: number, end: number): Contact | null {
    const [low, high] = [near.solid.bottom - this.heightM + GRACE, near.solid.top - STEP_M - GRACE];
    for (const stretch of this.footing.path) {
      if (stretch.start >= start && stretch.start < end && this.risesInto(near, stretch))
        return this.overhead(stretch, stretch.start);
      const span = [Math.max(start, stretch.start), Math.min(end, stretch.end)] as const;
      const [from, to] = narrowed(span, stretch.y, stretch.rise, low, high);
      const met = from < to && this.within(near, stretch, from, to);
      if (met) return met;
    }
    return null;
  }

  /** A short body could otherwise hop from under a shelf to over it. */
  private risesInto(near: Near, stretch: Stretch): boolean {
    if (this.heightM >= 2 * STEP_M) return false;
    const [low, high] = [this.feetBefore(stretch.start), heightAt(stretch, stretch.start)];
    const feetThatFit = near.solid.bottom - this.heightM + GRACE;
    if (feetThatFit < low || feetThatFit >= high) return false;
    return near.cut(low + STEP_M, high + this.heightM).gapAt(stretch.start).distance < GRACE;
  }

  private within(near: Near, stretch: Stretch, start: number, end: number): Contact | null {
    const [a, b, middle] = [heightAt(stretch, start), heightAt(stretch, end), (start + end) / 2];
    const section = near.cut(Math.min(a, b) + STEP_M, Math.max(a, b) + this.heightM);
    const { distance } = section.gapAt(start);
    if (distance - (end - start) >= TOO_NEAR_M) return null;
    if (["Wedge", "Sphere", "Cone"].includes(near.solid.shape) && Math.abs(a - b) > FINEST_RISE_M) {
      if (distance > TOO_NEAR_M && !section.entry(TOO_NEAR_M, start, end)) return null;
      return this.within(near, stretch, start, middle) ?? this.within(near, stretch, middle, end);
    }
    if (distance < GRACE) return this.overhead(stretch, start);
    // One that is too near already may go anywhere but nearer.
    const entry = section.entry(Math.min(TOO_NEAR_M, distance - HAIR), start, end);
    return entry && contact("face", entry.at, entry.gap);
  }

  /** The body has risen or sunk into a solid that it was passing under or over. */
  private overhead(stretch: Stretch, u: number): Contact {
    if (typeof stretch.on === "string" || heightAt(stretch, u) - this.feetBefore(u) <= GRACE)
      return contact("face", u, contour(stretch));
    const gap = stretch.on.whole.gapAt(u);
    return contact("face", u, gap.u >= 0 || gap.distance >= TOO_NEAR_M ? HEAD_ON : gap);
  }
}

function contact(obstacle: Contact["obstacle"], u: number, gap: Gap): Contact {
  const back = (byM: number) => u - Math.min(LONGEST_RETREAT_M, byM / Math.max(-gap.u, HAIR));
  return {
    obstacle,
    at: back(Math.max(0, TOO_NEAR_M - gap.distance)),
    stop: back(CLEARANCE_M - gap.distance),
    gap,
  };
}

/** A face along a slope's level line, turned against the way of travel. */
function contour({ rise, riseAcross }: Stretch): Gap {
  if (Math.abs(rise) <= HAIR) return HEAD_ON;
  const size = -Math.sign(rise) * Math.hypot(rise, riseAcross);
  return { distance: 0, u: rise / size, v: riseAcross / size };
}

/** In a tie, the face that opposes the line most is the one to slide along. */
function sooner(a: Contact | null, b: Contact | null): Contact | null {
  if (!a || !b) return a ?? b;
  const lead = [a.at - b.at, a.gap.u - b.gap.u, a.gap.v - b.gap.v].find((each) => Math.abs(each) > HAIR) ?? 0;
  return lead <= 0 ? a : b;
}
