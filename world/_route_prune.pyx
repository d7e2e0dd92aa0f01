"""Takes out of a line the solids that need no sweep. A wall, which here is a tall prism, is judged on the plan."""

from libc.math cimport fabs

from world._figures cimport CLEARANCE, STEP
from world._line cimport Near
from world._spatial cimport PRISM, Solid

# Roofs this far over the head are left out of a line, unless the feet turn out to climb near them.
cdef double WELL_OVERHEAD = 2
# A prism that rises this far above the feet is a wall, unless they turn out to climb near its top.
cdef double WALL_HEIGHT = 2
# Between this and a clearance, only a sweep can judge.
cdef double SURELY_TOO_NEAR = CLEARANCE - 0.002
# As in the sweep: nothing further on than this can make a contact come sooner.
cdef double FURTHEST_INFLUENCE = 2.5

cdef enum Passing:
    CLEAR
    BARRED
    IN_DOUBT


cdef Pruning prune(Line line, double y, double body, double length) noexcept:
    """Leaves out roofs, and walls that a walk of `length` clears, and ends the line soon after a wall across it."""
    cdef Pruning pruning = Pruning(Interval(-1e300, 1e300), length, False, False)
    cdef const Near* near
    cdef const Solid* solid
    cdef Passing passing
    cdef int kept = 0, i
    for i in range(line.near_count):
        near = line.nears + i
        solid = near.solid
        if near.reach.start > line.length:
            break
        if solid.bottom > y + body + WELL_OVERHEAD:
            pruning.feet.end = min(pruning.feet.end, solid.bottom - body)
            continue
        if is_wall(solid, y):
            pruning.feet.start = max(pruning.feet.start, solid.bottom - STEP)
            pruning.feet.end = min(pruning.feet.end, solid.top - 2 * STEP)
            passing = passing_of(near, length, &pruning.wall_u)
            if passing == CLEAR:
                continue
            pruning.is_barred |= passing == BARRED
            pruning.is_in_doubt |= passing == IN_DOUBT
            line.length = min(line.length, pruning.wall_u + FURTHEST_INFLUENCE)
        line.nears[kept] = near[0]
        kept += 1
    line.near_count = kept
    return pruning


cdef bint is_settled(Line line, const Pruning* pruning, Interval ground, double y, double body, double length) noexcept:
    """Whether, over easy ground between two heights, a pruned line is surely barred or surely keeps to the ground.

    Besides walls there may be roofs, and floors within a step of the ground.
    """
    cdef double highest = ground.end, ceiling = pruning.feet.end, unused = 0
    cdef const Near* near
    cdef int i
    if ground.start < pruning.feet.start or (pruning.is_in_doubt and not pruning.is_barred):
        return False
    for i in range(line.near_count):
        near = line.nears + i
        if is_wall(near.solid, y) or near.solid.top <= ground.start:
            continue
        if near.solid.bottom > y + body:
            ceiling = min(ceiling, near.solid.bottom - body)
        elif near.solid.kind != PRISM or near.solid.top > ground.start + STEP:
            return False
        elif pruning.is_barred or passing_of(near, length, &unused) == CLEAR:
            highest = max(highest, near.solid.top)
        else:
            return False
    return highest <= ceiling


cdef inline bint is_wall(const Solid* solid, double y) noexcept:
    return solid.kind == PRISM and solid.bottom < y + STEP and solid.top > y + WALL_HEIGHT


cdef Passing passing_of(const Near* near, double length, double* wall_u) noexcept:
    """How a walk fares past a prism. If it is barred, `wall_u` is brought back to a point at or past the contact."""
    cdef const Solid* solid = near.solid
    cdef const double* outline = solid.outline
    cdef double sine = solid.scale * near.sine, cosine = solid.scale * near.cosine
    cdef double barred_at = 1e300, au, av, bu, bv, u
    cdef int a = solid.corners - 1, b
    cdef bint starts_inside = False, starts_near = False, comes_near = False
    bv = near.v + outline[2 * a + 1] * sine + outline[2 * a] * cosine
    for b in range(solid.corners):
        av, bv = bv, near.v + outline[2 * b + 1] * sine + outline[2 * b] * cosine
        if (min(av, bv) < CLEARANCE) & (max(av, bv) > -CLEARANCE):
            au = near.u + outline[2 * a + 1] * cosine - outline[2 * a] * sine
            bu = near.u + outline[2 * b + 1] * cosine - outline[2 * b] * sine
            if (av > 0) != (bv > 0):
                u = au + (bu - au) * av / (av - bv)
                starts_inside ^= u < 0
                if 0 <= u <= length:
                    barred_at = min(barred_at, u)
            if (min(au, bu) < length + CLEARANCE) & (max(au, bu) > -CLEARANCE):
                if (0 <= bu) & (bu <= length) & (fabs(bv) < CLEARANCE):
                    comes_near = True
                    if fabs(bv) < SURELY_TOO_NEAR:
                        barred_at = min(barred_at, bu)
                starts_near |= is_near(au, av, bu - au, bv - av)
                comes_near |= is_near(au - length, av, bu - au, bv - av)
        a = b
    # A body may walk out of a wall, or away from one that it is too near.
    if starts_inside or starts_near:
        return IN_DOUBT
    if barred_at <= length:
        wall_u[0] = min(wall_u[0], barred_at)
        return BARRED
    return IN_DOUBT if comes_near else CLEAR


cdef inline bint is_near(double u, double v, double along_u, double along_v) noexcept:
    """Whether the origin is within a clearance of a side that starts at (u, v)."""
    cdef double share = -(u * along_u + v * along_v) / max(along_u * along_u + along_v * along_v, 1e-300)
    share = min(1.0, max(0.0, share))
    return (u + share * along_u) ** 2 + (v + share * along_v) ** 2 < CLEARANCE * CLEARANCE
