"""Where the sun, the moon and the stars are seen. The browser's `model/heavens.ts` is its twin.

The date puts the sun and the moon on the ecliptic, and the world's clock alone gives the time of day.
"""

from datetime import timedelta
from math import atan2, cos, radians, sin

from attrs import frozen

from protocol.limits import TICKS_PER_SECOND
from protocol.snapshots import SolarSnapshot
from protocol.values import WorldPosition
from world.disks.astronomy import J2000


@frozen
class Heavens:
    """The sky at one moment. Each direction is a unit vector."""

    solar: SolarSnapshot
    ticks: int

    @property
    def sun(self) -> WorldPosition:
        return self._toward(self._sun_longitude_deg, 0)

    @property
    def moon(self) -> WorldPosition:
        """By the largest terms of its motion, which leave out about a third of a degree."""
        days = self._days
        anomaly, from_sun = 134.963 + 13.064993 * days, 297.850 + 12.190749 * days
        longitude = (
            218.316
            + 13.176396 * days
            + 6.289 * _sin(anomaly)
            + 1.274 * _sin(2 * from_sun - anomaly)
            + 0.658 * _sin(2 * from_sun)
        )
        return self._toward(longitude, 5.128 * _sin(93.272 + 13.229350 * days))

    @property
    def moon_lit_share(self) -> float:
        sun, moon = self.sun, self.moon
        return (1 - sun.x * moon.x - sun.y * moon.y - sun.z * moon.z) / 2

    def star(self, longitude_deg: float, latitude_deg: float) -> WorldPosition:
        """From its ecliptic coordinates of the year 2000."""
        return self._toward(longitude_deg - self.solar.precession_degrees, latitude_deg)

    @property
    def _days(self) -> float:
        return (self.solar.date - J2000) / timedelta(days=1)

    @property
    def _sun_longitude_deg(self) -> float:
        return 280.460 + 0.9856474 * self._days + 1.915 * _sin(357.528 + 0.9856003 * self._days)

    def _toward(self, longitude_deg: float, latitude_deg: float) -> WorldPosition:
        solar, sun_deg = self.solar, self._sun_longitude_deg
        tilt, days_turned = solar.obliquity_degrees, self.ticks / TICKS_PER_SECOND / solar.solar_day_seconds
        suns_ascension = atan2(_cos(tilt) * _sin(sun_deg), _cos(sun_deg))
        sidereal = radians(solar.first_hour_angle_degrees + 360 * days_turned) + suns_ascension

        x, y = _cos(latitude_deg) * _cos(longitude_deg), _cos(latitude_deg) * _sin(longitude_deg)
        y, polar = _turned(y, _sin(latitude_deg), radians(tilt))
        meridian, east = _turned(x, y, -sidereal)
        up, north = _turned(meridian, polar, -radians(solar.latitude_degrees))
        return WorldPosition(east, up, north)


def _turned(a: float, b: float, angle_rad: float) -> tuple[float, float]:
    return a * cos(angle_rad) - b * sin(angle_rad), a * sin(angle_rad) + b * cos(angle_rad)


def _sin(degrees: float) -> float:
    return sin(radians(degrees))


def _cos(degrees: float) -> float:
    return cos(radians(degrees))
