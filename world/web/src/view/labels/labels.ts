/**
 * Hangs labels over the nearest things that have something to show. A frame only moves them. Which they are, what
 * they say and whether a wall is in the way are worked out a few times a second at most, and never need a frame.
 */
import type { Game } from "../../game";
import { add, length, rotate, scaled, subtract, type Vec, vec } from "../../model/space";
import type { EntityId, EntitySnapshot } from "../../wire/generated";
import { fromThree } from "../axes";
import { isGlass, paintOf } from "../shapes/palette";
import type { View } from "../view";
import { box, Label } from "./label";
import { Speech } from "./speech";
import "./labels.css";

const MOST_LABELS = 32;
const REACH_M = 60;
const HEADROOM_M = 0.2;
const REVIEW_MS = 150;
const COUNT_MS = 1000;
const RAYS_PER_REVIEW = 8;
// So that a label is ready before a turn of the camera brings it in.
const MARGIN_PX = 150;

export class Labels {
  private readonly layer = box("labels");
  private readonly withReadouts = new Set<EntityId>();
  private readonly labels = new Map<EntityId, Label>();
  private readonly speech: Speech;
  private frame = 0;
  private reviewTimer: ReturnType<typeof setTimeout> | undefined;
  private countTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly view: View,
    private readonly game: Game,
  ) {
    // The panels give all of this to a screen reader, in an order that makes sense.
    this.layer.ariaHidden = "true";
    view.stage.canvas.after(this.layer);
    this.speech = new Speech(game, view.people, () => this.reviewSoon());
    view.people.changed.on(() => this.reviewSoon());
    game.mirror.entityChanged.on((now, before) => {
      if (before) this.withReadouts.delete(before.Id);
      if (now && Object.keys(now.Components.readouts ?? {}).length > 0) this.withReadouts.add(now.Id);
      if (now?.Components.readouts || before?.Components.readouts) this.reviewSoon();
    });
    view.stage.posing.on(({ ticks }) => {
      this.frame++;
      this.place(ticks);
      this.reviewSoon();
    });
  }

  private get eye(): Vec {
    return fromThree(this.view.stage.camera.position);
  }

  private reviewSoon(): void {
    this.reviewTimer ??= setTimeout(() => this.review(), REVIEW_MS);
  }

  private review(): void {
    this.reviewTimer = undefined;
    const { clock, bodyId, speed } = this.game.session;
    const ticks = clock.now();
    const chosen = this.nearest(ticks).map((each) => ({ ...each, label: this.labelOf(each.entity.Id) }));
    for (const [id, label] of this.labels) {
      if (chosen.some((each) => each.label === label)) continue;
      label.element.remove();
      this.labels.delete(id);
    }
    for (const { entity, label } of chosen) {
      const name = entity.Id === bodyId.value ? undefined : this.view.people.nameOf(entity.Id);
      label.write(entity.Components, name, this.speech.lines.get(entity.Id)?.Text, ticks);
    }

    const unchecked = chosen
      .filter(({ label }) => label.checkedFrame < this.frame)
      .sort((a, b) => a.label.checkedFrame - b.label.checkedFrame);
    for (const { entity, anchor, label } of unchecked.slice(0, RAYS_PER_REVIEW))
      [label.isCovered, label.checkedFrame] = [this.isCovered(entity, anchor), this.frame];
    if (unchecked.length > RAYS_PER_REVIEW) this.reviewSoon();
    this.place(ticks);

    clearTimeout(this.countTimer);
    if (speed.value > 0 && chosen.some(({ label }) => label.isCounting && !label.isCovered))
      this.countTimer = setTimeout(() => this.review(), COUNT_MS);
  }

  private nearest(ticks: number): { entity: EntitySnapshot; anchor: Vec }[] {
    const { stage, people } = this.view;
    const [eye, { clientWidth, clientHeight }] = [this.eye, stage.canvas];
    const others = people.present().filter((body) => body !== this.game.body);
    const ids = new Set([...this.withReadouts, ...this.speech.lines.keys(), ...others.map(({ Id }) => Id)]);
    const isWithin = (at: number, size: number) => at > -MARGIN_PX && at < size + MARGIN_PX;
    return [...ids]
      .flatMap((id) => {
        const entity = this.game.mirror.entities.get(id);
        const anchor = entity && this.anchorOf(entity, ticks);
        if (!anchor) return [];
        const distanceM = length(subtract(anchor, eye));
        const at = distanceM < REACH_M && stage.project(anchor);
        return at && isWithin(at.x, clientWidth) && isWithin(at.y, clientHeight)
          ? { entity, anchor, distanceM }
          : [];
      })
      .sort((a, b) => a.distanceM - b.distanceM)
      .slice(0, MOST_LABELS);
  }

  private labelOf(id: EntityId): Label {
    const label = this.labels.get(id) ?? new Label();
    if (!label.element.isConnected) this.layer.append(label.element);
    this.labels.set(id, label);
    return label;
  }

  private place(ticks: number): void {
    const eye = this.eye;
    // All are measured before any is moved, or the page would be laid out again for each.
    const places = [...this.labels].map(([id, label]) => {
      const entity = this.game.mirror.entities.get(id);
      const anchor = entity && this.anchorOf(entity, ticks);
      if (!anchor) return { label, at: null, nearness: 0 };
      return {
        label,
        at: this.view.stage.project(anchor),
        nearness: 1 - length(subtract(anchor, eye)) / REACH_M,
      };
    });
    for (const { label, at, nearness } of places) label.place(at, nearness);
  }

  /** Just over the middle of a thing's top, once its design has arrived. */
  private anchorOf(entity: EntitySnapshot, ticks: number): Vec | null {
    const { things } = this.view;
    const [bounds, heightM] = [things.boundsOf(entity), things.heightOf(entity)];
    if (!bounds || heightM === null) return null;
    const { Position, Rotation } = things.placeOf(entity, ticks);
    const middle = rotate(Rotation, scaled(add(bounds.low, bounds.high), 0.5));
    return add(Position, vec(middle.X, heightM + HEADROOM_M, middle.Z));
  }

  /** Glass hides nothing, and neither does a passer-by, who would make a label blink. */
  private isCovered({ Id }: EntitySnapshot, anchor: Vec): boolean {
    const origin = this.eye;
    const way = subtract(anchor, origin);
    const ray = { origin, direction: scaled(way, 1 / length(way)), lengthM: length(way) };
    const hit = this.view.cast(
      ray,
      (other, part) => other.Id !== Id && !other.Components.movement && !isGlass(paintOf(part)),
    );
    return hit !== null;
  }
}
