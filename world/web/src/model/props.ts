/** The datadisks' buildings that the server has announced. */
import type { PropDeltaMessage, PropSnapshot } from "../wire/generated";
import { Emitter } from "./emitter";
import { levelDistance, type Vec } from "./space";

export class KnownProps {
  readonly all = new Map<string, PropSnapshot>();
  /** One that was replaced is among both. */
  readonly changed = new Emitter<[added: readonly PropSnapshot[], removed: readonly PropSnapshot[]]>();
  private doubted = new Set<string>();

  apply({ Added, Removed }: Pick<PropDeltaMessage, "Added" | "Removed">): void {
    for (const { Id } of Added) this.doubted.delete(Id);
    const added = Added.filter((prop) => JSON.stringify(this.all.get(prop.Id)) !== JSON.stringify(prop));
    const removed = [...Removed, ...added.map(({ Id }) => Id)].flatMap((id) => this.all.get(id) ?? []);
    for (const { Id } of removed) this.all.delete(Id);
    for (const prop of added) this.all.set(prop.Id, prop);
    if (added.length + removed.length > 0) this.changed.emit(added, removed);
  }

  /** A new socket is told what there is, but not what has gone. Meanwhile everything stays in view. */
  doubtAll(): void {
    this.doubted = new Set(this.all.keys());
  }

  /** For when the new socket has been told everything. */
  dropDoubted(): void {
    this.apply({ Added: [], Removed: [...this.doubted] });
    this.doubted.clear();
  }

  near(point: Vec, withinM: number): PropSnapshot[] {
    const found: PropSnapshot[] = [];
    for (const prop of this.all.values())
      if (levelDistance(prop.Position, point) <= withinM + prop.RadiusM) found.push(prop);
    return found;
  }
}

/** A place's own building, as against one of a city's many houses. */
export const isLandmark = (prop: PropSnapshot): boolean => prop.Colliders.length === 0;

/** Relative, so that the world can be served under a proxy's prefix. */
export function addressOf({ Model, ModelDigest }: PropSnapshot): string {
  const [, disk = "", ...path] = Model.split(":");
  const steps = [disk, ...path.join(":").split("/")].map(encodeURIComponent);
  return `story/media/${steps.join("/")}?v=${encodeURIComponent(ModelDigest)}`;
}
