"""What the grid of solids notes of each top, so that most queries for a surface need not read a solid."""

from libc.math cimport NAN

from world._figures cimport CELLS, GRACE, GRID, MESH_STEP, STEP, cell_under
from world._mesh cimport top_below
from world._spatial cimport MESH, WEDGE, Cell, Solid, Space, Tile, cell_of, covers, holds, placing_of, top_at
from world._squares cimport Squares, square_at, squares_under

cdef packed struct Top:
    double y  # NaN for a wedge or a mesh, whose height varies.
    Squares squares


cdef inline Top* tops_of(const Cell* cell) noexcept nogil:
    return <Top*>(cell.solids + cell.capacity)


cdef inline unsigned short* shade_of(const Tile* tile, const Cell* cell) noexcept nogil:
    """The squares that any of a cell's tops may cover. A tile's are together after its cells, to stay in the cache."""
    return <unsigned short*>(tile.cells + CELLS * CELLS) + (cell - tile.cells)


cdef inline int plan_of(const Solid* solid, double* corners) noexcept:
    """Writes the corners of what can be stood on as x, z pairs in the world, and returns how many there are."""
    cdef int count = 0 if not holds(solid) else 4 if solid.outline == NULL else solid.corners, i
    cdef double x, z
    for i in range(count):
        if solid.outline == NULL:
            x, z = solid.half_x if i == 1 or i == 2 else -solid.half_x, solid.half_z if i >= 2 else -solid.half_z
        else:
            x, z = solid.scale * solid.outline[2 * i], solid.scale * solid.outline[2 * i + 1]
        corners[2 * i] = solid.x + x * solid.cosine + z * solid.sine
        corners[2 * i + 1] = solid.z + z * solid.cosine - x * solid.sine
    return count


cdef inline Top top_in(const Solid* solid, const double* corners, int count, int column, int row) noexcept:
    cdef Squares squares = squares_under(corners, count, column * GRID, row * GRID) if count else Squares(0, 0)
    if solid.kind == WEDGE:
        return Top(NAN, Squares(0, squares.inside | squares.rim))
    if solid.kind == MESH:
        return Top(NAN, Squares(0, 0xFFFF))
    return Top(solid.top, squares)


cdef inline bint is_shaded(const Tile* tile, double x, double z) noexcept nogil:
    """False if there is surely nothing to stand on but the ground."""
    if tile.cells == NULL:
        return False
    cdef const Cell* cell = cell_of(tile, cell_under(x), cell_under(z))
    return shade_of(tile, cell)[0] & square_at(x, z) != 0


cdef inline bint may_hold(Top top, unsigned int square, double low, double high) noexcept nogil:
    # Written so that NaN passes.
    return ((top.squares.inside | top.squares.rim) & square != 0) & (not top.y < low) & (not top.y > high)


cdef inline double top_over(const Solid* solid, double x, double z, double reach) noexcept nogil:
    """NaN, or far below, unless the solid has a top over the point that feet with such a `reach` can take."""
    if solid.kind == MESH:
        return top_below(placing_of(solid), x, reach + (MESH_STEP - STEP - GRACE), z)
    cdef double east = x - solid.x, north = z - solid.z
    cdef double local_x = east * solid.cosine - north * solid.sine
    cdef double local_z = east * solid.sine + north * solid.cosine
    if not covers(solid, local_x, local_z):
        return NAN
    cdef double top = top_at(solid, local_z)
    return top if top <= reach else NAN


cdef inline double surface_in(Space space, const Cell* cell, double x, double y, double z, double best) noexcept nogil:
    """`Space.highest` for one who need not know what it is that holds. `best` is the ground's height."""
    cdef double top
    cdef double reach = max(y, best) + STEP + GRACE
    cdef unsigned int square = square_at(x, z)
    cdef const Top* tops = tops_of(cell)
    cdef int i
    for i in range(cell.count):
        if may_hold(tops[i], square, best, reach):
            top = tops[i].y
            if not tops[i].squares.inside & square:
                top = top_over(space.solids + cell.solids[i], x, z, reach)
            if best < top:
                best = top
    return best
