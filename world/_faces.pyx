"""The first face that a walker's body meets along a traced line.

The body is an upright band, from a step above the feet to the top of the head, a clearance in radius.
"""

cimport cython
from libc.math cimport fabs, sqrt

from world._figures cimport (
    CLEARANCE, GRACE, HAIR, LONGEST_RETREAT, MESH_STEP, MOST_CORNERS, STEP, TOO_NEAR, WORLD_REACH
)
from world._footing cimport AT_LEDGE, AT_STEEP, AT_WATER
from world._line cimport Interval, crossings, cut, gap_to, gap_to_edge, narrow, near_edge, tapers
from world._mesh_faces cimport Bump, first_bump, nearest_bump
from world._spatial cimport holds
from world._stretches cimport ON_MESH, height_at

# Treads shallower than this are the courses of a wall.
cdef double SHALLOWEST_TREAD = 0.05
# A tread that the feet will take is no face for this far before it, however steep its flight.
cdef double RUN_UP = 0.5
# A tapering solid is cut again whenever the feet have risen or fallen this far.
cdef double FINEST_RISE = 0.0005


@cython.final
cdef class Faces:
    def __cinit__(self, Footing footing not None):
        self.footing, self.line = footing, footing.line

    cdef void find_first(self, double height) noexcept:
        """Leaves the answer in `first`."""
        self.head = head_of(height)
        self.is_thin = self.head < STEP + (MESH_STEP if self.line.mesh_count else STEP)
        self.first = Contact(NONE, 1e300, 1e300, 0, 0, 0, NULL)
        self._offer_ending()
        self._offer_world_edge()
        cdef const Near* near
        cdef const Stretch* top = self.footing.tops
        cdef const Stretch* after_tops = top + self.footing.top_count
        cdef double start, untrodden_until
        cdef Interval feet = self.footing.heights()
        cdef bint met
        cdef int i
        for i in range(self.line.near_count):
            near = self.line.nears + i
            if near.reach.start > self.first.u + LONGEST_RETREAT:
                break
            # Such as the wall that the body is sliding along, a roof or a floor.
            if (
                (near.aside > TOO_NEAR + GRACE)
                | (near.solid.bottom > feet.end + self.head)
                | (near.solid.top < feet.start + STEP)
            ):
                continue
            while top < after_tops and top.near < i:
                top += 1
            met = False
            start = near.reach.start if near.reach.start > 0 else self._way_out(near)
            untrodden_until = 0
            while top < after_tops and top.near == i:
                if not met and holds(near.solid) and self._is_trodden(top):
                    # The run-up to one arm of a prism is no way through the arm before it.
                    met = self._along(near, start, max(top.start - RUN_UP, untrodden_until))
                    start = max(start, top.end + GRACE)
                else:
                    untrodden_until = top.end
                top += 1
            if not met:
                self._along(near, start, near.reach.end)
        if self.line.mesh_count:
            self._offer_meshes()

    cdef Contact crowding(self, double y, double height) noexcept:
        """The nearest solid, if any, that a body standing at the line's start would be in or too near."""
        cdef Contact nearest = Contact(NONE, 0, 0, TOO_NEAR, 0, 0, NULL)
        cdef const Near* near
        cdef Section section
        cdef Gap gap
        cdef int i
        for i in range(self.line.near_count):
            near = self.line.nears + i
            if is_in_band(near.solid, y, head_of(height)):
                cut(near, y + STEP, y + head_of(height), &section)
                gap = gap_to(&section, 0)
                if gap.inside:
                    gap = Gap(0, 0, 0, True)
                if gap.distance < nearest.distance:
                    nearest = Contact(FACE, 0, 0, gap.distance, gap.normal_u, gap.normal_v, near.solid)
        cdef Bump bump
        if self.line.mesh_count:
            bump = nearest_bump(self.line, y, height)
            if bump.mesh != NULL and bump.gap.distance < nearest.distance:
                nearest = Contact(FACE, 0, 0, bump.gap.distance, bump.gap.normal_u, bump.gap.normal_v, bump.mesh)
        return nearest

    cdef void _offer(self, Obstacle obstacle, double u, Gap gap, const Solid* solid) noexcept:
        cdef double closing = max(-gap.normal_u, HAIR)
        cdef Contact contact = Contact(
            obstacle,
            u - min(LONGEST_RETREAT, max(0.0, TOO_NEAR - gap.distance) / closing),
            u - min(LONGEST_RETREAT, (CLEARANCE - gap.distance) / closing),
            gap.distance, gap.normal_u, gap.normal_v, solid,
        )
        if comes_before(&contact, &self.first):
            self.first = contact

    cdef void _offer_ending(self) noexcept:
        cdef const Stretch* refused = &self.footing.refused
        if self.footing.ending == AT_WATER:
            self._offer(OPEN_WATER, refused.start, Gap(0, -1, 0, False), NULL)
        elif self.footing.ending == AT_LEDGE:
            self._offer(LEDGE, refused.start, Gap(CLEARANCE, -1, 0, False), NULL)
        elif self.footing.ending == AT_STEEP and refused.near <= ON_MESH:
            self._offer(STEEP, refused.start, contour(refused), self.line.meshes[ON_MESH - refused.near])
        elif self.footing.ending == AT_STEEP:
            self._offer(
                STEEP, refused.start, contour(refused),
                self.line.nears[refused.near].solid if refused.near >= 0 else NULL,
            )

    cdef void _offer_meshes(self) noexcept:
        cdef Bump bump = first_bump(self.footing, self.head, self.first.u + LONGEST_RETREAT)
        cdef Gap slope
        if bump.mesh == NULL:
            return
        if bump.gap.normal_u > -HAIR:
            # It is the slope underfoot that has brought the body to it.
            slope = contour(bump.stretch)
            bump.gap.normal_u, bump.gap.normal_v = slope.normal_u, slope.normal_v
        self._offer(NO_HEADROOM if bump.stretch == NULL else FACE, bump.u, bump.gap, bump.mesh)

    cdef void _offer_world_edge(self) noexcept:
        cdef double east = self.line.east, north = self.line.north, side
        if max(fabs(self.line.x), fabs(self.line.z)) + self.line.length + 2 * LONGEST_RETREAT < WORLD_REACH:
            return
        if east != 0:
            side = 1 if east > 0 else -1
            self._offer(
                WORLD_EDGE, (side * WORLD_REACH - self.line.x) / east + GRACE,
                Gap(CLEARANCE - 2 * GRACE, -side * east, -side * north, False), NULL,
            )
        if north != 0:
            side = 1 if north > 0 else -1
            self._offer(
                WORLD_EDGE, (side * WORLD_REACH - self.line.z) / north + GRACE,
                Gap(CLEARANCE - 2 * GRACE, -side * north, side * east, False), NULL,
            )

    cdef double _way_out(self, const Near* near) noexcept:
        """A body that a solid has been put on walks out of it. This is where it is out; for any other, 0."""
        cdef double y = self.footing.start_y
        if not is_in_band(near.solid, y, self.head):
            return 0
        cdef Section section
        cut(near, y + STEP, y + self.head, &section)
        if not gap_to(&section, 0).inside:
            return 0
        cut(near, -1e300, 1e300, &section)
        cdef double found[MOST_CORNERS]
        cdef int i
        for i in range(1, crossings(&section, found), 2):
            if found[i] >= 0 and found[i - 1] < 0.001:
                return found[i] + 0.001
        return 0.001

    cdef bint _is_trodden(self, const Stretch* top) noexcept:
        """Whether the feet come on to, or over, this top where the line first reaches it."""
        cdef Footing footing = self.footing
        cdef double start = max(top.start, 0.0)
        if footing.path_count == 0 or start > footing.path[footing.path_count - 1].end:
            return False
        cdef double feet = min(footing.y_before(start - SHALLOWEST_TREAD), footing.y_before(start - GRACE))
        return height_at(top, start) <= feet + STEP + GRACE

    cdef bint _along(self, const Near* near, double start, double end) noexcept:
        """Offers the first contact with one solid between two points of the line, if there is one."""
        if start >= end or self.footing.path_count == 0:
            return False
        cdef const Solid* solid = near.solid
        cdef const Stretch* stretch
        cdef Interval level
        cdef int i
        for i in range(self.footing.index_at(start), self.footing.path_count):
            stretch = self.footing.path + i
            if stretch.start >= end:
                break
            if not holds(solid) and stretch.start >= start and self._drops_into(near, stretch):
                return True
            if self.is_thin and stretch.start >= start and self._rises_into(near, stretch):
                return True
            level = Interval(max(start, stretch.start), min(end, stretch.end))
            narrow(&level, stretch.y, stretch.rise, solid.bottom - self.head + GRACE, solid.top - STEP - GRACE)
            if level.start < level.end and self._within(near, stretch, level.start, level.end):
                return True
        return False

    cdef bint _drops_into(self, const Near* near, const Stretch* stretch) noexcept:
        cdef double low = height_at(stretch, stretch.start), high = self.footing.y_before(stretch.start)
        if low >= high - GRACE or not is_in_band(near.solid, low, high - low + self.head):
            return False
        cdef Section section
        cut(near, low + STEP, high + self.head, &section)
        if not gap_to(&section, stretch.start).inside:
            return False
        self._offer(FACE, stretch.start, Gap(0, -1, 0, False), near.solid)
        return True

    cdef bint _rises_into(self, const Near* near, const Stretch* stretch) noexcept:
        """A band thinner than a step could otherwise hop from under a shelf to over it."""
        cdef double low = self.footing.y_before(stretch.start), high = height_at(stretch, stretch.start)
        if not low + self.head - GRACE <= near.solid.bottom < high + self.head - GRACE:
            return False
        cdef Section section
        cut(near, low + STEP, high + self.head, &section)
        if not gap_to(&section, stretch.start).inside:
            return False
        self._offer_overhead(near, stretch, stretch.start)
        return True

    cdef bint _within(self, const Near* near, const Stretch* stretch, double start, double end) noexcept:
        """As `_along`, for part of one stretch on which the body is level with the solid."""
        cdef double a = height_at(stretch, start), b = height_at(stretch, end), middle = (start + end) / 2
        cdef Section section
        cut(near, min(a, b) + STEP, max(a, b) + self.head, &section)
        cdef Gap gap = gap_to(&section, start)
        if gap.distance - (end - start) >= TOO_NEAR and not gap.inside:
            return False
        if tapers(near.solid) and fabs(a - b) > FINEST_RISE:
            if not gap.inside and entry(&section, TOO_NEAR, start, end, &gap) > end:
                return False
            return self._within(near, stretch, start, middle) or self._within(near, stretch, middle, end)
        if gap.inside:
            self._offer_overhead(near, stretch, start)
            return True
        return self._approach(&section, gap, start, end)

    cdef bint _approach(self, const Section* section, Gap gap, double start, double end) noexcept:
        # A body that is too near already, having dropped off a ledge, may go anywhere but nearer.
        cdef double u = entry(section, min(TOO_NEAR, gap.distance - HAIR), start, end, &gap)
        if u > end:
            return False
        self._offer(FACE, u, gap, section.near.solid)
        return True

    cdef void _offer_overhead(self, const Near* near, const Stretch* stretch, double u) noexcept:
        """The body has risen or sunk into a solid that it was passing under or over."""
        cdef double step = height_at(stretch, u) - self.footing.y_before(u)
        cdef Section section
        cdef Gap gap
        if step > GRACE and stretch.near >= 0:
            cut(self.line.nears + stretch.near, -1e300, 1e300, &section)
            gap = gap_to(&section, u)
            if gap.normal_u >= 0 or gap.distance >= TOO_NEAR:
                gap = Gap(0, -1, 0, False)
            self._offer(NO_HEADROOM, u, gap, section.near.solid)
        else:
            self._offer(FACE, u, contour(stretch), near.solid)


