cimport cython

from world._hull cimport Hull
from world._spatial cimport Space

cdef struct Mark:
    double u, x, y, z  # `u` is level metres from the start.
    int solid  # What it is on: an index in the space, or -1.
    bint hangs  # The surface has dropped away, and the track has kept level.

cdef struct Underfoot:
    double y
    double rise_x, rise_z  # Of the ground, or 0 on a solid.
    int solid  # Its index in the space, or -1 for the ground.


@cython.final
cdef class Track:
    cdef Space space
    cdef Hull hull
    cdef int own
    cdef Mark* marks
    cdef int count, capacity
    cdef bint ends_steep
    cdef Underfoot refused  # What was too steep.

    cdef Underfoot underfoot(self, double x, double reach, double z) except *
    cdef int trace(self, Mark start, double east, double north, double turn, double length, bint is_fine) except -1
    cdef int index_at(self, double u) noexcept
    cdef double height_at(self, double u) noexcept
    cdef double slope_ahead(self, int index) noexcept
    cdef double slope_behind(self, int index, double before_start) noexcept
    cdef tuple knots(self, double until)


cdef inline double gentler(double a, double b) noexcept:
    """Of two slopes, or 0 if they disagree. A kerb is steep on one side only."""
    return 0 if a * b <= 0 else min(a, b) if a > 0 else max(a, b)


cdef extern from *:
    """
    #define WHEELBASE 1.5
    """
    const double WHEELBASE  # A slope is one that lasts so far.
