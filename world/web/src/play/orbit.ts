import { clamp, type Vec, vec } from "../model/space";

const NEAREST_M = 0.5;
const FURTHEST_M = 120;
const LOWEST_PITCH_RAD = -0.9;
const HIGHEST_PITCH_RAD = 1.5;
const ZOOM_RATE = 10;
const NEAR_ENOUGH_M = 0.002;

/** Closes on `to` at the same pace whatever the frame rate, and gets there, so that frames can stop. */
export function eased(from: number, to: number, ratePerSecond: number, seconds: number): number {
  const left = (from - to) * Math.exp(-ratePerSecond * seconds);
  return Math.abs(left) < NEAR_ENOUGH_M ? to : to + left;
}

export const ahead = (bearingRad: number): Vec => vec(Math.sin(bearingRad), 0, Math.cos(bearingRad));

/** Where the player wants the camera, whatever is in its way. */
export class Orbit {
  bearingRad = 0;
  pitchRad = 0;
  distanceM = NEAREST_M;
  private wantedM = NEAREST_M;

  get isZooming(): boolean {
    return this.distanceM !== this.wantedM;
  }

  /** The camera's own unit axes. */
  get axes(): { back: Vec; right: Vec; up: Vec } {
    const [{ X, Z }, sine, cosine] = [
      ahead(this.bearingRad),
      Math.sin(this.pitchRad),
      Math.cos(this.pitchRad),
    ];
    return {
      back: vec(-X * cosine, sine, -Z * cosine),
      right: vec(Z, 0, -X),
      up: vec(X * sine, cosine, Z * sine),
    };
  }

  set(bearingRad: number, pitchRad: number, distanceM: number): void {
    this.turn(bearingRad - this.bearingRad, pitchRad - this.pitchRad);
    this.distanceM = this.wantedM = Math.max(distanceM, NEAREST_M);
  }

  turn(byBearingRad: number, byPitchRad: number): void {
    this.bearingRad = (this.bearingRad + byBearingRad) % (2 * Math.PI);
    this.pitchRad = clamp(this.pitchRad + byPitchRad, LOWEST_PITCH_RAD, HIGHEST_PITCH_RAD);
  }

  zoomTo(distanceM: number): void {
    this.wantedM = clamp(distanceM, NEAREST_M, FURTHEST_M);
  }

  /** Zooming in starts from where a wall has put the camera, or the first turns of the wheel would do nothing. */
  zoom(factor: number, clearM: number): void {
    this.zoomTo((factor < 1 ? Math.min(this.wantedM, clearM) : this.wantedM) * factor);
  }

  advance(seconds: number): void {
    this.distanceM = eased(this.distanceM, this.wantedM, ZOOM_RATE, seconds);
  }
}
