cimport cython

from world._hull cimport Hull
from world._hull_course cimport Pose
from world._hull_scene cimport Band
from world._hull_track cimport Track


@cython.final
cdef class Stance:
    cdef Track front, back
    cdef Band band
    cdef double highest  # Of the surface under the hull.
    cdef double sag  # How far that falls short of the plane that rests on it.

    cdef int take(self, Hull hull, const Pose* pose, double y, double ahead) except -1
    cdef void visit_floors(self) noexcept
