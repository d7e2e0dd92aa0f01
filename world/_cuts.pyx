"""A mesh's section by the upright plane of a line, and what that says of the column over a point.

A thing in flight has no width, so the section is all that it can meet.
"""

cimport cython
from libc.math cimport fabs, sqrt
from libc.stdlib cimport free

from world._buffer cimport reserve
from world._figures cimport GRACE, HAIR
from world._mesh cimport Frame, gather
from world._mesh_tree cimport Triangle, Vector, normal_of
from world._spatial cimport placing_of

cdef double NEVER = 1e300
cdef double ANY_WAY = 1e7
cdef Interval HERE = Interval(0, 0)


@cython.final
cdef class Cuts:
    def __cinit__(self, Line line not None):
        self.line = line

    def __dealloc__(self):
        free(self.cuts)
        free(self.gathered.items)

    cdef int take(self, const Solid* mesh, Interval along, Interval heights) except -1:
        """Finds every cut within a rectangle of the line's plane, and perhaps some near it."""
        return self._take(mesh, self.line.east, self.line.north, along, heights)

    cdef double floor(self, double u, double y, double lowest) except? -1e300:
        """The highest triangle over a point of the line that is not above `y`, or else `lowest`."""
        cdef const Cut* cut
        cdef int i, j
        for i in range(self.line.mesh_count):
            self.take(self.line.meshes[i], Interval(u, u), Interval(lowest, y))
            for j in range(self.count):
                cut = self.cuts + j
                if cut.normal_y != 0 and cut.start - HAIR <= u <= cut.end + HAIR and lowest < y_of(cut, u) <= y:
                    lowest = y_of(cut, u)
        return lowest

    cdef double buried_to(self, double y, double height) except? -1e300:
        """For a body at the line's start: the highest triangle through it, or else the skin over it, or else `y`."""
        cdef double best = y, through, over, at
        cdef const Cut* cut
        cdef int i, j
        for i in range(self.line.mesh_count):
            self.take(self.line.meshes[i], HERE, Interval(y, ANY_WAY))
            through, over = y, NEVER
            for j in range(self.count):
                cut = self.cuts + j
                at = y_of(cut, 0)
                if cut.normal_y == 0 or not cut.start <= 0 < cut.end or at <= y + 2 * GRACE:
                    continue
                over = min(over, at)
                if at < y + height - 2 * GRACE:
                    through = max(through, at)
            if through > y:
                best = max(best, through)
            elif over < NEVER and self.encloses(self.line.meshes[i], y):
                best = max(best, over)
        return best

    cdef bint encloses(self, const Solid* mesh, double y) except -1:
        """Whether feet at the line's start are within a mesh: it is over them, and on all four sides.

        Each look counts faces passed from behind, less those passed from in front, so parts may overlap.
        Nothing is asked of the underside, which most models lack. An awning or an arch has a side open.
        """
        cdef int over = 0, i
        cdef const Cut* cut
        y += 2 * GRACE
        if not mesh.bottom < y < mesh.top:
            return False
        self.take(mesh, HERE, Interval(y, ANY_WAY))
        for i in range(self.count):
            cut = self.cuts + i
            if cut.start <= 0 < cut.end and y_of(cut, 0) > y:
                over += (cut.normal_y > 0) - (cut.normal_y < 0)
        return over != 0 and self._is_between_skins(mesh, y, over, 0, 1) and self._is_between_skins(mesh, y, over, 1, 0)

    cdef bint _is_between_skins(self, const Solid* mesh, double y, int over, double east, double north) except -1:
        """Whether the looks both ways along a line agree with the look upward, which counted `over`."""
        cdef int ahead = 0, behind = 0, i
        cdef const Cut* cut
        cdef double u
        self._take(mesh, east, north, Interval(-ANY_WAY, ANY_WAY), Interval(y, y))
        for i in range(self.count):
            cut = self.cuts + i
            if (cut.start_y > y) != (cut.end_y > y):
                u = cut.start + (cut.end - cut.start) * (y - cut.start_y) / (cut.end_y - cut.start_y)
                if u > 0:
                    ahead += 1 if cut.normal_u > 0 else -1
                else:
                    behind += 1 if cut.normal_u < 0 else -1
        return ahead * over > 0 and behind * over > 0

    cdef int _take(self, const Solid* mesh, double east, double north, Interval along, Interval heights) except -1:
        cdef Vector low = Vector(-HAIR, heights.start - 2 * GRACE, along.start - 2 * GRACE)
        cdef Vector high = Vector(HAIR, heights.end + 2 * GRACE, along.end + 2 * GRACE)
        cdef Frame frame = Frame(self.line.x, self.line.z, east, north)
        cdef int i
        self.count = self.gathered.count = 0
        gather(placing_of(mesh), frame, low, high, &self.gathered, &self.line.mesh_work)
        reserve(<void**>&self.cuts, &self.capacity, self.gathered.count, sizeof(Cut))
        for i in range(self.gathered.count):
            self.count += cut_through(self.gathered.items + i, self.cuts + self.count)
        return 0


cdef bint cut_through(const Triangle* triangle, Cut* cut) noexcept:
    """The triangle's x is the line's v, and its z the line's u.

    A corner on the plane counts as left of it, so no line passes between two triangles that share an edge.
    """
    cdef const Vector* corners = <const Vector*>triangle
    cdef int sides = 0, i
    for i in range(3):
        sides |= (corners[i].x >= HAIR / 4) << i
    if sides == 0 or sides == 7:
        return False
    cdef int lone = 0 if sides == 1 or sides == 6 else 1 if sides == 2 or sides == 5 else 2
    cdef Vector apex = corners[lone], a = corners[(lone + 1) % 3], b = corners[(lone + 2) % 3]
    cdef Vector first = crossing(apex, a), last = crossing(apex, b), normal = normal_of(triangle)
    if last.z == first.z and last.y == first.y:
        return False
    if last.z < first.z:
        first, last, a = last, first, b
    cdef double size = sqrt(normal.z * normal.z + normal.y * normal.y + normal.x * normal.x)
    if size == 0:
        return False
    cut[0] = Cut(
        first.z, first.y, last.z, last.y,
        -normal.z / size, 0 if fabs(normal.y) < HAIR * size else -normal.y / size, -normal.x / size,
        a.z - apex.z, a.x - apex.x,
    )
    return True


cdef inline Vector crossing(Vector a, Vector b) noexcept:
    """Always measured from the left, so that both of an edge's triangles get the same point."""
    if a.x > b.x:
        a, b = b, a
    cdef double share = 0 if a.x > -HAIR / 4 else a.x / (a.x - b.x)
    return Vector(0, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share)
