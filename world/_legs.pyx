# cython: boundscheck=True, cdivision=False
"""Where a vehicle or its rider is on a leg, and the leg as chords. A stored one may be nonsense."""

from libc.math cimport M_PI, ceil, cos, floor, hypot, sin

from world._track_packing cimport pack_steady, room_for, unpacked

from protocol import components, limits, values
from world._chunks import chunks_within
from world._entity import maker

cdef object make_transform = maker(components.Transform)
cdef object make_position = maker(values.WorldPosition), make_rotation = maker(values.WorldRotation)
cdef double CHUNK_M = limits.CHUNK_SIZE_M, TICKS_PER_SECOND = limits.TICKS_PER_SECOND
# In this long, no vehicle strays a quarter of a metre from a straight line.
cdef double CHORD_SECONDS = 0.25
cdef int MOST_CHORDS = 64
# A slope is taken over this much either way, so that a kerb is hardly one.
cdef double SLOPE_RUN = 1.5
# A new leg is asked half a dozen things in a row.
cdef object last_drive = None
cdef Leg last_leg


def transform_on(drive, riding, long long ticks):
    cdef Leg leg = read(drive)
    cdef Place at = seated(place_at(&leg, drive.heights, seconds_into(&leg, ticks)), seat_of(riding))
    rotation = make_rotation(0.0, sin(at.yaw / 2), 0.0, cos(at.yaw / 2))
    return make_transform(make_position(at.x, at.y, at.z), rotation)


def figures_at(drive, long long ticks):
    cdef Leg leg = read(drive)
    cdef tuple heights = drive.heights
    cdef double t = seconds_into(&leg, ticks), forward = forward_at(&leg, t), slope = 0, behind, ahead
    cdef Place at = place_at(&leg, heights, t)
    if heights is not None:
        behind = max(0.0, abs(forward) - SLOPE_RUN)
        ahead = min(<double>heights[len(heights) - 2], abs(forward) + SLOPE_RUN)
        slope = (height_along(heights, ahead) - height_along(heights, behind)) / max(ahead - behind, SLOPE_RUN)
    return (
        at.x, at.y, at.z, leg.heading + leg.curvature * forward, speed_at(&leg, t), leg.slip + leg.slip_rate * t, slope,
        leg.climb_speed + leg.climb_acceleration * t if heights is None else None,
    )


def end_ticks(drive):
    return drive.start_time_ticks + <long long>ceil(<double>drive.duration_seconds * TICKS_PER_SECOND)


def leaving_ticks(drive, long long latest):
    cdef Leg leg = read(drive)
    cdef long long inside = leg.start_ticks, outside, middle
    while inside < latest:
        outside = min(latest, inside + <long long>(CHORD_SECONDS * TICKS_PER_SECOND))
        if has_left(&leg, outside):
            while outside - inside > 1:
                middle = inside + (outside - inside) // 2
                if has_left(&leg, middle):
                    outside = middle
                else:
                    inside = middle
            return outside
        inside = outside
    return latest


def corners_ahead(drive, riding, long long ticks):
    cdef Leg leg = read(drive)
    cdef double start = seconds_into(&leg, ticks)
    cdef int count = chords_in(leg.seconds - start), i
    cdef Place seat = seat_of(riding), at
    cdef list corners = []
    for i in range(count + 1):
        at = seated(place_at(&leg, None, start + (leg.seconds - start) * i / count), seat)
        corners.append((at.x, at.z))
    return corners


def chunks_of(drive, riding, double margin):
    cdef Leg leg = read(drive)
    cdef int count = chords_in(leg.seconds), i
    cdef Place seat = seat_of(riding), at
    cdef double west = leg.x, south = leg.z, east = leg.x, north = leg.z
    for i in range(1, count + 1):
        at = place_at(&leg, None, leg.seconds * i / count)
        west, south, east, north = min(west, at.x), min(south, at.z), max(east, at.x), max(north, at.z)
    margin += hypot(seat.x, seat.z)
    return chunks_within(west - margin, south - margin, east + margin, north + margin)


def stretches_of(drive, riding):
    return unpacked(packed_stretches_of(drive, riding))


def packed_stretches_of(drive, riding):
    cdef Leg leg = read(drive)
    cdef tuple heights = drive.heights
    cdef int count = chords_in(leg.seconds), i
    cdef double rate = count / leg.seconds
    cdef Place seat = seat_of(riding), a, b = seated(place_at(&leg, heights, 0), seat)
    cdef bytes stretches = room_for(count)
    for i in range(1, count + 1):
        a, b = b, seated(place_at(&leg, heights, i / rate), seat)
        pack_steady(
            stretches, i - 1, i / rate, a.x, a.y, a.z, (b.x - a.x) * rate, (b.y - a.y) * rate, (b.z - a.z) * rate
        )
    return stretches


cdef Leg read(drive) except *:
    global last_drive, last_leg
    cdef Leg leg
    if drive is None or drive is not last_drive:
        leg = leg_of(drive)
        last_leg, last_drive = leg, drive
    return last_leg


cdef int chords_in(double seconds) noexcept:
    return <int>min(ceil(seconds / CHORD_SECONDS), MOST_CHORDS) if seconds > 0 else 1


cdef bint has_left(const Leg* leg, long long ticks) except -1:
    cdef Place at = place_at(leg, None, seconds_into(leg, ticks))
    return floor(at.x / CHUNK_M) != floor(leg.x / CHUNK_M) or floor(at.z / CHUNK_M) != floor(leg.z / CHUNK_M)


cdef Place seat_of(riding) except *:
    if riding is None:
        return Place(0, 0, 0, 0)
    offset = riding.offset
    return Place(offset.x, offset.y, offset.z, <double>riding.yaw_degrees * M_PI / 180)


cdef inline Place seated(Place at, Place seat) noexcept:
    cdef double sine = sin(at.yaw), cosine = cos(at.yaw)
    cdef double east = seat.x * cosine + seat.z * sine, north = seat.z * cosine - seat.x * sine
    return Place(at.x + east, at.y + seat.y, at.z + north, at.yaw + seat.yaw)
