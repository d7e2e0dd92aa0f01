"""The sky of an age: the planet's tilt, the place of its equinox among the stars, and the length of its day."""

from datetime import UTC, datetime, timedelta

from numpy.polynomial import Polynomial

from protocol.snapshots import SolarSnapshot
from world.disks.manifest import Astronomy

J2000 = datetime(2000, 1, 1, 12, tzinfo=UTC)

_EARTHS_TURN_S = 86_164.0905
_YEAR = timedelta(days=365.24219)
# Far enough south for a bright winter morning, and for the camera to look up to the pole.
_LATITUDE_DEG = 35.0
# Ten in the morning, so that a new world is first seen by day.
_FIRST_HOUR_ANGLE_DEG = -30.0

# Both in seconds of arc. Laskar (1986), in 10,000 years from 2000, holds from -1 to 1.
_OBLIQUITY = Polynomial(
    (84381.448, -4680.93, -1.55, 1999.25, -51.38, -249.67, -39.05, 7.12, 27.87, 5.79, 2.45)
)
# Capitaine, Wallace and Chapront (2003), in centuries from 2000.
_GENERAL_PRECESSION = Polynomial((0, 5028.796195, 1.1054348, 0.00007964, -0.000023857, -0.0000000383))


def obliquity_deg(year: float) -> float:
    """`year` is astronomical: 2700 BCE is -2699."""
    return float(_OBLIQUITY((year - 2000) / 10_000)) / 3600


def precession_deg(year: float) -> float:
    """How far east of the year 2000's the equinox lies. It drifts west, so this is positive in the past."""
    return -float(_GENERAL_PRECESSION((year - 2000) / 100)) / 3600


def sky_of(astronomy: Astronomy | None, date: datetime) -> SolarSnapshot:
    """Whatever a disk does not give is the Earth's on `date`."""
    given = astronomy or Astronomy()
    year = 2000 + (date - J2000) / _YEAR if given.year is None else given.year
    turn_s = given.sidereal_day_seconds or _EARTHS_TURN_S
    return SolarSnapshot(
        obliquity_degrees=obliquity_deg(year) if given.obliquity_deg is None else given.obliquity_deg,
        precession_degrees=precession_deg(year),
        sidereal_day_seconds=turn_s,
        solar_day_seconds=1 / (1 / turn_s - 1 / _YEAR.total_seconds()),
        latitude_degrees=_LATITUDE_DEG,
        first_hour_angle_degrees=_FIRST_HOUR_ANGLE_DEG,
        date=date,
    )
