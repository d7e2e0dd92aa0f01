"""Ear clipping, by the rule that `_triangulate.pyi` states."""

cimport numpy as cnp
from libc.math cimport fabs, isfinite

from world._arrays cimport as_doubles
from world._vectors cimport is_empty_by_fours, vectors_are_on

cnp.import_array()

cdef enum:
    # The worst outlines take cubic time, so this also bounds how long a call can last.
    MOST_POINTS = 1024

# Far above any rounding, so a corner that lies on a diagonal always blocks it, however the outline is turned.
cdef double SLACK = 2.0 ** -40

cdef struct Corner:
    double x, z
    int before, after
    int slot  # Where it is among the blockers, or -1 if it is convex.

cdef struct Ring:
    Corner corners[MOST_POINTS]
    # Only a corner that is not convex can spoil an ear.
    int blockers[MOST_POINTS]
    double blocker_xs[MOST_POINTS]
    double blocker_zs[MOST_POINTS]
    int blocker_count
    double slack
    double strip_margin  # Wider than two slacks and rounding, so the strip changes no answer.


def triangulate(outline):
    cdef cnp.ndarray points = as_doubles(outline)
    if (
        cnp.PyArray_NDIM(points) != 2
        or cnp.PyArray_DIM(points, 1) != 2
        or not 3 <= cnp.PyArray_DIM(points, 0) <= MOST_POINTS
    ):
        raise ValueError(f"an outline is 3 to {<int>MOST_POINTS} points of two coordinates")
    cdef int count = cnp.PyArray_DIM(points, 0)
    cdef Ring ring
    link(&ring, <const double*>cnp.PyArray_DATA(points), count)
    cdef cnp.npy_intp shape[2]
    shape[0], shape[1] = count - 2, 3
    cdef cnp.ndarray triangles = cnp.PyArray_SimpleNew(2, shape, cnp.NPY_INT32)
    if not clip(&ring, count, <int*>cnp.PyArray_DATA(triangles)):
        raise ValueError("the outline crosses or touches itself")
    return triangles


cdef int link(Ring* ring, const double* points, int count) except -1:
    """Joins the corners anticlockwise."""
    cdef Corner* corners = &ring.corners[0]
    cdef double twice_area = 0, reach = 0
    cdef int i, earlier, later, blocks, listed = 0
    for i in range(count):
        corners[i].x, corners[i].z = points[2 * i] - points[0], points[2 * i + 1] - points[1]
        reach = max(reach, max(fabs(corners[i].x), fabs(corners[i].z)))
        if i:
            twice_area += corners[i - 1].x * corners[i].z - corners[i].x * corners[i - 1].z
    ring.slack = reach * reach * SLACK
    ring.strip_margin = 3 * ring.slack
    if not isfinite(twice_area + 8 * reach * reach):
        raise ValueError("the outline has a coordinate that is not finite, or is far too large")
    if fabs(twice_area) <= ring.slack:
        raise ValueError("the outline encloses no area")
    for i in range(count):
        earlier, later = (i if i else count) - 1, i + 1 if i + 1 < count else 0
        corners[i].before = earlier if twice_area > 0 else later
        corners[i].after = later if twice_area > 0 else earlier
        # As `classify`, without its branch, which is a coin toss here: the next corner writes over a convex one.
        blocks = not is_convex(ring, i)
        put_blocker(ring, i, listed)
        corners[i].slot = blocks * (listed + 1) - 1
        listed += blocks
    ring.blocker_count = listed
    return 0


cdef bint clip(Ring* ring, int count, int* out) noexcept nogil:
    """False if it runs out of ears."""
    cdef Corner* corners = &ring.corners[0]
    cdef int tip = 0, before, after, tried = 0
    while True:
        before, after = corners[tip].before, corners[tip].after
        if corners[tip].slot < 0 and is_empty(ring, tip):
            out[0], out[1], out[2] = before, tip, after
            if count == 3:
                return True
            out += 3
            count -= 1
            tried = 0
            corners[before].after, corners[after].before = after, before
            classify(ring, before)
            classify(ring, after)
            # Going back finishes a pocket before leaving it, which saves laps of the ring.
            tip = before if corners[before].slot < 0 else after
            continue
        tip = after
        tried += 1
        if tried == count:
            if ring.slack == 0:
                return False
            ring.slack = 0
            while tried:
                classify(ring, tip)
                tip = corners[tip].after
                tried -= 1


cdef inline void classify(Ring* ring, int corner) noexcept nogil:
    """Lists a corner among the blockers, or strikes it from them."""
    cdef Corner* b = &ring.corners[corner]
    if is_convex(ring, corner):
        if b.slot >= 0:
            ring.blocker_count -= 1
            put_blocker(ring, ring.blockers[ring.blocker_count], b.slot)
            b.slot = -1
    elif b.slot < 0:
        put_blocker(ring, corner, ring.blocker_count)
        ring.blocker_count += 1


cdef inline bint is_convex(const Ring* ring, int corner) noexcept nogil:
    cdef const Corner* b = &ring.corners[corner]
    cdef const Corner* c = &ring.corners[b.after]
    return turn(&ring.corners[b.before], b, c.x, c.z) > ring.slack


cdef inline void put_blocker(Ring* ring, int corner, int slot) noexcept nogil:
    ring.blockers[slot], ring.corners[corner].slot = corner, slot
    ring.blocker_xs[slot], ring.blocker_zs[slot] = ring.corners[corner].x, ring.corners[corner].z


cdef inline bint is_empty(const Ring* ring, int tip) noexcept nogil:
    cdef const Corner* b = &ring.corners[tip]
    cdef const Corner* a = &ring.corners[b.before]
    cdef const Corner* c = &ring.corners[b.after]
    if ring.blocker_count == 0:
        return True
    if vectors_are_on:
        return is_empty_by_fours(
            &a.x, &b.x, &c.x, ring.slack, &ring.blocker_xs[0], &ring.blocker_zs[0], ring.blocker_count, a.slot, c.slot
        )
    # The ear lies in a strip along its diagonal, and one test tells that most blockers do not.
    cdef double middle = turn(c, a, b.x, b.z) / 2, half_width = middle + ring.strip_margin, x, z
    cdef int i
    for i in range(ring.blocker_count):
        x, z = ring.blocker_xs[i], ring.blocker_zs[i]
        if fabs(turn(c, a, x, z) - middle) <= half_width and (
            min(turn(a, b, x, z), turn(b, c, x, z), turn(c, a, x, z)) >= -ring.slack and i != a.slot and i != c.slot
        ):
            return False
    return True


cdef inline double turn(const Corner* a, const Corner* b, double x, double z) noexcept nogil:
    return (b.x - a.x) * (z - a.z) - (b.z - a.z) * (x - a.x)
