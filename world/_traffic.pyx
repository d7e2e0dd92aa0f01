# cython: boundscheck=True
"""When a vehicle on a leg first touches another, or somebody on foot. On plan each is a line with a thickness."""

from libc.math cimport cos, fabs, hypot, sin

from world._legs cimport Leg, Place, leg_of, place_at, seconds_into, speed_at

cdef double TICKS_PER_SECOND = 1e7
cdef double TOUCHING = 0.05
# Two that start further into each other than this are left to part.
cdef double MINGLED = 0.2
cdef double LEAST_STRIDE_SECONDS = 0.002
cdef double LEAST_CLOSING = 1e-4

cdef struct Bulk:
    double x, z, half_x, half_z, radius, height

cdef struct Gap:
    double metres, east, north


def first_touch(drive, tuple bulk not None, other, tuple other_bulk not None):
    cdef Leg leg = leg_of(drive)
    cdef tuple heights = drive.heights
    cdef Bulk own = bulk_of(bulk), theirs = bulk_of(other_bulk)
    cdef Follower follower = Follower(other, leg.start_ticks)
    cdef double t = 0, last = min(leg.seconds, follower.seconds), pace = briskest(&leg, &own)
    pace += briskest(&follower.leg, &theirs) if follower.stretches is None else follower.pace
    cdef Place a, b, soon
    cdef Gap gap
    while t <= last:
        a, b = place_at(&leg, heights, t), follower.at(t)
        gap = gap_between(&own, a, &theirs, b)
        if gap.metres < TOUCHING and a.y < b.y + theirs.height and b.y < a.y + own.height:
            if gap.metres < -MINGLED:
                return None
            soon = place_at(&leg, heights, t + 0.02)
            if (a.x - soon.x) * gap.east + (a.z - soon.z) * gap.north > LEAST_CLOSING:
                return t, True, gap.east, gap.north
            if gap_between(&own, a, &theirs, follower.at(t + 0.02)).metres < gap.metres - LEAST_CLOSING and t > 0:
                return t, False, gap.east, gap.north
        t += max(LEAST_STRIDE_SECONDS, (gap.metres - TOUCHING / 2) / max(pace, 1.0))
    return None


cdef class Follower:
    """The other's motion, timed from the start of the leg."""
    cdef Leg leg
    cdef tuple heights
    cdef list stretches
    cdef Py_ssize_t index
    cdef double offset, seconds, pace

    def __init__(self, other, long long ticks):
        if type(other) is tuple:
            self.offset, self.stretches, self.seconds = (ticks - other[0]) / TICKS_PER_SECOND, other[1], 1e300
            for stretch in self.stretches:
                self.pace = max(self.pace, hypot(stretch[4], stretch[6]))
        else:
            self.leg, self.heights = leg_of(other), other.heights
            self.offset = seconds_into(&self.leg, ticks)
            self.seconds = self.leg.seconds - self.offset

    cdef Place at(self, double t) except *:
        t += self.offset
        if self.stretches is None:
            return place_at(&self.leg, self.heights, t)
        while self.index < len(self.stretches) - 1 and t > <double>self.stretches[self.index][0]:
            self.index += 1
        stretch = self.stretches[self.index]
        t = min(t, <double>stretch[0]) - (<double>self.stretches[self.index - 1][0] if self.index else 0)
        return Place(stretch[1] + stretch[4] * t, stretch[2] + stretch[5] * t, stretch[3] + stretch[6] * t, 0)


cdef Bulk bulk_of(tuple bulk) except *:
    cdef double low_x, high_x, low_z, high_z, height
    low_x, high_x, low_z, high_z, height = bulk
    cdef double half_x = (high_x - low_x) / 2, half_z = (high_z - low_z) / 2, radius = min(half_x, half_z)
    return Bulk(low_x + half_x, low_z + half_z, half_x - radius, half_z - radius, radius, height)


cdef double briskest(const Leg* leg, const Bulk* bulk) noexcept:
    cdef double speed = max(fabs(leg.speed), fabs(speed_at(leg, leg.seconds)))
    cdef double arm = hypot(bulk.x, bulk.z) + bulk.half_x + bulk.half_z
    return speed + (fabs(leg.curvature) * speed + fabs(leg.slip_rate)) * arm


cdef Gap gap_between(const Bulk* one, Place a, const Bulk* other, Place b) noexcept:
    """Its direction is from the other to the one. Lines that do not cross are nearest at an end of either."""
    cdef Gap best = Gap(1e300, 0, 0), found
    cdef int end
    for end in range(-1, 2, 2):
        found = from_line(other, b, point_on(one, a, end))
        if found.metres < best.metres:
            best = found
        found = from_line(one, a, point_on(other, b, end))
        if found.metres < best.metres:
            best = Gap(found.metres, -found.east, -found.north)
    best.metres -= one.radius + other.radius
    return best


cdef inline Place point_on(const Bulk* bulk, Place at, double share) noexcept:
    cdef double x = bulk.x + bulk.half_x * share, z = bulk.z + bulk.half_z * share
    cdef double sine = sin(at.yaw), cosine = cos(at.yaw)
    return Place(at.x + x * cosine + z * sine, 0, at.z + z * cosine - x * sine, 0)


cdef inline Gap from_line(const Bulk* bulk, Place at, Place point) noexcept:
    cdef double sine = sin(at.yaw), cosine = cos(at.yaw), east = point.x - at.x, north = point.z - at.z
    cdef double x = east * cosine - north * sine - bulk.x, z = east * sine + north * cosine - bulk.z
    x -= min(bulk.half_x, max(-bulk.half_x, x))
    z -= min(bulk.half_z, max(-bulk.half_z, z))
    cdef double metres = max(hypot(x, z), 1e-9)
    return Gap(metres, (x * cosine + z * sine) / metres, (z * cosine - x * sine) / metres)
