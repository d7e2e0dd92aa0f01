"""The ground's heights and the grid of solids, and what is underfoot at a point."""

cimport cython
cimport numpy as cnp
from libc.math cimport cos, fabs, sin
from libc.stdlib cimport calloc, free, malloc, realloc

from world._arrays cimport as_doubles
from world._batches cimport answer_run
from world._buffer cimport reserve
from world._figures cimport CLEARANCE, GRACE, GRID, HAIR, MOST_CORNERS, POINTS, SPACING, STEP, cell_under, chunk_under
from world._mesh cimport is_over_square, top_below
from world._readers cimport pthread_rwlock_destroy, pthread_rwlock_init, start_reading, stop_reading, wait_for
from world._squares cimport square_at
from world._tiles cimport enter, free_cells, free_if_unused, page_of, strike
from world._tops cimport Top, is_shaded, may_hold, plan_of, surface_in, top_in, top_over, tops_of
from world._vectors cimport prefetch

cnp.import_array()

# A solid is listed in every cell that it comes this near, so a sweep reads only the cells on its own line.
cdef double LISTING_MARGIN = CLEARANCE + 0.01
# A mesh is listed cell by cell, so its size bounds the time and the memory that it takes.
cdef double WIDEST_MESH = 2048
WIDEST_MESH_M = WIDEST_MESH

cdef enum:
    # A shorter batch keeps the GIL, as numpy's loops do: getting it back from a busy thread takes milliseconds.
    LONG_BATCH = 500


@cython.final
cdef class SolidSet:
    def __cinit__(self):
        self.parts = []

    def __dealloc__(self):
        cdef int i
        for i in range(self.count):
            free(<void*>self.solids[i].outline)
        free(self.solids)

    def __len__(self):
        return self.count

    def append(
        self, SolidKind kind, str part, double x, double z, double yaw_rad,
        double width, double depth, double bottom, double top,
    ):
        if kind == PRISM or kind == RIBBON:
            raise ValueError("a prism or a ribbon needs an outline")
        if kind == MESH:
            raise ValueError("a mesh is no part of a design")
        if not (0 < width < 1024 and 0 < depth < 1024 and fabs(x) + fabs(z) + fabs(yaw_rad) < 1e6):
            raise ValueError(f"part {part} has no size, or is out of bounds")
        cdef Solid* solid = self._new(kind, part, bottom, top)
        solid.x, solid.z, solid.sine, solid.cosine = x, z, sin(yaw_rad), cos(yaw_rad)
        solid.half_x, solid.half_z = width / 2, depth / 2

    def append_outline(self, SolidKind kind, str part, outline, double bottom, double top):
        cdef int corners = len(outline), i
        if (kind != PRISM and kind != RIBBON) or not 3 <= corners <= MOST_CORNERS:
            raise ValueError(f"only a prism or a ribbon has an outline, of 3 to {MOST_CORNERS} corners")
        cdef double xs[MOST_CORNERS]
        cdef double zs[MOST_CORNERS]
        cdef double west = 1e300, east = -1e300, south = 1e300, north = -1e300
        for i in range(corners):
            xs[i], zs[i] = outline[i]
            require_in_reach(xs[i], zs[i])
            west, east = min(west, xs[i]), max(east, xs[i])
            south, north = min(south, zs[i]), max(north, zs[i])
        cdef Solid* solid = self._new(kind, part, bottom, top)
        cdef double* points = <double*>malloc(2 * corners * sizeof(double))
        if points == NULL:
            self.count -= 1
            raise MemoryError()
        solid.outline, solid.corners = points, corners
        solid.x, solid.z, solid.sine, solid.cosine = (west + east) / 2, (south + north) / 2, 0, 1
        solid.half_x, solid.half_z = (east - west) / 2, (north - south) / 2
        for i in range(corners):
            points[2 * i], points[2 * i + 1] = xs[i] - solid.x, zs[i] - solid.z

    def shed(self):
        cdef int i, kept = 0
        for i in range(self.count):
            if self.solids[i].outline != NULL:
                self.solids[kept] = self.solids[i]
                kept += 1
        self.count = kept
        cdef void* fitted = realloc(self.solids, max(kept, 1) * sizeof(Solid))
        if fitted != NULL:
            self.solids, self.capacity = <Solid*>fitted, max(kept, 1)

    cdef Solid* _new(self, SolidKind kind, str part, double bottom, double top) except NULL:
        if not -1e6 < bottom <= top < 1e6:
            raise ValueError(f"part {part} has no height, or is out of bounds")
        reserve(<void**>&self.solids, &self.capacity, self.count + 1, sizeof(Solid))
        cdef Solid* solid = self.solids + self.count
        solid.kind, solid.bottom, solid.top, solid.part = kind, bottom, top, len(self.parts)
        solid.outline, solid.corners, solid.visit = NULL, 0, 0
        self.parts.append(part)
        self.count += 1
        return solid


