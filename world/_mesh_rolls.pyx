"""What meshes are to a roll: gentle triangles are more ground, and the rest may stand across its way."""

cimport cython
from libc.stdlib cimport free, qsort

from world._buffer cimport reserve
from world._cut_strikes cimport strike_cut
from world._cuts cimport Cut, is_gentle, y_of
from world._figures cimport GRACE
from world._footing cimport ON_MESH, height_at
from world._line cimport Interval, Line
from world._strikes cimport Path, offer

cdef double DEEPEST = -1e7


@cython.final
cdef class MeshRolls:
    def __cinit__(self, Cuts cuts not None, Footing footing not None):
        self.cuts, self.footing = cuts, footing

    def __dealloc__(self):
        free(self.tops)

    cdef int lend_tops(self, double highest) except -1:
        """Gives the footing's next trace the triangles to roll on, as high as the thing could climb."""
        cdef Line line = self.cuts.line
        cdef const Cut* cut
        cdef double rise
        cdef int count = 0, i, j
        for i in range(line.mesh_count):
            self.cuts.take(line.meshes[i], Interval(0, line.length), Interval(DEEPEST, highest))
            reserve(<void**>&self.tops, &self.capacity, count + self.cuts.count, sizeof(Stretch))
            for j in range(self.cuts.count):
                cut = self.cuts.cuts + j
                if is_gentle(cut) and cut.end > -GRACE / 2:
                    rise = -cut.normal_u / cut.normal_y
                    # A little longer than it is, since parts that were drawn flush are rounded apart.
                    self.tops[count] = Stretch(
                        cut.start - GRACE, cut.end + GRACE, cut.start_y - rise * cut.start, rise,
                        -cut.normal_v / cut.normal_y, ON_MESH - i,
                    )
                    count += 1
        if count:
            qsort(self.tops, count, sizeof(Stretch), by_start)
        self.footing.lent, self.footing.lent_count = self.tops, count
        return 0

    cdef int strike(self, double height, double lip, Strike* first) except -1:
        """Improves on `first` along the traced path, on which time is distance."""
        cdef Line line = self.cuts.line
        cdef Footing footing = self.footing
        cdef Interval feet = footing.heights()
        cdef Path path = Path(1, 0, 0, 0, height)
        cdef const Cut* cut
        cdef const Stretch* stretch
        cdef double lift
        cdef int i, j, k
        for i in range(line.mesh_count):
            self.cuts.take(line.meshes[i], Interval(0, first.t), Interval(feet.start, feet.end + max(height, lip)))
            for j in range(self.cuts.count):
                cut = self.cuts.cuts + j
                for k in range(footing.index_at(cut.start - GRACE), footing.path_count):
                    stretch = footing.path + k
                    if stretch.start > min(cut.end + GRACE, first.t):
                        break
                    lift = lip if is_gentle(cut) or is_under(cut, stretch, lip) else 0
                    path.y, path.rise, path.height = stretch.y + lift, stretch.rise, max(height - lift, GRACE)
                    strike_cut(cut, line.meshes[i], &path, stretch.start, stretch.end + GRACE, first)
                    if k and steps_up_into(cut, stretch, height):
                        offer(stretch.start, -1, 0, 0, False, line.meshes[i], first)
        return 0


cdef inline bint is_under(const Cut* cut, const Stretch* stretch, double lip) noexcept:
    """The body is lifted over a lip, but not against a taller slope, whose foot it would end up inside."""
    return max(
        cut.start_y - height_at(stretch, cut.start), cut.end_y - height_at(stretch, cut.end)
    ) <= lip + GRACE


cdef inline bint steps_up_into(const Cut* cut, const Stretch* stretch, double height) noexcept:
    """Whether the lip between a stretch and the one before it puts the head through a ceiling."""
    cdef double u = stretch.start, room = y_of(cut, u) + GRACE - height
    return cut.start <= u <= cut.end and height_at(stretch - 1, u) <= room < height_at(stretch, u)


cdef int by_start(const void* a, const void* b) noexcept nogil:
    cdef const Stretch* first = <const Stretch*>a
    cdef const Stretch* second = <const Stretch*>b
    if first.start != second.start:
        return -1 if first.start < second.start else 1
    return (first.y > second.y) - (first.y < second.y)
