"""A cell of the grid of solids as 4 × 4 squares of a metre, a bit each, and how an outline lies on them."""

from world._figures cimport GRID, SPACING, floor_int

cdef packed struct Squares:
    unsigned short inside  # Wholly within the outline.
    unsigned short rim  # The outline passes through or near. Any other square is wholly outside.


cdef inline unsigned int square_at(double x, double z) noexcept nogil:
    """The bit of a point. It is divided as in `cell_under`."""
    cdef double to_squares = 4 * SPACING / GRID
    return 1u << (4 * (floor_int(z / SPACING * to_squares) & 3) + (floor_int(x / SPACING * to_squares) & 3))


cdef inline Squares squares_under(const double* corners, int count, double west, double south) noexcept nogil:
    """`corners` are x, z pairs in the world, and (west, south) is the cell's corner."""
    # Wider than the distance from an outline at which `covers` counts a point as on it.
    cdef double near = 0.001
    cdef double ax, az, bx = corners[2 * count - 2] - west, bz = corners[2 * count - 1] - south, first, last
    cdef unsigned int inside = 0, rim = 0
    cdef int i, row
    for i in range(count):
        ax, az, bx, bz = bx, bz, corners[2 * i] - west, corners[2 * i + 1] - south
        if max(ax, bx) < -near or max(az, bz) < -near or min(az, bz) > 4 + near:
            continue
        if min(ax, bx) > 4 + near:
            inside ^= rows_below(az) ^ rows_below(bz)
            continue
        for row in range(up_to_four(min(az, bz) - near), up_to_four(max(az, bz) + near + 1)):
            first, last = ax, bx
            if az != bz:
                first, last = x_nearest(ax, az, bx, bz, row - near), x_nearest(ax, az, bx, bz, row + 1 + near)
            rim |= (first_squares(min(first, last) - near) ^ first_squares(max(first, last) + near + 1)) << 4 * row
            # A square is inside if an odd number of edges pass to the east of its middle.
            if (az >= row + 0.5) != (bz >= row + 0.5):
                inside ^= first_squares(x_nearest(ax, az, bx, bz, row + 0.5) + 0.5) << 4 * row
    return Squares(inside & ~rim, rim)


cdef inline double x_nearest(double ax, double az, double bx, double bz, double z) noexcept nogil:
    """Where an edge comes nearest to the line that runs east at `z`."""
    return ax + (bx - ax) * min(1.0, max(0.0, (z - az) / (bz - az)))


cdef inline unsigned int rows_below(double z) noexcept nogil:
    """Those whose middles are not north of `z`."""
    return (1u << 4 * (<int>(z >= 0.5) + (z >= 1.5) + (z >= 2.5) + (z >= 3.5))) - 1


cdef inline unsigned int first_squares(double count) noexcept nogil:
    return (1u << up_to_four(count)) - 1


cdef inline int up_to_four(double count) noexcept nogil:
    return min(4, max(0, <int>count))
