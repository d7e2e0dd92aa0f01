"""Which chunks a point, a line or a box touches. Equal answers are mostly one object, so they compare at once."""

from cpython.long cimport PyLong_FromDouble
from libc.math cimport INFINITY, floor

from math import ceil, hypot

from protocol import limits, values

cdef object ChunkId = values.ChunkId
cdef double CHUNK_M = limits.CHUNK_SIZE_M
# A long diagonal's own rectangle would take in far more than the line.
LONGEST_PIECE_M = 32.0
cdef Py_ssize_t MOST_KEPT = 4096, LARGEST_SET_KEPT = 9
cdef dict kept_chunks = {}, kept_sets = {}


def chunk_at(double x, double z):
    return chunk_of((index_of(x), index_of(z)))


def chunks_along(list corners not None, double margin_m):
    cdef set pairs = set()
    cdef double ax, az, bx, bz, x, z, next_x, next_z
    cdef int pieces, i
    if not corners:
        raise ValueError("a line needs a corner")
    bx, bz = corners[0]
    for corner in corners[1:] or corners:
        ax, az = bx, bz
        bx, bz = corner
        # Python's `hypot` and C's may differ in the last digit.
        pieces = max(1, ceil(hypot(bx - ax, bz - az) / LONGEST_PIECE_M))
        x, z = ax, az
        for i in range(pieces):
            next_x, next_z = ax + (bx - ax) * (i + 1) / pieces, az + (bz - az) * (i + 1) / pieces
            cover(pairs, min(x, next_x), min(z, next_z), max(x, next_x), max(z, next_z), margin_m)
            x, z = next_x, next_z
    return set_of(frozenset(pairs))


def chunks_near(areas, double margin_m=0):
    cdef set pairs = set()
    for area in areas:
        cover(pairs, area.west, area.south, area.east, area.north, margin_m)
    return set_of(frozenset(pairs))


def box_bounds(low, high, transform, double scale):
    origin, q = transform.position, transform.rotation
    cdef double qx = q.x, qy = q.y, qz = q.z, qw = q.w, origin_x = origin.x, origin_z = origin.z
    cdef double west = INFINITY, south = INFINITY, east = -INFINITY, north = -INFINITY
    cdef double x, y, z, tx, ty, tz, at_x, at_z
    cdef int corner
    for corner in range(8):
        x, y, z = (high if corner & 4 else low).x, (high if corner & 2 else low).y, (high if corner & 1 else low).z
        tx, ty, tz = 2 * (qy * z - qz * y), 2 * (qz * x - qx * z), 2 * (qx * y - qy * x)
        at_x = origin_x + (x + qw * tx + qy * tz - qz * ty) * scale
        at_z = origin_z + (z + qw * tz + qx * ty - qy * tx) * scale
        west, south, east, north = min(west, at_x), min(south, at_z), max(east, at_x), max(north, at_z)
    return west, south, east, north


cdef object index_of(double metres):
    return PyLong_FromDouble(floor(metres / CHUNK_M))


cdef int cover(set pairs, double west, double south, double east, double north, double margin_m) except -1:
    cdef long long x, z
    for x in range(<long long>index_of(west - margin_m), <long long>index_of(east + margin_m) + 1):
        for z in range(<long long>index_of(south - margin_m), <long long>index_of(north + margin_m) + 1):
            pairs.add((x, z))
    return 0


cdef object chunk_of(tuple pair):
    chunk = kept_chunks.get(pair)
    return keep(kept_chunks, pair, ChunkId(*pair)) if chunk is None else chunk


cdef object set_of(frozenset pairs):
    chunks = kept_sets.get(pairs)
    if chunks is None:
        chunks = frozenset([chunk_of(pair) for pair in pairs])
        if len(pairs) <= LARGEST_SET_KEPT:
            keep(kept_sets, pairs, chunks)
    return chunks


cdef object keep(dict kept, key, value):
    if len(kept) >= MOST_KEPT:
        kept.clear()
    kept[key] = value
    return value
