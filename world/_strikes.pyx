"""Where a parabola first meets the ground or a solid.

The body is an upright line: its height counts and its width does not. Each function improves on `first`, the
earliest strike so far. A body that starts inside a solid passes out of it.
"""

from libc.math cimport fabs, sqrt

from world._figures cimport GRACE, HAIR, MOST_CORNERS, WORLD_REACH, chunk_under
from world._ground_cursor cimport GroundCursor, Span, next_spans, start_ground
from world._line cimport Gap, Interval, Section, crossings, cut, gap_to, gap_to_edge, local_x, local_z, over_rectangle
from world._roots cimport add_square, first_descent, roots
from world._spatial cimport CONE, SPHERE, WEDGE, Slope, covers, ready_tile, slope_in, top_at

cdef double NEVER = 1e300
# A body that has just left an edge is past it, though rounding may say otherwise.
cdef double JUST_PAST = 1e-7


cdef double comes_down(double height, double rise, double gravity) noexcept:
    """When something `height` over a plane falls through it. If it never gets above, when it is nearest."""
    cdef double squared = rise * rise + 2 * gravity * height
    if rise < 0:
        return max(0.0, 2 * height / (sqrt(max(squared, 0.0)) - rise))
    return (rise + sqrt(max(squared, 0.0))) / gravity if gravity > 0 else NEVER


cdef double goes_up(double depth, double rise, double gravity) noexcept:
    """When something `depth` under a plane rises through it."""
    cdef double squared = rise * rise - 2 * gravity * depth
    return max(0.0, 2 * depth / (rise + sqrt(squared))) if rise > 0 and squared > 0 else NEVER


cdef Column column_of(const Near* near, double u) noexcept:
    """The heights that a solid fills over a point of the line."""
    cdef const Solid* solid = near.solid
    cdef double x = local_x(near, u), z = local_z(near, u), half = (solid.top - solid.bottom) / 2
    if not covers(solid, x, z):
        return Column(NEVER, -NEVER)
    cdef double out = min(1.0, (x / solid.half_x) ** 2 + (z / solid.half_z) ** 2)
    if solid.kind == SPHERE:
        return Column(solid.bottom + half * (1 - sqrt(1 - out)), solid.bottom + half * (1 + sqrt(1 - out)))
    if solid.kind == CONE:
        return Column(solid.bottom, solid.top - 2 * half * sqrt(out))
    return Column(solid.bottom, top_at(solid, z))


cdef int strike_ground(Line line, const Path* path, Strike* first) except -1:
    cdef Slope slope
    if path.pace == 0:
        slope = slope_in(
            ready_tile(line.space, chunk_under(line.x), chunk_under(line.z), False), line.x, line.z
        )
        land(
            path, 0, NEVER, slope.y, slope.rise_x * line.east + slope.rise_z * line.north,
            slope.rise_x * line.north - slope.rise_z * line.east, NULL, first,
        )
        return 0
    cdef GroundCursor cursor
    cdef Span span
    start_ground(line, &cursor)
    # One at a time, so that no ground is loaded past the landing.
    while cursor.end < first.t * path.pace:
        next_spans(line, &cursor, 0, &span, 1)
        land(
            path, span.start / path.pace, span.end / path.pace,
            span.slope.y, span.slope.rise_x, span.slope.rise_z, NULL, first,
        )
    return 0


cdef void strike_world_edge(Line line, const Path* path, Strike* first) noexcept:
    cdef double side
    if line.east * path.pace != 0:
        side = 1 if line.east > 0 else -1
        offer(
            max(0.0, (side * WORLD_REACH - line.x) / (line.east * path.pace)),
            -side * line.east, 0, -side * line.north, False, NULL, first,
        )
    if line.north * path.pace != 0:
        side = 1 if line.north > 0 else -1
        offer(
            max(0.0, (side * WORLD_REACH - line.z) / (line.north * path.pace)),
            -side * line.north, 0, side * line.east, False, NULL, first,
        )


cdef void strike_solid(const Near* near, const Path* path, double start, double end, Strike* first) noexcept:
    """Between two times, of which only 0 can find the body already inside."""
    cdef const Solid* solid = near.solid
    cdef Section section
    cdef Interval over
    cdef double spans[MOST_CORNERS]
    cdef int count = 2, i
    end = min(end, first.t + HAIR)
    if path.pace == 0:
        if not covers(solid, local_x(near, 0), local_z(near, 0)):
            return
        spans[0], spans[1] = -1, 1
    elif solid.kind <= WEDGE:
        over = over_rectangle(near, HAIR / 4)
        spans[0], spans[1] = over.start, over.end
    else:
        cut(near, -NEVER, NEVER, &section)
        count = crossings(&section, spans)
    cdef double enters, leaves
    cdef bint from_outside
    for i in range(0, count, 2):
        if spans[i + 1] <= max(spans[i], JUST_PAST):
            continue
        enters = max(start, spans[i] / path.pace) if path.pace else start
        leaves = min(end, spans[i + 1] / path.pace) if path.pace else end
        if enters > leaves:
            continue
        from_outside = spans[i] >= start * path.pace - GRACE
        if solid.kind == SPHERE or solid.kind == CONE:
            strike_round(near, path, enters, leaves, from_outside, first)
            continue
        if enters == 0 and path.pace and not from_outside and path.y < solid.top - GRACE:
            from_outside = slants_in(near, spans[i + 1])
        strike_walled(near, path, enters, leaves, from_outside, first)