@cython.final
cdef class Thing:
    """Keeps a design's outlines, or a mesh, alive while its solids stand."""


# The design of every mesh, which gives its one part a name.
cdef SolidSet ONE_MESH = SolidSet()
ONE_MESH.parts.append("mesh")


@cython.final
cdef class Space:
    def __cinit__(self, load_ground, load_solids):
        self.load_ground, self.load_solids = load_ground, load_solids
        self.things_by_name, self.things, self.free_numbers = {}, [], []
        self.free_solid = -1
        if pthread_rwlock_init(&self.readers, NULL):
            raise MemoryError()

    def __dealloc__(self):
        cdef int page, i
        for page in range(PAGES * PAGES):
            if self.pages[page] != NULL:
                for i in range(PAGE * PAGE):
                    free(self.pages[page][i].heights)
                    free_cells(self.pages[page] + i)
                free(self.pages[page])
        free(self.solids)
        pthread_rwlock_destroy(&self.readers)

    def set_ground(self, int chunk_x, int chunk_z, const int[:, :] heights_mm):
        if heights_mm.shape[0] != POINTS or heights_mm.shape[1] != POINTS:
            raise ValueError(f"a chunk has {POINTS} by {POINTS} heights")
        cdef Tile* tile = self.tile(chunk_x, chunk_z)
        cdef int row, column
        wait_for(&self.readers)
        if tile.heights == NULL:
            tile.heights = <double*>malloc(POINTS * POINTS * sizeof(double))
            if tile.heights == NULL:
                raise MemoryError()
        for row in range(POINTS):
            for column in range(POINTS):
                tile.heights[row * POINTS + column] = heights_mm[row, column] / 1000.0

    def forget(self, int chunk_x, int chunk_z):
        cdef Tile** page = page_of(self, chunk_x, chunk_z)
        if page[0] == NULL:
            return
        cdef Tile* tile = self.tile(chunk_x, chunk_z)
        wait_for(&self.readers)
        free(tile.heights)
        tile.heights, tile.has_all_solids = NULL, False
        free_if_unused(page)

    def count_pages(self):
        cdef int page, count = 0
        for page in range(PAGES * PAGES):
            count += self.pages[page] != NULL
        return count

    def add(
        self, str thing not None, SolidSet solids not None, double x=0, double y=0, double z=0,
        double yaw_rad=0, double scale=1, bint protects_ground=True,
    ):
        require_in_reach(x, z)
        if not (0 < scale <= 8 and fabs(y) + fabs(yaw_rad) < 1e6):
            raise ValueError("a scale, height or yaw is out of bounds")
        cdef double sine = sin(yaw_rad), cosine = cos(yaw_rad)
        cdef Solid placed
        cdef int i
        for i in range(solids.count):
            placed = place(solids.solids + i, x, y, z, sine, cosine, scale)
            require_in_reach(fabs(placed.x) + placed.half_x, fabs(placed.z) + placed.half_z)

        cdef Thing added = self._name(thing, solids, protects_ground)
        for i in range(solids.count):
            self._stand(added, place(solids.solids + i, x, y, z, sine, cosine, scale))

    def add_mesh(
        self, str thing not None, Mesh mesh not None, double x=0, double y=0, double z=0,
        double yaw_rad=0, double scale=1,
    ):
        require_in_reach(x, z)
        cdef Placing placing = Placing(&mesh.tree, x, y, z, sin(yaw_rad), cos(yaw_rad), scale)
        cdef Solid box = box_round(mesh)
        box = place(&box, x, y, z, placing.sine, placing.cosine, scale)
        if not (1e-6 <= scale <= 1e6 and fabs(yaw_rad) + fabs(box.bottom) + fabs(box.top) < 1e6):
            raise ValueError("a scale, height or yaw is out of bounds")
        if 2 * max(box.half_x, box.half_z) > WIDEST_MESH:
            raise ValueError(f"a mesh is at most {WIDEST_MESH:g} m across")
        require_in_reach(fabs(box.x) + box.half_x, fabs(box.z) + box.half_z)

        cdef Thing added = self._name(thing, ONE_MESH, True)
        added.mesh, added.placing = mesh, placing
        box.outline = <const double*>&added.placing
        self._stand(added, box)

    def remove(self, str thing not None):
        cdef Thing removed = self.things_by_name.pop(thing, None)
        if removed is None:
            return
        cdef int index = removed.first_solid, following
        wait_for(&self.readers)
        if index >= 0:
            # So that each cell is visited once, the first solid stands for them all.
            if self.solids[index].next >= 0:
                widen_to_the_rest(self.solids, index)
            self._list(index, False)
        while index >= 0:
            following = self.solids[index].next
            self.solids[index].next = self.free_solid
            self.free_solid = index
            index = following
        self.things[removed.number] = None
        self.free_numbers.append(removed.number)

    def ground(self, double x, double z):
        return ground_at(self, x, z)

    def drape(self, points_xz):
        return in_bulk(self, points_xz, 2)

    def surface(self, double x, double y, double z):
        require_in_reach(x, z)
        cdef const Tile* tile = ready_tile(self, chunk_under(x), chunk_under(z), True)
        cdef const Cell* cell = cell_of(tile, cell_under(x), cell_under(z))
        prefetch(cell)
        cdef double ground = slope_in(tile, x, z).y
        return surface_in(self, cell, x, y, z, ground) if is_shaded(tile, x, z) else ground

    def surfaces(self, points_xyz):
        return in_bulk(self, points_xyz, 3)

    def support(self, double x, double y, double z):
        cdef const Solid* found
        self.highest(x, y, z, -1, &found)
        return None if found == NULL else self.names(found)

    def is_on_solid(self, double x, double y, double z):
        require_in_reach(x, z)
        cdef int column = cell_under(x), row = cell_under(z), i
        cdef const Tile* tile = ready_tile(self, column >> 5, row >> 5, True)
        cdef const Cell* cell = cell_of(tile, column, row)
        cdef double ground = slope_in(tile, x, z).y, east, north
        cdef const Solid* solid
        for i in range(cell.count if cell != NULL else 0):
            solid = self.solids + cell.solids[i]
            east, north = x - solid.x, z - solid.z
            if solid.kind == MESH:
                if solid.bottom <= y + GRACE and top_below(placing_of(solid), x, 1e300, z) >= ground - GRACE:
                    return True
            elif solid.bottom <= y + GRACE and solid.top >= ground - GRACE and covers(
                solid, east * solid.cosine - north * solid.sine, east * solid.sine + north * solid.cosine
            ):
                return True
        return False

    def protectors(self, int first_column, int first_row, int columns, int rows):
        require_in_reach(first_column * SPACING, first_row * SPACING)
        require_in_reach((first_column + <double>columns) * SPACING, (first_row + <double>rows) * SPACING)
        cdef dict found = {}
        cdef int column, row, i, settled
        cdef const Cell* cell
        cdef const Solid* solid
        cdef Thing thing
        cdef str least
        for row in range(first_row, first_row + rows):
            for column in range(first_column, first_column + columns):
                cell = cell_of(ready_tile(self, column >> 6, row >> 6, True), column >> 1, row >> 1)
                # The least name, since the order of a cell's list depends on what was loaded first.
                least, settled = None, -1
                for i in range(cell.count if cell != NULL else 0):
                    solid = self.solids + cell.solids[i]
                    if solid.thing == settled:
                        continue
                    thing = self.things[solid.thing]
                    if not thing.protects_ground or (least is not None and least <= thing.name):
                        settled = solid.thing
                    elif overlaps_square(solid, (column + 0.5) * SPACING, (row + 0.5) * SPACING, SPACING / 2 - GRACE):
                        least, settled = thing.name, solid.thing
                if least is not None:
                    found[column, row] = least
        return found

    cdef Tile* tile(self, int chunk_x, int chunk_z) except NULL:
        cdef Tile** page = page_of(self, chunk_x, chunk_z)
        if page[0] == NULL:
            wait_for(&self.readers)
            page[0] = <Tile*>calloc(PAGE * PAGE, sizeof(Tile))
            if page[0] == NULL:
                raise MemoryError()
        return page[0] + (chunk_z & 31) * PAGE + (chunk_x & 31)

    cdef Tile* fetch(self, int chunk_x, int chunk_z, bint with_solids) except NULL:
        if self.tile(chunk_x, chunk_z).heights == NULL:
            self.set_ground(chunk_x, chunk_z, self.load_ground(chunk_x, chunk_z))
        # Only now do its heights keep its page from being freed.
        cdef Tile* tile = self.tile(chunk_x, chunk_z)
        if with_solids and not tile.has_all_solids:
            self.load_solids(chunk_x, chunk_z)
            wait_for(&self.readers)
            tile.has_all_solids = True
        return tile

    cdef int number_of(self, str thing) except -2:
        cdef Thing found = self.things_by_name.get(thing)
        return -1 if found is None else found.number

    cdef tuple names(self, const Solid* solid):
        cdef Thing thing = self.things[solid.thing]
        return thing.name, thing.design.parts[solid.part]

    cdef bint is_named_before(self, const Solid* a, const Solid* b) except -1:
        """Settles ties, since the order of a cell's list depends on what was loaded first."""
        if a.thing == b.thing:
            return a.part < b.part
        return (<Thing>self.things[a.thing]).name < (<Thing>self.things[b.thing]).name

    cdef double highest(self, double x, double y, double z, int own, const Solid** found) except? -1e300:
        require_in_reach(x, z)
        cdef int column = cell_under(x), row = cell_under(z), i
        cdef const Tile* tile = ready_tile(self, column >> 5, row >> 5, True)
        cdef const Cell* cell = cell_of(tile, column, row)
        cdef double best = slope_in(tile, x, z).y, top
        cdef double reach = max(y, best) + STEP + GRACE
        cdef unsigned int square = square_at(x, z)
        cdef const Solid* solid
        cdef Top listed
        found[0] = NULL
        for i in range(cell.count if is_shaded(tile, x, z) else 0):
            listed = tops_of(cell)[i]
            if not may_hold(listed, square, best, reach):
                continue
            solid = self.solids + cell.solids[i]
            top = listed.y if listed.squares.inside & square else top_over(solid, x, z, reach)
            if not (best <= top and solid.thing != own):
                continue
            if top > best or (found[0] != NULL and self.is_named_before(solid, found[0])):
                best, found[0] = top, solid
        return best

    cdef Thing _name(self, str thing, SolidSet design, bint protects_ground):
        """A thing with no solids yet, in place of any of that name."""
        self.remove(thing)
        cdef Thing added = Thing()
        added.name, added.design, added.protects_ground, added.first_solid = thing, design, protects_ground, -1
        if self.free_numbers:
            added.number = self.free_numbers.pop()
            self.things[added.number] = added
        else:
            added.number = len(self.things)
            self.things.append(added)
        self.things_by_name[thing] = added
        wait_for(&self.readers)
        return added

    cdef int _stand(self, Thing thing, Solid placed) except -1:
        cdef int index = self.free_solid
        placed.thing, placed.next = thing.number, thing.first_solid
        if index >= 0:
            self.free_solid = self.solids[index].next
        else:
            reserve(<void**>&self.solids, &self.solid_capacity, self.solid_count + 1, sizeof(Solid))
            index = self.solid_count
            self.solid_count += 1
        self.solids[index] = placed
        thing.first_solid = index
        return self._list(index, True)

    cdef int _list(self, int index, bint listing) except -1:
        """Enters a solid in the cells that it comes near, or strikes its whole thing from them."""
        cdef const Solid* solid = self.solids + index
        cdef double wide = half_width(solid) + LISTING_MARGIN, deep = half_depth(solid) + LISTING_MARGIN
        cdef double corners[2 * MOST_CORNERS]
        cdef int column, row, count = plan_of(solid, corners) if listing else 0
        cdef Tile* tile
        for row in range(cell_under(solid.z - deep), cell_under(solid.z + deep) + 1):
            for column in range(cell_under(solid.x - wide), cell_under(solid.x + wide) + 1):
                if overlaps_square(solid, (column + 0.5) * GRID, (row + 0.5) * GRID, GRID / 2 + LISTING_MARGIN):
                    tile = self.tile(column >> 5, row >> 5)
                    if listing:
                        enter(tile, column, row, index, top_in(solid, corners, count, column, row))
                    else:
                        strike(tile, column, row, self.solids, solid.thing)
                        if tile.cells == NULL and tile.heights == NULL:
                            free_if_unused(page_of(self, column >> 5, row >> 5))
        return 0


