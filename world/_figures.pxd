cdef extern from *:
    """
    #define STEP 0.5
    #define CLEARANCE 0.1524
    #define CHUNK 128.0
    #define SPACING 2.0
    #define GRID 4.0
    #define SEA_LEVEL 0.0
    #define WORLD_REACH 100000.0
    #define HAIR 1e-9
    #define GRACE 1e-6
    """
    const double STEP  # How far up feet can reach.
    const double CLEARANCE  # How far a walker keeps from a face.
    const double CHUNK
    const double SPACING  # Between heightmap points.
    const double GRID  # The side of a cell in the grid of solids.
    const double SEA_LEVEL
    const double WORLD_REACH
    const double HAIR  # Wider than any rounding within the world's reach, so flush things meet.
    const double GRACE  # Heights this close are equal, so a step of exactly 0.5 m is taken.

cdef enum:
    POINTS = 65  # Along the side of a chunk's heightmap.
    CELLS = 32  # Along the side of a chunk's grid of solids.
    MOST_CORNERS = 64


cdef inline int floor_int(double value) noexcept nogil:
    cdef int truncated = <int>value
    return truncated - (value < truncated)
