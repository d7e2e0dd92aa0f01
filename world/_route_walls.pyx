"""The sides of the tall solids that a search has met. Most edges that fail cross one, and need no sweep to say so."""

cimport cython
from libc.math cimport fabs
from libc.stdlib cimport free

from world._buffer cimport reserve
from world._figures cimport CLEARANCE, GRID, STEP, cell_under
from world._route_table cimport Slot, cell_key, slot_for, value_of

# Anything less far above the feet might be a tread of a steep flight, which only a sweep can judge.
cdef double TALL = 2.2
cdef double SURELY_TOO_NEAR = CLEARANCE - 0.002


@cython.final
cdef class Walls:
    def __dealloc__(self):
        free(self.sides)
        free(self.first_in_cell.slots)

    cdef int add(self, const Outline* outline, double bottom, double top) except -1:
        """Enters each side, in pieces, in the cells that it crosses. Returns how many entries that took."""
        cdef int before = self.count, i, following, pieces, piece, column, row, listed
        cdef double x, z, east, north
        cdef Slot* slot
        for i in range(outline.corners if top - bottom > TALL else 0):
            following = (i + 1) % outline.corners
            east, north = outline.x[following] - outline.x[i], outline.z[following] - outline.z[i]
            pieces = 1 + <int>(max(fabs(east), fabs(north)) / GRID)
            east, north = east / pieces, north / pieces
            for piece in range(pieces):
                x, z = outline.x[i] + east * piece, outline.z[i] + north * piece
                for row in range(cell_under(min(z, z + north)), cell_under(max(z, z + north)) + 1):
                    for column in range(cell_under(min(x, x + east)), cell_under(max(x, x + east)) + 1):
                        reserve(<void**>&self.sides, &self.capacity, self.count + 1, sizeof(Side))
                        slot = slot_for(&self.first_in_cell, cell_key(column, row))
                        listed = self.sides[slot.value - 1].count if slot.value else 0
                        self.sides[self.count] = Side(x, z, east, north, bottom, top, slot.value, listed + 1)
                        self.count += 1
                        slot.value = self.count
        return self.count - before

    cdef bint bar(
        self, double x, double z, double to_x, double to_z, double lowest, double highest, long* work
    ) noexcept:
        """Whether a wall is surely in the way of a short walk whose feet keep between two heights."""
        cdef int column, row, number
        cdef const Side* side
        cdef bint is_level
        work[0] += 1
        for row in range(cell_under(min(z, to_z)), cell_under(max(z, to_z)) + 1):
            for column in range(cell_under(min(x, to_x)), cell_under(max(x, to_x)) + 1):
                number = value_of(&self.first_in_cell, cell_key(column, row))
                # The whole cell is counted, so that the work does not depend on the order of loading.
                work[0] += self.sides[number - 1].count // 16 if number else 0
                while number:
                    side = self.sides + number - 1
                    number = side.next
                    is_level = (side.bottom < lowest + STEP) & (side.top > highest + TALL)
                    if is_level & meets(side, x, z, to_x - x, to_z - z):
                        return True
        return False


cdef inline bint meets(const Side* side, double x, double z, double east, double north) noexcept:
    """Whether a walk crosses a side, or brushes the point where the side starts."""
    cdef double from_x = side.x - x, from_z = side.z - z, squared = east * east + north * north
    cdef double left = east * from_z - north * from_x, turn = east * side.north - north * side.east
    cdef double ahead = from_x * side.north - from_z * side.east, along = east * from_x + north * from_z
    cdef bint crosses = max(left * (left + turn), ahead * (ahead - turn)) < 0
    return crosses | (max(left * left - SURELY_TOO_NEAR ** 2 * squared, along * (along - squared)) < 0)
