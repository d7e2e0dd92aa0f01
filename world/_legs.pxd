"""A `Drive` in C, read to the last digit as `protocol.driving` reads it."""

from libc.math cimport cos, sin

cdef struct Leg:
    long long start_ticks
    double seconds, x, y, z, heading, curvature, speed, acceleration, gaining
    double climb_speed, climb_acceleration, slip, slip_rate

cdef struct Place:
    double x, y, z, yaw


cdef inline Leg leg_of(drive) except *:
    origin = drive.origin
    return Leg(
        drive.start_time_ticks, drive.duration_seconds, origin.x, origin.y, origin.z, drive.heading, drive.curvature,
        drive.speed, drive.acceleration, drive.acceleration_seconds, drive.climb_speed, drive.climb_acceleration,
        drive.slip, drive.slip_rate,
    )


cdef inline double seconds_into(const Leg* leg, long long ticks) noexcept:
    return min(max((ticks - leg.start_ticks) / 1e7, 0.0), leg.seconds)


cdef inline double speed_at(const Leg* leg, double t) noexcept:
    return leg.speed + leg.acceleration * min(t, leg.gaining)


cdef inline double forward_at(const Leg* leg, double t) noexcept:
    cdef double gaining = min(t, leg.gaining)
    return leg.speed * t + leg.acceleration * gaining * (t - gaining / 2)


cdef inline double height_along(tuple heights, double travelled) except? -1e300:
    cdef Py_ssize_t low = 1, high = len(heights) // 2, middle
    if high == 0:
        raise ValueError("a leg on the ground needs a height")
    while low < high:
        middle = (low + high) // 2
        if travelled < <double>heights[2 * middle]:
            high = middle
        else:
            low = middle + 1
    cdef double before = heights[2 * low - 2], y = heights[2 * low - 1]
    if low == len(heights) // 2:
        return y
    return y + (<double>heights[2 * low + 1] - y) * ((travelled - before) / (<double>heights[2 * low] - before))


cdef inline Place place_at(const Leg* leg, tuple heights, double t) except *:
    cdef double forward = forward_at(leg, t), half_turn = leg.curvature * forward / 2
    cdef double chord = forward * (sin(half_turn) / half_turn if half_turn else 1.0), bearing = leg.heading + half_turn
    return Place(
        leg.x + chord * sin(bearing),
        leg.y + (leg.climb_speed + leg.climb_acceleration * t / 2) * t
        if heights is None else height_along(heights, abs(forward)),
        leg.z + chord * cos(bearing),
        bearing + half_turn + leg.slip + leg.slip_rate * t,
    )
