"""Triangles that stop and hold from either side, and what is asked of them where they stand."""

cimport cython
from libc.math cimport fabs, sqrt
from libc.stdlib cimport free, malloc

from world._buffer cimport reserve
from world._figures cimport HAIR
from world._mesh_touch cimport Pair, meets, nearest_pair
from world._mesh_tree cimport DEEPEST, Node, grow, high_of, is_upright, low_of, minus, moved, normal_of

import numpy as np

cdef double FURTHEST = 1e9
cdef double NEVER = 1e300
cdef int MOST_TRIANGLES = 1 << 26

# A capsule in a tree's own frame. Its axis rises by `tall` from `base`.
cdef struct Body:
    Vector base
    double tall, radius

# A body's box on its way. It is level with a box's low side on an axis at (low - ahead) * per_m.
cdef struct Slabs:
    double ahead[3]
    double behind[3]
    double per_m[3]

cdef struct Waiting:
    const Node* node
    double share


@cython.final
cdef class Mesh:
    def __cinit__(self, vertices, indices):
        points, corners = np.ascontiguousarray(vertices, np.float64), np.asarray(indices)
        if points.ndim != 2 or points.shape[1] != 3 or corners.ndim != 2 or corners.shape[1] != 3:
            raise ValueError("a mesh's vertices and indices are each n by 3")
        if not 0 < len(corners) <= MOST_TRIANGLES:
            raise ValueError(f"a mesh has 1 to {MOST_TRIANGLES:,} triangles")
        if corners.dtype.kind not in "iu" or corners.min() < 0 or corners.max() >= len(points):
            raise ValueError(f"a mesh's indices are whole numbers under {len(points)}, its count of vertices")
        cdef const double[:, ::1] xyz = points
        cdef const long long[:, ::1] numbers = np.ascontiguousarray(corners, np.longlong)
        cdef int count = len(corners), i, j
        self.tree.triangles = <Triangle*>malloc(count * sizeof(Triangle))
        if self.tree.triangles == NULL:
            raise MemoryError()
        cdef Vector* corner = <Vector*>self.tree.triangles
        for i in range(count):
            for j in range(3):
                corner[0] = Vector(xyz[numbers[i, j], 0], xyz[numbers[i, j], 1], xyz[numbers[i, j], 2])
                require_bounded(corner[0], "a mesh's vertex")
                corner += 1
        self.tree.triangle_count = count
        grow(&self.tree)

    def __dealloc__(self):
        free(self.tree.nodes)
        free(self.tree.triangles)

    def __len__(self):
        return self.tree.triangle_count

    @property
    def low(self):
        return as_tuple(self.tree.low)

    @property
    def high(self):
        return as_tuple(self.tree.high)

    def cast(self, double x, double y, double z, double east, double up, double north, double radius, double height):
        cdef Placing placing = Placing(&self.tree, 0, 0, 0, 0, 1, 1)
        cdef Capsule capsule = checked_capsule(x, y, z, radius, height)
        cdef Vector way = Vector(east, up, north)
        cdef Touch touch
        cdef long work = 0
        require_bounded(way, "a capsule's way")
        touch.share = 1
        if not cast(&placing, &capsule, way, &touch, &work):
            return None
        return touch.share, as_tuple(touch.point), as_tuple(touch.normal)

    def overlap(self, double x, double y, double z, double radius, double height):
        cdef Placing placing = Placing(&self.tree, 0, 0, 0, 0, 1, 1)
        cdef Capsule capsule = checked_capsule(x, y, z, radius, height)
        cdef Touch touch
        cdef long work = 0
        touch.distance = radius
        if not overlap(&placing, &capsule, &touch, &work):
            return None
        return radius - touch.distance, as_tuple(touch.point), as_tuple(touch.normal)

    def top_below(self, double x, double y, double z):
        cdef Placing placing = Placing(&self.tree, 0, 0, 0, 0, 1, 1)
        cdef double top = top_below(&placing, x, y, z)
        return None if top == -NEVER else top


cdef inline tuple as_tuple(Vector vector):
    return vector.x, vector.y, vector.z


cdef inline int require_bounded(Vector vector, str what) except -1:
    # Written so that NaN fails too.
    if not (fabs(vector.x) < FURTHEST and fabs(vector.y) < FURTHEST and fabs(vector.z) < FURTHEST):
        raise ValueError(f"{what} is out of bounds: {as_tuple(vector)}")
    return 0


