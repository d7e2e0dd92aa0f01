"""Tracks of the things that can move, and when any two will meet."""

cimport cython
from libc.limits cimport INT_MAX
from libc.math cimport ceil, fabs, isinf, sqrt
from libc.stdlib cimport free, malloc, qsort, realloc
from libc.string cimport memcpy

from world._buffer cimport reserve
from world._crowd_cells cimport Cell, Cells, cell_at, enter_cell, free_cells, grow_cells, leave_cell
from world._figures cimport GRACE, floor_int
from world._roots cimport add_square, roots, value_at
from world._spatial cimport require_in_reach
from world._track_packing cimport FIGURES

cdef double CELL = 8, LARGE_CELL = 128
# A track that covers more is listed in large cells. A long, wide one would otherwise take a megabyte.
cdef int MOST_CELLS = 192
cdef long long LARGE_KEYS = 1LL << 50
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

cdef struct Box:
    double west, south, east, north

# A rectangle of cells, its edges included.
cdef struct Block:
    int west, south, east, north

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
    cdef bint is_large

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
        cdef void* fitted = realloc(self.cells, kept * sizeof(long long)) if self.is_large else NULL
        if fitted != NULL:
            self.cells, self.cell_capacity = <long long*>fitted, kept

    cdef void swap(self, Member other) noexcept:
        self.track, other.track = other.track, self.track
        self.cells, other.cells = other.cells, self.cells
        self.cell_count, other.cell_count = other.cell_count, self.cell_count
        self.cell_capacity, other.cell_capacity = other.cell_capacity, self.cell_capacity
        self.is_large, other.is_large = other.is_large, self.is_large


@cython.final
cdef class Crowd:
    cdef dict members
    cdef Cells cells
    cdef unsigned long long visit
    cdef int large_count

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
        if not cover(fresh, &fresh.track, False, MOST_CELLS):
            fresh.cell_count, fresh.is_large = 0, True
            cover(fresh, &fresh.track, True, INT_MAX)
        fresh.order_cells()
        if member is None:
            member = self.members[thing] = Member.__new__(Member)
            member.name = thing
        self.large_count += fresh.is_large - member.is_large
        member.swap(fresh)
        self.move(member, fresh.cells, fresh.cell_count)

    def remove(self, str thing not None):
        cdef Member member = self.members.pop(thing, None)
        if member is None:
            return
        self.large_count -= member.is_large
        cdef int i
        for i in range(member.cell_count):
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
        self.gather(found, Box(west, south, east, north), kinds, False)
        if self.large_count:
            self.gather(found, Box(west, south, east, north), kinds, True)
        return sorted(found)

    cdef int gather(self, set found, Box box, int kinds, bint large) except -1:
        cdef Block block = block_under(box, large), small = block_under(box, False)
        cdef Cell* cell
        cdef Track* track
        cdef int column, row, i
        self.visit += 1
        for row in range(block.south, block.north + 1):
            for column in range(block.west, block.east + 1):
                cell = cell_at(&self.cells, key_of(column, row, large))
                for i in range(cell.count):
                    track = &(<Member>cell.members[i]).track
                    if track.visit == self.visit or (kinds and not kinds & track.kind):
                        continue
                    track.visit = self.visit
                    if (
                        track.west <= box.east and box.west <= track.east
                        and track.south <= box.north and box.south <= track.north
                        and (not large or passes_through(track, small))
                    ):
                        found.add((<Member>cell.members[i]).name)
        return 0

    def next_meeting(self, str thing not None, long long after_ticks):
        cdef Member member = self.members[thing], partner = None, candidate, unlisted = None
        cdef Track* own = &member.track
        cdef Track* other
        cdef double soonest = NEVER, ticks
        cdef Cell* cell
        cdef int covered, i, listed = member.cell_count
        if self.large_count:
            # Its cells of the other size.
            unlisted = Member.__new__(Member)
            cover(unlisted, own, not member.is_large, INT_MAX)
        self.visit += 1
        own.visit = self.visit
        for covered in range(listed + (0 if unlisted is None else unlisted.cell_count)):
            cell = cell_at(&self.cells, member.cells[covered] if covered < listed else unlisted.cells[covered - listed])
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


cdef inline long long key_of(int column, int row, bint large) noexcept:
    return <long long>row * 1000003 + column + (LARGE_KEYS if large else 0)


cdef inline Block block_under(Box box, bint large) noexcept:
    cdef double side = LARGE_CELL if large else CELL
    return Block(
        floor_int(box.west / side), floor_int(box.south / side), floor_int(box.east / side), floor_int(box.north / side)
    )


cdef int compare_keys(const void* a, const void* b) noexcept nogil:
    cdef long long first = (<const long long*>a)[0], second = (<const long long*>b)[0]
    return (first > second) - (first < second)


cdef inline int pieces_of(const Stretch* stretch, double* run) except -1:
    """A stretch is a straight line when seen from above. `run` is given how far it goes east and north."""
    cdef double seconds = 0 if isinf(stretch.end) else stretch.end - stretch.start
    run[0] = (stretch.velocity[0] + stretch.acceleration[0] * seconds / 2) * seconds
    run[1] = (stretch.velocity[2] + stretch.acceleration[2] * seconds / 2) * seconds
    require_in_reach(stretch.at[0], stretch.at[2])
    require_in_reach(stretch.at[0] + run[0], stretch.at[2] + run[1])
    return 1 + <int>(sqrt(run[0] * run[0] + run[1] * run[1]) / CELL)


cdef inline Box round_piece(const Stretch* stretch, const double* run, int piece, int pieces, double reach) noexcept:
    cdef double west = stretch.at[0] + run[0] * (piece + (run[0] < 0)) / pieces
    cdef double south = stretch.at[2] + run[1] * (piece + (run[1] < 0)) / pieces
    return Box(west - reach, south - reach, west + fabs(run[0]) / pieces + reach, south + fabs(run[1]) / pieces + reach)


cdef bint cover(Member member, Track* track, bint large, int most) except -1:
    """Notes the cells within reach of a track, and its bounds. False if it gave up, having noted more than `most`."""
    cdef double run[2]
    cdef Box box
    cdef Block block, last = Block(1, 1, 0, 0)
    cdef int stretch, piece, pieces, column, row
    for stretch in range(track.count):
        pieces = pieces_of(track.stretches + stretch, run)
        for piece in range(pieces):
            box = round_piece(track.stretches + stretch, run, piece, pieces, track.reach)
            track.west, track.south = min(track.west, box.west), min(track.south, box.south)
            track.east, track.north = max(track.east, box.east), max(track.north, box.north)
            block = block_under(box, large)
            for row in range(block.south, block.north + 1):
                for column in range(block.west, block.east + 1):
                    if not (last.west <= column <= last.east and last.south <= row <= last.north):
                        member.note_cell(key_of(column, row, large))
            if member.cell_count > most:
                return False
            last = block
    return True


cdef bint passes_through(const Track* track, Block small) except -1:
    """Whether it would be listed in any of these small cells."""
    cdef double run[2]
    cdef Block own
    cdef int stretch, piece, pieces
    for stretch in range(track.count):
        pieces = pieces_of(track.stretches + stretch, run)
        for piece in range(pieces):
            own = block_under(round_piece(track.stretches + stretch, run, piece, pieces, track.reach), False)
            if (
                own.west <= small.east and small.west <= own.east
                and own.south <= small.north and small.south <= own.north
            ):
                return True
    return False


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
