"""The upkeep of a space's directory: its pages of tiles, and each tile's lists of solids."""

from libc.stdlib cimport calloc, free
from libc.string cimport memmove

from world._buffer cimport reserve
from world._figures cimport CELLS
from world._spatial cimport PAGE, PAGES, Cell, Solid, Space, Tile, cell_of
from world._tops cimport Top, shade_of, tops_of


cdef inline Tile** page_of(Space space, int chunk_x, int chunk_z) except NULL:
    cdef long x = <long>chunk_x + PAGE * PAGES // 2, z = <long>chunk_z + PAGE * PAGES // 2
    if not (0 <= x < PAGE * PAGES and 0 <= z < PAGE * PAGES):
        raise ValueError(f"chunk ({chunk_x}, {chunk_z}) is outside the world")
    return &space.pages[(z >> 5) * PAGES + (x >> 5)]


cdef inline void free_if_unused(Tile** page) noexcept:
    """Otherwise every place that anybody had visited would keep its page."""
    cdef int i
    for i in range(PAGE * PAGE):
        if page[0][i].heights != NULL or page[0][i].cells != NULL:
            return
    free(page[0])
    page[0] = NULL


cdef inline int enter(Tile* tile, int column, int row, int index, Top top) except -1:
    if tile.cells == NULL:
        tile.cells = <Cell*>calloc(CELLS * CELLS, sizeof(Cell) + sizeof(unsigned short))
        if tile.cells == NULL:
            raise MemoryError()
    cdef Cell* cell = cell_of(tile, column, row)
    if cell.count == cell.capacity:
        reserve(<void**>&cell.solids, &cell.capacity, cell.count + 1, sizeof(int) + sizeof(Top))
        memmove(tops_of(cell), cell.solids + cell.count, cell.count * sizeof(Top))
    cell.solids[cell.count] = index
    tops_of(cell)[cell.count] = top
    shade_of(tile, cell)[0] |= top.squares.inside | top.squares.rim
    cell.count += 1
    tile.listings += 1
    return 0


cdef inline void strike(Tile* tile, int column, int row, const Solid* solids, int thing) noexcept:
    """All of a thing's solids, in one pass: a cell can list thousands."""
    cdef Cell* cell = cell_of(tile, column, row)
    if cell == NULL:
        return
    cdef Top* tops = tops_of(cell)
    cdef unsigned short shade = 0
    cdef int i, count = cell.count
    for i in reversed(range(cell.count)):
        if solids[cell.solids[i]].thing == thing:
            count -= 1
            cell.solids[i], tops[i] = cell.solids[count], tops[count]
    if count == cell.count:
        return
    tile.listings -= cell.count - count
    cell.count = count
    for i in range(count):
        shade |= tops[i].squares.inside | tops[i].squares.rim
        # It can only have shrunk.
        if shade == shade_of(tile, cell)[0]:
            break
    shade_of(tile, cell)[0] = shade
    if tile.listings == 0:
        free_cells(tile)


cdef inline void free_cells(Tile* tile) noexcept:
    cdef int i
    if tile.cells != NULL:
        for i in range(CELLS * CELLS):
            free(tile.cells[i].solids)
        free(tile.cells)
        tile.cells = NULL
