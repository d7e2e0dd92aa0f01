"""A leg on plan, by the formulas of `protocol.driving`."""

from libc.math cimport cos, fabs, sin, sqrt

cdef struct Course:
    double x, z, heading, curvature, speed, acceleration
    double gaining  # The seconds of acceleration.
    double slip, slip_rate
    double sense  # 1 forward, and -1 in reverse.

cdef struct Pose:
    double x, z
    double sine, cosine  # The way that it faces.
    double east, north  # The way that it goes.


cdef inline double speed_at(const Course* course, double t) noexcept:
    return course.speed + course.acceleration * min(t, course.gaining)


cdef inline double spin_at(const Course* course, double t) noexcept:
    return course.curvature * speed_at(course, t) + course.slip_rate


cdef inline double forward_at(const Course* course, double t) noexcept:
    cdef double gaining = min(t, course.gaining)
    return course.speed * t + course.acceleration * gaining * (t - gaining / 2)


cdef inline double travelled_at(const Course* course, double t) noexcept:
    return fabs(forward_at(course, t))


cdef inline double time_at(const Course* course, double travelled) noexcept:
    """When it has gone so far. For further than it ever goes, no sooner than it stops."""
    if travelled <= 0:
        return 0
    cdef double speed = course.sense * course.speed, gained = travelled_at(course, course.gaining)
    if travelled > gained:
        return course.gaining + (travelled - gained) / max(fabs(speed_at(course, course.gaining)), 1e-100)
    cdef double then = sqrt(max(0.0, speed * speed + 2 * course.sense * course.acceleration * travelled))
    return 2 * travelled / max(speed + then, 1e-100)


# Speed and spin each change one way only, so they are greatest at one end or the other.
cdef inline double fastest(const Course* course, double start, double end) noexcept:
    return max(fabs(speed_at(course, start)), fabs(speed_at(course, end)))


cdef inline double fastest_spin(const Course* course, double start, double end) noexcept:
    return max(fabs(spin_at(course, start)), fabs(spin_at(course, end)))


cdef inline Pose pose_at(const Course* course, double t) noexcept:
    cdef double forward = forward_at(course, t), half_turn = course.curvature * forward / 2
    cdef double chord = forward * (sin(half_turn) / half_turn if half_turn != 0 else 1.0)
    cdef double bearing = course.heading + half_turn, slip = course.slip + course.slip_rate * t
    cdef Pose pose
    pose.x, pose.z = course.x + chord * sin(bearing), course.z + chord * cos(bearing)
    bearing += half_turn
    pose.sine, pose.cosine = sin(bearing), cos(bearing)
    pose.east, pose.north = course.sense * pose.sine, course.sense * pose.cosine
    if slip != 0:
        pose.sine, pose.cosine = sin(bearing + slip), cos(bearing + slip)
    return pose
