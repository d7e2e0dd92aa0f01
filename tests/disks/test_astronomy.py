"""The vectors, and the figures by year, come from ERFA, which follows other theories than ours."""

import json
from datetime import UTC, datetime, timedelta
from math import cos, degrees, dist, radians, sin
from pathlib import Path

import pytest
from attrs import astuple
from pytest import approx

from protocol.codec import from_plain
from protocol.limits import TICKS_PER_SECOND
from protocol.snapshots import SolarSnapshot
from world.disks.astronomy import sky_of
from world.disks.heavens import Heavens
from world.disks.manifest import Astronomy

SKIES = json.loads((Path(__file__).parents[2] / "docs/sky-vectors.json").read_text())["Skies"]
TODAY = datetime(2026, 10, 13, tzinfo=UTC)
POLE = {"X": 0, "Y": sin(radians(35)), "Z": cos(radians(35))}
THUBAN, POLARIS = (157.456, 66.362), (88.568, 66.101)


def degrees_apart(found, expected):
    return degrees(dist(astuple(found), expected.values()))


@pytest.mark.parametrize(("year", "tilt"), [(-2699, 24.0), (-699, 23.8)])
def test_the_tilt_of_an_age_is_as_the_reference_gives_it(year, tilt):
    assert round(sky_of(Astronomy(year=year), TODAY).obliquity_degrees, 1) == tilt


@pytest.mark.parametrize(
    ("year", "tilt", "precession", "error"),
    [
        (-8000, 24.2212, 137.2491, 0.06),
        (-2699, 23.9922, 64.9962, 0.003),
        (1000, 23.5688, 13.9383, 0.0002),
        (6000, 22.9534, -56.3533, 0.004),
        (12_000, 22.6187, -142.1848, 0.2),
    ],
)
def test_the_polynomials_hold_for_every_year_that_a_disk_may_give(year, tilt, precession, error):
    sky = sky_of(Astronomy(year=year), TODAY)
    assert (sky.obliquity_degrees, sky.precession_degrees) == approx((tilt, precession), abs=error)


@pytest.mark.parametrize("astronomy", [None, Astronomy()])
def test_the_default_is_todays_earth(astronomy):
    sky = sky_of(astronomy, TODAY)
    assert (sky.obliquity_degrees, sky.precession_degrees) == approx((23.44, -0.37), abs=0.005)
    assert (sky.sidereal_day_seconds, sky.solar_day_seconds) == approx((86_164.09, 86_400), abs=0.01)


def test_the_overrides_leave_the_years_stars_and_an_upright_axis_is_one_of_them():
    sky = sky_of(Astronomy(year=-2699, obliquity_deg=0, sidereal_day_seconds=600), TODAY)
    assert (sky.obliquity_degrees, sky.sidereal_day_seconds, round(sky.precession_degrees)) == (0, 600, 65)


@pytest.mark.parametrize("case", SKIES, ids=lambda case: case["Name"])
def test_the_heavens_are_where_the_vectors_say(case):
    heavens, error = Heavens(from_plain(case["Solar"], SolarSnapshot), case["Ticks"]), case["ErrorDegrees"]
    assert degrees_apart(heavens.sun, case["Sun"]) < error["Sun"]
    assert degrees_apart(heavens.moon, case["Moon"]) < error["Moon"]
    for star in case["Stars"]:
        found = heavens.star(star["Longitude"], star["Latitude"])
        assert degrees_apart(found, star["Direction"]) < error["Stars"]


@pytest.mark.parametrize(("year", "at_the_pole", "far"), [(-2699, THUBAN, POLARIS), (None, POLARIS, THUBAN)])
def test_the_pole_star_is_that_of_the_age(year, at_the_pole, far):
    heavens = Heavens(sky_of(Astronomy(year=year), TODAY), 123 * 10**9)
    assert degrees_apart(heavens.star(*at_the_pole), POLE) < 1.2
    assert degrees_apart(heavens.star(*far), POLE) > 20


def test_the_stars_come_round_in_a_sidereal_day():
    astronomy, day = Astronomy(sidereal_day_seconds=200_000), timedelta(seconds=200_000)
    first = Heavens(sky_of(astronomy, TODAY), 0).star(10, 0)
    again = Heavens(sky_of(astronomy, TODAY + day), 200_000 * TICKS_PER_SECOND).star(10, 0)
    assert astuple(again) == approx(astuple(first), abs=0.004)


def test_a_new_world_begins_on_a_bright_morning_in_any_season():
    for days in range(0, 366, 5):
        sun = Heavens(sky_of(Astronomy(year=-2699), TODAY + timedelta(days=days)), 0).sun
        assert sun.x > 0
        assert sun.y > sin(radians(24))


def test_the_moon_is_new_and_full_at_the_eclipses_of_august_2026():
    dates = (datetime(2026, 8, 12, 18, tzinfo=UTC), datetime(2026, 8, 28, 4, tzinfo=UTC))
    assert [Heavens(sky_of(None, date), 0).moon_lit_share for date in dates] == approx([0, 1], abs=0.001)
