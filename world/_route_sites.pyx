"""Where a way might turn: round solids and meshes, on them, and across the ground. Sites are made as a search nears.

Each is within a cell of the next along any wall or brink, so a search that only ever looks at the cells around it
can follow a passage of any length.
"""

cimport cython
from libc.math cimport M_PI, ceil, cos, sin, sqrt
from libc.stdlib cimport free
from libc.string cimport memset

from world._buffer cimport reserve
from world._figures cimport CLEARANCE, GRACE, GRID, MESH_STEP, MOST_CORNERS, SEA_LEVEL, SPACING, STEP, cell_under
from world._footing cimport SWIMS
from world._route_mesh cimport Post
from world._route_table cimport Key, Slot, cell_key, mixed, slot_for, value_of
from world._spatial cimport (
    MESH, SPHERE, WEDGE, Cell, Slope, Thing, Tile, cell_of, holds, ready_tile, slope_in
)

cdef double STAND_OFF = CLEARANCE + 0.003
# How far in from the rim of a top its sites are. A prism may be a sliver, so it gets less.
cdef double BOX_INSET = 0.2
cdef double PRISM_INSET = 0.1
cdef double FURTHEST_APART = GRID - 0.5
# A top this far across both ways is a floor, and no tread.
cdef double FLOOR_WIDTH = 2.0
cdef double MESH_STRIDE = MESH_STEP + 0.1
cdef float ANY_HEIGHT = 1e30
cdef Level NOWHERE = Level(0, 0)

cdef enum Purpose:
    TO_GO_ROUND
    TO_STAND_ON


