export const TICKS_PER_SECOND = 10_000_000;
