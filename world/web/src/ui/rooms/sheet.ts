/** Where things go on a floor plan. Every storey has the one scale and origin, with the design's +Z up. */
import type { Storey } from "../../model/rooms";
import { clamp } from "../../model/space";
import type { Room } from "../../wire/generated";

export const SHEET_WIDTH = 236;
const MOST_HEIGHT = 170;
const MARGIN = 14;
const LETTER_WIDTH = 6.2;
// A walk to a room ends in its middle, where the walker's dot would hide the label.
const LABEL_ROWS = [0.35, 0.65, 0.5, 0.2, 0.8, 0.05, 0.95];

export type Dot = readonly [x: number, y: number];

interface Level {
  readonly X: number;
  readonly Z: number;
}

export class Sheet {
  readonly perMetre: number;
  readonly height: number;
  private readonly middle: Level;

  constructor(storeys: readonly Storey[]) {
    const points = storeys.flatMap(({ rooms, ways }) => [
      ...rooms.flatMap((room): Level[] => room.Outline),
      ...ways.map(({ exit }) => exit.Position),
    ]);
    const [west, east] = rangeOf(points.map(({ X }) => X));
    const [south, north] = rangeOf(points.map(({ Z }) => Z));
    this.perMetre = Math.min(
      (SHEET_WIDTH - 2 * MARGIN) / (east - west),
      (MOST_HEIGHT - 2 * MARGIN) / (north - south),
    );
    this.height = (north - south) * this.perMetre + 2 * MARGIN;
    this.middle = { X: (west + east) / 2, Z: (south + north) / 2 };
  }

  at({ X, Z }: Level): Dot {
    const { middle, perMetre } = this;
    return [SHEET_WIDTH / 2 + (X - middle.X) * perMetre, this.height / 2 - (Z - middle.Z) * perMetre];
  }

  /** On the room's widest stretch, which is inside it whatever its shape, and cut short to fit. */
  label(room: Room, words: string): { at: Dot; text: string } {
    const edges = this.edgesOf(room);
    const [top, bottom] = rangeOf(edges.map(([[, y]]) => y));
    let best = { at: [0, 0] as Dot, width: -Infinity };
    for (const y of LABEL_ROWS.map((share) => top + share * (bottom - top))) {
      const cuts = edges
        .filter(([[, ay], [, by]]) => ay <= y !== by <= y)
        .map(([[ax, ay], [bx, by]]) => ax + ((bx - ax) * (y - ay)) / (by - ay))
        .sort((a, b) => a - b);
      for (let index = 0; index < cuts.length; index += 2) {
        const [left = 0, right = 0] = cuts.slice(index);
        if (right - left > best.width + LETTER_WIDTH)
          best = { at: [(left + right) / 2, y], width: right - left };
      }
    }
    const [letters, most] = [[...words], Math.floor(best.width / LETTER_WIDTH)];
    const cut = most < 2 ? "" : `${letters.slice(0, most - 1).join("")}…`;
    return { at: best.at, text: letters.length <= most ? words : cut };
  }

  /** The slant of the room's nearest wall, clockwise from the sheet's x. */
  wallDegrees(room: Room, point: Level): number {
    const [x, y] = this.at(point);
    const walls = this.edgesOf(room).map(([[ax, ay], [bx, by]]) => {
      const [across, down] = [bx - ax, by - ay];
      const share = clamp(((x - ax) * across + (y - ay) * down) / (across ** 2 + down ** 2), 0, 1);
      return {
        gap: Math.hypot(ax + share * across - x, ay + share * down - y),
        rad: Math.atan2(down, across),
      };
    });
    return ((walls.sort((a, b) => a.gap - b.gap)[0]?.rad ?? 0) * 180) / Math.PI;
  }

  private edgesOf({ Outline }: Room): [Dot, Dot][] {
    return Outline.map((corner, index) => [this.at(Outline.at(index - 1) ?? corner), this.at(corner)]);
  }
}

const rangeOf = (values: number[]): [number, number] => [Math.min(...values), Math.max(...values)];
