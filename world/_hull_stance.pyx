"""How a hull lies on what is under it, so that its nose is not stopped by the ramp that it is climbing."""

cimport cython
from libc.math cimport fabs

from world._hull cimport NEVER
from world._hull_scene cimport Plane
from world._hull_track cimport Mark, gentler
from world._spatial cimport MESH, Space

# The surface is followed this far past each end, to tell a step from the foot of a steep face.
cdef double LOOK_AHEAD = 0.75
cdef double ASIDE = 0.05


@cython.final
cdef class Stance:
    def __cinit__(self, Space space not None):
        self.front, self.back = Track(space), Track(space)

    cdef int take(self, Hull hull, const Pose* pose, double y, double ahead) except -1:
        """Finds the band that it fills on its way `ahead`, which is less than 0 in reverse."""
        cdef double half = hull.core_z + hull.rounding
        cdef double nose = max(0.0, hull.middle_z + half) + max(0.0, ahead)
        cdef double tail = max(0.0, half - hull.middle_z) + max(0.0, -ahead)
        cdef Mark origin = Mark(0, pose.x, y, pose.z, -1, False)
        self.front.trace(origin, pose.sine, pose.cosine, 0, nose + LOOK_AHEAD, False)
        self.back.trace(origin, -pose.sine, -pose.cosine, 0, tail + LOOK_AHEAD, False)
        cdef double nose_y = self.front.height_at(nose), tail_y = self.back.height_at(tail)
        cdef double pitch = (nose_y - tail_y) / (nose + tail), underside = pitch
        # Over a brow the underside keeps level with the leading end, which then clears no more than a step.
        if ahead > 0 and pitch > 0:
            underside = min(pitch, least_slope(self.front, 1, nose, nose, nose_y))
            underside = max(0.0, min(underside, least_slope(self.back, -1, tail, nose, nose_y)))
        elif ahead < 0 and pitch < 0:
            underside = min(-pitch, least_slope(self.back, 1, tail, tail, tail_y))
            underside = -max(0.0, min(underside, least_slope(self.front, -1, nose, tail, tail_y)))

        cdef double east = ASIDE * pose.cosine, north = -ASIDE * pose.sine
        cdef double right = self.front.underfoot(pose.x + east, y + hull.step, pose.z + north).y
        cdef double left = self.front.underfoot(pose.x - east, y + hull.step, pose.z - north).y
        cdef double roll = gentler(right - y, y - left) / ASIDE
        cdef double floor = max(highest(self.front, nose, underside), highest(self.back, tail, -underside))
        self.band = Band(
            pose.x, pose.z, tilted(pose, floor + hull.step, underside, roll), tilted(pose, y + hull.height, pitch, roll)
        )
        self.sag = floor - min(lowest(self.front, nose, underside), lowest(self.back, tail, -underside))
        self.highest = max(highest(self.front, nose, 0), highest(self.back, tail, 0))
        self.highest += fabs(roll) * (fabs(hull.middle_x) + hull.core_x + hull.rounding)
        return 0

    cdef void visit_floors(self) noexcept:
        """Gives the space a new visit, and has it see only the solids that the hull lies on. A mesh is also walls."""
        self.front.space.visit += 1
        visit_under(self.front)
        visit_under(self.back)


cdef void visit_under(Track track) noexcept:
    cdef int i
    for i in range(track.count):
        if track.marks[i].solid >= 0 and track.space.solids[track.marks[i].solid].kind != MESH:
            track.space.solids[track.marks[i].solid].visit = track.space.visit


cdef inline Plane tilted(const Pose* pose, double y, double pitch, double roll) noexcept:
    return Plane(y, pitch * pose.sine + roll * pose.cosine, pitch * pose.cosine - roll * pose.sine)


cdef double highest(Track track, double until, double slope) noexcept:
    """Where a line of some slope, resting on the track, passes over its start."""
    cdef double y = track.height_at(until) - slope * until
    cdef int i
    for i in range(track.index_at(until) + 1):
        y = max(y, track.marks[i].y - slope * track.marks[i].u)
    return y


cdef double lowest(Track track, double until, double slope) noexcept:
    cdef double y = track.height_at(until) - slope * until
    cdef int i
    for i in range(track.index_at(until) + 1):
        y = min(y, track.marks[i].y - slope * track.marks[i].u)
    return y


cdef double least_slope(Track track, double sense, double until, double end, double end_y) noexcept:
    """From any mark up to the leading end. `sense` says whether the track runs toward that."""
    cdef double least = NEVER, run
    cdef int i
    for i in range(track.index_at(until) + 1):
        run = end - sense * track.marks[i].u
        if run > ASIDE:
            least = min(least, (end_y - track.marks[i].y) / run)
    return least
