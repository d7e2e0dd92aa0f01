import type { Vec } from "../model/space";
import type { EntityId } from "../wire/generated";

/** What a ray met, in the world's axes. */
export interface Pick {
  readonly point: Vec;
  readonly normal: Vec;
  readonly distanceM: number;
  /** Both null for the ground or the sea. */
  readonly entity: EntityId | null;
  readonly part: string | null;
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
