"""What meshes give the feet: tops where the line's upright plane cuts triangles, and edges for the footprint's rim."""

cimport cython
from libc.math cimport fabs
from libc.stdlib cimport free, qsort

from world._buffer cimport reserve
from world._figures cimport FOOTPRINT_RADIUS, GRACE, HAIR, SAME_LEVEL, SLOPE_STRIDE
from world._line cimport Interval, Section, near_edge
from world._mesh cimport Frame, gather
from world._mesh_tree cimport Triangle, is_upright, minus, moved, normal_of
from world._spatial cimport placing_of
from world._stretches cimport ON_MESH, is_steep_mesh, merit_of

# No rim rests on a steep triangle, so feet go on a little past its edge, or a body that dropped there would touch it.
# Meanwhile they rise too little to spoil a full step, and fall too little to be seen.
cdef double OVERRUN = 0.0005, OVERRUN_RISE = 0.00005, OVERRUN_FALL = 0.005


@cython.final
cdef class MeshFooting:
    """Triangles are gathered in the line's frame, so their x is its v and their z is its u."""

    def __cinit__(self, Line line not None):
        self.line = line

    def __dealloc__(self):
        free(self.gathered.items)
        free(self.tops)

    cdef int find_tops(self) except -1:
        """In order of their start. Steep triangles are among them, since feet must not pass through one."""
        cdef Stretch* top
        cdef int mesh, i
        self.top_count = 0
        for mesh in range(self.line.mesh_count):
            self._gather(mesh, Vector(-HAIR, -1e300, 0), Vector(HAIR, 1e300, self.line.length))
            reserve(<void**>&self.tops, &self.top_capacity, self.top_count + self.gathered.count, sizeof(Stretch))
            for i in range(self.gathered.count):
                top = self.tops + self.top_count
                top.near = ON_MESH - mesh
                self.top_count += cut_through(self.gathered.items + i, top)
        if self.top_count:
            qsort(self.tops, self.top_count, sizeof(Stretch), by_start)
        self.line.mesh_work += 16 * self.top_count
        return 0

    cdef bint hang(self, double u, double y, double floor, double ceiling, bint lifts, Stretch* found) except -1:
        """Looks under the footprint's rim for a gentle triangle of more merit than `found`.

        A step up must lie ahead, unless any that is under the rim `lifts`.
        """
        cdef double radius = FOOTPRINT_RADIUS, aside, ahead
        cdef const Triangle* triangle
        cdef Stretch plane
        cdef Vector rim
        cdef bint has_found = False
        cdef int mesh, i
        for mesh in range(self.line.mesh_count):
            self._gather(mesh, Vector(-radius, floor, u - radius), Vector(radius, ceiling, u + radius))
            self.line.mesh_work += 8 * self.gathered.count
            plane.near = ON_MESH - mesh
            for i in range(self.gathered.count):
                triangle = self.gathered.items + i
                if not plane_of(triangle, &plane) or is_steep_mesh(&plane):
                    continue
                rim = nearest_on_plan(triangle, u)
                aside, ahead = fabs(rim.x), rim.z - u
                if not floor < rim.y <= ceiling or aside * aside + ahead * ahead >= (radius - GRACE) ** 2:
                    continue
                if rim.y > y + SAME_LEVEL and not lifts and ahead < aside / 10:
                    continue
                if merit_of(rim.y, y) > merit_of(found.y, y):
                    found[0], has_found = Stretch(u, leaves(triangle, u), rim.y, 0, 0, plane.near), True
                    if fabs(plane.rise) + fabs(plane.rise_across) > 0.01:
                        found.end = min(found.end, u + SLOPE_STRIDE)
        return has_found

    cdef int _gather(self, int mesh, Vector low, Vector high) except -1:
        cdef Line line = self.line
        cdef Frame frame = Frame(line.x, line.z, line.east, line.north)
        self.gathered.count = 0
        return gather(placing_of(line.meshes[mesh]), frame, low, high, &self.gathered, &line.mesh_work)


cdef bint plane_of(const Triangle* triangle, Stretch* plane) noexcept:
    """Sets the rises, unless the triangle is upright."""
    cdef Vector normal = normal_of(triangle)
    if is_upright(normal):
        return False
    plane.rise, plane.rise_across = -normal.z / normal.y, -normal.x / normal.y
    return True


cdef bint cut_through(const Triangle* triangle, Stretch* top) noexcept:
    """Where the line is over a triangle, its edges included. False if that is nowhere ahead. `top` has its `near`."""
    cdef const Vector* corners = <const Vector*>triangle
    cdef Vector left, right, point
    cdef double start_y = 0
    cdef int i
    top.start, top.end = 1e300, -1e300
    for i in range(3):
        point = left = corners[i]
        right = corners[(i + 1) % 3]
        if fabs(left.x) > HAIR:
            # From left to right, so that the two triangles at an edge find the very same point.
            if left.x > 0:
                left, right = right, left
            if not (left.x < -HAIR and right.x > HAIR):
                continue
            point = moved(left, minus(right, left), left.x / (left.x - right.x))
        if point.z < top.start:
            top.start, start_y = point.z, point.y
        top.end = max(top.end, point.z)
    if top.end <= max(top.start, 0.0) + HAIR or not plane_of(triangle, top):
        return False
    top.y = start_y - top.rise * top.start
    if is_steep_mesh(top):
        top.end += min(OVERRUN, (OVERRUN_RISE if top.rise > 0 else OVERRUN_FALL) / max(fabs(top.rise), HAIR))
    return True


cdef int by_start(const void* first, const void* second) noexcept nogil:
    """Settles every tie, since qsort does not keep an order."""
    cdef const double* a = <const double*>first
    cdef const double* b = <const double*>second
    cdef int i
    for i in range(5):
        if a[i] != b[i]:
            return -1 if a[i] < b[i] else 1
    return (<const Stretch*>second).near - (<const Stretch*>first).near


cdef Vector nearest_on_plan(const Triangle* triangle, double u) noexcept:
    """The point of a triangle's edges that, seen from above, is nearest to a point of the line."""
    cdef const Vector* corners = <const Vector*>triangle
    cdef Vector nearest = triangle.a, edge, point
    cdef double least = 1e300, share, squared
    cdef int i
    for i in range(3):
        edge = minus(corners[(i + 1) % 3], corners[i])
        share = ((u - corners[i].z) * edge.z - corners[i].x * edge.x) / max(edge.x ** 2 + edge.z ** 2, 1e-300)
        point = moved(corners[i], edge, min(1.0, max(0.0, share)))
        squared = point.x ** 2 + (point.z - u) ** 2
        if squared < least:
            least, nearest = squared, point
    return nearest


cdef double leaves(const Triangle* triangle, double u) noexcept:
    """Where the footprint leaves the edges that it is on at `u`."""
    cdef const Vector* corners = <const Vector*>triangle
    cdef Section section
    cdef Interval touching
    cdef double end = u + GRACE
    cdef int i
    section.corners = 3
    for i in range(3):
        section.u[i], section.v[i] = corners[i].z, corners[i].x
    for i in range(3):
        touching = near_edge(&section, i, FOOTPRINT_RADIUS)
        if touching.start <= u:
            end = max(end, touching.end)
    return end
