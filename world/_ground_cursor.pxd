"""Steps along a line from one triangle of the ground to the next."""

from libc.math cimport copysign, fabs

from world._figures cimport HAIR, SPACING, chunk_under, floor_int
from world._line cimport Line
from world._spatial cimport Slope, Tile, ready_tile, slope_in


# The ground's edges are three families of lines: along x, along z, and the diagonals.
cdef struct Edges:
    double first, apart  # Where the line first crosses one, and how far it goes between two.
    double next
    int crossed

# The part of the line that is over one triangle.
cdef struct Span:
    double start, end
    Slope slope  # Its y is the height at u = 0, and its rises are along u and v.

cdef struct GroundCursor:
    Edges x, z, diagonal
    double end  # Of the last span found.
    const Tile* tile
    int chunk_x, chunk_z


cdef inline void start_ground(Line line, GroundCursor* cursor) noexcept:
    cursor.x, cursor.z = edges_from(line.x, line.east), edges_from(line.z, line.north)
    cursor.diagonal = edges_from(line.x - line.z, line.east - line.north)
    # No chunk is so far out.
    cursor.end, cursor.tile, cursor.chunk_x, cursor.chunk_z = 0, NULL, 1 << 30, 0


cdef inline int next_spans(Line line, GroundCursor* cursor, double until, Span* spans, int most) except -1:
    """Finds at least one, and no more once one ends past `until`. Returns how many.

    A slope is a long chain of sums. In a loop of their own, the processor works on several at once.
    """
    cdef int count = 0, i
    cdef double start, end = cursor.end
    while True:
        start = end
        end = min(pass_edges(&cursor.x, start), pass_edges(&cursor.z, start), pass_edges(&cursor.diagonal, start))
        spans[count].start, spans[count].end = start, end
        count += 1
        if count == most or end > until:
            break
    cursor.end = end
    for i in range(count):
        find_slope(line, cursor, spans + i)
    return count


cdef inline int find_slope(Line line, GroundCursor* cursor, Span* span) except -1:
    cdef double middle = (span.start + span.end) / 2
    cdef double x = line.x + line.east * middle, z = line.z + line.north * middle
    cdef int chunk_x = chunk_under(x), chunk_z = chunk_under(z)
    if chunk_x != cursor.chunk_x or chunk_z != cursor.chunk_z:
        cursor.tile, cursor.chunk_x, cursor.chunk_z = ready_tile(line.space, chunk_x, chunk_z, False), chunk_x, chunk_z
    cdef Slope slope = slope_in(cursor.tile, x, z)
    cdef double rise = slope.rise_x * line.east + slope.rise_z * line.north
    span.slope = Slope(slope.y - rise * middle, rise, slope.rise_x * line.north - slope.rise_z * line.east)
    return 0


cdef inline Edges edges_from(double offset, double rate) noexcept:
    offset, rate = offset * copysign(1, rate), fabs(rate)
    if rate <= 1e-12:
        return Edges(1e300, 0, 1e300, 0)
    cdef double first = ((floor_int(offset / SPACING) + 1) * SPACING - offset) / rate
    return Edges(first, SPACING / rate, first, 0)


cdef inline double pass_edges(Edges* edges, double u) noexcept:
    """Returns the next crossing. Which family comes next is a coin toss, so this has no branch."""
    edges.crossed += edges.next <= u + HAIR
    edges.next = edges.first + edges.crossed * edges.apart
    return edges.next