cdef int require_in_reach(double x, double z) except -1:
    if not is_in_reach(x, z):
        raise ValueError(f"({x}, {z}) is outside the world")
    return 0


cdef inline Solid place(
    const Solid* drawn, double x, double y, double z, double sine, double cosine, double scale
) noexcept:
    cdef Solid placed = drawn[0]
    placed.x = x + scale * (drawn.x * cosine + drawn.z * sine)
    placed.z = z + scale * (drawn.z * cosine - drawn.x * sine)
    placed.sine = drawn.sine * cosine + drawn.cosine * sine
    placed.cosine = drawn.cosine * cosine - drawn.sine * sine
    # Sizes are squared and divided by, so none may be next to nothing.
    placed.half_x, placed.half_z = max(GRACE, scale * drawn.half_x), max(GRACE, scale * drawn.half_z)
    placed.bottom, placed.top, placed.scale = y + scale * drawn.bottom, y + scale * drawn.top, scale
    return placed


cdef inline double half_width(const Solid* solid) noexcept:
    """Along the world's X."""
    return fabs(solid.cosine) * solid.half_x + fabs(solid.sine) * solid.half_z


cdef inline double half_depth(const Solid* solid) noexcept:
    return fabs(solid.sine) * solid.half_x + fabs(solid.cosine) * solid.half_z


