cimport cython

from world._line cimport Interval
from world._route_mesh cimport Survey
from world._route_probe cimport Probe
from world._route_table cimport Table
from world._route_walls cimport Outline, Walls
from world._spatial cimport Solid


cdef struct Level:
    double east, north

# A place where a way might turn. How high it is depends on the walk that gets there.
cdef struct Site:
    double x, z
    float low, high  # It is of use to feet between these heights.
    float relief  # On a mesh: how far up or down the next site might be. Otherwise 0.
    float facing[4]  # The normals of the one or two faces that it stands off, or zeros.
    unsigned int rank  # Settles ties, since the order of sites depends on what was loaded first.
    int next  # In its plot, or -1.
    int node  # The search's latest node here, or -1.

# A cell of the grid of solids, with the sites that belong to it.
cdef struct Plot:
    int first_site
    int middle  # Its one site for the ground, or -1.
    bint is_surveyed, has_read_meshes
    double lowest_ground, highest_ground
    double low, high  # Its solids have been read for feet between these heights.


@cython.final
cdef class Sites:
    cdef Probe probe
    cdef Walls walls
    cdef Survey meshes  # None until one is met.
    cdef Site* sites
    cdef int count, capacity
    cdef Plot* plots
    cdef int plot_count, plot_capacity
    cdef Table plot_numbers, solids_read
    cdef set things

    cdef int add(self, double x, double z) except -1
    cdef const Plot* ready(self, int column, int row, Interval reach, double ground, Interval* feet) except NULL
    cdef const Plot* plot_at(self, double x, double z) noexcept
    cdef int _plot(self, int column, int row) except -1
    cdef int _add(self, double x, double z, Level off, Site like) except -1
    cdef int _survey(self, int plot, int column, int row) except -1
    cdef int _read_meshes(self, int column, int row) except -1
    cdef int _read_solids(self, int column, int row, double low, double high) except -1
    cdef bint _is_passed(self, const Solid* solid) except -1
    cdef bint _is_new(self, const Solid* solid, int purpose) except -1
    cdef int _ring(self, const Outline* outline, double off, Site like) except -1
    cdef int _add_corner(self, double x, double z, Level before, Level after, double off, Site like) except -1
    cdef int _cover(self, const Solid* solid, Site like) except -1
