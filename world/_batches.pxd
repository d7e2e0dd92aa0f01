"""Many points at once, on the chunks in memory. Nothing here needs the GIL.

Another thread may write to the points meanwhile, so one that is read again chooses only within its tile.
"""

from world._figures cimport POINTS, SPACING, cell_under, chunk_under, floor_int
from world._spatial cimport DIRECTORY_REACH, PAGE, PAGES, Cell, Space, Tile, cell_of, is_in_reach, slope_in
from world._tops cimport is_shaded, surface_in, tops_of
from world._vectors cimport BLOCK, drape_by_fours, prefetch, vectors_are_on


cdef inline Py_ssize_t answer_run(
    Space space, int width, const double* points, Py_ssize_t count, double* out
) noexcept nogil:
    """The ground under pairs or the surface for triples, up to one that is out of reach or not in memory."""
    cdef Py_ssize_t done = 0
    cdef int answered = BLOCK
    while answered == BLOCK:
        if width == 2:
            answered = ground_block(space, points + 2 * done, min(count - done, BLOCK), out + done)
        else:
            answered = surface_block(space, points + 3 * done, min(count - done, BLOCK), out + done)
        done += answered
    return done


cdef inline int ground_block(Space space, const double* points, int count, double* out) noexcept nogil:
    cdef const Tile* tiles[BLOCK]
    cdef int first = 0, i
    cdef double x, z
    if vectors_are_on:
        first = drape_by_fours(<char**>space.pages, sizeof(Tile), DIRECTORY_REACH, points, count, out)
    for i in range(first, count):
        x, z = points[2 * i], points[2 * i + 1]
        tiles[i] = loaded_tile(space, chunk_under(x), chunk_under(z)) if is_in_reach(x, z) else NULL
        if tiles[i] == NULL:
            count = i
            break
        prefetch_ground(tiles[i], x, z)
    for i in range(first, count):
        out[i] = slope_in(tiles[i], points[2 * i], points[2 * i + 1]).y
    return count


cdef inline int surface_block(Space space, const double* points, int count, double* out) noexcept nogil:
    cdef const Tile* tiles[BLOCK]
    cdef const Cell* cells[BLOCK]
    cdef int shaded[BLOCK]
    cdef int shaded_count = 0, i
    cdef double x, z
    cdef const double* point
    for i in range(count):
        x, z = points[3 * i], points[3 * i + 2]
        tiles[i] = loaded_tile(space, chunk_under(x), chunk_under(z)) if is_in_reach(x, z) else NULL
        if tiles[i] == NULL or not tiles[i].has_all_solids:
            count = i
            break
        prefetch_ground(tiles[i], x, z)
        cells[i] = cell_of(tiles[i], cell_under(x), cell_under(z))
        shaded[shaded_count] = i
        shaded_count += is_shaded(tiles[i], x, z)
    for i in range(shaded_count):
        prefetch(tops_of(cells[shaded[i]]))
    for i in range(count):
        out[i] = slope_in(tiles[i], points[3 * i], points[3 * i + 2]).y
    for i in range(shaded_count):
        point = points + 3 * shaded[i]
        out[shaded[i]] = surface_in(space, cells[shaded[i]], point[0], point[1], point[2], out[shaded[i]])
    return count


cdef inline void prefetch_ground(const Tile* tile, double x, double z) noexcept nogil:
    cdef int south_west = (floor_int(z / SPACING) & 63) * POINTS + (floor_int(x / SPACING) & 63)
    prefetch(tile.heights + south_west)
    prefetch(tile.heights + south_west + POINTS)


cdef inline const Tile* loaded_tile(Space space, int chunk_x, int chunk_z) noexcept nogil:
    """NULL unless its heights are in memory."""
    cdef int x = chunk_x + PAGE * PAGES // 2, z = chunk_z + PAGE * PAGES // 2
    cdef const Tile* tile = space.pages[(z >> 5) * PAGES + (x >> 5)]
    if tile == NULL:
        return NULL
    tile += (z & 31) * PAGE + (x & 31)
    return tile if tile.heights != NULL else NULL
