cdef extern from *:
    """
    #define STEP 0.5
    #define MESH_STEP 0.7001
    #define CLEARANCE 0.1524
    #define TOO_NEAR (CLEARANCE - 0.0005)
    #define LONGEST_RETREAT 2.0
    #define FOOTPRINT_RADIUS 0.1249
    #define SAME_LEVEL 0.06
    #define SLOPE_STRIDE 0.05
    #define CHUNK 128.0
    #define SPACING 2.0
    #define GRID 4.0
    #define SEA_LEVEL 0.0
    #define WORLD_REACH 100000.0
    #define HAIR 1e-9
    #define GRACE 1e-6
    """
    const double STEP  # How far up feet can reach.
    const double MESH_STEP  # On to a mesh: 0.7 m, and what a model's single precision may add to that.
    const double CLEARANCE  # How far a walker keeps from a face.
    # A body is stopped a clearance away, but only by what it would come nearer than this. The difference lets it
    # slide past the joints of a wall whose boxes are flush to within half a millimetre.
    const double TOO_NEAR
    const double LONGEST_RETREAT  # How far a grazing contact may pull the stop back.
    const double FOOTPRINT_RADIUS  # A shade under half of 0.25 m, so that the middle of a 0.25 m tread is on it.
    # A top this little above the feet is at their level: a journey may be stopped a few centimetres off the surface.
    const double SAME_LEVEL
    const double SLOPE_STRIDE  # Beside a slope the level changes, so it is read again this often.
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


cdef inline int cell_under(double metres) noexcept nogil:
    """By way of the heightmap's point. Just below zero, a greater divisor underflows sooner, and would disagree."""
    return floor_int(metres / SPACING) >> 1


cdef inline int chunk_under(double metres) noexcept nogil:
    return floor_int(metres / SPACING) >> 6
