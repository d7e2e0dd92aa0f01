cimport cython

from world._hull cimport Gap, Hull, Patch
from world._hull_course cimport Course, Pose
from world._mesh cimport Triangles
from world._spatial cimport Solid, Space

cdef enum Shape:
    CONVEX
    ROUND
    INTERIOR  # Of an outline that is not convex. Its sides follow it.
    SIDE
    CLIFF  # A triangle of the ground that is too steep to climb.
    SHOAL  # One that is too high to sail over.
    BEYOND  # What lies past one edge of the world.

cdef struct Corner:
    double x, z, bottom, top

# Something that could be in a hull's way. Its bottom and its top are planes.
cdef struct Piece:
    Shape shape
    int solid  # Its index in the space, or -1.
    int first, count  # Among the corners.
    double rise_x, rise_z  # Of a triangle of the ground.

cdef struct Plane:
    double y, rise_x, rise_z

# The heights that a hull fills, as two planes about a point.
cdef struct Band:
    double x, z
    Plane low, high

# A rectangle of the world.
cdef struct Window:
    double west, east, south, north

cdef struct Hit:
    const Piece* piece  # NULL if there is none.
    double t
    Gap gap


@cython.final
cdef class Scene:
    cdef Space space
    cdef Hull hull
    cdef int own
    cdef Window window
    cdef Piece* pieces
    cdef Corner* corners
    cdef int count, capacity, corner_count, corner_capacity
    cdef Triangles triangles
    cdef bint skips_visited  # `first_met` leaves out the solids that the space's latest visit saw.

    cdef int gather(self, const Pose* pose, double ahead, double margin, double low, double high) except -1
    cdef int _gather_solids(self, double low, double high) except -1
    cdef int _gather_ground(self, double low) except -1
    cdef int _gather_edges(self) except -1
    cdef int _add_solid(self, int index, double low, double high) except -1
    cdef int _add_ground(self, Corner a, Corner b, Corner c, double rise_x, double rise_z) except -1
    cdef int _add(self, Shape shape, int solid, const Corner* corners, int count) except -1
    cdef bint _cut(self, const Piece* piece, const Band* band, const Pose* pose, Patch* patch) noexcept
    cdef bint _is_overhead(self, const Piece* piece, const Band* band, const Patch* patch) noexcept
    cdef bint _precedes(self, const Piece* a, const Piece* b) except -1
    cdef Hit nearest(self, const Pose* pose, const Band* band, bint solids_only) except *
    cdef Hit first_met(self, const Course* course, const Band* band, double start, double end, bint rises) except *
    cdef Hit brought_in(self, const Pose* pose, const Band* before, const Band* after) except *


cdef inline Band level_band(double low, double high) noexcept:
    return Band(0, 0, Plane(low, 0, 0), Plane(high, 0, 0))


cdef inline double plane_at(const Band* band, const Plane* plane, double x, double z) noexcept:
    return plane.y + plane.rise_x * (x - band.x) + plane.rise_z * (z - band.z)
