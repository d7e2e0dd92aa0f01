"""The first triangle that a walker's body meets along a traced line.

To a mesh the body is a capsule, from a step above the feet to the top of the head. The feet see to all that is lower.
"""

from libc.math cimport sqrt

from world._figures cimport GRACE, HAIR, MESH_STEP, TOO_NEAR
from world._mesh cimport Capsule, Touch, cast, overlap
from world._mesh_tree cimport Vector, minus, moved
from world._spatial cimport placing_of
from world._stretches cimport height_at

# Just within the feet's reach, so that no top is missed by both.
cdef double LIFT = MESH_STEP - 4 * GRACE
# A body that is too near a triangle goes this far, as thin as it has to be, before it looks again.
cdef double SQUEEZED_STRIDE = 0.1
# It may come this much nearer, to pass a wall's unevenness, while it is further than NO_SLACK.
cdef double SLACK = 0.0005
cdef double NO_SLACK = 0.01

cdef struct Body:
    Vector feet  # In the world.
    double height
    double radius  # What it has been squeezed to.

cdef struct Meeting:
    const Solid* mesh  # NULL if there was none.
    Touch touch


cdef Bump first_bump(Footing footing, double height, double until) noexcept:
    """The first on the traced path, whose stretches that start after `until` are left out."""
    cdef Line line = footing.line
    cdef Body body = Body(Vector(line.x, footing.start_y, line.z), height, 0)
    cdef const Stretch* stretch
    cdef Meeting met
    cdef Vector start
    cdef double u, out = way_out(footing, body)
    cdef int i
    for i in range(footing.path_count):
        stretch = footing.path + i
        if stretch.start > until:
            break
        u = max(stretch.start, min(out, stretch.end))
        start = feet_at(line, stretch, u)
        if start.y > body.feet.y + GRACE and out <= stretch.start:
            met = advance(line, &body, start)
            if met.mesh != NULL:
                return Bump(met.mesh, NULL, u, Gap(0, -1, 0, False))
        elif start.y < body.feet.y - GRACE:
            # Feet come down on the first top below them, so through nothing, though maybe close by a wall.
            body.radius = 0
        body.feet = start
        met = advance(line, &body, feet_at(line, stretch, stretch.end))
        if met.mesh != NULL:
            return Bump(met.mesh, stretch, u + met.touch.share * (stretch.end - u), level_gap(line, &met.touch))
    return Bump(NULL, NULL, 0, Gap(0, 0, 0, False))


cdef Bump nearest_bump(Line line, double y, double height) noexcept:
    """What a body standing at the line's start would be too near."""
    cdef Body body = Body(Vector(line.x, y, line.z), height, 0)
    cdef Meeting met = nearest_to(line, capsule_of(&body, TOO_NEAR))
    return Bump(met.mesh, NULL, 0, Gap(0, 0, 0, False) if met.mesh == NULL else level_gap(line, &met.touch))


cdef double way_out(Footing footing, Body body) noexcept:
    """A body that a triangle has been put through walks out of it. This is where it is out; for any other, 0."""
    cdef double u = 0
    cdef Line line = footing.line
    if footing.path_count == 0 or nearest_to(line, capsule_of(&body, GRACE)).mesh == NULL:
        return 0
    while u < footing.path[footing.path_count - 1].end:
        body.feet = feet_at(line, footing.path + footing.index_at(u), u)
        if nearest_to(line, capsule_of(&body, GRACE)).mesh == NULL:
            break
        u += SQUEEZED_STRIDE / 4
    return u


cdef Meeting advance(Line line, Body* body, Vector to) noexcept:
    """Takes the feet in a straight line, and gives what the body first meets."""
    cdef Vector start = body.feet, way = minus(to, start)
    cdef double length = sqrt(way.x * way.x + way.y * way.y + way.z * way.z), done = 0, stride
    cdef Meeting met
    met.mesh = NULL
    while done < 1 and length > 0:
        body.feet, stride = moved(start, way, done), 1 - done
        met = first_met(line, capsule_of(body, TOO_NEAR), minus(to, body.feet), 1)
        if met.mesh != NULL and met.touch.share == 0:
            stride = min(stride, SQUEEZED_STRIDE / length)
            met = squeeze(line, body, minus(moved(start, way, done + stride), body.feet), met.touch.distance)
        else:
            body.radius = TOO_NEAR
        if met.mesh != NULL:
            met.touch.share = done + met.touch.share * stride
            return met
        done = 1 if stride == 1 - done else done + stride
    body.feet = to
    return met


cdef Meeting squeeze(Line line, Body* body, Vector way, double distance) noexcept:
    """A body that is too near already, having dropped off a ledge, may go anywhere but nearer."""
    body.radius = max(min(body.radius, distance - HAIR), distance - (SLACK if distance > NO_SLACK else HAIR), HAIR)
    cdef Capsule thinner = capsule_of(body, TOO_NEAR)
    thinner.foot.y += TOO_NEAR - body.radius
    thinner.height -= 2 * (TOO_NEAR - body.radius)
    thinner.radius = body.radius
    cdef Meeting met = first_met(line, thinner, way, 1)
    # That one is shorter too, so a wire of the full height goes with it.
    cdef Meeting by_wire = first_met(line, capsule_of(body, GRACE), way, met.touch.share)
    return met if by_wire.mesh == NULL else by_wire


cdef Meeting first_met(Line line, Capsule capsule, Vector way, double share) noexcept:
    cdef Meeting met
    cdef int i
    met.mesh, met.touch.share = NULL, share
    for i in range(line.mesh_count):
        if cast(placing_of(line.meshes[i]), &capsule, way, &met.touch, &line.mesh_work):
            met.mesh = line.meshes[i]
    if met.mesh != NULL and met.touch.distance < capsule.radius - HAIR and line.mesh_count > 1:
        return nearest_to(line, capsule)
    return met


cdef Meeting nearest_to(Line line, Capsule capsule) noexcept:
    cdef Meeting met
    cdef int i
    met.mesh, met.touch.distance = NULL, capsule.radius
    for i in range(line.mesh_count):
        if overlap(placing_of(line.meshes[i]), &capsule, &met.touch, &line.mesh_work):
            met.mesh = line.meshes[i]
    return met


cdef inline Capsule capsule_of(const Body* body, double radius) noexcept:
    cdef Vector foot = Vector(body.feet.x, body.feet.y + LIFT, body.feet.z)
    return Capsule(foot, radius, max(body.height - LIFT - 2 * GRACE, 2 * TOO_NEAR))


cdef inline Vector feet_at(Line line, const Stretch* stretch, double u) noexcept:
    return Vector(line.x + line.east * u, height_at(stretch, u), line.z + line.north * u)


cdef Gap level_gap(Line line, const Touch* touch) noexcept:
    cdef Vector normal = touch.normal
    cdef double size = sqrt(normal.x * normal.x + normal.z * normal.z)
    if size < GRACE:
        return Gap(touch.distance, 0, 0, True)
    return Gap(
        touch.distance, (normal.x * line.east + normal.z * line.north) / size,
        (normal.x * line.north - normal.z * line.east) / size, False,
    )