@cython.final
cdef class Sites:
    def __cinit__(self, Probe probe not None):
        self.probe, self.walls, self.things = probe, Walls(), set()

    def __dealloc__(self):
        free(self.sites)
        free(self.plots)
        free(self.plot_numbers.slots)
        free(self.solids_read.slots)

    cdef int add(self, double x, double z) except -1:
        """A site for feet at any height. Returns its index."""
        return self._add(x, z, NOWHERE, between(-ANY_HEIGHT, ANY_HEIGHT))

    cdef const Plot* ready(self, int column, int row, Interval reach, double ground, Interval* feet) except NULL:
        """A cell with its sites made, and how high feet within `reach`, over `ground` nearby, might be there."""
        cdef int number = self._plot(column, row)
        if not self.plots[number].is_surveyed:
            self._survey(number, column, row)
        cdef Plot* plot = self.plots + number
        feet[0] = Interval(
            reach.start + min(0.0, plot.lowest_ground - ground), reach.end + max(0.0, plot.highest_ground - ground)
        )
        if feet.start < plot.low or feet.end > plot.high:
            plot.low, plot.high = min(plot.low, feet.start - 0.15), max(plot.high, feet.end + 0.15)
            self._read_solids(column, row, plot.low, plot.high)
        return self.plots + number

    cdef const Plot* plot_at(self, double x, double z) noexcept:
        cdef int number = value_of(&self.plot_numbers, cell_key(cell_under(x), cell_under(z)))
        return self.plots + number - 1 if number else NULL

    cdef int _plot(self, int column, int row) except -1:
        cdef Slot* slot = slot_for(&self.plot_numbers, cell_key(column, row))
        if not slot.value:
            reserve(<void**>&self.plots, &self.plot_capacity, self.plot_count + 1, sizeof(Plot))
            self.plots[self.plot_count] = Plot(-1, -1, False, False, 1e300, -1e300, 1e300, -1e300)
            self.plot_count += 1
            slot.value = self.plot_count
        return slot.value - 1

    cdef int _add(self, double x, double z, Level off, Site like) except -1:
        """It belongs to the cell of (x, z), which is one that lists its solid."""
        cdef int plot = self._plot(cell_under(x), cell_under(z))
        like.x, like.z, like.next, like.node = x + off.east, z + off.north, self.plots[plot].first_site, -1
        like.rank = mixed(mixed(mixed(mixed(mixed(0, like.x), like.z), like.low), like.high), x + 3 * z)
        reserve(<void**>&self.sites, &self.capacity, self.count + 1, sizeof(Site))
        self.sites[self.count] = like
        self.plots[plot].first_site = self.count
        self.count += 1
        self.probe.work += 1
        return self.count - 1

    cdef int _survey(self, int plot, int column, int row) except -1:
        """Easy ground gets one site. Beside a cliff or a shore, each triangle that can be walked gets its own."""
        cdef const Tile* tile = ready_tile(self.probe.space, column >> 5, row >> 5, True)
        cdef double xs[8]
        cdef double zs[8]
        cdef double lowest = 1e300, highest = -1e300, steepness
        cdef bint swims = self.probe.gait.wetness == SWIMS
        cdef Slope slope
        cdef int easy = 0, i
        for i in range(8):
            xs[easy] = column * GRID + SPACING * ((i & 1) + (2.0 if i & 4 else 1.0) / 3)
            zs[easy] = row * GRID + SPACING * ((i >> 1 & 1) + (1.0 if i & 4 else 2.0) / 3)
            slope = slope_in(tile, xs[easy], zs[easy])
            steepness = slope.rise_x * slope.rise_x + slope.rise_z * slope.rise_z
            lowest, highest = min(lowest, slope.y - sqrt(steepness)), max(highest, slope.y + sqrt(steepness))
            easy += swims if slope.y < SEA_LEVEL else steepness <= 1 + GRACE
        self.plots[plot].is_surveyed = True
        self.plots[plot].lowest_ground = max(lowest, SEA_LEVEL)
        self.plots[plot].highest_ground = max(highest, SEA_LEVEL)
        if easy == 0 or easy == 8:
            i = self.add((column + 0.5) * GRID, (row + 0.5) * GRID)
            self.plots[plot].middle = i
        else:
            for i in range(easy):
                self.add(xs[i], zs[i])
        return 0

    cdef int _read_meshes(self, int column, int row) except -1:
        """All the storeys of all the meshes in a cell are read at once."""
        cdef int plot = self._plot(column, row), i
        if self.plots[plot].has_read_meshes:
            return 0
        self.plots[plot].has_read_meshes = True
        if self.meshes is None:
            self.meshes = Survey(self.probe.space, self.probe.height)
        self.meshes.of_cell(column, row)
        self.probe.work += self.meshes.work
        cdef Post post
        cdef Site like
        for i in range(self.meshes.post_count):
            post = self.meshes.posts[i]
            like = between(post.y - MESH_STRIDE - 2 * post.relief, post.y + MESH_STRIDE + 2 * post.relief)
            like.relief = 2 * post.relief
            self._add(post.x, post.z, NOWHERE, like)
        return 0

    cdef int _read_solids(self, int column, int row, double low, double high) except -1:
        cdef const Tile* tile = ready_tile(self.probe.space, column >> 5, row >> 5, True)
        cdef const Cell* cell = cell_of(tile, column, row)
        if cell == NULL or cell.count == 0:
            return 0
        cdef int own = -1 if self.probe.own is None else self.probe.space.number_of(self.probe.own), i
        cdef double head = max(self.probe.height, STEP + 0.01)
        cdef const Solid* solid
        cdef Outline outline
        cdef Site like
        self.probe.work += 1 + cell.count // 4
        for i in range(cell.count):
            solid = self.probe.space.solids + cell.solids[i]
            if solid.thing == own:
                continue
            if solid.kind == MESH:
                self._read_meshes(column, row)
                continue
            like = between(solid.bottom - head, solid.top - STEP)
            if like.low < high and like.high > low and self._is_new(solid, TO_GO_ROUND):
                self.things.add((<Thing>self.probe.space.things[solid.thing]).name)
                trace(solid, &outline)
                self._ring(&outline, STAND_OFF, like)
                if solid.kind != WEDGE and solid.kind < SPHERE and not self._is_passed(solid):
                    self.probe.work += self.walls.add(&outline, solid.bottom, solid.top) // 4
            like = between((solid.bottom if solid.kind == WEDGE else solid.top) - STEP - 0.01, solid.top + STEP + 0.01)
            if holds(solid) and like.low < high and like.high > low:
                if not is_like_the_ground(solid, tile, column, row) and self._is_new(solid, TO_STAND_ON):
                    self._cover(solid, like)
        return 0

    cdef bint _is_passed(self, const Solid* solid) except -1:
        passes = self.probe.line.passes
        return passes is not None and passes(*self.probe.space.names(solid), solid.top - solid.bottom)

    cdef bint _is_new(self, const Solid* solid, int purpose) except -1:
        """A solid is known by its shape, since its place in memory may change between two slices."""
        cdef Key key = mixed(mixed(mixed(2 * solid.kind + purpose, solid.x), solid.z), solid.sine + 3 * solid.cosine)
        key = mixed(mixed(mixed(mixed(key, solid.half_x), solid.half_z), solid.bottom), solid.top)
        cdef int i
        for i in range(2 * solid.corners):
            key = mixed(key, solid.outline[i])
        cdef Slot* slot = slot_for(&self.solids_read, key)
        cdef bint is_new = not slot.value
        slot.value = 1
        return is_new

    cdef int _ring(self, const Outline* outline, double off, Site like) except -1:
        """Sites at every corner and along every side: outside the outline, or inside if `off` is negative."""
        cdef Level normals[MOST_CORNERS]
        cdef double lengths[MOST_CORNERS]
        cdef double area = 0, east, north, share
        cdef int corners = outline.corners, i, following, pieces, piece
        for i in range(corners):
            following = (i + 1) % corners
            east, north = outline.x[following] - outline.x[i], outline.z[following] - outline.z[i]
            area += (outline.x[i] - outline.x[0]) * north - (outline.z[i] - outline.z[0]) * east
            lengths[i] = max(sqrt(east * east + north * north), GRACE)
            normals[i] = Level(north / lengths[i], -east / lengths[i])
        cdef double outward = 1 if area > 0 else -1
        cdef Level before, after, middle
        for i in range(corners):
            following = (i + 1) % corners
            before, after = scaled(normals[(i + corners - 1) % corners], outward), scaled(normals[i], outward)
            if before.east * after.east + before.north * after.north > -0.2:
                self._add_corner(outline.x[i], outline.z[i], before, after, off, like)
            elif (before.east * after.north - before.north * after.east) * outward * off >= 0:
                # One site would be far out from so sharp a corner.
                middle = Level(after.north - before.north, before.east - after.east)
                middle = scaled(middle, (outward if off > 0 else -outward) / sqrt(middle.east ** 2 + middle.north ** 2))
                self._add_corner(outline.x[i], outline.z[i], before, middle, off, like)
                self._add_corner(outline.x[i], outline.z[i], middle, after, off, like)
            pieces = max(<int>ceil(lengths[i] / FURTHEST_APART), 2 if off < 0 and lengths[i] > STEP else 1)
            for piece in range(1, pieces):
                share = <double>piece / pieces
                self._add_corner(
                    outline.x[i] + (outline.x[following] - outline.x[i]) * share,
                    outline.z[i] + (outline.z[following] - outline.z[i]) * share,
                    after, after, off, like,
                )
        return 0

    cdef int _add_corner(self, double x, double z, Level before, Level after, double off, Site like) except -1:
        """The site that is `off` from both of two faces."""
        if off > 0:
            like.facing[0], like.facing[1] = before.east, before.north
            like.facing[2], like.facing[3] = after.east, after.north
        cdef double reach = off / (1 + before.east * after.east + before.north * after.north)
        return self._add(x, z, scaled(Level(before.east + after.east, before.north + after.north), reach), like)

    cdef int _cover(self, const Solid* solid, Site like) except -1:
        """Sites on a top, round its rim. A narrow one has them along its middle."""
        cdef Outline outline
        cdef double x = 0, z = 0
        cdef int i, j
        if solid.outline != NULL:
            trace(solid, &outline)
            for i in range(outline.corners):
                x, z = x + outline.x[i] / outline.corners, z + outline.z[i] / outline.corners
            if min(solid.half_x, solid.half_z) < FLOOR_WIDTH:
                self._add(x, z, NOWHERE, like)
            return self._ring(&outline, -PRISM_INSET, like)
        cdef double half_x = max(0.0, solid.half_x - BOX_INSET), half_z = max(0.0, solid.half_z - BOX_INSET)
        cdef int wide = <int>ceil(half_x / FURTHEST_APART), deep = <int>ceil(half_z / FURTHEST_APART)
        for i in range(-wide, wide + 1):
            j = -deep
            while j <= deep:
                x, z = half_x * i / max(wide, 1), half_z * j / max(deep, 1)
                self._add(east_of(solid, x, z), north_of(solid, x, z), NOWHERE, like)
                j += 1 if i == 0 or abs(i) == wide else max(deep, 1)
        return 0


