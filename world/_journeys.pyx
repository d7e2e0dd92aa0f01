# cython: boundscheck=True, cdivision=False
"""Timing a journey and reading it, to the last digit as `protocol.motion` does. A stored one may be nonsense."""

from cpython.long cimport PyLong_FromDouble
from libc.math cimport atan2, cos, floor, rint, sin

from world._slots cimport offset_of, slot_at
from world._track_packing cimport pack_steady, room_for, unpacked

from protocol import components, limits, values
from world._entity import maker

cdef type Waypoint = components.Waypoint
cdef Py_ssize_t X = offset_of(Waypoint, "x"), Y = offset_of(Waypoint, "y"), Z = offset_of(Waypoint, "z")
cdef Py_ssize_t TICKS = offset_of(Waypoint, "ticks")
cdef object make_journey = maker(components.Journey), make_waypoint = maker(Waypoint)
cdef object make_transform = maker(components.Transform)
cdef object make_position = maker(values.WorldPosition), make_rotation = maker(values.WorldRotation)
cdef double CHUNK_M = limits.CHUNK_SIZE_M, TICKS_PER_SECOND = limits.TICKS_PER_SECOND

cdef struct Point:
    double x, y, z
    long long ticks


def timed_journey(list points not None, speed, in_water, long long start_ticks):
    cdef long long ticks = start_ticks - 1, taken
    cdef list waypoints = []
    for x, y, z, travelled_m in points:
        taken = PyLong_FromDouble(rint(<double>travelled_m / <double>speed * TICKS_PER_SECOND))
        ticks = max(ticks + 1, start_ticks + taken)
        waypoints.append(make_waypoint(x, y, z, ticks))
    return make_journey(start_ticks, ticks, speed, in_water, tuple(waypoints))


def transform_on(journey, long long ticks, rotation):
    cdef tuple waypoints = journey.waypoints
    cdef Py_ssize_t after = leg_end(waypoints, ticks)
    cdef Point a = point_of(waypoints[after - 1]), b = point_of(waypoints[after]), at = between(a, b, ticks)
    cdef double half_bearing
    if a.x != b.x or a.z != b.z:
        half_bearing = atan2(b.x - a.x, b.z - a.z) / 2
        rotation = make_rotation(0.0, sin(half_bearing), 0.0, cos(half_bearing))
    return make_transform(make_position(at.x, at.y, at.z), rotation)


def leg_at(journey, long long ticks):
    cdef tuple waypoints = journey.waypoints
    cdef Py_ssize_t after = leg_end(waypoints, ticks)
    return waypoints[after - 1], waypoints[after]


def leaving_ticks(journey, long long now):
    cdef tuple waypoints = journey.waypoints
    cdef Py_ssize_t first = leg_end(waypoints, now), i
    cdef Point a = point_of(waypoints[first - 1]), b = point_of(waypoints[first]), here = between(a, b, now)
    cdef long long inside, outside, middle
    for i in range(first, len(waypoints)):
        b = point_of(waypoints[i])
        if not share_a_chunk(here, b):
            inside, outside = max(a.ticks, now), b.ticks
            while outside - inside > 1:
                middle = inside + (outside - inside) // 2
                if share_a_chunk(here, between(a, b, middle)):
                    inside = middle
                else:
                    outside = middle
            return outside
        a = b
    return b.ticks


def corners_ahead(journey, long long ticks):
    cdef tuple waypoints = journey.waypoints
    cdef Py_ssize_t after = leg_end(waypoints, ticks)
    cdef Point here = between(point_of(waypoints[after - 1]), point_of(waypoints[after]), ticks)
    cdef list corners = [(here.x, here.z)]
    for each in waypoints:
        if point_of(each).ticks > ticks:
            corners.append((slot_at(each, X), slot_at(each, Z)))
    return corners


def stretches_of(journey):
    return unpacked(packed_stretches_of(journey))


def packed_stretches_of(journey):
    cdef tuple waypoints = journey.waypoints
    cdef long long start_ticks = journey.start_time_ticks
    cdef Point a, b = point_of(waypoints[0])
    cdef double rate
    cdef bytes stretches = room_for(len(waypoints) - 1)
    cdef Py_ssize_t i
    for i in range(len(waypoints) - 1):
        a, b = b, point_of(waypoints[i + 1])
        rate = TICKS_PER_SECOND / (b.ticks - a.ticks)
        pack_steady(
            stretches, i, (b.ticks - start_ticks) / TICKS_PER_SECOND,
            a.x, a.y, a.z,
            (b.x - a.x) * rate, (b.y - a.y) * rate, (b.z - a.z) * rate,
        )
    return stretches


cdef Point point_of(waypoint) except *:
    if type(waypoint) is not Waypoint:
        raise TypeError(f"a {type(waypoint).__name__} is not a waypoint")
    return Point(slot_at(waypoint, X), slot_at(waypoint, Y), slot_at(waypoint, Z), slot_at(waypoint, TICKS))


cdef Py_ssize_t leg_end(tuple waypoints, long long ticks) except -1:
    cdef Py_ssize_t low = 1, high = len(waypoints) - 1, middle
    while low < high:
        middle = (low + high) // 2
        if ticks < point_of(waypoints[middle]).ticks:
            high = middle
        else:
            low = middle + 1
    return low


cdef Point between(Point a, Point b, long long ticks) except *:
    if ticks >= b.ticks:
        return b
    cdef double share = <double>max(0, ticks - a.ticks) / (b.ticks - a.ticks)
    return Point(a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share, ticks)


cdef bint share_a_chunk(Point a, Point b) except -1:
    return floor(a.x / CHUNK_M) == floor(b.x / CHUNK_M) and floor(a.z / CHUNK_M) == floor(b.z / CHUNK_M)