cdef inline Capsule checked_capsule(double x, double y, double z, double radius, double height) except *:
    require_bounded(Vector(x, y, z), "a capsule's foot")
    if not (0 < radius < FURTHEST and 0 <= height < FURTHEST):
        raise ValueError("a capsule's radius or height is out of bounds")
    return Capsule(Vector(x, y, z), radius, height)


cdef bint cast(const Placing* placing, const Capsule* capsule, Vector way, Touch* first, long* work) noexcept nogil:
    """Improves on `first.share`, which starts as 1 for the whole way. One that overlaps already is met at 0."""
    cdef Body body = body_in(placing, capsule)
    way = turned_in(placing, way)
    cdef Slabs slabs = slabs_of(&body, way)
    cdef const Tree* tree = placing.tree
    cdef const Triangle* met = NULL
    cdef const Node* node
    cdef Waiting waiting[DEEPEST]
    cdef Triangle triangle
    cdef Pair pair
    cdef double best = first.share, share, other, deepest = body.radius * body.radius
    cdef int count = 1, i, is_second
    cdef long boxes = 1
    waiting[0] = Waiting(tree.nodes, comes_to_node(&slabs, tree.nodes, best))
    while count:
        count -= 1
        node, share = waiting[count].node, waiting[count].share
        while share <= best and node.count == 0:
            node = tree.nodes + node.first
            share, other = comes_to_node(&slabs, node, best), comes_to_node(&slabs, node + 1, best)
            is_second = other < share
            waiting[count] = Waiting(node + 1 - is_second, max(share, other))
            count += waiting[count].share <= best
            node, share = node + is_second, min(share, other)
            boxes += 2
        if share > best:
            continue
        boxes += 4 * node.count
        for i in range(node.first, node.first + node.count):
            share = comes_to(&slabs, low_of(tree.triangles + i), high_of(tree.triangles + i), best)
            if share > best:
                continue
            triangle = seen_from(tree.triangles + i, body.base)
            if share == 0:
                pair = nearest_pair(&triangle, body.tall)
                if pair.squared < deepest:
                    best, deepest, met = 0, pair.squared, tree.triangles + i
                if best == 0:
                    continue
            share = meets(&triangle, body.tall, way, body.radius, best)
            if share < best:
                best, met = share, tree.triangles + i
    work[0] += boxes
    if met == NULL:
        return False
    body.base = moved(body.base, way, best)
    first[0] = touch_of(placing, &body, met, best)
    return True


cdef bint overlap(const Placing* placing, const Capsule* capsule, Touch* nearest, long* work) noexcept nogil:
    """Improves on `nearest.distance`, which starts as the capsule's radius."""
    cdef Body body = body_in(placing, capsule)
    cdef const Triangle* met = NULL
    cdef const Node* node
    cdef const Node* waiting[DEEPEST]
    cdef Triangle triangle
    cdef double least = (nearest.distance / placing.scale) ** 2, squared
    cdef int count = 1, i
    waiting[0] = placing.tree.nodes
    while count:
        count -= 1
        node = waiting[count]
        work[0] += 1
        if least <= (
            max(0.0, node.low[0] - body.base.x, body.base.x - node.high[0]) ** 2
            + max(0.0, node.low[1] - body.base.y - body.tall, body.base.y - node.high[1]) ** 2
            + max(0.0, node.low[2] - body.base.z, body.base.z - node.high[2]) ** 2
        ):
            continue
        count += put_children(placing.tree, node, waiting + count)
        work[0] += 4 * node.count
        for i in range(node.first, node.first + node.count):
            triangle = seen_from(placing.tree.triangles + i, body.base)
            squared = nearest_pair(&triangle, body.tall).squared
            if squared < least:
                least, met = squared, placing.tree.triangles + i
    if met != NULL:
        nearest[0] = touch_of(placing, &body, met, 0)
    return met != NULL


cdef double top_below(const Placing* placing, double x, double y, double z) noexcept nogil:
    """The height of the first triangle straight down from a point, or -1e300."""
    cdef Vector at = turned_in(placing, Vector(x - placing.x, y - placing.y, z - placing.z)), normal
    cdef const Node* node
    cdef const Node* waiting[DEEPEST]
    cdef Triangle t
    cdef double best = -NEVER, hair = HAIR / placing.scale, top
    cdef int count = 1, i
    waiting[0] = placing.tree.nodes
    while count:
        count -= 1
        node = waiting[count]
        if not (
            node.low[0] - hair <= at.x <= node.high[0] + hair and node.low[2] - hair <= at.z <= node.high[2] + hair
            and node.low[1] <= at.y and node.high[1] > best
        ):
            continue
        count += put_children(placing.tree, node, waiting + count)
        for i in range(node.first, node.first + node.count):
            t = seen_from(placing.tree.triangles + i, Vector(at.x, 0, at.z))
            if not meets_square(&t, hair):
                continue
            normal = normal_of(&t)
            if not is_upright(normal):
                top = t.a.y + (normal.x * t.a.x + normal.z * t.a.z) / normal.y
                top = min(high_of(&t).y, max(low_of(&t).y, top))
                if best < top <= at.y:
                    best = top
    return best if best == -NEVER else placing.y + placing.scale * best


