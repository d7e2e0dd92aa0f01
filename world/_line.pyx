"""A level straight line through a space: the ground under it, and the solids that it comes near."""

cimport cython
from libc.math cimport fabs, sqrt
from libc.stdlib cimport free

from world._buffer cimport reserve
from world._figures cimport CLEARANCE, GRACE, GRID, HAIR, POINTS, cell_under
from world._spatial cimport MESH, Tile, cell_of, ready_tile, require_in_reach


cdef extern from *:
    void prefetch "__builtin_prefetch"(const void* address) noexcept nogil

cdef enum:
    BATCH = 64  # Solids that are sifted at a time.

cdef Cell NO_SOLIDS


@cython.final
cdef class Line:
    def __cinit__(self, Space space not None):
        self.space = space

    def __dealloc__(self):
        free(self.nears)
        free(self.meshes)
        free(self.cells)
        free(self.lists)

    cdef int lay(self, double x, double z, double east, double north) except -1:
        """Enough for following the ground. `east` and `north` are a unit direction."""
        require_in_reach(x, z)
        self.x, self.z, self.east, self.north = x, z, east, north
        return 0

    cdef int aim(self, double x, double z, double east, double north, double length, str own) except -1:
        """Lays the line, and finds the solids near it other than `own`'s."""
        self.survey(x, z, east, north, length, own)
        return self.read_cells(self.cell_count)

    cdef int survey(self, double x, double z, double east, double north, double length, str own) except -1:
        """As `aim`, but leaves the solids to be found by `read_cells`."""
        self.lay(x, z, east, north)
        require_in_reach(x + east * length, z + north * length)
        self.length = length
        self._cross_cells()
        # All is loaded by now, so pointers to solids hold until the space next changes.
        self.own = -1 if own is None else self.space.number_of(own)
        self.near_count, self.mesh_count, self.cells_read, self.has_tapering = 0, 0, 0, False
        self.space.visit += 1
        return 0

    cdef int read_cells(self, int count) except -1:
        """Finds the solids near the line in its first `count` cells."""
        cdef Solid* sifted[BATCH]
        cdef Solid* solids = self.space.solids
        cdef const Cell* cell
        cdef int kept = 0, i, j
        for i in range(self.cells_read, count):
            cell = self.lists[i]
            for j in range(cell.count):
                # With no branch to guess wrong, the processor waits for several solids at once.
                sifted[kept] = solids + cell.solids[j]
                kept += aside_of(self, sifted[kept]) <= 2 * CLEARANCE
                if kept == BATCH:
                    self._note_new(sifted, kept)
                    kept = 0
        self.cells_read = max(self.cells_read, count)
        return self._note_new(sifted, kept)

    cdef int cells_to(self, double u) noexcept:
        """How many cells the line crosses as far as `u`."""
        return (
            abs(cell_under(self.x + self.east * u) - cell_under(self.x))
            + abs(cell_under(self.z + self.north * u) - cell_under(self.z)) + 1
        )

    cdef int _cross_cells(self) except -1:
        """Lists the cells of the grid of solids that the line crosses, and loads their chunks."""
        cdef int column = cell_under(self.x), row = cell_under(self.z), i, j
        cdef int last_column = cell_under(self.x + self.east * self.length)
        cdef int last_row = cell_under(self.z + self.north * self.length)
        cdef int count = abs(last_column - column) + abs(last_row - row) + 1
        cdef int is_east = self.east > 0, is_north = self.north > 0, is_column_next
        cdef double to_column, to_row
        cdef const double* heights
        reserve(<void**>&self.cells, &self.cell_capacity, 2 * count, sizeof(int))
        reserve(<void**>&self.lists, &self.list_capacity, count, sizeof(Cell*))
        self.cell_count = count
        cdef const Tile* tile = ready_tile(self.space, column >> 5, row >> 5, True)
        cdef bint changes_chunk = column >> 5 != last_column >> 5 or row >> 5 != last_row >> 5
        for i in range(count):
            self.cells[2 * i], self.cells[2 * i + 1] = column, row
            if changes_chunk:
                ready_tile(self.space, column >> 5, row >> 5, True)
            to_column = fabs(((column + is_east) * GRID - self.x) * self.north)
            to_row = fabs(((row + is_north) * GRID - self.z) * self.east)
            is_column_next = (row == last_row) | ((column != last_column) & (to_column < to_row))
            column += is_column_next * (2 * is_east - 1)
            row += (1 - is_column_next) * (2 * is_north - 1)
        # Loading one chunk can move another's lists, so they are looked up afterwards.
        for i in range(count):
            column, row = self.cells[2 * i], self.cells[2 * i + 1]
            if changes_chunk:
                tile = ready_tile(self.space, column >> 5, row >> 5, True)
            self.lists[i] = &NO_SOLIDS if tile.cells == NULL else cell_of(tile, column, row)
            # The list and the ground are soon read, and are seldom in the cache.
            prefetch(self.lists[i].solids)
            heights = tile.heights + 2 * ((row & 31) * POINTS + (column & 31))
            for j in range(3):
                prefetch(heights + j * POINTS + 1)
        return 0

    cdef int _note_new(self, Solid** solids, int count) except -1:
        cdef unsigned long long visit = self.space.visit
        cdef Solid* solid
        cdef int kept = 0, i
        for i in range(count):
            solid = solids[kept] = solids[i]
            kept += (solid.visit != visit) & (solid.thing != self.own)
            solid.visit = visit
        for i in range(kept):
            self._note(solids[i])
        return 0

    cdef int _note(self, const Solid* solid) except -1:
        cdef Near near
        cdef double east = solid.x - self.x, north = solid.z - self.z
        near.solid, near.aside = solid, aside_of(self, solid)
        near.u, near.v = east * self.east + north * self.north, east * self.north - north * self.east
        near.sine = solid.sine * self.north - solid.cosine * self.east
        near.cosine = solid.sine * self.east + solid.cosine * self.north
        near.reach = over_rectangle(&near, CLEARANCE)
        if max(near.reach.start, 0.0) > min(near.reach.end, self.length):
            return 0
        if solid.kind == MESH:
            return self._note_mesh(solid)
        if self.passes is not None and self.passes(*self.space.names(solid), solid.top - solid.bottom):
            return 0
        reserve(<void**>&self.nears, &self.near_capacity, self.near_count + 1, sizeof(Near))
        cdef int slot = self.near_count
        while slot > 0 and self._precedes(&near, self.nears + slot - 1):
            self.nears[slot] = self.nears[slot - 1]
            slot -= 1
        self.nears[slot] = near
        self.near_count += 1
        self.has_tapering |= tapers(solid)
        return 0

    cdef int _note_mesh(self, const Solid* solid) except -1:
        reserve(<void**>&self.meshes, &self.mesh_capacity, self.mesh_count + 1, sizeof(Solid*))
        cdef int slot = self.mesh_count
        while slot > 0 and self.space.is_named_before(solid, self.meshes[slot - 1]):
            self.meshes[slot] = self.meshes[slot - 1]
            slot -= 1
        self.meshes[slot] = solid
        self.mesh_count += 1
        return 0

    cdef bint _precedes(self, const Near* a, const Near* b) except -1:
        """Nears are kept in one order however they were loaded, so every later tie falls the same way."""
        if a.reach.start != b.reach.start:
            return a.reach.start < b.reach.start
        return self.space.is_named_before(a.solid, b.solid)