cdef inline double head_of(double height) noexcept:
    # A body lower than a step would have no band at all, and pass through walls.
    return max(height, STEP + 0.01)


cdef inline bint is_in_band(const Solid* solid, double y, double head) noexcept:
    return solid.top > y + STEP + GRACE and solid.bottom < y + head - GRACE


cdef Gap contour(const Stretch* stretch) noexcept:
    """A face along a slope's level line, turned against the way of travel."""
    if fabs(stretch.rise) <= HAIR:
        return Gap(0, -1, 0, False)
    cdef double size = sqrt(stretch.rise * stretch.rise + stretch.rise_across * stretch.rise_across)
    if stretch.rise > 0:
        size = -size
    return Gap(0, stretch.rise / size, stretch.rise_across / size, False)


cdef bint comes_before(const Contact* a, const Contact* b) noexcept:
    """In a tie, the face that opposes the line most is the one to slide along."""
    if fabs(a.u - b.u) > HAIR:
        return a.u < b.u
    if fabs(a.normal_u - b.normal_u) > HAIR:
        return a.normal_u < b.normal_u
    if fabs(a.normal_v - b.normal_v) > HAIR or a.solid == NULL or b.solid == NULL:
        return a.normal_v < b.normal_v
    return a.solid.top > b.solid.top


cdef double entry(const Section* section, double radius, double start, double end, Gap* gap) noexcept:
    """Where the line first comes within `radius` of a section, or somewhere past `end`.

    `gap` is the gap at `start` on the way in, and at the entry on the way out.
    """
    cdef double u = start
    if gap.distance <= radius:
        return start
    if section.corners == 0:
        # The distance to a convex shape is convex, so Newton's method never steps past the entry.
        while True:
            if gap.normal_u > -HAIR:
                return 1e300
            u += (gap.distance - radius) / -gap.normal_u
            if u > end:
                return 1e300
            gap[0] = gap_to(section, u)
            if gap.distance - radius < HAIR:
                return u
    cdef Interval near
    cdef Gap candidate
    cdef int edge
    u = 1e300
    for edge in range(section.corners):
        near = near_edge(section, edge, radius)
        if near.end > start and near.start <= min(end, near.end, u + HAIR):
            near.start = max(near.start, start)
            candidate = gap_to_edge(section, edge, near.start)
            if near.start < u - HAIR or candidate.normal_u < gap.normal_u:
                u, gap[0] = near.start, candidate
    return u