cdef bint is_over_square(const Placing* placing, double x, double z, double half) noexcept nogil:
    """Whether any triangle, seen from above, overlaps a square of the world."""
    cdef Placing seen = placing_in(placing, Frame(x, z, 0, 1))
    cdef Vector low = Vector(-half, -NEVER, -half), high = Vector(half, NEVER, half)
    cdef const Node* node
    cdef const Node* waiting[DEEPEST]
    cdef Triangle triangle
    cdef int count = 1, i
    waiting[0] = seen.tree.nodes
    while count:
        count -= 1
        node = waiting[count]
        if may_reach(&seen, node, low, high):
            count += put_children(seen.tree, node, waiting + count)
            for i in range(node.first, node.first + node.count):
                triangle = placed(&seen, seen.tree.triangles + i)
                if meets_square(&triangle, half):
                    return True
    return False


cdef int gather(const Placing* placing, Frame frame, Vector low, Vector high, Triangles* found, long* work) except -1:
    """Appends the triangles whose bounds meet a box. Both are in `frame`, and Frame(0, 0, 0, 1) is the world's."""
    cdef Placing seen = placing_in(placing, frame)
    cdef const Node* node
    cdef const Node* waiting[DEEPEST]
    cdef Vector least, most
    cdef int count = 1, i
    waiting[0] = seen.tree.nodes
    while count:
        count -= 1
        node = waiting[count]
        work[0] += 1
        if not may_reach(&seen, node, low, high):
            continue
        count += put_children(seen.tree, node, waiting + count)
        work[0] += 4 * node.count
        reserve(<void**>&found.items, &found.capacity, found.count + node.count, sizeof(Triangle))
        for i in range(node.first, node.first + node.count):
            found.items[found.count] = placed(&seen, seen.tree.triangles + i)
            least, most = low_of(found.items + found.count), high_of(found.items + found.count)
            found.count += (
                (least.x <= high.x) & (least.y <= high.y) & (least.z <= high.z)
                & (most.x >= low.x) & (most.y >= low.y) & (most.z >= low.z)
            )
    return 0


cdef inline int put_children(const Tree* tree, const Node* node, const Node** waiting) noexcept nogil:
    if node.count:
        return 0
    waiting[0], waiting[1] = tree.nodes + node.first, tree.nodes + node.first + 1
    return 2


cdef inline Vector turned_in(const Placing* placing, Vector way) noexcept nogil:
    return Vector(
        (way.x * placing.cosine - way.z * placing.sine) / placing.scale,
        way.y / placing.scale,
        (way.x * placing.sine + way.z * placing.cosine) / placing.scale,
    )


cdef inline Vector turned_out(const Placing* placing, Vector way, double scale) noexcept nogil:
    return Vector(
        scale * (way.x * placing.cosine + way.z * placing.sine),
        scale * way.y,
        scale * (way.z * placing.cosine - way.x * placing.sine),
    )


cdef inline Vector point_out(const Placing* placing, Vector point) noexcept nogil:
    return moved(Vector(placing.x, placing.y, placing.z), turned_out(placing, point, placing.scale), 1)


cdef inline Triangle placed(const Placing* placing, const Triangle* t) noexcept nogil:
    return Triangle(point_out(placing, t.a), point_out(placing, t.b), point_out(placing, t.c))


cdef inline Triangle seen_from(const Triangle* t, Vector origin) noexcept nogil:
    return Triangle(minus(t.a, origin), minus(t.b, origin), minus(t.c, origin))


cdef inline Placing placing_in(const Placing* placing, Frame frame) noexcept nogil:
    cdef double east = placing.x - frame.x, north = placing.z - frame.z
    return Placing(
        placing.tree, east * frame.north - north * frame.east, placing.y, east * frame.east + north * frame.north,
        placing.sine * frame.north - placing.cosine * frame.east,
        placing.sine * frame.east + placing.cosine * frame.north, placing.scale,
    )


