/** The fragments of recent breaks, in the batches of the loose things. No ray meets them. */
import { fractureOf } from "../../model/damage";
import type { Mirror } from "../../model/mirror";
import { TICKS_PER_SECOND } from "../../model/ticks";
import type { Blow } from "../../wire/generated";
import type { Slot } from "../things/batch";
import type { Layer } from "../things/layer";
import type { Ball } from "../things/sight";
import type { Thing } from "../things/thing";
import { DEBRIS_S, type Shard, shardsOf } from "./fracture";
import type { Floor } from "./outline";

interface Burst {
  readonly thing: Thing;
  readonly blow: Blow;
  readonly startTicks: number;
  readonly shards: readonly Shard[];
  slots: Slot[];
}

// News of a blow comes as late as a vehicle is drawn, so its debris starts when it is heard of.
const MOST_LAG_TICKS = 0.33 * TICKS_PER_SECOND;
const MOST_BURSTS = 24;
const FLIES_M = 40;

const isSame = (a: Blow, b: Blow): boolean => a.TimeTicks === b.TimeTicks && a.Zone === b.Zone;

export class Debris {
  private bursts: Burst[] = [];

  constructor(
    private readonly layer: Pick<Layer, "write" | "free">,
    private readonly mirror: Mirror,
  ) {}

  get count(): number {
    return this.bursts.reduce((sum, { shards }) => sum + shards.length, 0);
  }

  /** For a thing that has come or changed. Repair takes its debris away. */
  note(thing: Thing, ticks: number): void {
    const { breakable, damage } = thing.entity.Components;
    const blows = damage?.Broken ?? [];
    this.drop((burst) => burst.thing === thing && !blows.some((blow) => isSame(blow, burst.blow)));
    const floor: Floor = ({ X, Z }) => this.mirror.groundHeight(X, Z) ?? thing.stance.position.Y;
    for (const blow of blows) {
      const startTicks = Math.min(ticks, blow.TimeTicks + MOST_LAG_TICKS);
      const isKnown = this.bursts.some((burst) => burst.thing === thing && isSame(blow, burst.blow));
      if (isKnown || ticks - startTicks >= DEBRIS_S * TICKS_PER_SECOND) continue;
      thing.pose(ticks);
      const whole = { parts: thing.missing, stance: thing.stance };
      const shards = shardsOf(fractureOf(breakable, blow), blow, whole, floor);
      this.bursts.push({ thing, blow, startTicks, shards, slots: [] });
    }
    this.drop((_, index) => index < this.bursts.length - MOST_BURSTS);
  }

  forget(thing: Thing): void {
    this.drop((burst) => burst.thing === thing);
  }

  /** Returns the balls that there is debris in. */
  advance(ticks: number): Ball[] {
    const secondsOf = ({ startTicks }: Burst) => (ticks - startTicks) / TICKS_PER_SECOND;
    this.drop((burst) => secondsOf(burst) >= DEBRIS_S);
    for (const burst of this.bursts) {
      const before = burst.slots.values();
      burst.slots = burst.shards.flatMap(({ parts, stanceAt }) => {
        const stance = stanceAt(secondsOf(burst));
        return parts.map((laid) => this.layer.write(before.next().value, laid, stance));
      });
    }
    return this.bursts.map(({ thing }) => ({ centre: thing.centre, radiusM: thing.radiusM + FLIES_M }));
  }

  private drop(isOver: (burst: Burst, index: number) => boolean): void {
    const over = this.bursts.filter(isOver);
    if (over.length === 0) return;
    for (const slot of over.flatMap(({ slots }) => slots)) this.layer.free(slot);
    this.bursts = this.bursts.filter((burst) => !over.includes(burst));
  }
}
