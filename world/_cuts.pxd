cimport cython

from world._line cimport Interval, Line
from world._mesh cimport Triangles
from world._spatial cimport Solid


# Where a triangle crosses the upright plane of a line, in the line's own frame.
cdef struct Cut:
    double start, start_y, end, end_y  # `start` is never after `end`.
    double normal_u, normal_y, normal_v  # Outward, if the model is wound as it should be.
    double edge_u, edge_v  # How the triangle's edge runs at `start`, seen from above.


@cython.final
cdef class Cuts:
    cdef Line line
    cdef Triangles gathered
    cdef Cut* cuts
    cdef int count, capacity

    cdef int take(self, const Solid* mesh, Interval along, Interval heights) except -1
    cdef double floor(self, double u, double y, double lowest) except? -1e300
    cdef double buried_to(self, double y, double height) except? -1e300
    cdef bint encloses(self, const Solid* mesh, double y) except -1
    cdef int _take(self, const Solid* mesh, double east, double north, Interval along, Interval heights) except -1
    cdef bint _is_between_skins(self, const Solid* mesh, double y, int over, double east, double north) except -1


cdef inline bint is_gentle(const Cut* cut) noexcept:
    # A shade stricter than the footing, which therefore never finds one too steep.
    return cut.normal_y * cut.normal_y >= 0.5 - 2e-7


cdef inline double y_of(const Cut* cut, double u) noexcept:
    """Past either end, the height of that end."""
    if u <= cut.start:
        return cut.start_y
    if u >= cut.end:
        return cut.end_y
    return cut.start_y + (cut.end_y - cut.start_y) * (u - cut.start) / (cut.end - cut.start)