cdef void strike_walled(
    const Near* near, const Path* path, double enters, double leaves, bint from_outside, Strike* first
) noexcept:
    """A solid with upright sides, a level bottom and a plane for a top, while the body is over or under it."""
    cdef const Solid* solid = near.solid
    cdef double pitch = (solid.top - solid.bottom) / (2 * solid.half_z) if solid.kind == WEDGE else 0
    cdef double top_y = solid.top + pitch * (local_z(near, 0) - solid.half_z), top_rise = pitch * near.cosine
    cdef double y = base_at(path, enters), over = y - top_y - top_rise * path.pace * enters
    cdef double closing = path.rise - path.gravity * enters - top_rise * path.pace
    if over >= -GRACE:
        land(path, enters, leaves, top_y, top_rise, pitch * near.sine, solid, first)
    elif y + path.height <= solid.bottom + GRACE:
        bump(path, enters, leaves, solid, first)
    elif from_outside:
        strike_side(near, path, enters, first)
    elif goes_up(-over, closing, path.gravity) < NEVER:
        land(path, enters, leaves, top_y, top_rise, pitch * near.sine, solid, first)


cdef bint slants_in(const Near* near, double leaves_at) noexcept:
    """Whether a line that starts on a solid's side goes into it. At a glancing angle it seems to start inside."""
    cdef Section section
    cut(near, -NEVER, NEVER, &section)
    cdef double depth = gap_to(&section, 0).distance
    return depth < GRACE and gap_to(&section, leaves_at / 2).distance > depth + HAIR


cdef void strike_round(
    const Near* near, const Path* path, double enters, double leaves, bint from_outside, Strike* first
) noexcept:
    """Drawn down by the body's height, a sphere or a cone is a cap on a cylinder, and a sphere has a bowl too."""
    cdef const Solid* solid = near.solid
    cdef Column column = column_of(near, 0)
    cdef bint starts_within = path.y < column.top - GRACE and path.y + path.height > column.bottom + GRACE
    if enters == 0 and starts_within and not from_outside:
        enters = clears_round(near, path, leaves)
        if enters > leaves:
            return
    cdef double y = base_at(path, enters), rise = path.rise - path.gravity * enters
    cdef double half = (solid.top - solid.bottom) / 2
    cdef double waist = solid.bottom + half if solid.kind == SPHERE else solid.bottom
    if from_outside and y < waist - GRACE and y + path.height > waist + GRACE:
        strike_side(near, path, enters, first)
        return
    if solid.kind == SPHERE:
        strike_quadric(near, path, enters, leaves, waist, half, first)
        strike_quadric(near, path, enters, leaves, waist - path.height, half, first)
    elif y < waist - GRACE:
        bump(path, enters, leaves, solid, first)
    elif y < solid.top:
        # The cone's equation also describes its mirror image above the apex, so that part is left out.
        strike_quadric(
            near, path, enters, min(leaves, enters + goes_up(solid.top - y, rise, path.gravity)),
            solid.top, 2 * half, first,
        )
        if goes_up(solid.top - y, rise, path.gravity) < NEVER:
            enters += comes_down(y - solid.top, rise, path.gravity)
            strike_quadric(near, path, enters, leaves, solid.top, 2 * half, first)
    else:
        enters += comes_down(y - solid.top, rise, path.gravity)
        strike_quadric(near, path, enters, leaves, solid.top, 2 * half, first)


cdef double clears_round(const Near* near, const Path* path, double leaves) noexcept:
    """When a body that starts inside a sphere or a cone is out over it. Only from there can it fall back on."""
    if path.gravity == 0:
        return NEVER
    cdef const Solid* solid = near.solid
    cdef double tall = (solid.top - solid.bottom) / (2 if solid.kind == SPHERE else 1)
    cdef double centre_y = solid.top - tall if solid.kind == SPHERE else solid.top
    cdef double tops_it = goes_up(solid.top + GRACE - path.y, path.rise, path.gravity), y
    cdef double quartic[5]
    cdef double found[4]
    cdef int i
    fill_quartic(quartic, near, path, 0, centre_y, tall)
    for i in range(roots(quartic, 4, 0, min(leaves, tops_it), found)):
        y = base_at(path, found[i])
        if y > centre_y if solid.kind == SPHERE else solid.bottom < y < solid.top - GRACE:
            return found[i]
    return tops_it


