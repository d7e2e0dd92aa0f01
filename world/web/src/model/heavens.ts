/** Where the sun, the moon and the stars are seen, by the protocol's formulas. */
import type { SolarSnapshot } from "../wire/generated";
import { TICKS_PER_SECOND } from "./motion";
import { type Vec, vec } from "./space";

const J2000_MS = Date.UTC(2000, 0, 1, 12);
const DAY_MS = 86_400_000;
const RAD = Math.PI / 180;

const sin = (degrees: number): number => Math.sin(degrees * RAD);
const cos = (degrees: number): number => Math.cos(degrees * RAD);
const turned = (a: number, b: number, degrees: number): [number, number] => [
  a * cos(degrees) - b * sin(degrees),
  a * sin(degrees) + b * cos(degrees),
];

/** The sky at one moment, in unit vectors. */
export interface Heavens {
  readonly sun: Vec;
  readonly moon: Vec;
  /** From its ecliptic coordinates of the year 2000. */
  star(longitudeDeg: number, latitudeDeg: number): Vec;
}

/** For the moment before the server has spoken. */
export const UNTOLD: Heavens = { sun: vec(0.6, 0.8, 0), moon: vec(0, -1, 0), star: () => vec(0, 1, 0) };

export class Almanac {
  /** The date runs on from the server's, so that everybody has the same moon whatever their own calendar says. */
  private readonly aheadMs: number;

  constructor(
    readonly solar: SolarSnapshot,
    heardMs = Date.now(),
  ) {
    this.aheadMs = Date.parse(solar.Date) - heardMs;
  }

  at(ticks: number, nowMs = Date.now()): Heavens {
    const { solar } = this;
    const days = (nowMs + this.aheadMs - J2000_MS) / DAY_MS;
    const sunDeg = 280.46 + 0.9856474 * days + 1.915 * sin(357.528 + 0.9856003 * days);
    const hourDeg = solar.FirstHourAngleDegrees + (360 * ticks) / TICKS_PER_SECOND / solar.SolarDaySeconds;
    const siderealDeg = hourDeg + Math.atan2(cos(solar.ObliquityDegrees) * sin(sunDeg), cos(sunDeg)) / RAD;
    const toward = (longitude: number, latitude: number): Vec => {
      const [y, polar] = turned(cos(latitude) * sin(longitude), sin(latitude), solar.ObliquityDegrees);
      const [meridian, east] = turned(cos(latitude) * cos(longitude), y, -siderealDeg);
      return vec(east, ...turned(meridian, polar, -solar.LatitudeDegrees));
    };
    return {
      sun: toward(sunDeg, 0),
      moon: toward(moonLongitudeDeg(days), 5.128 * sin(93.272 + 13.22935 * days)),
      star: (longitude, latitude) => toward(longitude - solar.PrecessionDegrees, latitude),
    };
  }
}

function moonLongitudeDeg(days: number): number {
  const [anomaly, fromSun] = [134.963 + 13.064993 * days, 297.85 + 12.190749 * days];
  const swing = 6.289 * sin(anomaly) + 1.274 * sin(2 * fromSun - anomaly) + 0.658 * sin(2 * fromSun);
  return 218.316 + 13.176396 * days + swing;
}
