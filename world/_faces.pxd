cimport cython

from world._footing cimport Footing
from world._line cimport Gap, Line, Near, Section
from world._spatial cimport Solid
from world._stretches cimport Stretch


cpdef enum Obstacle:
    NONE = 0
    FACE = 1
    NO_HEADROOM = 2
    STEEP = 3
    OPEN_WATER = 4
    WORLD_EDGE = 5
    LEDGE = 6

cdef struct Contact:
    Obstacle obstacle
    double u  # Where the body is first too near. Contacts are ranked by this.
    double stop  # Where it is a full clearance away.
    double distance, normal_u, normal_v
    const Solid* solid


@cython.final
cdef class Faces:
    cdef Line line
    cdef Footing footing
    cdef double head
    cdef bint is_thin  # Whether the band is thinner than the highest step.
    cdef Contact first

    cdef void find_first(self, double height) noexcept
    cdef Contact crowding(self, double y, double height) noexcept
    cdef void _offer(self, Obstacle obstacle, double u, Gap gap, const Solid* solid) noexcept
    cdef void _offer_ending(self) noexcept
    cdef void _offer_meshes(self) noexcept
    cdef void _offer_world_edge(self) noexcept
    cdef double _way_out(self, const Near* near) noexcept
    cdef bint _is_trodden(self, const Stretch* top) noexcept
    cdef bint _along(self, const Near* near, double start, double end) noexcept
    cdef bint _drops_into(self, const Near* near, const Stretch* stretch) noexcept
    cdef bint _rises_into(self, const Near* near, const Stretch* stretch) noexcept
    cdef bint _within(self, const Near* near, const Stretch* stretch, double start, double end) noexcept
    cdef bint _approach(self, const Section* section, Gap gap, double start, double end) noexcept
    cdef void _offer_overhead(self, const Near* near, const Stretch* stretch, double u) noexcept
