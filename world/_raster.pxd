cdef enum:
    NOBODY = -1

cdef struct Sample:
    float depth
    int part
    short normal[3]  # In the scene's frame, and not of unit length. Zero where the part is cut through.
    short is_glazed

# The nearest glass is kept as it is. All behind it is averaged, which needs no order and no more room.
cdef struct Glazing:
    Sample nearest
    float tint[3]
    float weight
    float clearness

cdef class Canvas:
    cdef readonly int width, height
    cdef Sample *samples
    cdef Glazing *glazing
    cdef int *crossings
    cdef list arrays  # They own the memory of those three.
    cdef const float[:, ::1] colours
    cdef double work, most_work