cdef void widen_to_the_rest(Solid* solids, int index) noexcept:
    """Makes a solid into a box round itself and those that follow it, with room to spare for rounding."""
    cdef Solid* box = solids + index
    cdef const Solid* solid
    cdef double west = 1e300, east = -1e300, south = 1e300, north = -1e300
    while index >= 0:
        solid = solids + index
        west, east = min(west, solid.x - half_width(solid)), max(east, solid.x + half_width(solid))
        south, north = min(south, solid.z - half_depth(solid)), max(north, solid.z + half_depth(solid))
        index = solid.next
    box.kind, box.outline, box.corners, box.sine, box.cosine = BOX, NULL, 0, 0, 1
    box.x, box.half_x = (west + east) / 2, (east - west) / 2 + GRACE
    box.z, box.half_z = (south + north) / 2, (north - south) / 2 + GRACE


cdef Solid box_round(Mesh mesh) noexcept:
    cdef Solid box
    box.x, box.half_x = (mesh.tree.low.x + mesh.tree.high.x) / 2, (mesh.tree.high.x - mesh.tree.low.x) / 2
    box.z, box.half_z = (mesh.tree.low.z + mesh.tree.high.z) / 2, (mesh.tree.high.z - mesh.tree.low.z) / 2
    box.sine, box.cosine, box.scale, box.bottom, box.top = 0, 1, 1, mesh.tree.low.y, mesh.tree.high.y
    box.kind, box.outline, box.corners, box.visit = MESH, NULL, 0, 0
    box.thing = box.part = box.next = 0
    return box


