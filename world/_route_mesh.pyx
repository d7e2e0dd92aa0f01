"""Where a way might turn on and about meshes, one cell at a time.

The triangles are dropped into squares, each a little wider than a walker, which shows the tops that have headroom.
Posts go down the middle of whatever is narrow, and sparsely over the rest. They are only suggestions: every edge
between two is swept against the triangles themselves.
"""

cimport cython
from libc.math cimport fabs
from libc.stdlib cimport free

from world._buffer cimport reserve
from world._figures cimport GRID, MESH_STEP, SEA_LEVEL, chunk_under, floor_int
from world._mesh cimport Frame, gather
from world._mesh_tree cimport Vector, normal_of
from world._spatial cimport MESH, Cell, Solid, cell_of, placing_of, ready_tile, slope_in

cdef double SQUARE = GRID / ACROSS
# A square of a steep flight can hold two risers.
cdef double CLIMB = 1.05
cdef double ANY_HEIGHT = 1e7
cdef int OPEN = RIM + 1
cdef int MOST_POSTS = 96
# Spots over one square. More storeys than this are left out, from the top.
cdef int MOST_STOREYS = 32
# The first four are the sides. Each is two from its opposite.
cdef int[8] EAST = [1, 0, -1, 0, 1, -1, -1, 1]
cdef int[8] NORTH = [0, 1, 0, -1, 1, 1, -1, -1]


