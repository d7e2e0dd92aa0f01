"""What is near a hull, as convex pieces, and which of them it meets.

Cutting a piece to the heights that the hull fills leaves a patch on plan, so every shape is swept in the same way.
"""

cimport cython
from libc.math cimport M_PI, cos, fabs, sin, sqrt
from libc.stdlib cimport free
from libc.string cimport memcpy

from world._buffer cimport reserve
from world._figures cimport GRACE, HAIR, MOST_CORNERS, POINTS, SEA_LEVEL, SPACING, WORLD_REACH, cell_under, floor_int
from world._hull cimport NEVER, PATCH_CORNERS, SKIN, briskest
from world._hull_course cimport fastest, fastest_spin, pose_at
from world._mesh cimport Frame, gather as gather_triangles
from world._mesh_tree cimport Triangle, Vector
from world._spatial cimport CONE, MESH, SPHERE, WEDGE, Cell, Tile, cell_of, covers, placing_of, ready_tile

cdef enum:
    OVAL_CORNERS = 48

# A polygon round the unit circle, which stands out from it by 0.2% at most.
cdef double OVAL_X[OVAL_CORNERS]
cdef double OVAL_Z[OVAL_CORNERS]
cdef int spoke
for spoke in range(OVAL_CORNERS):
    OVAL_X[spoke] = sin((2 * spoke + 1) * M_PI / <int>OVAL_CORNERS) / cos(M_PI / <int>OVAL_CORNERS)
    OVAL_Z[spoke] = cos((2 * spoke + 1) * M_PI / <int>OVAL_CORNERS) / cos(M_PI / <int>OVAL_CORNERS)


