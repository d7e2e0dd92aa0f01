"""Patches of dry and gentle ground, where feet need not be followed from one triangle to the next."""

from world._figures cimport CELLS, GRACE, POINTS, SEA_LEVEL, SPACING, cell_under
from world._line cimport Interval, Line
from world._spatial cimport ready_tile


cdef enum:
    PATCH = 4  # Squares of the heightmap along the side of a patch, which is two cells.
    REMEMBERED = 32  # Patches each way. One further off takes another's place.

cdef struct Patch:
    int column, row
    bint is_read
    Interval heights  # Endless unless it is all dry and gentle.

cdef struct Patches:
    Patch at[REMEMBERED * REMEMBERED]


cdef inline int find_heights(Patches* patches, Line line, Interval* heights) except -1:
    """Bounds the ground under a line that has been aimed. The bounds are endless if any might be wet or steep."""
    cdef int count = 1 + abs(cell_under(line.x + line.east * line.length) - line.cells[0]), i, column, row
    count += abs(cell_under(line.z + line.north * line.length) - line.cells[1])
    cdef Patch* patch
    heights[0] = Interval(1e300, -1e300)
    for i in range(count):
        column, row = line.cells[2 * i] >> 1, line.cells[2 * i + 1] >> 1
        patch = patches.at + (row & (REMEMBERED - 1)) * REMEMBERED + (column & (REMEMBERED - 1))
        if not patch.is_read or patch.column != column or patch.row != row:
            patch[0] = Patch(
                column, row, True,
                heights_in(ready_tile(line.space, column >> 4, row >> 4, False).heights, column, row),
            )
        heights[0] = Interval(min(heights.start, patch.heights.start), max(heights.end, patch.heights.end))
        if heights.end == 1e300:
            break
    return 0


cdef inline Interval heights_in(const double* heightmap, int column, int row) noexcept:
    cdef const double* south = heightmap + ((row & (CELLS // 2 - 1)) * POINTS + (column & (CELLS // 2 - 1))) * PATCH
    cdef double lowest = 1e300, highest = -1e300, steepest = 0, sw, se, nw, ne
    cdef int i, j
    for j in range(PATCH + 1):
        for i in range(PATCH + 1):
            lowest, highest = min(lowest, south[j * POINTS + i]), max(highest, south[j * POINTS + i])
    # Half a square's width up, both ways at once, is still gentle.
    for _ in range(PATCH if highest - lowest > SPACING / 2 else 0):
        for i in range(PATCH):
            sw, se, nw, ne = south[i], south[i + 1], south[POINTS + i], south[POINTS + i + 1]
            steepest = max(steepest, (se - sw) ** 2 + (ne - se) ** 2, (nw - sw) ** 2 + (ne - nw) ** 2)
        south += POINTS
    if lowest <= SEA_LEVEL + 2 * GRACE or steepest > SPACING * SPACING:
        return Interval(-1e300, 1e300)
    return Interval(lowest, highest)
