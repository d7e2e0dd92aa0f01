cimport cython

from world._line cimport Line
from world._mesh cimport Triangles
from world._mesh_tree cimport Vector
from world._stretches cimport Stretch


@cython.final
cdef class MeshFooting:
    cdef Line line
    cdef Triangles gathered
    cdef Stretch* tops
    cdef int top_count, top_capacity

    cdef int find_tops(self) except -1
    cdef bint hang(self, double u, double y, double floor, double ceiling, bint lifts, Stretch* found) except -1
    cdef int _gather(self, int mesh, Vector low, Vector high) except -1
