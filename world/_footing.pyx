"""What the feet are on along a line, whatever else may be in the way.

Feet go up when their middle reaches a surface, and down only when the whole footprint has left one. So a seam
narrower than the footprint is crossed at any angle, and nobody is lifted by a kerb that they merely pass.
"""

cimport cython
from libc.math cimport fabs
from libc.stdlib cimport free

from world._buffer cimport reserve
from world._figures cimport (
    FOOTPRINT_RADIUS, GRACE, HAIR, MESH_STEP, MOST_CORNERS, SAME_LEVEL, SEA_LEVEL, SLOPE_STRIDE, STEP
)
from world._ground_cursor cimport next_spans, start_ground
from world._line cimport Gap, Section, crossings, cut, gap_to, local_z, near_edge, over_rectangle
from world._spatial cimport CYLINDER, PRISM, RIBBON, WEDGE, Solid, holds, top_at
from world._stretches cimport is_steep_mesh, merit_of
from world._strikes cimport column_of

# A drop this small is simply taken.
cdef double DIP = 0.02
# Steep triangles are a step only if they are crossed within this distance.
cdef double LONGEST_CLIMB = 1.5


@cython.final
cdef class Footing:
    def __cinit__(self, Line line not None):
        self.line, self.meshes = line, MeshFooting(line)

    def __dealloc__(self):
        free(self.path)
        free(self.tops)
        free(self.order)

    cdef int trace(self, double y, Gait gait) except -1:
        """Follows the highest surface within a step of the feet, from height `y` at the line's start."""
        self.gait, self.start_y, self.path_count, self.ending = gait, y, 0, WHOLE_LINE
        self._find_tops()
        cdef int* over = self.order + self.top_count
        cdef int over_count = 0, reached = 0, kept, i
        cdef double u = 0, end, reach, until, lowest
        cdef Stretch best, ground, water = Stretch(0, 0, SEA_LEVEL, 0, 0, WATER)
        cdef const Stretch* top
        cdef const Span* span
        start_ground(self.line, &self.cursor)
        self.span_count = self.span_index = 0
        # Whatever has sunk may walk out along the bed.
        cdef bint meets_water = gait.wetness == SWIMS or (gait.wetness != WADES and y >= SEA_LEVEL - DIP)
        self.meets_water = meets_water
        cdef bint by_meshes = gait.walks and self.line.mesh_count
        cdef double further = MESH_STEP - STEP - GRACE if by_meshes else 0

        while u < self.line.length:
            while reached < self.top_count and self.tops[self.order[reached]].start <= u + HAIR:
                over[over_count] = self.order[reached]
                over_count += 1
                reached += 1
            # The same tops are over the line as far as `until`.
            until = self.tops[self.order[reached]].start if reached < self.top_count else 1e300
            kept, lowest = 0, 1e300
            for i in range(over_count):
                top = self.tops + over[i]
                if top.end > u + HAIR:
                    over[kept] = over[i]
                    kept += 1
                    until, lowest = min(until, top.end), min(lowest, height_at(top, u), height_at(top, top.end))
            over_count = kept

            if y + gait.reach < lowest:
                end = self._cross_open_ground(u, y, until, lowest - further)
                if end > u:
                    u, y = end, height_at(self.path + self.path_count - 1, end)
                    continue

            span = self._ground_at(u)
            best = ground = Stretch(0, 0, span.slope.y, span.slope.rise_x, span.slope.rise_z, GROUND)
            if meets_water and is_above(&water, &best, u):
                best = water
            reach = max(y, height_at(&best, u)) + gait.reach + GRACE
            end = min(span.end, self.line.length, until)
            for i in range(over_count):
                top = self.tops + over[i]
                if height_at(top, u) <= (reach + further if top.near <= ON_MESH else reach) and is_above(top, &best, u):
                    best = top[0]

            if gait.walks and height_at(&best, u) < y - DIP and self.hang(u, y, height_at(&best, u) + DIP, &best):
                end = min(end, best.end)
            elif is_steep_mesh(&best) and by_meshes:
                best.start, best.end = u, end
                self._steady(y, &best)
                end = min(end, best.end)
            end = min(end, overtaken_at(&best, &ground, u))
            if meets_water:
                end = min(end, overtaken_at(&best, &water, u))
            for i in range(over_count if lowest < height_at(&best, u) else 0):
                end = min(end, overtaken_at(&best, self.tops + over[i], u))
            best.start, best.end = u, end

            if best.near == WATER and gait.wetness == KEEPS_DRY:
                self.ending = AT_WATER
            elif by_meshes:
                self.ending = self._judge_by_meshes(y, &best)
            elif height_at(&best, u) < y - gait.ledge - GRACE:
                self.ending = AT_LEDGE
            elif best.near == WATER and gait.wetness == FLOATS:
                self.ending = AT_WATER
            elif best.rise > HAIR and self._is_too_steep(&best, y):
                self.ending = AT_STEEP
            if self.ending != WHOLE_LINE:
                self.refused = best
                break
            self._tread(&best)
            u, y = end, height_at(&best, end)
        return 0

    cdef int index_at(self, double u) noexcept:
        """The first stretch of the path that does not end before `u`, or else the last."""
        cdef int low = 0, count = self.path_count, half
        while count > 1:
            half = count >> 1
            low += half * (self.path[low + half - 1].end < u)
            count -= half
        return low

    cdef double y_before(self, double u) noexcept:
        """The height of the feet as they come to `u`, before any step there."""
        if u <= 0 or self.path_count == 0:
            return self.start_y
        cdef const Stretch* stretch = self.path + self.index_at(u)
        return height_at(stretch, min(u, stretch.end))

    cdef Interval heights(self) noexcept:
        """The lowest and the highest that the feet come."""
        cdef double lowest = self.start_y, highest = self.start_y, a, b
        cdef const Stretch* stretch
        cdef int i
        for i in range(self.path_count):
            stretch = self.path + i
            a, b = height_at(stretch, stretch.start), height_at(stretch, stretch.end)
            lowest, highest = min(lowest, min(a, b)), max(highest, max(a, b))
        return Interval(lowest, highest)

    cdef bint hang(self, double u, double y, double floor, Stretch* found) except -1:
        """Finds what the footprint's rim rests on, higher than `floor`, and for how far.

        A step up counts only if the feet are coming to it.
        """
        cdef const Near* near
        cdef Section section
        cdef Gap gap
        cdef double top, merit, best_merit = -1e300, best_top = -1e300
        cdef int i, best = -1
        for i in range(self.line.near_count):
            near = self.line.nears + i
            if not (holds(near.solid) and near.reach.start <= u <= near.reach.end):
                continue
            top = top_at(near.solid, local_z(near, u))
            if not floor < top <= y + STEP + GRACE:
                continue
            merit = merit_of(top, y)
            if merit <= best_merit or (top > y + SAME_LEVEL and not self._comes_to(near, u)):
                continue
            cut(near, -1e300, 1e300, &section)
            gap = gap_to(&section, u)
            if gap.distance < FOOTPRINT_RADIUS - GRACE:
                best, best_merit, best_top = i, merit, top
        cdef Stretch rim
        if self.line.mesh_count:
            rim.y = best_top
            if self.meshes.hang(u, y, floor, y + (MESH_STEP if self.top_count else SAME_LEVEL), False, &rim):
                found[0] = rim
                return True
        if best < 0:
            return False

        near = self.line.nears + best
        found[0] = Stretch(u, u + GRACE, best_top, 0, 0, best)
        cut(near, -1e300, 1e300, &section)
        cdef Interval touching
        for i in range(section.corners):
            touching = near_edge(&section, i, FOOTPRINT_RADIUS)
            if touching.start <= u:
                found.end = max(found.end, touching.end)
        if near.solid.kind == WEDGE:
            found.end = min(found.end, u + SLOPE_STRIDE)
        return True

    cdef inline const Span* _ground_at(self, double u) except NULL:
        """The span just after `u`, which never goes back."""
        while True:
            if self.span_index == self.span_count:
                self._look_ahead()
            if self.spans[self.span_index].end > u + HAIR:
                return self.spans + self.span_index
            self.span_index += 1

    cdef int _look_ahead(self) except -1:
        self.span_index = 0
        self.span_count = next_spans(self.line, &self.cursor, self.line.length, self.spans, SPANS_AHEAD)
        return 0

    cdef inline double _cross_open_ground(self, double u, double y, double until, double ceiling) except -1:
        """Treads dry, gentle ground from which no top is in reach, and returns where that ends.

        That is most of most lines. `trace` would find the same stretches, by asking far more.
        """
        cdef double length = self.line.length, last = min(until, length), dip = min(DIP, self.gait.ledge)
        cdef double shore = SEA_LEVEL + DIP if self.meets_water else -1e300, start_y, end_y
        cdef double highest = ceiling - self.gait.reach - DIP
        cdef Stretch ground
        cdef const Span* span
        while u < length and u + HAIR < until:
            span = self._ground_at(u)
            ground = Stretch(u, min(span.end, last), span.slope.y, span.slope.rise_x, span.slope.rise_z, GROUND)
            start_y, end_y = height_at(&ground, u), height_at(&ground, ground.end)
            if start_y < y - dip or max(y, start_y) > highest or min(start_y, end_y) < shore or is_steep(&ground):
                break
            self._tread(&ground)
            u, y = ground.end, end_y
        return u

    cdef int _find_tops(self) except -1:
        cdef const Near* near
        cdef Section section
        cdef Interval over
        cdef double found[MOST_CORNERS]
        cdef int i, j, kind
        self.top_count = 0
        for i in range(self.line.near_count):
            near = self.line.nears + i
            kind = near.solid.kind
            if near.aside > GRACE and holds(near.solid):
                continue
            if kind == PRISM or (not self.gait.walks and (kind == RIBBON or kind == CYLINDER)):
                cut(near, -1e300, 1e300, &section)
                for j in range(0, crossings(&section, found), 2):
                    self._add_top(i, found[j] - HAIR / 4, found[j + 1] + HAIR / 4)
            elif holds(near.solid):
                over = over_rectangle(near, HAIR / 4)
                self._add_top(i, over.start, over.end)
            elif self.gait.walks and self.gait.ledge < 1e300 and near.reach.start <= 0:
                self._add_perch(i)
        if self.line.mesh_count and self.gait.walks:
            self.meshes.find_tops()
            self._add_tops(self.meshes.tops, self.meshes.top_count)
        elif self.line.mesh_count:
            self._add_tops(self.lent, self.lent_count)

        # They were found nearly in order, which suits an insertion sort.
        reserve(<void**>&self.order, &self.order_capacity, 2 * self.top_count, sizeof(int))
        for i in range(self.top_count):
            j = i
            while j > 0 and self.tops[self.order[j - 1]].start > self.tops[i].start:
                self.order[j] = self.order[j - 1]
                j -= 1
            self.order[j] = i
        return 0

    cdef int _add_top(self, int index, double start, double end) except -1:
        if end <= max(start, 0.0) + HAIR:
            return 0
        cdef const Near* near = self.line.nears + index
        cdef const Solid* solid = near.solid
        cdef Stretch top = Stretch(start, end, solid.top, 0, 0, index)
        cdef double pitch
        if solid.kind == WEDGE:
            pitch = (solid.top - solid.bottom) / (2 * solid.half_z)
            top.y = solid.bottom + pitch * (local_z(near, 0) + solid.half_z)
            top.rise, top.rise_across = pitch * near.cosine, pitch * near.sine
        reserve(<void**>&self.tops, &self.top_capacity, self.top_count + 1, sizeof(Stretch))
        self.tops[self.top_count] = top
        self.top_count += 1
        return 0

    cdef int _add_tops(self, const Stretch* tops, int count) except -1:
        cdef int i
        reserve(<void**>&self.tops, &self.top_capacity, self.top_count + count, sizeof(Stretch))
        for i in range(count):
            self.tops[self.top_count + i] = tops[i]
        self.top_count += count
        return 0

    cdef int _add_perch(self, int index) except -1:
        """A walker that has fallen on to a round or a ribbon, which hold nobody, walks off it on the level."""
        cdef const Near* near = self.line.nears + index
        if fabs(column_of(near, 0).top - self.start_y) > DIP:
            return 0
        cdef Section section
        cdef double found[MOST_CORNERS]
        cdef double rim = 0
        cdef int i
        cut(near, -1e300, 1e300, &section)
        for i in range(0, crossings(&section, found), 2):
            if found[i] <= GRACE:
                rim = max(rim, found[i + 1])
        self._add_top(index, 0, rim + FOOTPRINT_RADIUS)
        self.tops[self.top_count - 1].y = self.start_y
        return 0

    cdef bint _comes_to(self, const Near* near, double u) noexcept:
        cdef int i
        for i in range(self.top_count):
            if self.tops[i].near == near - self.line.nears and self.tops[i].start > u:
                return True
        return False

    cdef bint _is_too_steep(self, const Stretch* stretch, double y) noexcept:
        if not is_steep(stretch):
            return False
        # A steep wedge that is no higher than a step is a step. Feet that drop on to one reach from where they land.
        y = min(y, height_at(stretch, stretch.start))
        return stretch.near < 0 or self.line.nears[stretch.near].solid.top > y + self.gait.reach + GRACE

    cdef int _steady(self, double y, Stretch* best) except -1:
        """Feet over a steep triangle, such as a tread's bevel, rest on a gentle one above it if their rim can."""
        cdef bint climbs = best.rise > HAIR
        cdef double floor = height_at(best, best.start) + (2 * GRACE if climbs else -GRACE)
        cdef Stretch rim
        rim.y = -1e300
        if self.meshes.hang(best.start, y, floor, y + MESH_STEP, True, &rim):
            best[0] = rim
        elif climbs:
            best.end = min(best.end, best.start + SLOPE_STRIDE)
        return 0

    cdef Ending _judge_by_meshes(self, double y, Stretch* best) noexcept:
        """Whether a walker near a mesh goes on to `best`.

        A steep face may be cut into any number of triangles, so they are judged together. They are a step if they
        lead no higher than one, and a ledge if they lead lower. If refused, `best` becomes where they began.
        """
        cdef const Stretch* last = self.path + self.path_count - 1 if self.path_count else NULL
        cdef Scramble* scramble = &self.scramble
        cdef double start_y = height_at(best, best.start), end_y = height_at(best, best.end), ledge = self.gait.ledge
        if last == NULL or last.near <= ON_MESH or best.near <= ON_MESH:
            ledge = max(ledge, MESH_STEP)
        if start_y < y - ledge - GRACE:
            return AT_LEDGE
        if last == NULL or not is_steep_mesh(last):
            scramble[0] = Scramble(self.path_count, -1, y, y)
        if not is_steep_mesh(best):
            if scramble.climb >= 0 and start_y > scramble.lowest + MESH_STEP:
                return self._go_back(scramble.climb, best, AT_STEEP)
            return AT_STEEP if best.near > ON_MESH and best.rise > HAIR and self._is_too_steep(best, y) else WHOLE_LINE

        if scramble.first > 0 and end_y < scramble.start_y - ledge:
            return self._go_back(scramble.first, best, AT_LEDGE)
        scramble.lowest = min(scramble.lowest, start_y, end_y)
        if best.rise <= HAIR and end_y <= scramble.lowest + GRACE:
            scramble.climb = -1
        elif scramble.climb < 0:
            scramble.climb = self.path_count
        if scramble.climb < 0:
            return WHOLE_LINE
        cdef double began = self.path[scramble.climb].start if scramble.climb < self.path_count else best.start
        # A climb that the line ends on is refused too, or short walks would get up any face.
        cdef double furthest = min(began + LONGEST_CLIMB, self.line.length)
        if max(start_y, end_y) > scramble.lowest + MESH_STEP or best.end >= furthest:
            return self._go_back(scramble.climb, best, AT_STEEP)
        return WHOLE_LINE

    cdef Ending _go_back(self, int index, Stretch* best, Ending ending) noexcept:
        if index < self.path_count:
            best[0], self.path_count = self.path[index], index
        return ending

    cdef inline int _tread(self, const Stretch* stretch) except -1:
        cdef Stretch* last = self.path + self.path_count - 1 if self.path_count else NULL
        if (
            last != NULL
            and last.y == stretch.y
            and last.near == stretch.near
            and last.rise == stretch.rise
            and last.rise_across == stretch.rise_across
        ):
            last.end = stretch.end
            return 0
        reserve(<void**>&self.path, &self.path_capacity, self.path_count + 1, sizeof(Stretch))
        self.path[self.path_count] = stretch[0]
        self.path_count += 1
        return 0


cdef inline bint is_steep(const Stretch* stretch) noexcept:
    return stretch.rise * stretch.rise + stretch.rise_across * stretch.rise_across > 1 + GRACE


cdef inline bint is_above(const Stretch* a, const Stretch* b, double u) noexcept:
    """Whether `a` is the higher just after `u`."""
    cdef double lead = height_at(a, u) - height_at(b, u)
    return lead > GRACE or (lead >= -GRACE and a.rise > b.rise + HAIR)


cdef inline double overtaken_at(const Stretch* trodden, const Stretch* other, double u) noexcept:
    """Where `other` comes up through the surface that the feet are on."""
    cdef double lead = height_at(trodden, u) - height_at(other, u)
    if lead <= 0 or other.rise <= trodden.rise + HAIR:
        return 1e300
    return u + max(2 * HAIR, lead / (other.rise - trodden.rise))