cdef inline double ground_at(Space space, double x, double z) except? -1e300:
    require_in_reach(x, z)
    return slope_in(ready_tile(space, chunk_under(x), chunk_under(z), False), x, z).y


cdef cnp.ndarray in_bulk(Space space, given, int width):
    cdef cnp.ndarray array = as_doubles(given)
    if cnp.PyArray_NDIM(array) != 2 or cnp.PyArray_DIM(array, 1) != width:
        raise ValueError(f"points are n by {width}")
    cdef cnp.npy_intp count = cnp.PyArray_DIM(array, 0), done = 0
    cdef cnp.ndarray heights = cnp.PyArray_SimpleNew(1, &count, cnp.NPY_DOUBLE)
    cdef const double* points = <const double*>cnp.PyArray_DATA(array)
    cdef double* out = <double*>cnp.PyArray_DATA(heights)
    cdef const double* point
    cdef const Solid* found
    while done < count:
        # The first point of a run goes the way of a single query, which loads its chunk or refuses it.
        point = points + width * done
        if width == 2:
            out[done] = ground_at(space, point[0], point[1])
        else:
            out[done] = space.highest(point[0], point[1], point[2], -1, &found)
        done += 1
        if count - done < LONG_BATCH or start_reading(&space.readers) != 0:
            done += answer_run(space, width, point + width, count - done, out + done)
            continue
        with nogil:
            done += answer_run(space, width, point + width, count - done, out + done)
            stop_reading(&space.readers)
    return heights


