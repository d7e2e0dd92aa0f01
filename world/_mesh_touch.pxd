"""An upright capsule and one triangle. The capsule's axis rises by `tall` from the origin."""

from libc.math cimport fabs, sqrt

from world._mesh_tree cimport Triangle, Vector, cross, dot, minus, moved, normal_of

# The nearest points of a triangle and the axis.
cdef struct Pair:
    double squared  # The distance between them.
    Vector point
    double axis_y


cdef inline bint is_within(const Triangle* t, Vector normal, Vector point) noexcept nogil:
    """Whether a point is over a triangle, looking along its `normal_of`."""
    return (
        dot(cross(minus(t.b, t.a), minus(point, t.a)), normal) >= 0
        and dot(cross(minus(t.c, t.b), minus(point, t.b)), normal) >= 0
        and dot(cross(minus(t.a, t.c), minus(point, t.c)), normal) >= 0
    )


cdef inline double clamped(double value, double low, double high) noexcept nogil:
    return min(high, max(low, value))


cdef inline void pair_with_edge(Vector a, Vector b, double tall, Pair* nearest) noexcept nogil:
    cdef Vector edge = minus(b, a)
    cdef double level = edge.x * edge.x + edge.z * edge.z
    cdef double share = clamped(-(a.x * edge.x + a.z * edge.z) / level, 0, 1) if level > 0 else 0
    cdef double y = a.y + edge.y * share, axis_y = clamped(y, 0, tall)
    if axis_y != y:
        share = clamped(((axis_y - a.y) * edge.y - a.x * edge.x - a.z * edge.z) / max(dot(edge, edge), 1e-300), 0, 1)
    cdef Vector point = moved(a, edge, share)
    axis_y = clamped(point.y, 0, tall)
    cdef double squared = point.x * point.x + (point.y - axis_y) ** 2 + point.z * point.z
    if squared < nearest.squared:
        nearest[0] = Pair(squared, point, axis_y)


cdef inline Pair nearest_pair(const Triangle* t, double tall) noexcept nogil:
    cdef Vector normal = normal_of(t), point
    cdef double size = dot(normal, normal), foot = -dot(normal, t.a), head = foot + normal.y * tall, over, axis_y
    cdef Pair nearest = Pair(1e300, t.a, 0)
    if size > 0:
        if foot * head < 0:
            over, axis_y = 0, tall * foot / (foot - head)
        elif fabs(foot) <= fabs(head):
            over, axis_y = foot, 0
        else:
            over, axis_y = head, tall
        point = moved(Vector(0, axis_y, 0), normal, -over / size)
        if is_within(t, normal, point):
            return Pair(over * over / size, point, axis_y)
    pair_with_edge(t.a, t.b, tall, &nearest)
    pair_with_edge(t.b, t.c, tall, &nearest)
    pair_with_edge(t.c, t.a, tall, &nearest)
    return nearest


cdef inline double entering(Vector centre, Vector way, double radius) noexcept nogil:
    """The share of `way` at which the origin comes within `radius` of a point, or 1e300."""
    cdef double closing = dot(centre, way), pace = dot(way, way)
    cdef Vector miss = cross(centre, way)
    cdef double spare = radius * radius * pace - dot(miss, miss)
    if closing <= 0 or spare <= 0:
        return 1e300
    return max(0.0, (closing - sqrt(spare)) / pace)


cdef inline double ball_meets_edge(Vector a, Vector edge, Vector way, double radius, double first) noexcept nogil:
    """A ball about the origin and the edge from `a`, less its ends."""
    cdef Vector across = cross(way, edge)
    cdef double length = dot(edge, edge), pace = dot(across, across)
    cdef double spare = radius * radius * pace - dot(a, across) ** 2
    if spare <= 0:
        return first
    cdef double closing = dot(cross(a, edge), across), half = sqrt(spare * length)
    cdef double share = (closing - half) / pace
    if closing <= 0 or share >= first:
        return first
    share = max(share, 0.0)
    return share if 0 <= share * dot(way, edge) - dot(a, edge) <= length else first


cdef inline double meets_edge(Vector a, Vector b, double tall, Vector way, double radius, double first) noexcept nogil:
    """The capsule and an edge with its first corner. Gives `first` unless they meet sooner."""
    cdef Vector edge = minus(b, a), from_head = Vector(a.x, a.y - tall, a.z)
    cdef double level = edge.x * edge.x + edge.z * edge.z, share, along
    cdef double closing = way.x * edge.z - way.z * edge.x, ahead = a.x * edge.z - a.z * edge.x
    cdef double margin = radius * sqrt(level)
    if closing < 0:
        closing, ahead = -closing, -ahead
    # Seen from above, the capsule is a disc, which must come to the edge's line.
    if ahead < -margin or ahead - margin > closing * first:
        return first
    if closing > 0 and ahead > 0:
        share = max(0.0, (ahead - margin) / closing)
        along = ((way.x * share - a.x) * edge.x + (way.z * share - a.z) * edge.z) / level
        if (
            0 <= along <= 1 and 0 <= a.y + edge.y * along - way.y * share <= tall
            and ahead >= margin * (1 - 1e-9)
        ):
            return min(share, first)
    share = entering(Vector(a.x, 0, a.z), Vector(way.x, 0, way.z), radius)
    if share < first and 0 <= a.y - way.y * share <= tall:
        first = share
    first = min(first, entering(a, way, radius), entering(from_head, way, radius))
    first = ball_meets_edge(a, edge, way, radius, first)
    return ball_meets_edge(from_head, edge, way, radius, first)


cdef inline double meets(const Triangle* t, double tall, Vector way, double radius, double first) noexcept nogil:
    """The share of `way` at which a capsule that starts clear of a triangle touches it, if less than `first`."""
    cdef Vector normal = normal_of(t), facing
    cdef double size = sqrt(dot(normal, normal)), closing, over, lean, share
    if size > 0:
        facing = moved(Vector(0, 0, 0), normal, (-1 if dot(normal, way) > 0 else 1) / size)
        closing, over, lean = -dot(facing, way), -dot(facing, t.a), facing.y * tall
        if over + max(lean, 0.0) < -radius:
            return first
        over += min(lean, 0.0) - radius
        if over > closing * first:
            return first
        if over > -1e-9 * radius and closing > 0:
            share = max(0.0, over / closing)
            if is_within(t, normal, moved(Vector(0, tall if lean < 0 else 0, 0), way, share)):
                return min(share, first)
    first = meets_edge(t.a, t.b, tall, way, radius, first)
    first = meets_edge(t.b, t.c, tall, way, radius, first)
    return meets_edge(t.c, t.a, tall, way, radius, first)
