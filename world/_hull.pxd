cimport cython

from world._figures cimport MOST_CORNERS
from world._hull_course cimport Course, Pose


cdef extern from *:
    """
    #define SKIN 0.01
    #define NEVER 1e300
    """
    const double SKIN  # A hull comes no nearer than this to what it is not already near.
    const double NEVER

cdef enum:
    PATCH_CORNERS = MOST_CORNERS + 4

# A convex outline on plan, grown by `radius`. It may be a line or a point.
cdef struct Patch:
    int count
    double radius
    double x[PATCH_CORNERS]
    double z[PATCH_CORNERS]

cdef struct Gap:
    double distance  # Where they overlap, less than 0 by the least move that would part them.
    double east, north  # The way from the patch to the hull.


@cython.final
cdef class Hull:
    cdef double middle_x, middle_z
    cdef double core_x, core_z  # Half the sides of the rectangle that `rounding` grows into the hull.
    cdef readonly double rounding, reach
    cdef double height, step, draught, steepest
    cdef bint floats

    cdef Gap gap_to(self, const Pose* pose, const Patch* patch) noexcept
    cdef double meets(self, const Course* course, const Patch* patch, Gap gap, double start, double end) noexcept
    cdef double _safe_time(self, const Course* course, Gap gap, double spare, double start, double end) noexcept


cdef inline double briskest(Hull hull, double speed, double spin) noexcept:
    """The most that any point of it can be doing."""
    return speed + spin * hull.reach
