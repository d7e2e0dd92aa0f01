"""Arcs, rolls and rebounds. Each leg is solved to its end in closed form."""

cimport cython
from libc.math cimport fabs, sqrt

from world._cut_strikes cimport strike_meshes
from world._cuts cimport Cuts
from world._figures cimport GRACE, HAIR, SEA_LEVEL
from world._footing cimport AT_LEDGE, AT_STEEP, AT_WATER, FLOATS, WADES, Footing, Gait, Stretch, height_at
from world._line cimport Line, Near
from world._mesh_rolls cimport MeshRolls
from world._spatial cimport CONE, MESH, SPHERE, Space
from world._strikes cimport (
    Column, Path, Strike, base_at, column_of, comes_down, goes_up, strike_ground, strike_solid, strike_world_edge
)


cpdef enum Ending:
    CONTACT = 0
    WATER = 1
    HORIZON = 2
    NEW_SLOPE = 3
    AIRBORNE = 4
    REST = 5

cdef double SLOWEST = 0.5
SLOWEST_M_PER_S = SLOWEST

cdef tuple ENDINGS = tuple(Ending)
cdef double FURTHEST = 256
cdef double CEILING = 20000
# A leg ends this far short of a wall, so that the next one starts clear of every solid.
cdef double STAND_OFF = 1e-5
cdef double GENTLE_NORMAL_Y = sqrt(0.5) - GRACE
# A roll takes a step up or down of this much in its stride.
cdef double LIP = 0.02
# The slope has changed materially when one straight line would stray this far from the surface.
cdef double STRAY = 0.025
# Rough ground ends a leg soon, so a roll first looks only this far.
cdef double FIRST_LOOK = 16

cdef struct Vector:
    double x, y, z

# How far a roll gets along its line, and why no further.
cdef struct Run:
    double u, y
    Ending ending


@cython.final
@cython.no_gc
cdef class Leg:
    cdef readonly object ending
    cdef readonly double seconds
    cdef readonly bint is_curved, is_by_a_mesh
    cdef readonly str thing, part
    cdef Vector start_velocity, pull, finish, finish_velocity, facing

    @property
    def velocity(self):
        return as_tuple(self.start_velocity)

    @property
    def acceleration(self):
        return as_tuple(self.pull)

    @property
    def end(self):
        return as_tuple(self.finish)

    @property
    def end_velocity(self):
        return as_tuple(self.finish_velocity)

    @property
    def normal(self):
        return as_tuple(self.facing)