cdef void fill_quartic(
    double* quartic, const Near* near, const Path* path, double start, double centre_y, double tall
) noexcept:
    """In the time since `start`. It is below zero while the body's base is inside the shape."""
    cdef const Solid* solid = near.solid
    cdef double sign = 1 if solid.kind == SPHERE else -1, u = start * path.pace
    quartic[0], quartic[1], quartic[2], quartic[3], quartic[4] = -(1 + sign) / 2, 0, 0, 0, 0
    add_square(quartic, 1 / solid.half_x ** 2, local_x(near, u), -near.sine * path.pace, 0)
    add_square(quartic, 1 / solid.half_z ** 2, local_z(near, u), near.cosine * path.pace, 0)
    add_square(
        quartic, sign / tall ** 2, base_at(path, start) - centre_y, path.rise - path.gravity * start,
        -path.gravity / 2,
    )


cdef void strike_quadric(
    const Near* near, const Path* path, double start, double end, double centre_y, double tall, Strike* first
) noexcept:
    """An ellipsoid about `centre_y`, or a cone with its apex there."""
    cdef const Solid* solid = near.solid
    if start > end:
        return
    # Counting time from when the body is level with the shape keeps a long fall's quartic well scaled.
    cdef double above = base_at(path, start) - centre_y - tall
    if above > 0:
        start += comes_down(above, path.rise - path.gravity * start, path.gravity)
        if start > end:
            return
    cdef double sign = 1 if solid.kind == SPHERE else -1
    cdef double quartic[5]
    fill_quartic(quartic, near, path, start, centre_y, tall)
    cdef double t = start + first_descent(quartic, 0, end - start)
    if t > end:
        return
    cdef double x = local_x(near, t * path.pace) / solid.half_x ** 2
    cdef double z = local_z(near, t * path.pace) / solid.half_z ** 2
    cdef double y = sign * (base_at(path, t) - centre_y) / tall ** 2
    if solid.kind == CONE and y * tall ** 2 < GRACE:
        x, y, z = 0, 1, 0
    offer(t, z * near.cosine - x * near.sine, y, z * near.sine + x * near.cosine, True, solid, first)


cdef void strike_side(const Near* near, const Path* path, double t, Strike* first) noexcept:
    cdef const Solid* solid = near.solid
    cdef double u = t * path.pace, x, z
    cdef Section section
    cdef Gap gap
    if solid.kind >= SPHERE:
        x, z = local_x(near, u) / solid.half_x ** 2, local_z(near, u) / solid.half_z ** 2
        offer(t, z * near.cosine - x * near.sine, 0, z * near.sine + x * near.cosine, False, solid, first)
        return
    cut(near, -NEVER, NEVER, &section)
    # At a corner both edges are offered, since the line may run along one of them.
    cdef double nearest = gap_to(&section, u).distance
    cdef int edge
    for edge in range(section.corners):
        gap = gap_to_edge(&section, edge, u)
        if gap.distance <= nearest + HAIR:
            if gap.normal_u > 0:
                gap.normal_u, gap.normal_v = -gap.normal_u, -gap.normal_v
            offer(t, gap.normal_u, 0, gap.normal_v, False, solid, first)


cdef inline void land(
    const Path* path, double start, double end, double plane_y, double rise, double rise_across,
    const Solid* solid, Strike* first,
) noexcept:
    """On the plane y = plane_y + rise * u, which the body is not under at `start`."""
    cdef double over = base_at(path, start) - plane_y - rise * path.pace * start
    cdef double closing = path.rise - path.gravity * start - rise * path.pace
    if end < NEVER and over > 0 and over + (closing - path.gravity * (end - start) / 2) * (end - start) > GRACE:
        return
    cdef double t = start + comes_down(over, closing, path.gravity)
    if t <= end:
        offer(t, -rise, 1, -rise_across, False, solid, first)


cdef inline void bump(const Path* path, double start, double end, const Solid* solid, Strike* first) noexcept:
    """The head, against a solid's level underside."""
    cdef double t = start + goes_up(
        solid.bottom - base_at(path, start) - path.height, path.rise - path.gravity * start, path.gravity
    )
    if t <= end:
        offer(t, 0, -1, 0, False, solid, first)


cdef void offer(
    double t, double u, double y, double v, bint is_curved, const Solid* solid, Strike* first
) noexcept:
    """A tie goes to the more level face and then to the more head-on, never to whichever was loaded first."""
    if t > first.t + HAIR:
        return
    cdef double size = sqrt(u * u + y * y + v * v)
    u, y, v = u / size, y / size, v / size
    if t >= first.t - HAIR:
        if fabs(y - first.normal_y) > HAIR:
            if y < first.normal_y:
                return
        elif (u > first.normal_u) if fabs(u - first.normal_u) > HAIR else (v >= first.normal_v):
            return
    first[0] = Strike(t, u, y, v, is_curved, solid)
