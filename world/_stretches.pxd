from libc.math cimport fabs

from world._figures cimport SAME_LEVEL


cdef enum Underfoot:
    GROUND = -1
    WATER = -2
    ON_MESH = -3  # The line's first mesh. Its second is one less, and so on.

# A stretch of the line over one plane, whose height is y + rise * u.
cdef struct Stretch:
    double start, end, y, rise, rise_across
    int near  # An index into the line's nears, or an Underfoot.


cdef inline double height_at(const Stretch* stretch, double u) noexcept:
    return stretch.y + stretch.rise * u


cdef inline bint is_steep_mesh(const Stretch* stretch) noexcept:
    """A ramp drawn at 45° may be a shade over, in a model's single precision."""
    return stretch.near <= ON_MESH and stretch.rise * stretch.rise + stretch.rise_across * stretch.rise_across > 1.002


cdef inline double merit_of(double top, double y) noexcept:
    """For a footprint's rim, the feet's own level comes first, then the lowest step up, then the highest below."""
    cdef double lead = top - y
    if fabs(lead) <= SAME_LEVEL:
        return lead + 2
    return 1 - lead if lead > 0 else lead
