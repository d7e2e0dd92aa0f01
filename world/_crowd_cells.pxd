"""Who is in each cell of a crowd: a hash table that holds only the cells with somebody in them."""

from libc.stdlib cimport calloc, free

from world._buffer cimport reserve

# It only borrows its members. With none, its place in the table is free.
cdef struct Cell:
    long long key
    void** members
    int count, capacity

cdef struct Cells:
    Cell* places
    size_t count, capacity


cdef inline size_t home_of(const Cells* cells, long long key) noexcept:
    return ((<unsigned long long>key * 0x9E3779B97F4A7C15ULL) >> 32) & (cells.capacity - 1)


cdef inline Cell* cell_at(const Cells* cells, long long key) noexcept:
    """Or else the free place where it would go."""
    cdef size_t i = home_of(cells, key)
    while cells.places[i].count and cells.places[i].key != key:
        i = (i + 1) & (cells.capacity - 1)
    return cells.places + i


cdef inline int grow_cells(Cells* cells) except -1:
    cdef Cells larger = Cells(NULL, cells.count, 2 * cells.capacity if cells.capacity else 64)
    larger.places = <Cell*>calloc(larger.capacity, sizeof(Cell))
    if larger.places == NULL:
        raise MemoryError()
    cdef size_t i
    for i in range(cells.capacity):
        if cells.places[i].count:
            cell_at(&larger, cells.places[i].key)[0] = cells.places[i]
    free(cells.places)
    cells[0] = larger
    return 0


cdef inline void free_cells(Cells* cells) noexcept:
    cdef size_t i
    for i in range(cells.capacity):
        free(cells.places[i].members)
    free(cells.places)


cdef inline int enter_cell(Cells* cells, long long key, void* member) except -1:
    if 2 * cells.count >= cells.capacity:
        grow_cells(cells)
    cdef Cell* cell = cell_at(cells, key)
    reserve(<void**>&cell.members, &cell.capacity, cell.count + 1, sizeof(void*))
    cells.count += not cell.count
    cell.key, cell.members[cell.count] = key, member
    cell.count += 1
    return 0


cdef inline void leave_cell(Cells* cells, long long key, void* member) noexcept:
    cdef Cell* cell = cell_at(cells, key)
    cdef int i
    for i in range(cell.count):
        if cell.members[i] == member:
            cell.count -= 1
            cell.members[i] = cell.members[cell.count]
            if not cell.count:
                vacate(cells, cell - cells.places)
            return


cdef inline void vacate(Cells* cells, size_t gap) noexcept:
    """Later cells move back, so that no free place lies between one and its home."""
    cdef size_t mask = cells.capacity - 1, i = (gap + 1) & mask
    free(cells.places[gap].members)
    while cells.places[i].count:
        if (i - home_of(cells, cells.places[i].key)) & mask >= (i - gap) & mask:
            cells.places[gap] = cells.places[i]
            gap = i
        i = (i + 1) & mask
    cells.places[gap] = Cell(0, NULL, 0, 0)
    cells.count -= 1
