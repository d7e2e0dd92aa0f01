"""The height of the surface along an arc, as wheels find it.

It is read every quarter metre, and every centimetre where it bends or breaks. What that can miss is a narrow bump or
seam within the hull's step: all that could stop the hull is swept.
"""

cimport cython
from libc.math cimport fabs
from libc.stdlib cimport free

from world._buffer cimport reserve
from world._figures cimport GRACE, WORLD_REACH, cell_under
from world._hull cimport NEVER
from world._mesh cimport top_below
from world._spatial cimport MESH, Cell, Slope, Solid, Tile, cell_of, holds, placing_of, ready_tile, slope_in
from world._tops cimport is_shaded, top_over

cdef double LONGEST_STRIDE = 0.25
cdef double SHORTEST_STRIDE = LONGEST_STRIDE / 32
# A stride that ends further than this from where the last was pointing is halved.
cdef double SURPRISE = 0.015
# How far the lines between knots may stray from the marks.
cdef double STRAY = 0.025


@cython.final
cdef class Track:
    def __cinit__(self, Space space not None):
        self.space = space

    def __dealloc__(self):
        free(self.marks)

    cdef Underfoot underfoot(self, double x, double reach, double z) except *:
        """The highest top at or under `reach`, or else the ground."""
        x, z = min(WORLD_REACH, max(-WORLD_REACH, x)), min(WORLD_REACH, max(-WORLD_REACH, z))
        cdef int column = cell_under(x), row = cell_under(z), i
        cdef const Tile* tile = ready_tile(self.space, column >> 5, row >> 5, True)
        cdef Slope ground = slope_in(tile, x, z)
        cdef Underfoot best = Underfoot(ground.y, ground.rise_x, ground.rise_z, -1)
        if not is_shaded(tile, x, z):
            return best
        cdef const Cell* cell = cell_of(tile, column, row)
        cdef const Solid* solid
        cdef double top
        for i in range(cell.count):
            solid = self.space.solids + cell.solids[i]
            if solid.thing == self.own or solid.top < best.y or solid.bottom > reach:
                continue
            if solid.kind == MESH:
                top = top_below(placing_of(solid), x, reach, z)
            elif holds(solid):
                top = top_over(solid, x, z, reach)
            else:
                continue
            if top > best.y or (
                top == best.y and best.solid >= 0 and self.space.is_named_before(solid, self.space.solids + best.solid)
            ):
                best = Underfoot(top, 0, 0, cell.solids[i])
        return best

    cdef int trace(self, Mark start, double east, double north, double turn, double length, bint is_fine) except -1:
        """Marks at least `length`, unless it `ends_steep`. Its bearing gains `turn` radians a metre.

        One that `is_fine` feels for the first slope, in case it starts in a hollow narrower than a stride.
        """
        cdef double step = self.hull.step + GRACE, steepest = self.hull.steepest + GRACE
        cdef double longest = LONGEST_STRIDE, slope = 0, half, sine, cosine, chord, way_x, way_z, rise
        while longest * fabs(turn) > 0.2:
            longest /= 2
        cdef double stride = min(longest, 2 * SHORTEST_STRIDE) if is_fine else longest
        # What it has climbed without a break at more than its steepest, and what it is above a line that steep.
        cdef double scrambled = 0, excess = 0
        cdef int foot = 0
        cdef Mark last = start, mark
        cdef Underfoot under
        reserve(<void**>&self.marks, &self.capacity, 1, sizeof(Mark))
        self.marks[0], self.count, self.ends_steep = start, 1, False
        while last.u < length:
            half = turn * stride / 2
            chord = 1 - half * half * (1 / 6.0 - half * half * (1 / 120.0))
            sine, cosine = half * chord, 1 - half * half * (0.5 - half * half * (1 / 24.0 - half * half * (1 / 720.0)))
            way_x, way_z = east * cosine + north * sine, north * cosine - east * sine
            mark.u, mark.x, mark.z = last.u + stride, last.x + way_x * chord * stride, last.z + way_z * chord * stride
            under = self.underfoot(mark.x, last.y + step + max(0.0, min(slope, steepest)) * stride, mark.z)
            mark.hangs = under.y < last.y - step + min(0.0, max(slope, -steepest)) * stride - SURPRISE
            mark.y, mark.solid = last.y if mark.hangs else under.y, -1 if mark.hangs else under.solid
            rise = mark.y - last.y
            if stride > SHORTEST_STRIDE and (fabs(rise - slope * stride) > SURPRISE or mark.hangs != last.hangs):
                stride /= 2
                continue
            scrambled = scrambled + rise if rise > steepest * stride else 0
            excess = max(0.0, excess + rise - steepest * stride)
            if excess == 0:
                foot = self.count
            if rise > GRACE and under.rise_x ** 2 + under.rise_z ** 2 > steepest * steepest:
                self.ends_steep, self.refused = True, under
                break
            if max(scrambled - steepest * SHORTEST_STRIDE, excess) > step:
                self.ends_steep, self.refused, self.count = True, under, foot + 1
                break
            reserve(<void**>&self.marks, &self.capacity, self.count + 1, sizeof(Mark))
            self.marks[self.count] = last = mark
            self.count += 1
            east, north = way_x * cosine + way_z * sine, way_z * cosine - way_x * sine
            slope, stride = rise / stride, min(longest, 2 * stride)
        return 0

    cdef int index_at(self, double u) noexcept:
        """The last mark at or before `u`."""
        cdef int low = 0, high = self.count, middle
        while high - low > 1:
            middle = (low + high) // 2
            if self.marks[middle].u <= u:
                low = middle
            else:
                high = middle
        return low

    cdef double height_at(self, double u) noexcept:
        """Past its end it is level."""
        cdef int index = self.index_at(u)
        cdef const Mark* mark = self.marks + index
        return mark.y if index + 1 == self.count else mark.y + (u - mark.u) * slope_after(mark)

    cdef double slope_ahead(self, int index) noexcept:
        cdef const Mark* mark = self.marks + index
        cdef double run = min(WHEELBASE, self.marks[self.count - 1].u - mark.u), stride = run / 6
        if run <= 0:
            return 0
        cdef double a = self.height_at(mark.u + stride), b = self.height_at(mark.u + 2 * stride)
        cdef double rise = median(a - mark.y, b - a, self.height_at(mark.u + 3 * stride) - b)
        return gentler(rise / stride, (self.height_at(mark.u + run) - mark.y) / run)

    cdef double slope_behind(self, int index, double before_start) noexcept:
        """`before_start` is the slope that led to the first mark."""
        cdef const Mark* mark = self.marks + index
        cdef double back = mark.u - WHEELBASE
        cdef double y = self.height_at(back) if back > 0 else self.marks[0].y + back * before_start
        cdef double a = slope_after(mark - 1) if index > 0 else before_start
        cdef double b = slope_after(mark - 2) if index > 1 else before_start
        cdef double c = slope_after(mark - 3) if index > 2 else before_start
        return gentler(median(a, b, c), (mark.y - y) / WHEELBASE)

    cdef tuple knots(self, double until):
        """Distances and heights by turns, less the marks that a straight line passes close enough to."""
        cdef Mark anchor = self.marks[0], previous = anchor, mark
        cdef list found = [0.0, anchor.y]
        cdef double least = -NEVER, most = NEVER, run, rise
        cdef int i = 1
        while previous.u < until:
            if i < self.count and self.marks[i].u < until:
                mark = self.marks[i]
            else:
                mark.u, mark.y = until, self.height_at(until)
            run, rise = mark.u - anchor.u, mark.y - anchor.y
            # `least` and `most` bound the slopes from the anchor that pass near every mark dropped so far.
            if previous.u > anchor.u and not least * run <= rise <= most * run:
                anchor = previous
                found += (anchor.u, anchor.y)
                least, most, run, rise = -NEVER, NEVER, mark.u - anchor.u, mark.y - anchor.y
            least, most = max(least, (rise - STRAY) / run), min(most, (rise + STRAY) / run)
            previous = mark
            i += 1
        if until > 0:
            found += (previous.u, previous.y)
        return tuple(found)


cdef inline double slope_after(const Mark* mark) noexcept:
    return (mark[1].y - mark.y) / (mark[1].u - mark.u)


cdef inline double median(double a, double b, double c) noexcept:
    """Of three strides, the one that is neither a riser nor at a bend."""
    return max(min(a, b), min(max(a, b), c))
