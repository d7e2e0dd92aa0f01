cimport cython

from world._ground_cursor cimport GroundCursor, Span
from world._line cimport Interval, Line, Near
from world._mesh_footing cimport MeshFooting
from world._stretches cimport GROUND, ON_MESH, WATER, Stretch, height_at


cdef enum:
    SPANS_AHEAD = 40

cdef enum Ending:
    WHOLE_LINE
    AT_STEEP
    AT_WATER
    AT_LEDGE

cdef enum Wetness:
    WADES  # Water is nothing to it.
    SWIMS
    KEEPS_DRY  # It stops short of water, even of water far below.
    FLOATS  # It stops on reaching water.

# How something gets along a surface.
cdef struct Gait:
    double reach  # The highest step that it takes.
    double ledge  # The deepest drop that it follows.
    bint walks  # A walker has a footprint. Anything else is a point, which any level top holds.
    Wetness wetness

# Steep triangles that the feet have been on without a break. Stretches are given by their place in the path.
cdef struct Scramble:
    int first
    int climb  # The stretch from which they have been above `lowest`, or -1.
    double start_y, lowest


@cython.final
cdef class Footing:
    cdef Line line
    cdef Gait gait
    cdef double start_y
    cdef bint meets_water
    cdef Ending ending
    cdef Stretch refused  # What the feet would not go on to, unless they took the whole line.

    cdef Stretch* path  # What the feet are on, in order and without gaps.
    cdef int path_count, path_capacity
    cdef Stretch* tops  # Where the line is over each solid that holds, grouped by solid. Then those of meshes.
    cdef int top_count, top_capacity
    cdef int* order  # The tops in order of their start, and after them those that the feet are now over.
    cdef int order_capacity

    cdef const Stretch* lent  # More tops, in order of their start, for a gait that does not walk.
    cdef int lent_count
    cdef MeshFooting meshes
    cdef Scramble scramble

    cdef GroundCursor cursor
    cdef Span spans[SPANS_AHEAD]  # The ground that the trace is coming to.
    cdef int span_count, span_index

    cdef int trace(self, double y, Gait gait) except -1
    cdef int index_at(self, double u) noexcept
    cdef double y_before(self, double u) noexcept
    cdef Interval heights(self) noexcept
    cdef bint hang(self, double u, double y, double floor, Stretch* found) except -1
    cdef inline const Span* _ground_at(self, double u) except NULL
    cdef int _look_ahead(self) except -1
    cdef inline double _cross_open_ground(self, double u, double y, double until, double ceiling) except -1
    cdef int _find_tops(self) except -1
    cdef int _add_top(self, int near, double start, double end) except -1
    cdef int _add_tops(self, const Stretch* tops, int count) except -1
    cdef int _add_perch(self, int near) except -1
    cdef bint _comes_to(self, const Near* near, double u) noexcept
    cdef bint _is_too_steep(self, const Stretch* stretch, double y) noexcept
    cdef int _steady(self, double y, Stretch* best) except -1
    cdef Ending _judge_by_meshes(self, double y, Stretch* best) noexcept
    cdef Ending _go_back(self, int index, Stretch* best, Ending ending) noexcept
    cdef inline int _tread(self, const Stretch* stretch) except -1
