cimport cython
from libc.math cimport fabs

from world._figures cimport CELLS, POINTS, SPACING, floor_int
from world._mesh cimport Mesh, Placing
from world._readers cimport Readers


cpdef enum SolidKind:
    BOX = 0
    WEDGE = 1
    PRISM = 2
    RIBBON = 3
    SPHERE = 4
    CYLINDER = 5
    CONE = 6
    MESH = 7

cdef enum:
    PAGE = 32  # Tiles along the side of a page.
    PAGES = 64  # Pages along the side of the directory, which spans 131 km each way.
    DIRECTORY_REACH = (PAGE * PAGES // 2 - 16) * 128  # In metres.

# An upright shape within a turned rectangle. Its +Z points along (sine, cosine).
cdef struct Solid:
    double x, z, sine, cosine, half_x, half_z, bottom, top
    SolidKind kind
    int corners
    const double* outline  # x, z pairs about (x, z), owned by the design's SolidSet. But see `placing_of`.
    double scale
    int thing, part
    int next  # The thing's next solid, or the next free slot.
    unsigned long long visit

cdef struct Cell:
    int count, capacity
    int* solids  # Then, in the same block, as many tops: see _tops.pxd.

cdef struct Tile:
    double* heights  # First, for _vectors.h.
    Cell* cells  # NULL until a solid comes near. Their shades follow them.
    int listings
    bint has_all_solids

# One triangle of the ground, as seen from a point on it.
cdef struct Slope:
    double y, rise_x, rise_z


@cython.final
cdef class SolidSet:
    cdef Solid* solids
    cdef int count, capacity
    cdef list parts
    cdef Solid* _new(self, SolidKind kind, str part, double bottom, double top) except NULL


@cython.final
cdef class Thing:
    cdef str name
    cdef SolidSet design
    cdef Mesh mesh
    cdef Placing placing
    cdef int number, first_solid
    cdef bint protects_ground


@cython.final
cdef class Space:
    cdef Tile* pages[PAGES * PAGES]
    cdef Solid* solids
    cdef int solid_count, solid_capacity, free_solid
    cdef unsigned long long visit
    cdef dict things_by_name
    cdef list things, free_numbers
    cdef object load_ground, load_solids
    cdef Readers readers

    cdef Tile* tile(self, int chunk_x, int chunk_z) except NULL
    cdef Tile* fetch(self, int chunk_x, int chunk_z, bint with_solids) except NULL
    cdef int number_of(self, str thing) except -2
    cdef tuple names(self, const Solid* solid)
    cdef bint is_named_before(self, const Solid* a, const Solid* b) except -1
    cdef double highest(self, double x, double y, double z, int own, const Solid** found) except? -1e300
    cdef Thing _name(self, str thing, SolidSet design, bint protects_ground)
    cdef int _stand(self, Thing thing, Solid placed) except -1
    cdef int _list(self, int index, bint listing) except -1


cdef inline bint is_in_reach(double x, double z) noexcept nogil:
    # Written so that NaN fails too.
    return fabs(x) < DIRECTORY_REACH and fabs(z) < DIRECTORY_REACH


cdef inline Tile* ready_tile(Space space, int chunk_x, int chunk_z, bint with_solids) except NULL:
    """A chunk within the directory, with its heights and if need be its solids. Loading moves `solids`."""
    cdef int x = chunk_x + PAGE * PAGES // 2, z = chunk_z + PAGE * PAGES // 2
    cdef Tile* tile = space.pages[(z >> 5) * PAGES + (x >> 5)]
    if tile != NULL:
        tile += (z & 31) * PAGE + (x & 31)
        if tile.heights != NULL and (tile.has_all_solids or not with_solids):
            return tile
    return space.fetch(chunk_x, chunk_z, with_solids)


cdef inline Cell* cell_of(const Tile* tile, int column, int row) noexcept nogil:
    """The list at a column and row of the world's grid of solids, or NULL."""
    if tile.cells == NULL:
        return NULL
    return tile.cells + (row & (CELLS - 1)) * CELLS + (column & (CELLS - 1))


cdef inline Slope slope_in(const Tile* tile, double x, double z) noexcept nogil:
    """A cell's diagonal runs north-east."""
    cdef int column = floor_int(x / SPACING), row = floor_int(z / SPACING)
    cdef double east = x - column * SPACING, north = z - row * SPACING
    cdef const double* south_west = tile.heights + (row & 63) * POINTS + (column & 63)
    # The triangle's third corner is the south-east or the north-west. Choosing by index spares a branch.
    cdef int is_south_east = east >= north
    cdef double third = south_west[POINTS - is_south_east * (POINTS - 1)]
    cdef double rises[2]
    rises[0], rises[1] = (third - south_west[0]) / SPACING, (south_west[POINTS + 1] - third) / SPACING
    cdef Slope slope
    slope.rise_x, slope.rise_z = rises[1 - is_south_east], rises[is_south_east]
    slope.y = south_west[0] + slope.rise_x * east + slope.rise_z * north
    return slope


cdef inline bint holds(const Solid* solid) noexcept nogil:
    """Ribbons and round shapes stop a body, but are nothing to stand on."""
    return solid.kind <= PRISM


cdef inline const Placing* placing_of(const Solid* solid) noexcept nogil:
    """A MESH is the box round its triangles. It has no corners, and keeps its placing where an outline would be."""
    return <const Placing*>solid.outline


cdef inline double top_at(const Solid* solid, double local_z) noexcept nogil:
    if solid.kind != WEDGE:
        return solid.top
    cdef double share = min(1.0, max(0.0, (local_z + solid.half_z) / (2 * solid.half_z)))
    return solid.bottom + (solid.top - solid.bottom) * share


cdef int require_in_reach(double x, double z) except -1
cdef bint covers(const Solid* solid, double local_x, double local_z) noexcept nogil