@cython.final
cdef class Survey:
    def __cinit__(self, Space space not None, double height):
        self.space, self.headroom = space, max(height, MESH_STEP)

    def __dealloc__(self):
        free(self.gathered.items)
        free(self.spans)
        free(self.spots)
        free(self.posts)
        free(self.queue)

    cdef int of_cell(self, int column, int row) except -1:
        """Leaves the cell's posts in `posts`, and what finding them cost in `work`."""
        cdef const Cell* cell = cell_of(ready_tile(self.space, column >> 5, row >> 5, True), column, row)
        cdef const Solid* solid
        cdef long gathering = 0
        cdef int i, room
        self.west, self.south = column * GRID - RIM * SQUARE, row * GRID - RIM * SQUARE
        cdef Vector low = Vector(0, -ANY_HEIGHT, 0), high = Vector(SIDE * SQUARE, ANY_HEIGHT, SIDE * SQUARE)
        self.gathered.count = self.span_count = self.post_count = 0
        for i in range(SIDE * SIDE):
            self.lowest[i] = -1
        for i in range(cell.count if cell != NULL else 0):
            solid = self.space.solids + cell.solids[i]
            if solid.kind == MESH:
                gather(placing_of(solid), Frame(self.west, self.south, 0, 1), low, high, &self.gathered, &gathering)
        self.work = gathering // 16 + self.gathered.count
        for i in range(self.gathered.count):
            self._fill_under(self.gathered.items + i)
        if self.span_count == 0:
            return 0
        self._find_spots()
        self._link()
        self._measure_room()
        self.work += self.spot_count
        # The narrowest places first, since no post nearby would do instead.
        for room in range(1, OPEN + 1):
            for i in range(self.spot_count):
                if self.spots[i].room == room and not self.spots[i].is_served and is_in_cell(self.spots[i].square):
                    if self.post_count < MOST_POSTS and (room == OPEN or self._is_in_the_middle(self.spots + i)):
                        self._post(i)
        return 0

    cdef int _fill_under(self, const Triangle* triangle) except -1:
        """Enters a triangle in each square that it touches."""
        cdef Vector normal = normal_of(triangle)
        cdef bint is_gentle = normal.y * normal.y * 1.001 >= normal.z * normal.z + normal.x * normal.x
        cdef Vector corners[3]
        cdef Vector half[8]
        cdef Vector band[8]
        cdef Vector piece[8]
        cdef const Vector* given = <const Vector*>triangle
        cdef int row, column, count, kept, i
        # With the axes swapped, the same cut serves for rows as for columns.
        for i in range(3):
            corners[i] = Vector(given[i].z, given[i].y, given[i].x)
        cdef Interval rows = spread_across(corners, 3), columns
        for row in range(first_square(rows), last_square(rows) + 1):
            count = clip(half, clip(corners, 3, row * SQUARE, 1, half), (row + 1) * SQUARE, -1, band)
            for i in range(count):
                band[i].z, band[i].x = band[i].x, band[i].z
            columns = spread_across(band, count)
            for column in range(first_square(columns), last_square(columns) + 1):
                kept = clip(half, clip(band, count, column * SQUARE, 1, half), (column + 1) * SQUARE, -1, piece)
                self.work += column & 1
                if kept:
                    self._fill(row * SIDE + column, spread_upward(piece, kept), is_gentle)
        return 0

    cdef int _fill(self, int square, Interval heights, bint is_gentle) except -1:
        """Spans with no headroom between them become one, so the order of filling does not matter."""
        reserve(<void**>&self.spans, &self.span_capacity, self.span_count + 1, sizeof(Span))
        cdef Span span = Span(heights.start, heights.end, heights.end if is_gentle else -ANY_HEIGHT, -1)
        cdef int* link = self.lowest + square
        cdef int slot = self.span_count
        cdef const Span* other
        while link[0] >= 0 and self.spans[link[0]].top + self.headroom <= span.bottom:
            link = &self.spans[link[0]].above
        span.above = link[0]
        while span.above >= 0 and self.spans[span.above].bottom < span.top + self.headroom:
            slot, other = span.above, self.spans + span.above
            span = Span(
                min(span.bottom, other.bottom), max(span.top, other.top), max(span.tread, other.tread), other.above
            )
        self.spans[slot], link[0] = span, slot
        self.span_count += slot == self.span_count
        return 0

    cdef int _find_spots(self) except -1:
        cdef int square, index
        cdef double x, z
        cdef float ground
        cdef const Span* span
        self.spot_count = 0
        for square in range(SIDE * SIDE):
            x, z = self.west + (square % SIDE + 0.5) * SQUARE, self.south + (square // SIDE + 0.5) * SQUARE
            ground = slope_in(ready_tile(self.space, chunk_under(x), chunk_under(z), False), x, z).y
            ground = max(ground, SEA_LEVEL)
            self._fill(square, Interval(-ANY_HEIGHT, ground), True)
            reserve(<void**>&self.spots, &self.spot_capacity, self.spot_count + MOST_STOREYS, sizeof(Spot))
            self.first_spot[square], index = self.spot_count, self.lowest[square]
            while index >= 0 and self.spot_count - self.first_spot[square] < MOST_STOREYS:
                span = self.spans + index
                index = span.above
                if span.tread >= span.top - MESH_STEP:
                    self.spots[self.spot_count].y, self.spots[self.spot_count].square = span.tread, square
                    self.spots[self.spot_count].is_ground = span.top == ground
                    self.spot_count += 1
        self.first_spot[SIDE * SIDE] = self.spot_count
        return reserve(<void**>&self.queue, &self.queue_capacity, self.spot_count, sizeof(int))

    cdef void _link(self) noexcept:
        cdef Spot* spot
        cdef int i, way, column, row, other
        cdef double least
        for i in range(self.spot_count):
            spot = self.spots + i
            spot.room, spot.visit, spot.is_served = OPEN, -1, False
            for way in range(8):
                spot.beside[way], least = -1, CLIMB
                column, row = spot.square % SIDE + EAST[way], spot.square // SIDE + NORTH[way]
                if not (0 <= column < SIDE and 0 <= row < SIDE):
                    continue
                for other in range(self.first_spot[row * SIDE + column], self.first_spot[row * SIDE + column + 1]):
                    if fabs(self.spots[other].y - spot.y) < least:
                        spot.beside[way], least = other, fabs(self.spots[other].y - spot.y)
                if spot.beside[way] < 0:
                    spot.room = 1

    cdef void _measure_room(self) noexcept:
        cdef int room, i, way, other
        for room in range(1, OPEN - 1):
            for i in range(self.spot_count):
                for way in range(8 if self.spots[i].room == room else 0):
                    other = self.spots[i].beside[way]
                    if other >= 0:
                        self.spots[other].room = min(self.spots[other].room, room + 1)

    cdef bint _is_in_the_middle(self, const Spot* spot) noexcept:
        """Whether, on some line through it, neither neighbour has more room and one has less."""
        cdef int way, a, b
        for way in (0, 1, 4, 5):
            a = 0 if spot.beside[way] < 0 else self.spots[spot.beside[way]].room
            b = 0 if spot.beside[way + 2] < 0 else self.spots[spot.beside[way + 2]].room
            if max(a, b) <= spot.room and min(a, b) < spot.room:
                return True
        return False

    cdef int _post(self, int index) except -1:
        """Puts a post on a spot. It serves those within a few steps, and fewer where there is little room."""
        cdef Spot* spot = self.spots + index
        cdef int reach = 5 if spot.room == OPEN else spot.room + 1, done = 0, count = 1, i, way, other
        cdef double relief = 0
        self.queue[0], spot.visit = index, index
        for _ in range(reach):
            i, done = done, count
            for i in range(i, done):
                for way in range(8):
                    other = self.spots[self.queue[i]].beside[way]
                    if other >= 0 and self.spots[other].visit != index:
                        self.spots[other].visit, self.spots[other].is_served = index, True
                        if not (spot.is_ground and self.spots[other].is_ground):
                            relief = max(relief, fabs(self.spots[other].y - spot.y))
                        self.queue[count] = other
                        count += 1
        self.work += count // 4
        reserve(<void**>&self.posts, &self.post_capacity, self.post_count + 1, sizeof(Post))
        self.posts[self.post_count] = Post(
            self.west + (spot.square % SIDE + 0.5) * SQUARE, spot.y,
            self.south + (spot.square // SIDE + 0.5) * SQUARE, relief,
        )
        self.post_count += 1
        return 0


cdef inline bint is_in_cell(int square) noexcept:
    return RIM <= square % SIDE < RIM + ACROSS and RIM <= square // SIDE < RIM + ACROSS


cdef inline int first_square(Interval across) noexcept:
    return floor_int(min(SIDE, max(0.0, across.start / SQUARE)))


cdef inline int last_square(Interval across) noexcept:
    return floor_int(max(-1.0, min(SIDE - 1.0, across.end / SQUARE)))


cdef inline Interval spread_across(const Vector* corners, int count) noexcept:
    cdef Interval spread = Interval(1e300, -1e300)
    cdef int i
    for i in range(count):
        spread = Interval(min(spread.start, corners[i].x), max(spread.end, corners[i].x))
    return spread


cdef inline Interval spread_upward(const Vector* corners, int count) noexcept:
    cdef Interval spread = Interval(1e300, -1e300)
    cdef int i
    for i in range(count):
        spread = Interval(min(spread.start, corners[i].y), max(spread.end, corners[i].y))
    return spread


cdef inline int clip(const Vector* corners, int count, double x, double side, Vector* kept) noexcept:
    """The part of a convex outline on one side of `x`. Returns its corners, of which `kept` has room for 8."""
    cdef int found = 0, i
    cdef Vector a, b
    cdef double share
    for i in range(count):
        a, b = corners[i], corners[i + 1 if i + 1 < count else 0]
        if (a.x - x) * side >= 0 and found < 8:
            kept[found] = a
            found += 1
        if (a.x - x) * (b.x - x) < 0 and found < 8:
            share = (x - a.x) / (b.x - a.x)
            kept[found] = Vector(x, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share)
            found += 1
    return found
