cimport cython

from world._figures cimport MOST_CORNERS
from world._route_table cimport Table


cdef struct Outline:
    int corners
    double x[MOST_CORNERS]
    double z[MOST_CORNERS]

cdef struct Side:
    double x, z, east, north
    float bottom, top
    int next  # One more than the index of the next in its cell, or 0.
    int count  # Of itself and those after it.


@cython.final
cdef class Walls:
    cdef Side* sides
    cdef int count, capacity
    cdef Table first_in_cell

    cdef int add(self, const Outline* outline, double bottom, double top) except -1
    cdef bint bar(
        self, double x, double z, double to_x, double to_z, double lowest, double highest, long* work
    ) noexcept
