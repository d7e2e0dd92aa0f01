cimport cython

from world._cuts cimport Cuts
from world._footing cimport Footing, Stretch
from world._strikes cimport Strike


@cython.final
cdef class MeshRolls:
    cdef Cuts cuts
    cdef Footing footing
    cdef Stretch* tops
    cdef int capacity

    cdef int lend_tops(self, double highest) except -1
    cdef int strike(self, double height, double lip, Strike* first) except -1
