cdef enum:
    DEEPEST = 80  # No leaf is further from the root, so a stack of this size serves any search.

cdef struct Vector:
    double x, y, z

# Its corners are in the order given. It may have no area.
cdef struct Triangle:
    Vector a, b, c

# A leaf has `count` triangles from `first`. Any other node has none, and its children are `first` and the next.
cdef struct Node:
    float low[3]
    float high[3]
    int first, count

cdef struct Tree:
    Node* nodes
    Triangle* triangles
    int node_count, triangle_count
    Vector low, high


cdef inline Vector minus(Vector a, Vector b) noexcept nogil:
    return Vector(a.x - b.x, a.y - b.y, a.z - b.z)


cdef inline Vector moved(Vector start, Vector way, double share) noexcept nogil:
    return Vector(start.x + way.x * share, start.y + way.y * share, start.z + way.z * share)


cdef inline double dot(Vector a, Vector b) noexcept nogil:
    return a.x * b.x + a.y * b.y + a.z * b.z


cdef inline Vector cross(Vector a, Vector b) noexcept nogil:
    return Vector(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)


cdef inline Vector low_of(const Triangle* t) noexcept nogil:
    return Vector(min(t.a.x, t.b.x, t.c.x), min(t.a.y, t.b.y, t.c.y), min(t.a.z, t.b.z, t.c.z))


cdef inline Vector high_of(const Triangle* t) noexcept nogil:
    return Vector(max(t.a.x, t.b.x, t.c.x), max(t.a.y, t.b.y, t.c.y), max(t.a.z, t.b.z, t.c.z))


cdef inline Vector normal_of(const Triangle* t) noexcept nogil:
    """(b - a) × (c - a), or zero for a sliver so thin that rounding would choose its direction."""
    cdef Vector ab = minus(t.b, t.a), ac = minus(t.c, t.a), normal = cross(ab, ac)
    if dot(normal, normal) <= 1e-20 * (dot(ab, ab) + dot(ac, ac)) ** 2:
        return Vector(0, 0, 0)
    return normal


cdef inline bint is_upright(Vector normal) noexcept nogil:
    """Whether a triangle covers nothing, seen from above."""
    return normal.y * normal.y <= 1e-12 * dot(normal, normal)


cdef int grow(Tree* tree) except -1
