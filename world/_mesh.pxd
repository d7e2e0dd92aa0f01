cimport cython

from world._mesh_tree cimport Tree, Triangle, Vector

# Queries that take `work` add to it: 1 for a box and about 4 for a triangle, which is some 8 ns each.

# Where a tree stands in the world. Its +Z points along (sine, cosine).
cdef struct Placing:
    const Tree* tree
    double x, y, z, sine, cosine, scale

# Level axes about (x, z), whose +Z points along (east, north). A line's v is its X, and a line's u its Z.
cdef struct Frame:
    double x, z, east, north

# A growing list, whose owner frees `items`.
cdef struct Triangles:
    Triangle* items
    int count, capacity

# Upright, from its lowest point to `height` above that. One lower than twice its radius is a ball.
cdef struct Capsule:
    Vector foot
    double radius, height

cdef struct Touch:
    double share  # Of the way that a cast had gone.
    double distance  # From the capsule's axis: its radius, or less where it overlaps.
    Vector point  # On the triangle.
    Vector normal  # From there to the axis. Zero if the axis passes through the triangle.


@cython.final
cdef class Mesh:
    cdef Tree tree


cdef bint cast(const Placing* placing, const Capsule* capsule, Vector way, Touch* first, long* work) noexcept nogil
cdef bint overlap(const Placing* placing, const Capsule* capsule, Touch* nearest, long* work) noexcept nogil
cdef double top_below(const Placing* placing, double x, double y, double z) noexcept nogil
cdef bint is_over_square(const Placing* placing, double x, double z, double half) noexcept nogil
cdef int gather(const Placing* placing, Frame frame, Vector low, Vector high, Triangles* found, long* work) except -1
