"""Straight lines in place of a search's short edges. Each generator yields whenever its probe must pause."""

from libc.math cimport fabs, sqrt

from world._figures cimport GRACE, STEP
from world._route_probe cimport Point, Probe

cdef double FIRST_LOOK = 32
# A corner is left alone if even doing without it would save less than these together.
cdef double WORTH_CUTTING = 0.15
cdef double WORTH_CUTTING_A_METRE = 0.01
cdef int HALVINGS = 4
cdef int MOST_ROUNDS = 3
cdef double WORTH_ANOTHER_ROUND = 0.02


def goes_straight(Probe probe not None, start, end):
    cdef Point a = point(start), b = point(end), to
    cdef double length = apart(a, b), look = FIRST_LOOK
    while True:
        # Looking loads chunks, so it looks a little way first.
        to = b if look >= length else toward(a, b, look / length)
        while probe.must_pause(a, to, 0):
            yield
        if not probe.reaches(a, &to):
            return False
        if look >= length:
            return fabs(to.y - b.y) <= STEP
        look *= 3


def pulled_taut(Probe probe not None, list way not None):
    way = yield from skipping(probe, way)
    for _ in range(MOST_ROUNDS):
        before = length_of(way)
        yield from cut_corners(probe, way)
        way = yield from skipping(probe, way)
        if before - length_of(way) < WORTH_ANOTHER_ROUND * before:
            break
    return way


def skipping(Probe probe, list way):
    """From each point kept, strides that double while they succeed and halve when they fail."""
    cdef list kept = [way[0]]
    cdef int here = 0, last = len(way) - 1, reached, stride, tried
    cdef bint has_failed
    cdef Point a, b
    while here < last:
        a, reached, stride, has_failed = point(way[here]), here + 1, 2, False
        while stride and reached < last:
            tried = min(reached + stride, last)
            b = point(way[tried])
            while probe.must_pause(a, b, 0):
                yield
            if joins(probe, a, b):
                reached, stride = tried, stride // 2 if has_failed else 2 * stride
            else:
                stride, has_failed = (tried - reached) // 2, True
        here = reached
        kept.append(way[here])
    return kept


def cut_corners(Probe probe, list way):
    """Slides each corner along one of its legs and then the other, for as long as both can still be walked."""
    cdef Point a, b, c, origin, tried
    cdef double share, stride
    cdef int i, leg
    for i in range(1, len(way) - 1):
        a, b, c = point(way[i - 1]), point(way[i]), point(way[i + 1])
        for leg in range(2):
            if apart(a, b) + apart(b, c) - apart(a, c) < WORTH_CUTTING + WORTH_CUTTING_A_METRE * apart(a, c):
                break
            origin, share, stride = b, 0, 0.5
            for _ in range(HALVINGS):
                tried = toward(origin, a if leg else c, share + stride)
                while probe.must_pause(a, tried, 0) or probe.must_pause(tried, c, 0):
                    yield
                if probe.reaches(a, &tried) and joins(probe, tried, c):
                    b, share = tried, share + stride
                stride /= 2
        way[i] = (b.x, b.y, b.z)


cdef bint joins(Probe probe, Point a, Point b) except -1:
    """The height must be the same, or the legs that follow would not be the ones that were swept."""
    cdef double y = b.y
    return probe.reaches(a, &b) and fabs(b.y - y) <= GRACE


cdef double length_of(list way) except -1:
    cdef double length = 0
    cdef int i
    for i in range(1, len(way)):
        length += apart(point(way[i - 1]), point(way[i]))
    return length


cdef inline Point point(triple) except *:
    return Point(triple[0], triple[1], triple[2])


cdef inline Point toward(Point a, Point b, double share) noexcept:
    return Point(a.x + (b.x - a.x) * share, a.y, a.z + (b.z - a.z) * share)


cdef inline double apart(Point a, Point b) noexcept:
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z))