cdef inline Body body_in(const Placing* placing, const Capsule* capsule) noexcept nogil:
    cdef Vector base = minus(capsule.foot, Vector(placing.x, placing.y - capsule.radius, placing.z))
    cdef double tall = max(0.0, capsule.height - 2 * capsule.radius)
    return Body(turned_in(placing, base), tall / placing.scale, capsule.radius / placing.scale)


cdef Touch touch_of(const Placing* placing, const Body* body, const Triangle* met, double share) noexcept nogil:
    cdef Triangle triangle = seen_from(met, body.base)
    cdef Pair pair = nearest_pair(&triangle, body.tall)
    cdef double distance = sqrt(pair.squared)
    cdef Vector away = minus(Vector(0, pair.axis_y, 0), pair.point)
    return Touch(
        share, distance * placing.scale, point_out(placing, moved(body.base, pair.point, 1)),
        turned_out(placing, away, 1 / distance) if distance * placing.scale > HAIR else Vector(0, 0, 0),
    )


cdef inline bint may_reach(const Placing* placing, const Node* node, Vector low, Vector high) noexcept nogil:
    cdef Vector least = Vector(node.low[0], node.low[1], node.low[2])
    cdef Vector size = minus(Vector(node.high[0], node.high[1], node.high[2]), least)
    cdef Vector middle = point_out(placing, moved(least, size, 0.5))
    cdef double sine = fabs(placing.sine), cosine = fabs(placing.cosine), half = placing.scale / 2
    cdef double wide = half * (cosine * size.x + sine * size.z) + HAIR, tall = half * size.y + HAIR
    cdef double deep = half * (sine * size.x + cosine * size.z) + HAIR
    return (
        (middle.x - wide <= high.x) & (middle.y - tall <= high.y) & (middle.z - deep <= high.z)
        & (middle.x + wide >= low.x) & (middle.y + tall >= low.y) & (middle.z + deep >= low.z)
    )


cdef inline bint meets_square(const Triangle* t, double half) noexcept nogil:
    """Whether a triangle, seen from above, overlaps a square about the origin."""
    cdef Vector low = low_of(t), high = high_of(t)
    if low.x > half or low.z > half or high.x < -half or high.z < -half:
        return False
    return not (separates(t.a, t.b, t.c, half) or separates(t.b, t.c, t.a, half) or separates(t.c, t.a, t.b, half))


cdef inline bint separates(Vector a, Vector b, Vector c, double half) noexcept nogil:
    """Whether there is a gap between the triangle and the square, looking along the side from `a` to `b`."""
    cdef double east = b.x - a.x, north = b.z - a.z, margin = half * (fabs(east) + fabs(north))
    cdef double side = a.x * north - a.z * east, apex = c.x * north - c.z * east
    return min(side, apex) > margin or max(side, apex) < -margin


cdef inline Slabs slabs_of(const Body* body, Vector way) noexcept nogil:
    cdef Slabs slabs
    cdef Vector base = body.base
    cdef double margin = body.radius + HAIR
    slabs.ahead = [base.x + margin, base.y + body.tall + margin, base.z + margin]
    slabs.behind = [base.x - margin, base.y - margin, base.z - margin]
    slabs.per_m = [inverse(way.x), inverse(way.y), inverse(way.z)]
    return slabs


cdef inline double inverse(double value) noexcept nogil:
    # Finite, since infinity times zero is NaN.
    return 1 / value if fabs(value) > 1e-100 else 1e100


cdef inline double comes_to(const Slabs* slabs, Vector low, Vector high, double last) noexcept nogil:
    """The share of its way at which a body's box meets another, or NEVER if not by `last`."""
    cdef double ax = (low.x - slabs.ahead[0]) * slabs.per_m[0], bx = (high.x - slabs.behind[0]) * slabs.per_m[0]
    cdef double ay = (low.y - slabs.ahead[1]) * slabs.per_m[1], by = (high.y - slabs.behind[1]) * slabs.per_m[1]
    cdef double az = (low.z - slabs.ahead[2]) * slabs.per_m[2], bz = (high.z - slabs.behind[2]) * slabs.per_m[2]
    cdef double enters = max(max(min(ax, bx), min(ay, by)), max(min(az, bz), 0.0))
    cdef double leaves = min(min(max(ax, bx), max(ay, by)), min(max(az, bz), last))
    return enters if enters <= leaves else NEVER


cdef inline double comes_to_node(const Slabs* slabs, const Node* node, double last) noexcept nogil:
    return comes_to(
        slabs, Vector(node.low[0], node.low[1], node.low[2]), Vector(node.high[0], node.high[1], node.high[2]), last
    )
