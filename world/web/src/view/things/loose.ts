/** The things that are not merged into a chunk. Only those that are changing cost anything in a frame. */
import type { Session } from "../../session";
import type { EntityId } from "../../wire/generated";
import { prefersStillness } from "../quality";
import type { Stage } from "../stage";
import { Drawing, type Layer } from "./layer";
import type { Sight } from "./sight";
import type { Thing } from "./thing";

// With no frames being drawn, this is how often it looks for something coming into sight, or growing.
const LOOKOUT_MS = 100;

export class Loose {
  private readonly drawings = new Map<EntityId, Drawing>();
  private readonly changing = new Set<Drawing>();
  /** Those that are waiting on their routes, and until when. */
  private readonly waiting = new Map<Drawing, number>();
  private hidden: EntityId | null = null;
  private lookout: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly layer: Layer,
    private readonly stage: Stage,
    private readonly sight: Sight,
    private readonly session: Session,
  ) {}

  *things(): Iterable<Thing> {
    for (const [id, { thing }] of this.drawings) if (id !== this.hidden) yield thing;
  }

  get(id: EntityId): Thing | undefined {
    return this.drawings.get(id)?.thing;
  }

  /** Adds it, or notes that it has changed. */
  put(thing: Thing): void {
    const { Id: id } = thing.entity;
    if (this.get(id) !== thing) this.remove(id);
    const drawing = this.drawings.get(id) ?? new Drawing(thing, this.layer);
    this.drawings.set(id, drawing);
    this.changing.add(drawing);
    this.waiting.delete(drawing);
    if (this.sight.sees(thing)) this.stage.requestFrame();
    else this.keepLookout();
  }

  remove(id: EntityId): void {
    const drawing = this.drawings.get(id);
    if (!drawing) return;
    if (drawing.isShown && this.sight.sees(drawing.thing)) this.stage.requestFrame();
    drawing.clear();
    this.drawings.delete(id);
    this.changing.delete(drawing);
    this.waiting.delete(drawing);
  }

  hide(id: EntityId | null): void {
    const affected = [this.hidden, id].map((each) => this.get(each ?? ""));
    this.hidden = id;
    for (const thing of affected) if (thing) this.put(thing);
  }

  showAllAgain(): void {
    for (const drawing of this.drawings.values()) if (drawing.isShown) drawing.show();
  }

  /** Returns whether it changed anything that is in sight. */
  advance(ticks: number, seconds: number): boolean {
    if (this.changing.size + this.waiting.size === 0) return false;
    for (const [drawing, untilTicks] of this.waiting)
      if (ticks >= untilTicks && this.waiting.delete(drawing)) this.changing.add(drawing);
    const [speed, isCalm] = [this.session.speed.peek(), prefersStillness()];
    const easingS = speed === 0 || isCalm ? Infinity : seconds * speed;
    let [hasChanged, isAnimated] = [false, false];
    // A rider goes by where its ride has got to.
    const isAboard = ({ thing }: Drawing) => Number(thing.ridden !== undefined);
    for (const drawing of [...this.changing].sort((a, b) => isAboard(a) - isAboard(b))) {
      const { thing } = drawing;
      const wasSeen = drawing.isShown && this.sight.sees(thing);
      thing.isCalm = isCalm;
      thing.move(ticks, easingS);
      const isHidden = thing.entity.Id === this.hidden;
      // A moving part may carry the thing's edge into sight.
      if (this.sight.sees(thing) || !thing.isMoving(ticks) || thing.hasMovingParts(ticks)) thing.pose(ticks);
      const [isSeen, isMoving] = [!isHidden && this.sight.sees(thing), thing.isMoving(ticks)];
      if (isHidden || (isMoving && !isSeen)) {
        drawing.clear();
        hasChanged ||= wasSeen;
      } else if (drawing.show()) hasChanged ||= isSeen || wasSeen;
      isAnimated ||= isMoving && isSeen;
      if (isMoving || thing.entity.Components.growth) continue;
      this.changing.delete(drawing);
      if (thing.entity.Components.lap) this.waiting.set(drawing, thing.stirsAtTicks(ticks));
    }
    if (speed > 0 && isAnimated) this.stage.requestFrame();
    else if (speed > 0 && this.changing.size + this.waiting.size > 0) this.keepLookout();
    return hasChanged;
  }

  private keepLookout(): void {
    this.lookout ??= setTimeout(() => {
      this.lookout = undefined;
      if (this.stage.isAtRest && this.advance(this.session.clock.now(), LOOKOUT_MS / 1000))
        this.stage.requestFrame();
    }, LOOKOUT_MS);
  }
}