@cython.final
cdef class Flights:
    cdef Line line
    cdef Footing footing
    cdef Cuts cuts
    cdef MeshRolls mesh_rolls

    def __cinit__(self, Space space not None):
        self.line = Line(space)
        self.footing = Footing(self.line)
        self.cuts = Cuts(self.line)
        self.mesh_rolls = MeshRolls(self.cuts, self.footing)

    def arc(self, position, velocity, double gravity, double height, bint floats=False, str own=None):
        cdef Vector at = as_vector(position), going = as_vector(velocity)
        require_weight(gravity, height)
        cdef Path path = Path(self._lay(at, going), at.y, going.y, gravity, height)
        cdef Strike first = Strike(FURTHEST / path.pace if path.pace else 1e9, 0, -2, 0, False, NULL)
        cdef Ending ending = CONTACT
        cdef double t = goes_up(CEILING - at.y, going.y, gravity)
        if t < first.t:
            first = Strike(t, 0, -1, 0, False, NULL)
        strike_world_edge(self.line, &path, &first)
        cdef double afloat = comes_down(at.y - SEA_LEVEL, going.y, gravity)
        if floats and at.y >= SEA_LEVEL - GRACE and afloat < first.t:
            first = Strike(afloat, 0, 0, 0, False, NULL)
        strike_ground(self.line, &path, &first)
        # The ground has bounded the arc, so only the solids along that much of it are loaded.
        self.line.aim(at.x, at.z, self.line.east, self.line.north, first.t * path.pace, own)
        cdef int i
        for i in range(self.line.near_count):
            strike_solid(self.line.nears + i, &path, 0, first.t, &first)
        if self.line.mesh_count:
            strike_meshes(self.cuts, &path, &first)

        if first.normal_y == -2:
            ending, first.normal_y = HORIZON, 1
        elif first.normal_u == first.normal_y == first.normal_v == 0:
            ending, first.normal_y = WATER, 1
        t = first.t
        if ending == CONTACT and (first.normal_y <= 0 or first.is_curved or is_steep_mesh(&first)):
            t = stood_off(&first, path.pace, going.y - gravity * t)
        cdef Leg leg = self._leg(ending, t, t * path.pace, SEA_LEVEL if ending == WATER else base_at(&path, t), &first)
        leg.start_velocity, leg.pull = going, Vector(0, -gravity, 0)
        leg.finish_velocity = Vector(going.x, going.y - gravity * t, going.z)
        return leg

    def roll(
        self, position, velocity, double gravity, double resistance, double height, bint floats=False, str own=None
    ):
        cdef Vector at = as_vector(position), going = as_vector(velocity)
        require_weight(gravity, height)
        cdef double pace = self._lay(at, going), squared = dot(going, going), look, rise
        cdef Gait gait = Gait(LIP, LIP, False, FLOATS if floats else WADES)
        cdef Strike face
        cdef Run run
        for look in (FIRST_LOOK, FURTHEST):
            self.line.aim(at.x, at.z, self.line.east, self.line.north, look, own)
            self.footing.lent_count = 0
            if self.line.mesh_count:
                self.mesh_rolls.lend_tops(at.y + squared / (2 * gravity) + LIP + GRACE)
            self.footing.trace(at.y, gait)
            run = self._obstructed(height, &face)
            if pace == 0:
                run = Run(0, at.y, REST)
            elif self.footing.path_count:
                rise = self.footing.path[0].rise
                if (going.y - rise * pace) / sqrt(1 + rise * rise) > SLOWEST:
                    run = Run(0, at.y, AIRBORNE)
                run = self._straightened(self._slowed(run, squared, gravity, resistance))
            if run.u < look:
                break
        cdef const Stretch* stretch
        if run.ending != CONTACT and self.footing.path_count:
            stretch = self.footing.path + self.footing.index_at(run.u)
            face = facing_up(stretch)
        if self.line.mesh_count:
            # It may have stopped on the way over a lip.
            run.y = self.cuts.floor(run.u, run.y + LIP + GRACE, run.y)

        cdef Leg leg = self._leg(run.ending, 0, run.u, run.y, &face)
        leg.start_velocity = leg.finish_velocity = going
        if run.u == 0:
            return leg
        cdef double length = sqrt(run.u * run.u + (run.y - at.y) ** 2)
        cdef double end_squared = max(0.0, squared - 2 * gravity * (run.y - at.y + resistance * run.u))
        cdef Vector along = Vector(
            self.line.east * run.u / length, (run.y - at.y) / length, self.line.north * run.u / length
        )
        leg.seconds = 2 * length / (sqrt(squared) + sqrt(end_squared))
        leg.start_velocity, leg.finish_velocity = times(along, sqrt(squared)), times(along, sqrt(end_squared))
        leg.pull = times(along, (end_squared - squared) / (2 * length))
        return leg

    def floor(self, double x, double y, double z, str own=None):
        self.line.aim(x, z, 0, 1, 0, own)
        cdef double best = self.line.space.ground(x, z), top
        cdef int i
        for i in range(self.line.near_count):
            top = column_of(self.line.nears + i, 0).top
            if best < top <= y + GRACE:
                best = top
        return self.cuts.floor(0, y + GRACE, best) if self.line.mesh_count else best

    def buried_to(self, double x, double y, double z, double height, str own=None):
        self.line.aim(x, z, 0, 1, 0, own)
        cdef double best = self.cuts.buried_to(y, height) if self.line.mesh_count else y
        cdef Column column
        cdef int i
        for i in range(self.line.near_count):
            column = column_of(self.line.nears + i, 0)
            if y < column.top - 2 * GRACE and y + height > column.bottom + 2 * GRACE:
                best = max(best, column.top)
        return best if best > y else None

    def is_in_a_mesh(self, double x, double y, double z, double height):
        self.line.aim(x, z, 0, 1, 0, None)
        return self.cuts.buried_to(y, height) > y

    cdef double _lay(self, Vector at, Vector going) except -1:
        """Points the line the way that the body is going, and returns its speed on the level."""
        cdef double pace = sqrt(going.x * going.x + going.z * going.z)
        if pace < HAIR:
            self.line.lay(at.x, at.z, 0, 1)
            return 0
        self.line.lay(at.x, at.z, going.x / pace, going.z / pace)
        return pace

    cdef Leg _leg(self, Ending ending, double seconds, double u, double y, const Strike* face):
        cdef Leg leg = Leg.__new__(Leg)
        cdef double east = self.line.east, north = self.line.north
        leg.ending, leg.seconds, leg.is_curved = ENDINGS[<int>ending], seconds, face.is_curved
        leg.is_by_a_mesh = self.line.mesh_count > 0
        if ending == CONTACT and face.solid != NULL:
            leg.thing, leg.part = self.line.space.names(face.solid)
        leg.finish = Vector(self.line.x + east * u, y, self.line.z + north * u)
        leg.facing = Vector(
            face.normal_u * east + face.normal_v * north, face.normal_y, face.normal_u * north - face.normal_v * east
        )
        return leg

    cdef Run _obstructed(self, double height, Strike* face) except *:
        """How far the traced surface can be followed before it ends or a face stands across it."""
        cdef Footing footing = self.footing
        cdef Run run = Run(footing.path[footing.path_count - 1].end if footing.path_count else 0, 0, NEW_SLOPE)
        # Time is distance here.
        cdef Path path = Path(1, 0, 0, 0, height)
        cdef double lift
        cdef const Near* near
        cdef const Stretch* stretch
        cdef int i, j
        face[0] = Strike(run.u + GRACE, 0, -2, 0, False, NULL)
        strike_world_edge(self.line, &path, face)
        for i in range(self.line.near_count if footing.path_count else 0):
            near = self.line.nears + i
            # The body is lifted over any lip. A sphere or a cone has none, and it would end up inside the foot of one.
            lift = 0 if near.solid.kind == SPHERE or near.solid.kind == CONE else LIP
            path.height = max(height - lift, GRACE)
            for j in range(footing.index_at(near.reach.start), footing.path_count):
                stretch = footing.path + j
                if stretch.start > min(near.reach.end, face.t):
                    break
                path.y, path.rise = stretch.y + lift, stretch.rise
                strike_solid(near, &path, stretch.start, stretch.end + GRACE, face)
        if self.line.mesh_count and footing.path_count:
            self.mesh_rolls.strike(height, LIP, face)
        if face.normal_y != -2:
            run.u, run.ending = min(run.u, stood_off(face, 1, footing.path[footing.index_at(face.t)].rise
                                                     if footing.path_count else 0)), CONTACT
        elif footing.ending == AT_STEEP:
            face[0], run.ending = facing_up(&footing.refused), CONTACT
        else:
            face.normal_y = 1
            run.ending = AIRBORNE if footing.ending == AT_LEDGE else WATER if footing.ending == AT_WATER else NEW_SLOPE
        run.y = footing.y_before(run.u)
        return run

    cdef Run _slowed(self, Run run, double squared, double gravity, double resistance) noexcept:
        """Cuts a run short where it slows to rest. Drag takes the same toll for each level metre on any slope."""
        cdef const Stretch* stretch
        cdef double spare, toll, u
        cdef int i
        for i in range(self.footing.path_count):
            stretch = self.footing.path + i
            if stretch.start >= run.u:
                break
            spare = squared - 2 * gravity * (
                height_at(stretch, stretch.start) - self.footing.start_y + resistance * stretch.start
            )
            toll = 2 * gravity * (stretch.rise + resistance)
            if spare <= 0 or (toll >= 0 and spare <= SLOWEST * SLOWEST):
                u = max(0.0, stretch.start - STAND_OFF)
                return Run(u, self.footing.y_before(u), REST)
            if toll > 0:
                u = stretch.start + (spare - SLOWEST * SLOWEST) / toll
                if u < min(stretch.end, run.u):
                    return Run(u, height_at(stretch, u), REST)
        return run

    cdef Run _straightened(self, Run run) noexcept:
        """Cuts a run short at the furthest change of slope that one straight line can reach."""
        cdef double least = -1e300, most = 1e300, start_y = self.footing.start_y, u, rise
        cdef const Stretch* stretch
        cdef Run reached = run
        cdef int i
        for i in range(self.footing.path_count):
            stretch = self.footing.path + i
            if stretch.start > 0:
                rise = height_at(stretch, stretch.start) - start_y
                least, most = max(least, (rise - STRAY) / stretch.start), min(most, (rise + STRAY) / stretch.start)
            u = min(stretch.end, run.u)
            rise = height_at(stretch, u) - start_y
            if i == 0 or least * u <= rise <= most * u:
                if u == run.u:
                    return run
                reached = Run(u, height_at(stretch, u), NEW_SLOPE)
            if u == run.u:
                break
            least, most = max(least, (rise - STRAY) / u), min(most, (rise + STRAY) / u)
            if least > most:
                break
        return reached