cdef inline Site between(double low, double high) noexcept:
    cdef Site site
    memset(&site, 0, sizeof(Site))
    site.low, site.high = low, high
    return site


cdef inline Level scaled(Level level, double by) noexcept:
    return Level(level.east * by, level.north * by)


cdef inline double east_of(const Solid* solid, double x, double z) noexcept:
    return solid.x + x * solid.cosine + z * solid.sine


cdef inline double north_of(const Solid* solid, double x, double z) noexcept:
    return solid.z + z * solid.cosine - x * solid.sine


cdef bint is_like_the_ground(const Solid* solid, const Tile* tile, int column, int row) noexcept:
    """Whether, in this cell, a top is a floor that can be stepped on to from dry and gentle ground."""
    if solid.kind == WEDGE or 2 * min(solid.half_x, solid.half_z) < FLOOR_WIDTH:
        return False
    cdef Slope slope
    cdef int i
    for i in range(4):
        slope = slope_in(tile, (column + 0.01 + 0.98 * (i & 1)) * GRID, (row + 0.01 + 0.98 * (i >> 1)) * GRID)
        if slope.y < SEA_LEVEL or solid.top > slope.y + STEP / 2:
            return False
    return True


cdef void trace(const Solid* solid, Outline* outline) noexcept:
    """A solid seen from above. A round one becomes a polygon about it."""
    cdef double x, z, angle
    cdef int i
    outline.corners = solid.corners or 4
    if solid.kind >= SPHERE and max(solid.half_x, solid.half_z) > 0.25:
        outline.corners = min(MOST_CORNERS, 4 * <int>ceil(2 * sqrt(max(solid.half_x, solid.half_z))))
    for i in range(outline.corners):
        if solid.outline != NULL:
            x, z = solid.scale * solid.outline[2 * i], solid.scale * solid.outline[2 * i + 1]
        elif outline.corners == 4:
            x, z = solid.half_x * (1 if i == 1 or i == 2 else -1), solid.half_z * (1 if i >= 2 else -1)
        else:
            angle = M_PI / outline.corners
            x = solid.half_x * cos((2 * i + 1) * angle) / cos(angle)
            z = solid.half_z * sin((2 * i + 1) * angle) / cos(angle)
        outline.x[i], outline.z[i] = east_of(solid, x, z), north_of(solid, x, z)
