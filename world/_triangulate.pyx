"""Ear clipping. Only a reflex corner can spoil an ear, so only those are tested."""

cimport numpy as cnp
from libc.math cimport isfinite
from libc.stdlib cimport free, malloc

cnp.import_array()

cdef enum:
    CORNERS_ON_STACK = 320

cdef struct Corner:
    double x, z
    int before, after
    int slot  # Where it is among the reflex corners, or -1.

cdef struct Reflex:
    double x, z
    int corner

cdef struct Ring:
    Corner* corners
    Reflex* reflex
    int reflex_count


def triangulate(outline):
    cdef cnp.ndarray points = cnp.PyArray_FROMANY(outline, cnp.NPY_DOUBLE, 2, 2, cnp.NPY_ARRAY_IN_ARRAY)
    if cnp.PyArray_DIM(points, 1) != 2 or not 3 <= cnp.PyArray_DIM(points, 0) <= 65536:
        raise ValueError("an outline is 3 to 65,536 points of two coordinates")
    cdef int count = cnp.PyArray_DIM(points, 0)
    cdef cnp.npy_intp shape[2]
    shape[0], shape[1] = count - 2, 3
    cdef cnp.ndarray triangles = cnp.PyArray_SimpleNew(2, shape, cnp.NPY_INT32)

    cdef Corner corners[CORNERS_ON_STACK]
    cdef Reflex reflex[CORNERS_ON_STACK]
    cdef Ring ring = Ring(corners, reflex, 0)
    cdef void* heap = NULL
    if count > CORNERS_ON_STACK:
        heap = malloc(count * (sizeof(Corner) + sizeof(Reflex)))
        if heap == NULL:
            raise MemoryError()
        ring.corners, ring.reflex = <Corner*>heap, <Reflex*>(<Corner*>heap + count)
    cdef bint was_cut = (
        link(&ring, <const double*>cnp.PyArray_DATA(points), count)
        and clip(&ring, count, <int*>cnp.PyArray_DATA(triangles))
    )
    free(heap)
    if not was_cut:
        raise ValueError("the outline is not a simple polygon")
    return triangles


cdef bint link(Ring* ring, const double* points, int count) noexcept nogil:
    """Joins the corners anticlockwise. False if they enclose nothing."""
    cdef Corner* corners = ring.corners
    cdef double twice_area = 0
    cdef int i, earlier, later
    for i in range(count):
        corners[i].x, corners[i].z = points[2 * i] - points[0], points[2 * i + 1] - points[1]
        if i:
            twice_area += corners[i - 1].x * corners[i].z - corners[i].x * corners[i - 1].z
    if twice_area == 0 or not isfinite(twice_area):
        return False
    for i in range(count):
        earlier, later = (i if i else count) - 1, i + 1 if i + 1 < count else 0
        corners[i].before = earlier if twice_area > 0 else later
        corners[i].after = later if twice_area > 0 else earlier
        corners[i].slot = -1
        if turn(corners, i) <= 0:
            corners[i].slot = ring.reflex_count
            ring.reflex[ring.reflex_count] = Reflex(corners[i].x, corners[i].z, i)
            ring.reflex_count += 1
    return True


cdef bint clip(Ring* ring, int count, int* out) noexcept nogil:
    cdef Corner* corners = ring.corners
    cdef int tip = 0, before, after, tried = 0
    while count > 2:
        before, after = corners[tip].before, corners[tip].after
        # Once no true ear is left, a corner on a straight edge may go as a triangle of no area.
        if (corners[tip].slot < 0 and is_empty(ring, tip)) or (tried >= count and turn(corners, tip) == 0):
            out[0], out[1], out[2] = before, tip, after
            out += 3
            count -= 1
            tried = 0
            corners[before].after, corners[after].before = after, before
            if ring.reflex_count:
                if corners[tip].slot >= 0:
                    unlist(ring, tip)
                if corners[before].slot >= 0 and turn(corners, before) > 0:
                    unlist(ring, before)
                if corners[after].slot >= 0 and turn(corners, after) > 0:
                    unlist(ring, after)
            # Going back keeps the ears small, and so cheap to test.
            tip = before if corners[before].slot < 0 else after
        else:
            tried += 1
            if tried > 2 * count:
                return False
            tip = after
    return True


cdef inline double turn(const Corner* corners, int tip) noexcept nogil:
    cdef const Corner* a = corners + corners[tip].before
    cdef const Corner* b = corners + tip
    cdef const Corner* c = corners + corners[tip].after
    return (b.x - a.x) * (c.z - b.z) - (b.z - a.z) * (c.x - b.x)


cdef inline void unlist(Ring* ring, int corner) noexcept nogil:
    cdef int slot = ring.corners[corner].slot
    ring.reflex_count -= 1
    ring.reflex[slot] = ring.reflex[ring.reflex_count]
    ring.corners[ring.reflex[slot].corner].slot = slot
    ring.corners[corner].slot = -1


cdef inline bint is_empty(const Ring* ring, int tip) noexcept nogil:
    cdef const Corner* b = ring.corners + tip
    cdef const Corner* a = ring.corners + b.before
    cdef const Corner* c = ring.corners + b.after
    cdef double ax = a.x, az = a.z, bx = b.x, bz = b.z, cx = c.x, cz = c.z, x, z
    cdef int i
    for i in range(ring.reflex_count):
        x, z = ring.reflex[i].x, ring.reflex[i].z
        if min(
            (bx - ax) * (z - az) - (bz - az) * (x - ax),
            (cx - bx) * (z - bz) - (cz - bz) * (x - bx),
            (ax - cx) * (z - cz) - (az - cz) * (x - cx),
        ) >= 0 and ring.reflex[i].corner != b.before and ring.reflex[i].corner != b.after:
            return False
    return True
