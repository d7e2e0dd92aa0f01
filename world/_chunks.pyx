"""Which chunks a point, a line or a box touches. Equal answers are mostly one object, so they compare at once."""

cimport cython
from cpython.long cimport PyLong_FromDouble
from libc.math cimport INFINITY, fabs, floor

from math import ceil, hypot

from protocol import limits, values

cdef object ChunkId = values.ChunkId
cdef double CHUNK_M = limits.CHUNK_SIZE_M
# A long diagonal's own rectangle would take in far more than the line.
cdef double PIECE_M = 32
LONGEST_PIECE_M = PIECE_M
cdef Py_ssize_t MOST_KEPT = 4096, LARGEST_SET_KEPT = 9
cdef dict kept_chunks = {}, kept_sets = {}

cdef enum:
    RECENT_BOXES = 4093

# A box has one place in these, which is quicker to read than a dictionary whose keys are tuples.
cdef int recent_corners[RECENT_BOXES][4]
cdef list recent_sets = [None] * RECENT_BOXES


@cython.final
cdef class Cover:
    cdef set pairs
    cdef double margin_m
    cdef (int, int, int, int) last

    def __cinit__(self, double margin_m):
        self.pairs, self.margin_m, self.last = set(), margin_m, (1, 1, 0, 0)

    cdef int add(self, double west_m, double south_m, double east_m, double north_m) except -1:
        cdef int west = index_of(west_m - self.margin_m), south = index_of(south_m - self.margin_m), x, z
        cdef int east = index_of(east_m + self.margin_m), north = index_of(north_m + self.margin_m)
        # The pieces of a line mostly share their chunks.
        if west < self.last[0] or south < self.last[1] or east > self.last[2] or north > self.last[3]:
            self.last = west, south, east, north
            for x in range(west, east + 1):
                for z in range(south, north + 1):
                    self.pairs.add((x, z))
        return 0

    cdef object chunks(self):
        cdef frozenset pairs = frozenset(self.pairs)
        chunks = kept_sets.get(pairs)
        if chunks is None:
            chunks = frozenset([chunk_of(pair) for pair in pairs])
            if len(pairs) <= LARGEST_SET_KEPT:
                keep(kept_sets, pairs, chunks)
        return chunks


def chunk_at(double x, double z):
    return chunk_of((PyLong_FromDouble(floor(x / CHUNK_M)), PyLong_FromDouble(floor(z / CHUNK_M))))


def shared(chunk):
    return chunk_of((chunk.x, chunk.z))


def chunks_along(list corners not None, double margin_m):
    cdef Cover cover = Cover(margin_m)
    cdef double ax, az, bx, bz, x, z, next_x, next_z
    cdef int pieces, i
    if not corners:
        raise ValueError("a line needs a corner")
    bx, bz = corners[0]
    for corner in corners[1:] or corners:
        ax, az = bx, bz
        bx, bz = corner
        pieces = pieces_in(bx - ax, bz - az)
        x, z = ax, az
        for i in range(pieces):
            next_x, next_z = ax + (bx - ax) * (i + 1) / pieces, az + (bz - az) * (i + 1) / pieces
            cover.add(min(x, next_x), min(z, next_z), max(x, next_x), max(z, next_z))
            x, z = next_x, next_z
    return cover.chunks()


def chunks_near(areas, double margin_m=0):
    cdef Cover cover = Cover(margin_m)
    for area in areas:
        cover.add(area.west, area.south, area.east, area.north)
    return cover.chunks()


def chunks_within(double west, double south, double east, double north):
    cdef int low_x = index_of(west), low_z = index_of(south), high_x = index_of(east), high_z = index_of(north)
    cdef unsigned int place = (low_x * 7919U + low_z * 104729U + high_x * 131U + high_z * 1031U) % RECENT_BOXES
    cdef int* known = recent_corners[place]
    chunks = recent_sets[place]
    if chunks is None or known[0] != low_x or known[1] != low_z or known[2] != high_x or known[3] != high_z:
        cover = Cover(0)
        (<Cover>cover).add(west, south, east, north)
        chunks = (<Cover>cover).chunks()
        if len(chunks) <= LARGEST_SET_KEPT:
            known[0], known[1], known[2], known[3] = low_x, low_z, high_x, high_z
            recent_sets[place] = chunks
    return chunks


def chunks_listed(double west, double south, double east, double north):
    low, high = chunk_at(west, south), chunk_at(east, north)
    if low is high:
        return [low]
    xs, zs = range(low.x, high.x + 1), range(low.z, high.z + 1)
    return [chunk_of((x, z)) for x in xs for z in zs]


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


cdef int pieces_in(double east, double north) except -1:
    if east * east + north * north < (PIECE_M - 1) ** 2:
        return 1
    # Python's `hypot` and C's may differ in the last digit.
    return ceil(hypot(east, north) / PIECE_M)


cdef int index_of(double metres) except? -1:
    if not fabs(metres) < 1e11:
        raise ValueError(f"{metres} m is in no chunk")
    return <int>floor(metres / CHUNK_M)


cdef object chunk_of(tuple pair):
    chunk = kept_chunks.get(pair)
    return keep(kept_chunks, pair, ChunkId(*pair)) if chunk is None else chunk


cdef object keep(dict kept, key, value):
    if len(kept) >= MOST_KEPT:
        kept.clear()
    kept[key] = value
    return value
