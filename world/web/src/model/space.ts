/** Points and turns in the world's own axes: X east, Y up, Z north. Only `view/` knows three.js's. */
import type { ChunkId, WorldPosition, WorldRotation } from "../wire/generated";

export type Vec = WorldPosition;
export type Turn = WorldRotation;

export const CHUNK_M = 128;
export const ORIGIN: Vec = { X: 0, Y: 0, Z: 0 };
export const UNTURNED: Turn = { X: 0, Y: 0, Z: 0, W: 1 };

export const vec = (X: number, Y: number, Z: number): Vec => ({ X, Y, Z });
export const add = (a: Vec, b: Vec): Vec => vec(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
export const subtract = (a: Vec, b: Vec): Vec => vec(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
export const scaled = (a: Vec, factor: number): Vec => vec(a.X * factor, a.Y * factor, a.Z * factor);
export const length = (a: Vec): number => Math.hypot(a.X, a.Y, a.Z);
export const between = (a: Vec, b: Vec, share: number): Vec => add(a, scaled(subtract(b, a), share));
export const levelDistance = (a: Vec, b: Vec): number => Math.hypot(b.X - a.X, b.Z - a.Z);
export const clamp = (value: number, least: number, most: number): number =>
  Math.min(Math.max(value, least), most);

export function rotate(q: Turn, v: Vec): Vec {
  const x = 2 * (q.Y * v.Z - q.Z * v.Y);
  const y = 2 * (q.Z * v.X - q.X * v.Z);
  const z = 2 * (q.X * v.Y - q.Y * v.X);
  return vec(
    v.X + q.W * x + q.Y * z - q.Z * y,
    v.Y + q.W * y + q.Z * x - q.X * z,
    v.Z + q.W * z + q.X * y - q.Y * x,
  );
}

/** Applies `b` first. */
export function compose(a: Turn, b: Turn): Turn {
  return {
    X: a.W * b.X + a.X * b.W + a.Y * b.Z - a.Z * b.Y,
    Y: a.W * b.Y - a.X * b.Z + a.Y * b.W + a.Z * b.X,
    Z: a.W * b.Z + a.X * b.Y - a.Y * b.X + a.Z * b.W,
    W: a.W * b.W - a.X * b.X - a.Y * b.Y - a.Z * b.Z,
  };
}

export const inverse = (q: Turn): Turn => ({ X: -q.X, Y: -q.Y, Z: -q.Z, W: q.W });

export function aboutAxis(unitAxis: Vec, radians: number): Turn {
  return { ...scaled(unitAxis, Math.sin(radians / 2)), W: Math.cos(radians / 2) };
}

/** The upright turn whose +Z points along a compass bearing. */
export const facing = (bearingRad: number): Turn => aboutAxis(vec(0, 1, 0), bearingRad);

export function bearingOf(q: Turn): number {
  const ahead = rotate(q, vec(0, 0, 1));
  return Math.atan2(ahead.X, ahead.Z);
}

/** The same turn, by no more than half a circle. */
export const shortWay = (radians: number): number => Math.atan2(Math.sin(radians), Math.cos(radians));

export const chunkAt = (x: number, z: number): ChunkId => ({
  X: Math.floor(x / CHUNK_M),
  Z: Math.floor(z / CHUNK_M),
});
export const chunkKey = (chunk: ChunkId): string => `${chunk.X},${chunk.Z}`;
