"""Tracks of the things that can move, and when any two will meet."""

cimport cython
from libc.math cimport ceil, fabs, isinf, sqrt
from libc.stdlib cimport free, malloc, qsort
from libc.string cimport memcpy

from world._buffer cimport reserve
from world._crowd_cells cimport Cell, Cells, cell_at, enter_cell, free_cells, grow_cells, leave_cell
from world._figures cimport GRACE, floor_int
from world._roots cimport add_square, roots, value_at
from world._spatial cimport require_in_reach
from world._track_packing cimport FIGURES

cdef double CELL = 8
cdef double TICKS_PER_SECOND = 1e7
cdef double NEVER = 1e300

cdef struct Stretch:
    double start, end
    double at[3]
    double velocity[3]
    double acceleration[3]

cdef struct Track:
    long long start_ticks
    Stretch* stretches
    int count, kind, meets_kinds
    double reach, height, west, south, east, north
    unsigned long long visit

# Two tracks followed together, a span at a time. Within a span, neither changes its stretch.
cdef struct Pair:
    const Stretch* stretch[2]
    const Stretch* past_last[2]
    double offset[2]
    double start, end
    double apart[3][3]


@cython.final
cdef class Member:
    cdef str name
    cdef Track track
    # The keys of the cells that it covers, in order once they are all there.
    cdef long long* cells
    cdef int cell_count, cell_capacity

    def __dealloc__(self):
        free(self.track.stretches)
        free(self.cells)

    cdef int note_cell(self, long long key) except -1:
        # Neighbouring pieces of a track mostly share their cells.
        cdef int i
        for i in range(max(0, self.cell_count - 8), self.cell_count):
            if self.cells[i] == key:
                return 0
        reserve(<void**>&self.cells, &self.cell_capacity, self.cell_count + 1, sizeof(long long))
        self.cells[self.cell_count] = key
        self.cell_count += 1
        return 0

    cdef void order_cells(self) noexcept:
        cdef int i, kept = 1
        qsort(self.cells, self.cell_count, sizeof(long long), compare_keys)
        for i in range(1, self.cell_count):
            if self.cells[i] != self.cells[kept - 1]:
                self.cells[kept] = self.cells[i]
                kept += 1
        self.cell_count = kept

    cdef void swap(self, Member other) noexcept:
        self.track, other.track = other.track, self.track
        self.cells, other.cells = other.cells, self.cells
        self.cell_count, other.cell_count = other.cell_count, self.cell_count
        self.cell_capacity, other.cell_capacity = other.cell_capacity, self.cell_capacity


@cython.final
cdef class Crowd:
    cdef dict members
    cdef Cells cells
    cdef unsigned long long visit

    def __cinit__(self):
        self.members = {}
        grow_cells(&self.cells)

    def __dealloc__(self):
        free_cells(&self.cells)

    def add(
        self, str thing not None, long long start_ticks, stretches, double reach, double height,
        int kind=0, int meets_kinds=0,
    ):
        if not 0 <= reach < 1024:
            raise ValueError("a track's reach must be within bounds")
        cdef Member fresh = follower_of(start_ticks, stretches), member = self.members.get(thing)
        fresh.track.kind, fresh.track.meets_kinds = kind, meets_kinds
        fresh.track.reach, fresh.track.height = reach, height
        cdef int i
        for i in range(fresh.track.count):
            cover(fresh, fresh.track.stretches + i)
        fresh.order_cells()
        if member is None:
            member = self.members[thing] = Member.__new__(Member)
            member.name = thing
        member.swap(fresh)
        self.move(member, fresh.cells, fresh.cell_count)

    def remove(self, str thing not None):
        cdef Member member = self.members.pop(thing, None)
        cdef int i
        for i in range(member.cell_count if member is not None else 0):
            leave_cell(&self.cells, member.cells[i], <void*>member)

    cdef int move(self, Member member, const long long* left, int left_count) except -1:
        """A new track mostly covers the cells that the last did, and those are not touched."""
        cdef int old = 0, new = 0
        while old < left_count or new < member.cell_count:
            if new == member.cell_count or (old < left_count and left[old] < member.cells[new]):
                leave_cell(&self.cells, left[old], <void*>member)
                old += 1
            elif old == left_count or member.cells[new] < left[old]:
                enter_cell(&self.cells, member.cells[new], <void*>member)
                new += 1
            else:
                old, new = old + 1, new + 1
        return 0

    def near(self, double west, double south, double east, double north, int kinds=0):
        require_in_reach(west, south)
        require_in_reach(east, north)
        cdef set found = set()
        cdef Cell* cell
        cdef const Track* track
        cdef int column, row, i
        for row in range(floor_int(south / CELL), floor_int(north / CELL) + 1):
            for column in range(floor_int(west / CELL), floor_int(east / CELL) + 1):
                cell = cell_at(&self.cells, key_of(column, row))
                for i in range(cell.count):
                    track = &(<Member>cell.members[i]).track
                    if kinds and not kinds & track.kind:
                        continue
                    if track.west <= east and west <= track.east and track.south <= north and south <= track.north:
                        found.add((<Member>cell.members[i]).name)
        return sorted(found)

    def next_meeting(self, str thing not None, long long after_ticks):
        cdef Member member = self.members[thing], partner = None, candidate
        cdef Track* own = &member.track
        cdef Track* other
        cdef double soonest = NEVER, ticks
        cdef Cell* cell
        cdef int covered, i
        self.visit += 1
        own.visit = self.visit
        for covered in range(member.cell_count):
            cell = cell_at(&self.cells, member.cells[covered])
            for i in range(cell.count):
                other = &(<Member>cell.members[i]).track
                if other.visit == self.visit or not may_meet(own, other):
                    continue
                other.visit = self.visit
                ticks = meeting(own, other, after_ticks)
                if ticks == NEVER:
                    continue
                ticks, candidate = ceil(ticks * TICKS_PER_SECOND), <Member>cell.members[i]
                if ticks < soonest or (ticks == soonest and candidate.name < partner.name):
                    soonest, partner = ticks, candidate
        return None if partner is None else (after_ticks + <long long>soonest, partner.name)


