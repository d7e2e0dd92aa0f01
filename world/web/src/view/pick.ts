import type { Vec } from "../model/space";
import type { EntityId, PropSnapshot } from "../wire/generated";

/** What a ray met, in the world's axes. */
export interface Pick {
  readonly point: Vec;
  readonly normal: Vec;
  readonly distanceM: number;
  /** Both null for the ground, the sea or a prop. */
  readonly entity: EntityId | null;
  readonly part: string | null;
  readonly prop?: PropSnapshot;
}

export interface Ray {
  readonly origin: Vec;
  /** Of unit length. */
  readonly direction: Vec;
  readonly lengthM: number;
}

export function nearer(a: Pick | null, b: Pick | null): Pick | null {
  return a && (!b || a.distanceM <= b.distanceM) ? a : b;
}
