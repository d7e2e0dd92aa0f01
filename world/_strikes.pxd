from world._line cimport Line, Near
from world._spatial cimport Solid

# A body over a line: at time t it is at u = pace * t, and its base at y + rise * t - gravity * t² / 2.
cdef struct Path:
    double pace, y, rise, gravity, height

cdef struct Strike:
    double t
    double normal_u, normal_y, normal_v
    bint is_curved
    const Solid* solid

cdef struct Column:
    double bottom, top  # Empty when bottom > top.


cdef inline double base_at(const Path* path, double t) noexcept:
    return path.y + (path.rise - path.gravity * t / 2) * t


cdef double comes_down(double height, double rise, double gravity) noexcept
cdef double goes_up(double depth, double rise, double gravity) noexcept
cdef Column column_of(const Near* near, double u) noexcept
cdef int strike_ground(Line line, const Path* path, Strike* first) except -1
cdef void strike_solid(const Near* near, const Path* path, double start, double end, Strike* first) noexcept
cdef void strike_world_edge(Line line, const Path* path, Strike* first) noexcept
cdef void offer(double t, double u, double y, double v, bint is_curved, const Solid* solid, Strike* first) noexcept