cdef inline double aside_of(Line line, const Solid* solid) noexcept:
    cdef double v = (solid.x - line.x) * line.north - (solid.z - line.z) * line.east
    cdef double sine = solid.sine * line.north - solid.cosine * line.east
    cdef double cosine = solid.sine * line.east + solid.cosine * line.north
    return fabs(v) - (fabs(cosine) * solid.half_x + fabs(sine) * solid.half_z)


cdef void cut(const Near* near, double low, double high, Section* section) noexcept:
    """The widest section of a solid between two heights, which are taken to meet it."""
    cdef const Solid* solid = near.solid
    cdef double height = max(solid.top - solid.bottom, HAIR), share = 1, back = -solid.half_z, off_middle
    cdef int i
    section.near = near
    if solid.kind >= SPHERE:
        if solid.kind == SPHERE:
            off_middle = max(0.0, low - solid.bottom - height / 2, solid.bottom + height / 2 - high)
            share = sqrt(max(0.0, 1 - (2 * off_middle / height) ** 2))
        elif solid.kind == CONE:
            share = min(1.0, (solid.top - low) / height)
        share = max(share, GRACE)
        section.corners, section.half_x, section.half_z = 0, share * solid.half_x, share * solid.half_z
    elif solid.outline != NULL:
        section.corners = solid.corners
        for i in range(solid.corners):
            put_corner(section, i, solid.scale * solid.outline[2 * i], solid.scale * solid.outline[2 * i + 1])
    else:
        if solid.kind == WEDGE:
            back += 2 * solid.half_z * min(1 - GRACE, max(0.0, (low - solid.bottom) / height))
        section.corners = 4
        put_corner(section, 0, -solid.half_x, back)
        put_corner(section, 1, solid.half_x, back)
        put_corner(section, 2, solid.half_x, solid.half_z)
        put_corner(section, 3, -solid.half_x, solid.half_z)


