"""A vehicle's outline on plan: how far it is from a convex patch, and when a leg brings it there."""

cimport cython
from libc.math cimport copysign, fabs, sqrt

from world._figures cimport GRACE, HAIR
from world._hull_course cimport fastest, fastest_spin, pose_at, speed_at, spin_at

cdef double LARGEST = 1024
cdef double THINNEST = 0.05
# It stops this much further off than it need, so that it then slides past the joints of a flush wall.
cdef double ROOM = 0.002
# Each advance may overstep the limit by this, or they would shrink for ever on the way there.
cdef double OVERSTEP = 0.001
cdef double FINEST_MOVE = 0.0001


@cython.final
cdef class Hull:
    def __cinit__(
        self, double low_x, double high_x, double low_z, double high_z, double height,
        double step=0.35, double draught=0.5, double steepest=1, bint floats=False,
    ):
        if not (-LARGEST <= low_x <= high_x <= LARGEST and -LARGEST <= low_z <= high_z <= LARGEST):
            raise ValueError(f"a hull's sides are in order, and within {LARGEST:g} m of its origin")
        if not (fabs(height) <= LARGEST and 0 <= step <= 2 and 0 <= draught <= LARGEST and 0 < steepest <= 10):
            raise ValueError("a hull's height, step, draught or steepest slope is out of bounds")
        cdef double half_x = max(high_x - low_x, THINNEST) / 2, half_z = max(high_z - low_z, THINNEST) / 2
        self.middle_x, self.middle_z = (low_x + high_x) / 2, (low_z + high_z) / 2
        self.rounding = min(half_x, half_z) / 2
        self.core_x, self.core_z = half_x - self.rounding, half_z - self.rounding
        self.reach = self.rounding + sqrt(
            (fabs(self.middle_x) + self.core_x) ** 2 + (fabs(self.middle_z) + self.core_z) ** 2
        )
        self.height = max(height, THINNEST + (0 if floats else step))
        self.step, self.draught, self.steepest, self.floats = step, draught, steepest, floats

    cdef Gap gap_to(self, const Pose* pose, const Patch* patch) noexcept:
        cdef Patch seen
        cdef double east, north
        cdef int i
        seen.count = patch.count
        for i in range(patch.count):
            east, north = patch.x[i] - pose.x, patch.z[i] - pose.z
            seen.x[i] = east * pose.cosine - north * pose.sine - self.middle_x
            seen.z[i] = east * pose.sine + north * pose.cosine - self.middle_z
        cdef Gap gap = between_rims(&seen, self.core_x, self.core_z)
        if gap.distance < GRACE or parting(&seen, self.core_x, self.core_z, gap.east, gap.north) < gap.distance - GRACE:
            gap = least_overlap(&seen, self.core_x, self.core_z)
        else:
            # An advance is safe only by what the direction is known to part.
            gap.distance = parting(&seen, self.core_x, self.core_z, gap.east, gap.north)
        return Gap(
            gap.distance - self.rounding - patch.radius,
            gap.east * pose.cosine + gap.north * pose.sine, gap.north * pose.cosine - gap.east * pose.sine,
        )

    cdef double meets(self, const Course* course, const Patch* patch, Gap gap, double start, double end) noexcept:
        """When to stop, given the gap at `start`, or NEVER. One that starts too near may go anywhere but nearer."""
        cdef double limit = min(SKIN, gap.distance - HAIR), roomy = min(SKIN + ROOM, gap.distance - HAIR)
        cdef double t = start, clear = start
        cdef Pose pose
        while gap.distance >= limit:
            if t >= end:
                return NEVER
            if gap.distance >= roomy:
                clear = t
            t = min(end, t + self._safe_time(course, gap, gap.distance - limit + OVERSTEP, t, end))
            pose = pose_at(course, t)
            gap = self.gap_to(&pose, patch)
        cdef double pace = briskest(self, fastest(course, start, end), fastest_spin(course, start, end)), middle
        while (t - clear) * pace > FINEST_MOVE:
            middle = (clear + t) / 2
            pose = pose_at(course, middle)
            if self.gap_to(&pose, patch).distance >= roomy:
                clear = middle
            else:
                t = middle
        return clear

    cdef double _safe_time(self, const Course* course, Gap gap, double spare, double start, double end) noexcept:
        """For how long no corner can close the gap by `spare`, from its speed and a bound on its acceleration."""
        cdef Pose pose = pose_at(course, start)
        cdef double most = fastest(course, start, end), bend = fabs(course.curvature)
        cdef double gain = fabs(course.acceleration) if start < course.gaining else 0
        cdef double square_on = pose.east * gap.east + pose.north * gap.north
        cdef double pull = (
            gain * min(1.0, fabs(square_on) + bend * most * (end - start)) + most * most * bend
            + (fastest_spin(course, start, end) ** 2 + gain * bend) * self.reach
        )
        cdef double across = gap.east * pose.cosine - gap.north * pose.sine
        cdef double along = gap.east * pose.sine + gap.north * pose.cosine
        cdef double speed = fabs(speed_at(course, start)), spin = spin_at(course, start)
        cdef double safe = NEVER, x, z, room, closing, root
        cdef int i
        for i in range(4):
            x, z = self.core_x if i & 1 else -self.core_x, self.core_z if i & 2 else -self.core_z
            room = spare + x * across + z * along + self.core_x * fabs(across) + self.core_z * fabs(along)
            closing = -speed * square_on - spin * ((self.middle_z + z) * across - (self.middle_x + x) * along)
            root = closing + sqrt(closing * closing + 2 * pull * room)
            if root > 0:
                safe = min(safe, 2 * room / root)
        return safe