def rebound(velocity, spin, normal, double restitution, double friction, double reach):
    cdef Vector going = as_vector(velocity), turning = as_vector(spin), out = as_vector(normal)
    cdef double into = -dot(going, out)
    if into <= 0:
        return velocity, spin
    cdef Vector along = plus(going, times(out, into))
    cdef Vector slip = plus(along, times(cross(turning, out), -reach))
    cdef double slip_speed = sqrt(dot(slip, slip))
    cdef double cut = min(friction * (1 + restitution) * into, slip_speed * 2 / 7)
    cdef Vector change
    if cut > 0:
        change = times(slip, -cut / slip_speed)
        along = plus(along, change)
        turning = plus(turning, times(cross(change, out), 2.5 / reach))
    return as_tuple(plus(along, times(out, restitution * into))), as_tuple(turning)


cdef inline double stood_off(const Strike* face, double pace, double rise) noexcept:
    # Against a mesh, glancing contacts must not close the gap a little each time.
    cdef double slowest = HAIR if is_steep_mesh(face) else 0.01
    return max(0.0, face.t - STAND_OFF / max(-(face.normal_u * pace + face.normal_y * rise), slowest))


cdef inline bint is_steep_mesh(const Strike* face) noexcept:
    """A triangle has no inside, so rounding must never leave a body behind one."""
    return face.solid != NULL and face.solid.kind == MESH and face.normal_y < GENTLE_NORMAL_Y