cdef inline void put_corner(Section* section, int corner, double x, double z) noexcept:
    cdef const Near* near = section.near
    section.u[corner] = near.u + z * near.cosine - x * near.sine
    section.v[corner] = near.v + z * near.sine + x * near.cosine


cdef int crossings(const Section* section, double* found) noexcept:
    """Where the endless line enters and leaves a section, in order. `found` has room for one a corner."""
    if section.corners == 0:
        return ellipse_crossings(section, found)
    cdef int count = 0, a = section.corners - 1, b, i
    cdef double u, from_v, to_v = snapped(section.v[a])
    for b in range(section.corners):
        from_v, to_v = to_v, snapped(section.v[b])
        if (from_v > 0) != (to_v > 0):
            u = section.u[a] + (section.u[b] - section.u[a]) * from_v / (from_v - to_v)
            i = count
            while i > 0 and found[i - 1] > u:
                found[i] = found[i - 1]
                i -= 1
            found[i] = u
            count += 1
        a = b
    return count


cdef inline double snapped(double v) noexcept:
    """Two flush outlines round their shared corners differently, and a line must not pass between them."""
    return 0 if fabs(v) < HAIR / 4 else v


cdef int ellipse_crossings(const Section* section, double* found) noexcept:
    cdef const Near* near = section.near
    cdef double x = local_x(near, near.u) / section.half_x, z = local_z(near, near.u) / section.half_z
    cdef double dx = -near.sine / section.half_x, dz = near.cosine / section.half_z
    cdef double a = dx * dx + dz * dz, b = x * dx + z * dz, spare = a - (x * dz - z * dx) ** 2
    if spare <= 0:
        return 0
    found[0], found[1] = near.u + (-b - sqrt(spare)) / a, near.u + (-b + sqrt(spare)) / a
    return 2


cdef Gap gap_to(const Section* section, double u) noexcept:
    if section.corners == 0:
        return gap_to_ellipse(section, u)
    cdef int a = section.corners - 1, b, nearest = 0
    cdef double least = 1e300, au, av, du, dv, share, squared
    cdef bint inside = False
    for b in range(section.corners):
        au, av = section.u[a] - u, section.v[a]
        if av * section.v[b] > 0 and min(av * av, section.v[b] * section.v[b]) > least + HAIR:
            # Wholly to one side of the line, and further from it than the nearest so far.
            a = b
            continue
        du, dv = section.u[b] - section.u[a], section.v[b] - av
        share = min(1.0, max(0.0, -(au * du + av * dv) / max(du * du + dv * dv, 1e-300)))
        squared = (au + share * du) ** 2 + (av + share * dv) ** 2
        if squared < least:
            least, nearest = squared, a
        if (av > 0) != (section.v[b] > 0) and (au * dv - av * du > 0) == (dv > 0):
            inside = not inside
        a = b
    cdef Gap gap = gap_to_edge(section, nearest, u)
    gap.inside = inside or gap.distance < GRACE
    return gap


