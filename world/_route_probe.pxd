cimport cython

from world._faces cimport Faces
from world._footing cimport Footing, Gait
from world._line cimport Line
from world._route_ground cimport Patches
from world._route_prune cimport Pruning
from world._spatial cimport Space


cdef struct Point:
    double x, y, z


@cython.final
cdef class Probe:
    cdef Space space
    cdef Line line
    cdef Footing footing
    cdef Faces faces
    cdef Gait gait
    cdef double height
    cdef double body  # Nothing further above the feet than this can be met.
    cdef str own
    cdef Patches patches
    cdef bint names_obstacles
    cdef readonly long work
    cdef readonly bint has_swum
    cdef public long pause_at
    cdef public object cold

    cdef bint reaches(self, Point start, Point* end) except -1
    cdef int _sweep_meshes(self, double y) except -1
    cdef bint _ends_at(self, double length, Point* end) noexcept
    cdef bint _is_plain(self, Point start, double length, const Pruning* pruning) except -1
    cdef double _ground(self, double x, double z) except? -1e300
    cdef bint _sweeps_pruned(self, double y, double length, const Pruning* pruning) except -1
    cdef bint is_crowded(self, Point at) except -1
    cdef bint must_pause(self, Point start, Point end, double margin) except -1