cdef Gap between_rims(const Patch* patch, double half_x, double half_z) noexcept:
    """From a patch to a rectangle about the origin, if they are apart."""
    cdef double least = NEVER, x, z, run_x, run_z, squared, along, across
    cdef Gap gap = Gap(0, 0, 0)
    cdef int a = patch.count - 1, b, i
    for b in range(patch.count):
        x = min(half_x, max(-half_x, patch.x[b])) - patch.x[b]
        z = min(half_z, max(-half_z, patch.z[b])) - patch.z[b]
        if x * x + z * z < least:
            least, gap.east, gap.north = x * x + z * z, x, z
        run_x, run_z = patch.x[b] - patch.x[a], patch.z[b] - patch.z[a]
        squared = run_x * run_x + run_z * run_z
        for i in range(4):
            x, z = (half_x if i & 1 else -half_x) - patch.x[a], (half_z if i & 2 else -half_z) - patch.z[a]
            along, across = x * run_x + z * run_z, x * run_z - z * run_x
            if 0 < along < squared and across * across < least * squared:
                least = across * across / squared
                gap.east, gap.north = run_z * across / squared, -run_x * across / squared
        a = b
    gap.distance = sqrt(least)
    if gap.distance > 0:
        gap.east, gap.north = gap.east / gap.distance, gap.north / gap.distance
    return gap


cdef inline double parting(const Patch* patch, double half_x, double half_z, double east, double north) noexcept:
    """How far the rectangle lies beyond the patch in one direction."""
    cdef double furthest = -NEVER
    cdef int i
    for i in range(patch.count):
        furthest = max(furthest, patch.x[i] * east + patch.z[i] * north)
    return -half_x * fabs(east) - half_z * fabs(north) - furthest


cdef Gap least_overlap(const Patch* patch, double half_x, double half_z) noexcept:
    """The best direction is square to a side of the one or the other."""
    cdef Gap best = Gap(-NEVER, 0, 0)
    cdef double east, north, length, distance
    cdef int side, before, sense
    for side in range(-2, patch.count):
        if side < 0:
            east, north = side + 2, side + 1
        else:
            before = side - 1 if side else patch.count - 1
            east, north = patch.z[side] - patch.z[before], patch.x[before] - patch.x[side]
        length = sqrt(east * east + north * north)
        for sense in range(2 if length > HAIR else 0):
            length = copysign(length, 0.5 - sense)
            distance = parting(patch, half_x, half_z, east / length, north / length)
            if distance > best.distance:
                best = Gap(distance, east / length, north / length)
    return best
