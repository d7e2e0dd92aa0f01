"""Where a vehicle is, worked out from its `drive` and the clock alone."""

import bisect
import math

from protocol.components import Transform
from protocol.geometry import AXES, about_axis, add, compose, from_degrees, rotate
from protocol.limits import TICKS_PER_SECOND
from protocol.rides import Drive, Riding
from protocol.values import WorldPosition


def drive_seconds(drive: Drive, ticks: int) -> float:
    """How far into the leg it is. It stands at the end until the server says what comes next."""
    return min(max((ticks - drive.start_time_ticks) / TICKS_PER_SECOND, 0.0), drive.duration_seconds)


def drive_speed(drive: Drive, seconds: float) -> float:
    return drive.speed + drive.acceleration * min(seconds, drive.acceleration_seconds)


def drive_distance(drive: Drive, seconds: float) -> float:
    """Level metres forward."""
    gaining = min(seconds, drive.acceleration_seconds)
    return drive.speed * seconds + drive.acceleration * gaining * (seconds - gaining / 2)


def drive_transform(drive: Drive, ticks: int) -> Transform:
    """It is upright. Pitching and leaning are for whoever draws it."""
    seconds = drive_seconds(drive, ticks)
    distance = drive_distance(drive, seconds)
    half_turn = drive.curvature * distance / 2
    chord = distance * (math.sin(half_turn) / half_turn if half_turn else 1.0)
    bearing = drive.heading + half_turn
    position = WorldPosition(
        drive.origin.x + chord * math.sin(bearing),
        _height(drive, seconds, abs(distance)),
        drive.origin.z + chord * math.cos(bearing),
    )
    yaw = bearing + half_turn + drive.slip + drive.slip_rate * seconds
    return Transform(position, about_axis(AXES["y"], yaw))


def rider_transform(ridden: Transform, riding: Riding) -> Transform:
    return Transform(
        add(ridden.position, rotate(ridden.rotation, riding.offset)),
        compose(ridden.rotation, from_degrees(riding.yaw_degrees)),
    )


def _height(drive: Drive, seconds: float, travelled: float) -> float:
    if drive.heights is None:
        return drive.origin.y + (drive.climb_speed + drive.climb_acceleration * seconds / 2) * seconds
    distances, heights = drive.heights[::2], drive.heights[1::2]
    after = bisect.bisect_right(distances, travelled)
    if after == len(distances):
        return heights[-1]
    share = (travelled - distances[after - 1]) / (distances[after] - distances[after - 1])
    return heights[after - 1] + (heights[after] - heights[after - 1]) * share