cdef inline Strike facing_up(const Stretch* stretch) noexcept:
    cdef double size = sqrt(1 + stretch.rise * stretch.rise + stretch.rise_across * stretch.rise_across)
    return Strike(0, -stretch.rise / size, 1 / size, -stretch.rise_across / size, False, NULL)


cdef int require_weight(double gravity, double height) except -1:
    if not (0 < gravity < 1e6 and 0 < height < 1e6):
        raise ValueError("gravity and height must be positive")
    return 0


cdef inline Vector as_vector(object given) except *:
    cdef Vector vector
    vector.x, vector.y, vector.z = given
    if not fabs(vector.x) + fabs(vector.y) + fabs(vector.z) < 1e12:
        raise ValueError("a vector is out of bounds")
    return vector


cdef inline tuple as_tuple(Vector vector):
    # Adding zero turns -0.0 into 0.0.
    return vector.x + 0.0, vector.y + 0.0, vector.z + 0.0


cdef inline Vector plus(Vector a, Vector b) noexcept:
    return Vector(a.x + b.x, a.y + b.y, a.z + b.z)


cdef inline Vector times(Vector a, double factor) noexcept:
    return Vector(a.x * factor, a.y * factor, a.z * factor)


cdef inline double dot(Vector a, Vector b) noexcept:
    return a.x * b.x + a.y * b.y + a.z * b.z


cdef inline Vector cross(Vector a, Vector b) noexcept:
    return Vector(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
