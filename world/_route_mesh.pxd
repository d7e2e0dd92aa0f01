cimport cython

from world._line cimport Interval
from world._mesh cimport Triangles
from world._mesh_tree cimport Triangle
from world._spatial cimport Space


cdef enum:
    ACROSS = 12  # Squares along the side of a cell.
    RIM = 2  # Squares beyond it that are looked at too.
    SIDE = ACROSS + 2 * RIM

# Heights over one square that are filled without a gap for a body.
cdef struct Span:
    float bottom, top
    float tread  # The highest that a gentle triangle comes in it.
    int above  # The next span up, or -1.

# A top with headroom.
cdef struct Spot:
    float y
    int square
    int beside[8]  # The spot that can be stepped to in each direction, or -1.
    int room  # In squares, to the nearest wall or brink.
    int visit
    bint is_ground, is_served

cdef struct Post:
    double x, y, z
    double relief  # How far the surface about it is from level with it.


@cython.final
cdef class Survey:
    cdef Space space
    cdef Triangles gathered
    cdef double headroom
    cdef long work
    cdef int lowest[SIDE * SIDE]
    cdef int first_spot[SIDE * SIDE + 1]
    cdef Span* spans
    cdef Spot* spots
    cdef Post* posts
    cdef int* queue
    cdef int span_count, span_capacity, spot_count, spot_capacity, post_count, post_capacity, queue_capacity
    cdef double west, south

    cdef int of_cell(self, int column, int row) except -1
    cdef int _fill_under(self, const Triangle* triangle) except -1
    cdef int _fill(self, int square, Interval heights, bint is_gentle) except -1
    cdef int _find_spots(self) except -1
    cdef void _link(self) noexcept
    cdef void _measure_room(self) noexcept
    cdef bint _is_in_the_middle(self, const Spot* spot) noexcept
    cdef int _post(self, int index) except -1
