from world._footing cimport Footing
from world._line cimport Gap, Line
from world._spatial cimport Solid
from world._stretches cimport Stretch

cdef struct Bump:
    const Solid* mesh  # NULL if there was none.
    const Stretch* stretch  # What the feet were on, or NULL if they were stepping up.
    double u
    Gap gap  # With no normal if the triangle is straight above or below, or through the body.


cdef Bump first_bump(Footing footing, double height, double until) noexcept
cdef Bump nearest_bump(Line line, double y, double height) noexcept