cdef bint covers(const Solid* solid, double local_x, double local_z) noexcept nogil:
    """Whether a point in a solid's own frame is within its outline, the outline itself included."""
    if fabs(local_x) > solid.half_x + HAIR or fabs(local_z) > solid.half_z + HAIR:
        return False
    if solid.kind >= SPHERE:
        return (local_x / solid.half_x) ** 2 + (local_z / solid.half_z) ** 2 <= 1
    if solid.outline == NULL:
        return True
    cdef double x = local_x / solid.scale, z = local_z / solid.scale, side
    cdef const double* points = solid.outline
    cdef double ax = points[2 * solid.corners - 2] - x, az = points[2 * solid.corners - 1] - z, bx, bz
    cdef bint inside = False
    cdef int i
    for i in range(solid.corners):
        bx, bz = points[2 * i] - x, points[2 * i + 1] - z
        if min(az, bz) <= HAIR and max(az, bz) >= -HAIR:
            side = ax * bz - az * bx
            if fabs(side) <= HAIR * (fabs(bx - ax) + fabs(bz - az)) and ax * bx + az * bz <= HAIR:
                return True
            if (az > 0) != (bz > 0) and (side > 0) == (bz > az):
                inside = not inside
        ax, az = bx, bz
    return inside


cdef bint overlaps_square(const Solid* solid, double x, double z, double half) noexcept:
    """Whether a solid, seen from above, overlaps a square of the world. A round one counts as its box."""
    cdef double east = x - solid.x, north = z - solid.z, sine = fabs(solid.sine), cosine = fabs(solid.cosine)
    cdef double local_x = east * solid.cosine - north * solid.sine
    cdef double local_z = east * solid.sine + north * solid.cosine
    if (
        fabs(east) > half + cosine * solid.half_x + sine * solid.half_z
        or fabs(north) > half + sine * solid.half_x + cosine * solid.half_z
        or fabs(local_x) > solid.half_x + half * (sine + cosine)
        or fabs(local_z) > solid.half_z + half * (sine + cosine)
    ):
        return False
    if solid.outline == NULL:
        return True
    if solid.kind == MESH:
        return is_over_square(placing_of(solid), x, z, half)
    cdef double ax = 0, az = 0, bx, bz
    cdef const double* corner
    cdef int i
    for i in range(solid.corners + 1):
        corner = solid.outline + 2 * (i if i < solid.corners else 0)
        bx = solid.scale * (corner[0] * solid.cosine + corner[1] * solid.sine) - east
        bz = solid.scale * (corner[1] * solid.cosine - corner[0] * solid.sine) - north
        if (
            i > 0
            and min(ax, bx) <= half and max(ax, bx) >= -half
            and min(az, bz) <= half and max(az, bz) >= -half
            and fabs(ax * bz - az * bx) <= half * (fabs(bx - ax) + fabs(bz - az))
        ):
            return True
        ax, az = bx, bz
    return covers(solid, local_x, local_z)