def range_crossing(tuple first not None, tuple second not None, double distance, long long after_ticks):
    cdef Member a = follower_of(first[0], first[1]), b = follower_of(second[0], second[1])
    cdef Pair pair = pair_of(&a.track, &b.track, after_ticks)
    cdef double gap[5]
    cdef double times[4]
    cdef int axis
    while next_span(&pair):
        gap[0], gap[1], gap[2], gap[3], gap[4] = -distance * distance, 0, 0, 0, 0
        for axis in range(3):
            add_square(gap, 1, pair.apart[axis][0], pair.apart[axis][1], pair.apart[axis][2])
        if roots(gap, 4, 0, pair.end - pair.start, times):
            return after_ticks + <long long>ceil((pair.start + times[0]) * TICKS_PER_SECOND)
    return None


cdef Member follower_of(long long start_ticks, stretches):
    cdef bint is_packed = type(stretches) is bytes
    cdef int count = len(stretches) // (FIGURES * sizeof(double)) if is_packed else len(stretches), i, axis
    if not count:
        raise ValueError("a track needs a stretch")
    cdef Member member = Member.__new__(Member)
    member.track = Track(
        start_ticks, <Stretch*>malloc(count * sizeof(Stretch)), count, 0, 0, 0, 0, NEVER, NEVER, -NEVER, -NEVER, 0
    )
    if member.track.stretches == NULL:
        raise MemoryError()
    cdef Stretch* stretch
    cdef double given[FIGURES]
    for i in range(count):
        stretch = member.track.stretches + i
        if is_packed:
            memcpy(given, <const char*><bytes>stretches + i * sizeof(given), sizeof(given))
        else:
            read_figures(tuple(stretches[i]), given)
        stretch.start, stretch.end = member.track.stretches[i - 1].end if i else 0, given[0]
        for axis in range(3):
            stretch.at[axis], stretch.velocity[axis] = given[1 + axis], given[4 + axis]
            stretch.acceleration[axis] = given[7 + axis]
    return member


cdef int read_figures(tuple stretch, double* figures) except -1:
    if len(stretch) != FIGURES:
        raise ValueError("a stretch has ten figures")
    cdef int i
    for i in range(FIGURES):
        figures[i] = stretch[i]
    return 0


cdef inline long long key_of(int column, int row) noexcept:
    return <long long>row * 1000003 + column


cdef int compare_keys(const void* a, const void* b) noexcept nogil:
    cdef long long first = (<const long long*>a)[0], second = (<const long long*>b)[0]
    return (first > second) - (first < second)


cdef int cover(Member member, const Stretch* stretch) except -1:
    """Adds the cells within reach of a stretch, which is a straight line when seen from above."""
    cdef Track* track = &member.track
    cdef double seconds = 0 if isinf(stretch.end) else stretch.end - stretch.start
    cdef double x = stretch.at[0], z = stretch.at[2]
    cdef double run_x = (stretch.velocity[0] + stretch.acceleration[0] * seconds / 2) * seconds
    cdef double run_z = (stretch.velocity[2] + stretch.acceleration[2] * seconds / 2) * seconds
    require_in_reach(x, z)
    require_in_reach(x + run_x, z + run_z)
    cdef int pieces = 1 + <int>(sqrt(run_x * run_x + run_z * run_z) / CELL), i, column, row
    cdef double west, south, east, north
    for i in range(pieces):
        west, south = x + run_x * (i + (run_x < 0)) / pieces, z + run_z * (i + (run_z < 0)) / pieces
        east, north = west + fabs(run_x) / pieces + track.reach, south + fabs(run_z) / pieces + track.reach
        west, south = west - track.reach, south - track.reach
        track.west, track.south = min(track.west, west), min(track.south, south)
        track.east, track.north = max(track.east, east), max(track.north, north)
        for row in range(floor_int(south / CELL), floor_int(north / CELL) + 1):
            for column in range(floor_int(west / CELL), floor_int(east / CELL) + 1):
                member.note_cell(key_of(column, row))
    return 0