@cython.final
cdef class Scene:
    def __cinit__(self, Space space not None):
        self.space = space

    def __dealloc__(self):
        free(self.pieces)
        free(self.corners)
        free(self.triangles.items)

    cdef int gather(self, const Pose* pose, double ahead, double margin, double low, double high) except -1:
        """Finds what is between two heights, and within `margin` of the hull as it goes straight `ahead`."""
        cdef Hull hull = self.hull
        cdef double x = pose.x + hull.middle_x * pose.cosine + hull.middle_z * pose.sine + pose.east * ahead / 2
        cdef double z = pose.z + hull.middle_z * pose.cosine - hull.middle_x * pose.sine + pose.north * ahead / 2
        margin += hull.rounding + 2 * SKIN
        cdef double wide = fabs(pose.cosine) * hull.core_x + fabs(pose.sine) * hull.core_z + margin
        cdef double deep = fabs(pose.sine) * hull.core_x + fabs(pose.cosine) * hull.core_z + margin
        wide, deep = wide + fabs(pose.east) * ahead / 2, deep + fabs(pose.north) * ahead / 2
        self.window = Window(in_world(x - wide), in_world(x + wide), in_world(z - deep), in_world(z + deep))
        self.count = self.corner_count = 0
        # This loads every chunk, which can move the solids, so it comes first.
        self._gather_ground(low)
        self._gather_solids(low, high)
        self._gather_edges()
        return self.count

    cdef int _gather_ground(self, double low) except -1:
        cdef int west = floor_int(self.window.west / SPACING), east = floor_int(self.window.east / SPACING)
        cdef int column, row
        cdef const double* heights
        cdef double x, z, sw, se, nw, ne, most = (self.hull.steepest * SPACING + GRACE) ** 2
        cdef bint floats = self.hull.floats
        if floats:
            low = SEA_LEVEL - self.hull.draught
        for row in range(floor_int(self.window.south / SPACING), floor_int(self.window.north / SPACING) + 1):
            for column in range(west, east + 1):
                heights = ready_tile(self.space, column >> 6, row >> 6, True).heights
                heights += (row & 63) * POINTS + (column & 63)
                sw, se, nw, ne = heights[0], heights[1], heights[POINTS], heights[POINTS + 1]
                if max(sw, se, nw, ne) <= low:
                    continue
                x, z = column * SPACING, row * SPACING
                if floats or (se - sw) ** 2 + (ne - se) ** 2 > most:
                    self._add_ground(
                        Corner(x, z, -1e9, sw), Corner(x + SPACING, z, -1e9, se),
                        Corner(x + SPACING, z + SPACING, -1e9, ne), (se - sw) / SPACING, (ne - se) / SPACING,
                    )
                if floats or (ne - nw) ** 2 + (nw - sw) ** 2 > most:
                    self._add_ground(
                        Corner(x, z, -1e9, sw), Corner(x, z + SPACING, -1e9, nw),
                        Corner(x + SPACING, z + SPACING, -1e9, ne), (ne - nw) / SPACING, (nw - sw) / SPACING,
                    )
        return 0

    cdef int _add_ground(self, Corner a, Corner b, Corner c, double rise_x, double rise_z) except -1:
        cdef Corner corners[3]
        corners[0], corners[1], corners[2] = a, b, c
        self._add(SHOAL if self.hull.floats else CLIFF, -1, corners, 3)
        self.pieces[self.count - 1].rise_x, self.pieces[self.count - 1].rise_z = rise_x, rise_z
        return 0

    cdef int _gather_solids(self, double low, double high) except -1:
        cdef int west = cell_under(self.window.west), east = cell_under(self.window.east), column, row, i
        cdef const Tile* tile
        cdef const Cell* cell
        cdef Solid* solid
        self.space.visit += 1
        for row in range(cell_under(self.window.south), cell_under(self.window.north) + 1):
            for column in range(west, east + 1):
                tile = ready_tile(self.space, column >> 5, row >> 5, True)
                cell = cell_of(tile, column, row)
                for i in range(cell.count if cell != NULL else 0):
                    solid = self.space.solids + cell.solids[i]
                    if solid.visit != self.space.visit and solid.thing != self.own:
                        solid.visit = self.space.visit
                        if solid.top > low and solid.bottom < high and meets_window(solid, &self.window):
                            self._add_solid(cell.solids[i], low, high)
        return 0

    cdef int _add_solid(self, int index, double low, double high) except -1:
        cdef const Solid* solid = self.space.solids + index
        cdef Corner corners[MOST_CORNERS + 1]
        cdef const Triangle* t
        cdef long work = 0
        cdef int i
        if solid.kind == MESH:
            self.triangles.count = 0
            gather_triangles(
                placing_of(solid), Frame(0, 0, 0, 1), Vector(self.window.west, low, self.window.south),
                Vector(self.window.east, high, self.window.north), &self.triangles, &work,
            )
            for i in range(self.triangles.count):
                t = self.triangles.items + i
                corners[0], corners[1], corners[2] = as_corner(t.a), as_corner(t.b), as_corner(t.c)
                self._add(CONVEX, index, corners, 3)
            return 0
        if solid.kind >= SPHERE:
            corners[0] = corner_of(solid, 0, 0)
            return self._add(ROUND, index, corners, 1)
        if solid.outline == NULL:
            for i in range(4):
                corners[i] = corner_of(solid, (1 if 0 < i < 3 else -1) * solid.half_x, (i // 2 * 2 - 1) * solid.half_z)
            if solid.kind == WEDGE:
                corners[0].top = corners[1].top = solid.bottom
            return self._add(CONVEX, index, corners, 4)
        for i in range(solid.corners):
            corners[i] = corner_of(solid, solid.scale * solid.outline[2 * i], solid.scale * solid.outline[2 * i + 1])
        if is_convex(solid.outline, solid.corners):
            return self._add(CONVEX, index, corners, solid.corners)
        corners[solid.corners] = corners[0]
        self._add(INTERIOR, index, corners, 1)
        for i in range(solid.corners):
            self._add(SIDE, index, corners + i, 2)
        return 0

    cdef int _gather_edges(self) except -1:
        cdef Corner corners[4]
        cdef double sense, out, along
        cdef int edge, i
        for edge in range(4):
            sense = 1 if edge & 1 else -1
            if sense * (&self.window.west)[edge] < WORLD_REACH:
                continue
            for i in range(4):
                out, along = sense * WORLD_REACH * (1 if i < 2 else 2), WORLD_REACH * (2 if i == 1 or i == 2 else -2)
                corners[i] = Corner(out, along, -1e9, 1e9) if edge < 2 else Corner(along, out, -1e9, 1e9)
            self._add(BEYOND, -1, corners, 4)
        return 0

    cdef int _add(self, Shape shape, int solid, const Corner* corners, int count) except -1:
        reserve(<void**>&self.pieces, &self.capacity, self.count + 1, sizeof(Piece))
        reserve(<void**>&self.corners, &self.corner_capacity, self.corner_count + count, sizeof(Corner))
        memcpy(self.corners + self.corner_count, corners, count * sizeof(Corner))
        self.pieces[self.count] = Piece(shape, solid, self.corner_count, count, 0, 0)
        self.count += 1
        self.corner_count += count
        return 0

    cdef bint _cut(self, const Piece* piece, const Band* band, const Pose* pose, Patch* patch) noexcept:
        """What a piece has within a band, if anything."""
        cdef const Corner* corners = self.corners + piece.first
        cdef Corner moved
        cdef const Solid* solid
        cdef Band afloat
        if piece.shape == ROUND:
            return cut_round(self.space.solids + piece.solid, band, pose, patch)
        if piece.shape == SHOAL:
            afloat = level_band(SEA_LEVEL - self.hull.draught, NEVER)
            band = &afloat
        elif piece.shape == INTERIOR:
            # It shows as a point in the middle of the hull, if that is within it.
            solid, moved = self.space.solids + piece.solid, corners[0]
            moved.x = pose.x + self.hull.middle_x * pose.cosine + self.hull.middle_z * pose.sine
            moved.z = pose.z + self.hull.middle_z * pose.cosine - self.hull.middle_x * pose.sine
            if not covers(
                solid, (moved.x - solid.x) * solid.cosine - (moved.z - solid.z) * solid.sine,
                (moved.x - solid.x) * solid.sine + (moved.z - solid.z) * solid.cosine,
            ):
                return False
            corners = &moved
        return cut_convex(corners, piece.count, band, patch)

    cdef bint _is_overhead(self, const Piece* piece, const Band* band, const Patch* patch) noexcept:
        cdef double waist = plane_at(band, &band.high, patch.x[0], patch.z[0]) - self.hull.height / 2
        cdef int i
        for i in range(piece.first, piece.first + piece.count):
            if self.corners[i].bottom < waist:
                return False
        return True

    cdef bint _precedes(self, const Piece* a, const Piece* b) except -1:
        """Settles ties, since the order of the solids depends on what was loaded first."""
        if a.solid < 0 or b.solid < 0 or a.solid == b.solid:
            return a < b
        return self.space.is_named_before(self.space.solids + a.solid, self.space.solids + b.solid)

    cdef Hit nearest(self, const Pose* pose, const Band* band, bint solids_only) except *:
        cdef Hit best = Hit(NULL, 0, Gap(NEVER, 0, 0))
        cdef const Piece* piece
        cdef Patch patch
        cdef Gap gap
        cdef int i
        for i in range(self.count):
            piece = self.pieces + i
            if (solids_only and piece.solid < 0) or not self._cut(piece, band, pose, &patch):
                continue
            gap = self.hull.gap_to(pose, &patch)
            if gap.distance < best.gap.distance or (
                gap.distance == best.gap.distance and self._precedes(piece, best.piece)
            ):
                best = Hit(piece, 0, gap)
        return best

    cdef Hit first_met(self, const Course* course, const Band* band, double start, double end, bint rises) except *:
        """One that `rises` is also stopped by a roof that it is touching."""
        cdef Pose first = pose_at(course, start), last = pose_at(course, end), pose
        cdef double pace = briskest(self.hull, fastest(course, start, end), fastest_spin(course, start, end)), t
        cdef Hit best = Hit(NULL, NEVER, Gap(0, 0, 0))
        cdef const Piece* piece
        cdef Patch patch
        cdef Gap gap
        cdef int i, around = -1
        for i in range(self.count):
            piece = self.pieces + i
            if self.skips_visited and piece.solid >= 0 and self.space.solids[piece.solid].visit == self.space.visit:
                continue
            # Ground never keeps a hull from going down it, or one in a gully would be there for good.
            if piece.shape == CLIFF and not (goes_up(&first, piece) or goes_up(&last, piece)):
                continue
            if (piece.shape == SIDE and piece.solid == around) or not self._cut(piece, band, &first, &patch):
                continue
            gap = self.hull.gap_to(&first, &patch)
            if gap.distance > pace * (end - start) + SKIN:
                continue
            if rises and gap.distance < 0 and self._is_overhead(piece, band, &patch):
                t, gap = start, Gap(0, -first.east, -first.north)
            elif piece.shape == INTERIOR:
                around = piece.solid
                continue
            elif piece.shape == SHOAL and gap.distance < 0 and not goes_up(&first, piece):
                continue
            else:
                t = self.hull.meets(course, &patch, gap, start, end)
                if t == NEVER or t > best.t:
                    continue
                pose = pose_at(course, t)
                gap = self.hull.gap_to(&pose, &patch)
            if t < best.t or (t == best.t and self._precedes(piece, best.piece)):
                best = Hit(piece, t, gap)
        return best

    cdef Hit brought_in(self, const Pose* pose, const Band* before, const Band* after) except *:
        """A solid that the hull comes on to, or further into, by rising or falling where it is."""
        cdef Hit best = Hit(NULL, 0, Gap(NEVER, 0, 0))
        cdef const Piece* piece
        cdef Patch patch
        cdef Gap gap
        cdef double was
        cdef int i
        for i in range(self.count):
            piece = self.pieces + i
            if piece.solid < 0 or not self._cut(piece, after, pose, &patch):
                continue
            gap = self.hull.gap_to(pose, &patch)
            if gap.distance >= SKIN / 4 or (best.piece != NULL and not self._precedes(piece, best.piece)):
                continue
            was = self.hull.gap_to(pose, &patch).distance if self._cut(piece, before, pose, &patch) else NEVER
            if was > gap.distance + HAIR:
                best = Hit(piece, 0, gap)
        return best


cdef inline double in_world(double value) noexcept:
    return min(WORLD_REACH, max(-WORLD_REACH, value))


cdef inline bint goes_up(const Pose* pose, const Piece* piece) noexcept:
    return pose.east * piece.rise_x + pose.north * piece.rise_z > 0


cdef inline bint meets_window(const Solid* solid, const Window* window) noexcept:
    cdef double wide = fabs(solid.cosine) * solid.half_x + fabs(solid.sine) * solid.half_z
    cdef double deep = fabs(solid.sine) * solid.half_x + fabs(solid.cosine) * solid.half_z
    return window.west - wide <= solid.x <= window.east + wide and window.south - deep <= solid.z <= window.north + deep


cdef inline Corner as_corner(Vector point) noexcept:
    return Corner(point.x, point.z, point.y, point.y)


cdef inline Corner corner_of(const Solid* solid, double x, double z) noexcept:
    cdef double east = x * solid.cosine + z * solid.sine, north = z * solid.cosine - x * solid.sine
    return Corner(solid.x + east, solid.z + north, solid.bottom, solid.top)


cdef bint is_convex(const double* outline, int count) noexcept:
    cdef const double* a = outline + 2 * (count - 2)
    cdef const double* b = a + 2
    cdef const double* c
    cdef double turn
    cdef bint left = False, right = False
    cdef int i
    for i in range(count):
        c = outline + 2 * i
        turn = (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])
        left, right = left or turn > HAIR, right or turn < -HAIR
        # A repeated corner could hide a turn.
        if c[0] == b[0] and c[1] == b[1]:
            return False
        a, b = b, c
    return not (left and right)


cdef bint cut_convex(const Corner* corners, int count, const Band* band, Patch* patch) noexcept:
    # Here a corner's top is how far it is over the low plane, and its bottom how far under the high one.
    cdef Corner whole[PATCH_CORNERS]
    cdef Corner upper[PATCH_CORNERS]
    cdef bint reaches_up = False
    cdef int i
    for i in range(count):
        whole[i] = corners[i]
        whole[i].top -= plane_at(band, &band.low, corners[i].x, corners[i].z) + GRACE
        reaches_up |= whole[i].top > 0
    if not reaches_up:
        return False
    for i in range(count):
        whole[i].bottom = min(1e12, plane_at(band, &band.high, corners[i].x, corners[i].z) - corners[i].bottom - GRACE)
    patch.count, patch.radius = clip(upper, clip(whole, count, True, upper), False, whole), 0
    for i in range(patch.count):
        patch.x[i], patch.z[i] = whole[i].x, whole[i].z
    return patch.count > 0


cdef int clip(const Corner* corners, int count, bint by_top, Corner* kept) noexcept:
    """Keeps the part where the top, or the bottom, is over 0."""
    cdef const Corner* a
    cdef const Corner* b
    cdef double from_value, to_value, share
    cdef int found = 0, i
    for i in range(count):
        a, b = corners + (i - 1 if i else count - 1), corners + i
        from_value, to_value = a.top if by_top else a.bottom, b.top if by_top else b.bottom
        # Only rounding could make a plane cross a convex outline so often as to fill the patch.
        if (from_value > 0) != (to_value > 0) and found + count - i < PATCH_CORNERS:
            share = from_value / (from_value - to_value)
            kept[found] = Corner(
                a.x + (b.x - a.x) * share, a.z + (b.z - a.z) * share,
                a.bottom + (b.bottom - a.bottom) * share, a.top + (b.top - a.top) * share,
            )
            found += 1
        if to_value > 0:
            kept[found] = b[0]
            found += 1
    return found


cdef bint cut_round(const Solid* solid, const Band* band, const Pose* pose, Patch* patch) noexcept:
    """Its widest section within the band, whose heights are taken at the side that is toward the hull."""
    cdef double east = pose.x - solid.x, north = pose.z - solid.z
    cdef double toward = min(1.0, min(solid.half_x, solid.half_z) / max(HAIR, sqrt(east * east + north * north)))
    cdef double x = solid.x + east * toward, z = solid.z + north * toward
    cdef double low = plane_at(band, &band.low, x, z), high = plane_at(band, &band.high, x, z)
    if solid.top <= low + GRACE or solid.bottom >= high - GRACE:
        return False
    cdef double height = max(solid.top - solid.bottom, HAIR), share = 1, off_middle
    if solid.kind == SPHERE:
        off_middle = max(0.0, low - solid.bottom - height / 2, solid.bottom + height / 2 - high)
        share = sqrt(max(0.0, 1 - (2 * off_middle / height) ** 2))
    elif solid.kind == CONE:
        share = min(1.0, (solid.top - low) / height)
    if solid.half_x == solid.half_z:
        patch.count, patch.radius, patch.x[0], patch.z[0] = 1, share * solid.half_x, solid.x, solid.z
        return True
    cdef Corner corner
    cdef int i
    patch.count, patch.radius = OVAL_CORNERS, 0
    for i in range(OVAL_CORNERS):
        corner = corner_of(solid, share * solid.half_x * OVAL_X[i], share * solid.half_z * OVAL_Z[i])
        patch.x[i], patch.z[i] = corner.x, corner.z
    return True
