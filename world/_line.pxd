cimport cython

from world._figures cimport MOST_CORNERS
from world._spatial cimport CONE, SPHERE, WEDGE, Cell, Solid, Space

# Everything here is in the line's own frame: u runs along it from its start, and v to its right.

cdef struct Interval:
    double start, end  # Empty when start > end.

# A solid that the line comes within a walker's clearance of.
cdef struct Near:
    const Solid* solid
    double u, v  # Its centre.
    double sine, cosine  # Its +Z is (cosine, sine) in (u, v), and its +X is (-sine, cosine).
    double aside  # How far the endless line passes from its rectangle, or less than 0.
    Interval reach  # Where the line is that near its rectangle.

# A solid's outline at some height: a polygon, or with no corners an ellipse about the solid's centre.
cdef struct Section:
    const Near* near
    int corners
    double u[MOST_CORNERS]
    double v[MOST_CORNERS]
    double half_x, half_z

# From the nearest point of an outline to a point on the line.
cdef struct Gap:
    double distance, normal_u, normal_v
    bint inside


@cython.final
cdef class Line:
    cdef Space space
    cdef double x, z, east, north, length
    cdef int own
    cdef object passes  # None, or says by its thing, part and height whether to leave a solid out.
    cdef Near* nears
    cdef int near_count, near_capacity
    cdef bint has_tapering  # Whether any near is a wedge, a sphere or a cone.
    cdef const Solid** meshes  # Those near it, in order of name. They are not among the nears, and never passed.
    cdef int mesh_count, mesh_capacity
    cdef long mesh_work  # All that has been spent on them, as `_mesh` counts it.
    cdef int* cells  # The column and row of each cell of the grid of solids that it crosses, in order.
    cdef const Cell** lists  # Of the same cells.
    cdef int cell_count, cell_capacity, list_capacity, cells_read

    cdef int lay(self, double x, double z, double east, double north) except -1
    cdef int aim(self, double x, double z, double east, double north, double length, str own) except -1
    cdef int survey(self, double x, double z, double east, double north, double length, str own) except -1
    cdef int read_cells(self, int count) except -1
    cdef int cells_to(self, double u) noexcept
    cdef int _cross_cells(self) except -1
    cdef int _note_new(self, Solid** solids, int count) except -1
    cdef int _note(self, const Solid* solid) except -1
    cdef int _note_mesh(self, const Solid* solid) except -1
    cdef bint _precedes(self, const Near* a, const Near* b) except -1


cdef inline bint tapers(const Solid* solid) noexcept:
    return solid.kind == WEDGE or solid.kind == SPHERE or solid.kind == CONE


cdef inline double local_z(const Near* near, double u) noexcept:
    return (u - near.u) * near.cosine - near.v * near.sine


cdef inline double local_x(const Near* near, double u) noexcept:
    return -(u - near.u) * near.sine - near.v * near.cosine


cdef inline void narrow(Interval* within, double at_zero, double rate, double low, double high) noexcept:
    """Keeps the part of an interval on which low <= at_zero + rate * u <= high."""
    cdef double a, b
    if rate == 0:
        if not low <= at_zero <= high:
            within.start, within.end = 1e300, -1e300
        return
    a, b = (low - at_zero) / rate, (high - at_zero) / rate
    within.start, within.end = max(within.start, min(a, b)), min(within.end, max(a, b))


cdef inline Interval over_rectangle(const Near* near, double margin) noexcept:
    cdef Interval over = Interval(-1e300, 1e300)
    cdef double half_x = near.solid.half_x + margin, half_z = near.solid.half_z + margin
    narrow(&over, local_x(near, 0), -near.sine, -half_x, half_x)
    narrow(&over, local_z(near, 0), near.cosine, -half_z, half_z)
    return over


cdef void cut(const Near* near, double low, double high, Section* section) noexcept
cdef int crossings(const Section* section, double* found) noexcept
cdef Gap gap_to(const Section* section, double u) noexcept
cdef Gap gap_to_edge(const Section* section, int edge, double u) noexcept
cdef Interval near_edge(const Section* section, int edge, double radius) noexcept