cdef inline bint may_meet(const Track* a, const Track* b) noexcept:
    return (
        a.west <= b.east and b.west <= a.east and a.south <= b.north and b.south <= a.north
        and (a.meets_kinds & b.kind or b.meets_kinds & a.kind)
    )


cdef double meeting(const Track* a, const Track* b, long long after_ticks) noexcept:
    """Seconds from `after_ticks` until two tracks come to overlap, while both go on as they are."""
    cdef Pair pair = pair_of(a, b, after_ticks)
    cdef bint overlapping = True
    cdef double found
    while next_span(&pair):
        found = overlap_begins(pair.apart, a, b, pair.end - pair.start, pair.start == 0, &overlapping)
        if found != NEVER:
            return pair.start + found
    return NEVER


cdef inline Pair pair_of(const Track* a, const Track* b, long long after_ticks) noexcept:
    cdef Pair pair
    pair.stretch[0], pair.past_last[0] = a.stretches, a.stretches + a.count
    pair.stretch[1], pair.past_last[1] = b.stretches, b.stretches + b.count
    pair.offset[0] = (after_ticks - a.start_ticks) / TICKS_PER_SECOND
    pair.offset[1] = (after_ticks - b.start_ticks) / TICKS_PER_SECOND
    pair.end = 0
    return pair


cdef inline bint next_span(Pair* pair) noexcept:
    """False once either track has ended, or both stand still for good."""
    cdef int i, axis
    pair.start = pair.end
    for i in range(2):
        while pair.stretch[i] < pair.past_last[i] and pair.stretch[i].end - pair.offset[i] <= pair.start:
            pair.stretch[i] += 1
        if pair.stretch[i] == pair.past_last[i]:
            return False
    pair.end = min(pair.stretch[0].end - pair.offset[0], pair.stretch[1].end - pair.offset[1])
    for axis in range(3):
        pair.apart[axis][0] = pair.apart[axis][1] = pair.apart[axis][2] = 0
        for i in range(2):
            add_motion(
                pair.apart[axis], 1 - 2 * i, pair.stretch[i], axis, pair.start + pair.offset[i] - pair.stretch[i].start
            )
    return not isinf(pair.end)


cdef inline void add_motion(double* terms, double sign, const Stretch* stretch, int axis, double elapsed) noexcept:
    cdef double velocity = stretch.velocity[axis], acceleration = stretch.acceleration[axis]
    terms[0] += sign * (stretch.at[axis] + (velocity + acceleration * elapsed / 2) * elapsed)
    terms[1] += sign * (velocity + acceleration * elapsed)
    terms[2] += sign * acceleration / 2


cdef double overlap_begins(
    double[3][3] apart, const Track* a, const Track* b, double seconds, bint is_first, bint* overlapping
) noexcept:
    """Overlap is three polynomials being negative at once, so it can only begin at a root of one of them."""
    cdef double reach = a.reach + b.reach
    cdef int axis
    for axis in range(0, 3, 2):
        if fabs(apart[axis][0]) - (fabs(apart[axis][1]) + fabs(apart[axis][2]) * seconds) * seconds > reach:
            overlapping[0] = False
            return NEVER
    cdef double level[5]
    cdef double over[3]
    cdef double under[3]
    cdef double times[9]
    level[0], level[1], level[2], level[3], level[4] = -reach * reach, 0, 0, 0, 0
    add_square(level, 1, apart[0][0], apart[0][1], apart[0][2])
    add_square(level, 1, apart[2][0], apart[2][1], apart[2][2])
    # A thing that rests exactly on another's top is not in it.
    over[0], over[1], over[2] = apart[1][0] - b.height + 2 * GRACE, apart[1][1], apart[1][2]
    under[0], under[1], under[2] = -apart[1][0] - a.height + 2 * GRACE, -apart[1][1], -apart[1][2]
    if is_first:
        # Two that have only just met count as overlapping, whichever way the last digit fell.
        overlapping[0] = level[0] < 2 * reach * GRACE and over[0] < GRACE and under[0] < GRACE

    cdef int count = roots(level, 4, 0, seconds, times), i, j
    count += roots(over, 2, 0, seconds, times + count)
    count += roots(under, 2, 0, seconds, times + count)
    times[count] = seconds
    cdef double start = 0, middle
    cdef bint inside
    for i in range(count + 1):
        for j in range(i + 1, count):
            if times[j] < times[i]:
                times[i], times[j] = times[j], times[i]
        if is_first and times[i] < 1e-5 and overlapping[0]:
            start = times[i]
            continue
        middle = (start + times[i]) / 2
        inside = value_at(level, 4, middle) < 0 and value_at(over, 2, middle) < 0 and value_at(under, 2, middle) < 0
        if inside and not overlapping[0]:
            return start
        overlapping[0], start = inside, times[i]
    return NEVER