cdef Gap gap_to_edge(const Section* section, int edge, double u) noexcept:
    """From the edge that starts at corner `edge`. On the edge itself, the normal opposes the line."""
    cdef int following = edge + 1 if edge + 1 < section.corners else 0
    cdef double from_u = u - section.u[edge], from_v = -section.v[edge]
    cdef double du = section.u[following] - section.u[edge], dv = section.v[following] - section.v[edge]
    cdef double length = sqrt(du * du + dv * dv), along = from_u * du + from_v * dv, across, distance
    if along <= 0 or along >= length * length:
        if along > 0:
            from_u, from_v = from_u - du, from_v - dv
        distance = sqrt(from_u * from_u + from_v * from_v)
        if distance >= GRACE:
            return Gap(distance, from_u / distance, from_v / distance, False)
        if length == 0:
            return Gap(distance, -1, 0, False)
    # The edge's own direction gives a truer normal than the short gap would.
    across = (from_u * dv - from_v * du) / length
    if across < 0 if fabs(across) >= GRACE else dv > 0:
        return Gap(fabs(across), -dv / length, du / length, False)
    return Gap(fabs(across), dv / length, -du / length, False)


cdef Gap gap_to_ellipse(const Section* section, double u) noexcept:
    cdef const Near* near = section.near
    cdef double x = local_x(near, u), z = local_z(near, u), a = section.half_x, b = section.half_z
    if (x / a) ** 2 + (z / b) ** 2 <= 1:
        return Gap(0, -1, 0, True)
    # The nearest point is (a²x / (t + a²), b²z / (t + b²)). Newton's method climbs to t from below.
    cdef double t = max(0.0, a * fabs(x) - a * a, b * fabs(z) - b * b), p, q, advance
    if a == b:
        t = a * sqrt(x * x + z * z) - a * a
    else:
        for _ in range(200):
            p, q = (a * x / (t + a * a)) ** 2, (b * z / (t + b * b)) ** 2
            advance = (p + q - 1) / (2 * (p / (t + a * a) + q / (t + b * b)))
            t += advance
            if advance <= 1e-14 * t:
                break
    p, q = x / (t + a * a), z / (t + b * b)
    cdef double size = sqrt(p * p + q * q)
    return Gap(
        t * size,
        (q * near.cosine - p * near.sine) / size,
        (q * near.sine + p * near.cosine) / size,
        t * size < GRACE,
    )


cdef Interval near_edge(const Section* section, int edge, double radius) noexcept:
    """Where the endless line is within `radius` of the edge that starts at corner `edge`."""
    cdef int following = edge + 1 if edge + 1 < section.corners else 0
    cdef double au = section.u[edge], av = section.v[edge], bu = section.u[following], bv = section.v[following]
    cdef Interval found = Interval(1e300, -1e300)
    if min(av, bv) >= radius or max(av, bv) <= -radius:
        return found
    cdef double du = bu - au, dv = bv - av, length = sqrt(du * du + dv * dv), half
    if length > 0:
        found = Interval(-1e300, 1e300)
        narrow(&found, -au * du - av * dv, du, 0, length * length)
        narrow(&found, av * du - au * dv, dv, -radius * length, radius * length)
        if found.start > found.end:
            found = Interval(1e300, -1e300)
    if fabs(av) < radius:
        half = sqrt(radius * radius - av * av)
        found = Interval(min(found.start, au - half), max(found.end, au + half))
    if fabs(bv) < radius:
        half = sqrt(radius * radius - bv * bv)
        found = Interval(min(found.start, bu - half), max(found.end, bu + half))
    return found
