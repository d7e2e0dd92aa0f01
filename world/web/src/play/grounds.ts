import type { Box } from "../view/shapes/shape";

const LEAST_SIDE_M = 8;

/** Whether a usable thing is so broad, as a pitch is, that people go about on it and use it again and again. */
export const isGrounds = (bounds: Box | null): boolean =>
  bounds !== null && Math.min(bounds.high.X - bounds.low.X, bounds.high.Z - bounds.low.Z) >= LEAST_SIDE_M;
