import assert from "node:assert/strict";
import { test } from "node:test";
import { type Color, MathUtils, Vector3 } from "three";
import vectors from "../../../docs/sky-vectors.json";
import { Almanac } from "../src/model/heavens";
import { length, subtract, type Vec, vec } from "../src/model/space";
import { toThree } from "../src/view/axes";
import { lightingOf } from "../src/view/landscape/lighting";
import { allStars, charted, chartToSky } from "../src/view/landscape/star-chart";

const { degToRad, radToDeg } = MathUtils;

function assertWithin(found: Vec, expected: Vec, degrees: number): void {
  assert.ok(radToDeg(length(subtract(found, expected))) < degrees, JSON.stringify([found, expected]));
}

for (const { Name, Solar, Ticks, Sun, Moon, Stars, ErrorDegrees } of vectors.Skies) {
  test(Name, () => {
    // As told three days before, to a browser whose own calendar is wrong.
    const earlierMs = 3 * 86_400_000;
    const told = { ...Solar, Date: new Date(Date.parse(Solar.Date) - earlierMs).toISOString() };
    const heavens = new Almanac(told, 0).at(Ticks, earlierMs);
    assertWithin(heavens.sun, Sun, ErrorDegrees.Sun);
    assertWithin(heavens.moon, Moon, ErrorDegrees.Moon);
    for (const { Longitude, Latitude, Direction } of Stars)
      assertWithin(heavens.star(Longitude, Latitude), Direction, ErrorDegrees.Stars);
  });
}

test("the star that is drawn nearest the pole is Polaris today, and Thuban in 2700 BCE", () => {
  const pole = new Vector3(0, Math.sin(degToRad(35)), -Math.cos(degToRad(35)));
  for (const [name, expected] of [
    ["a summer sunset", charted(37.95, 89.26)],
    ["a night in 2700 BCE", charted(211.1, 64.38)],
  ] as const) {
    const sky = vectors.Skies.find(({ Name }) => Name === name);
    assert.ok(sky);
    const toSky = chartToSky(new Almanac(sky.Solar).at(sky.Ticks));
    const fromPole = (at: Vector3) => at.clone().applyMatrix3(toSky).angleTo(pole);
    const [nearest] = allStars()
      .filter(({ magnitude }) => magnitude < 4)
      .sort((a, b) => fromPole(a.at) - fromPole(b.at));
    assert.ok(nearest && radToDeg(nearest.at.angleTo(expected)) < 0.05, name);
  }
});

const inTheWest = (deg: number): Vec => vec(-Math.cos(degToRad(deg)), Math.sin(degToRad(deg)), 0);
const brightness = ({ r, g, b }: Color): number => (r + g + b) / 3;

test("shadows pass from the sun to the moon only while neither gives light", () => {
  const moon = vec(0.8, 0.6, 0);
  let before = lightingOf({ sun: inTheWest(40), moon });
  assert.ok(before.toLight.distanceTo(toThree(inTheWest(40))) < 1e-9);
  for (let deg = 40; deg > -40; deg -= 0.1) {
    const now = lightingOf({ sun: inTheWest(deg), moon });
    assert.ok(Math.abs(brightness(now.direct) - brightness(before.direct)) < 0.03, `at ${deg}°`);
    if (now.toLight.distanceTo(before.toLight) > 0.01) assert.ok(brightness(now.direct) < 0.01);
    before = now;
  }
  assert.ok(before.toLight.distanceTo(toThree(moon)) < 1e-9 && brightness(before.direct) > 0.1);
  assert.equal(brightness(lightingOf({ sun: inTheWest(-40), moon: inTheWest(-20) }).direct), 0);
});
