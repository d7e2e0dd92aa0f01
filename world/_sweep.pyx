"""Walks, solved whole: a straight line and at most two slides."""

cimport cython
from libc.math cimport fabs, sqrt
from libc.stdlib cimport free

from world._buffer cimport reserve
from world._cuts cimport Cuts
from world._faces cimport FACE, LEDGE, NONE, OPEN_WATER, Contact, Faces
from world._figures cimport CLEARANCE, GRACE, HAIR, SEA_LEVEL, STEP
from world._footing cimport KEEPS_DRY, SWIMS, WATER, Footing, Gait, Stretch, height_at
from world._line cimport Interval, Line, Near, over_rectangle
from world._spatial cimport Solid, Space, require_in_reach

from world._faces import Obstacle

STEP_M = STEP
CLEARANCE_M = CLEARANCE

cdef tuple OBSTACLES = tuple(Obstacle)
cdef int MOST_SLIDES = 2
# The footing is traced this far past the destination, so that a body also keeps clear of what lies beyond.
cdef double LOOK_AHEAD = 0.5
LOOK_AHEAD_M = LOOK_AHEAD
# Nothing further on than this can make a contact come sooner.
cdef double FURTHEST_INFLUENCE = 2.5
cdef double FIRST_LOOK = 64
# Less than this is no move at all.
cdef double SHORTEST_MOVE = 0.001
# How far the lines between waypoints may stray from the surface.
cdef double STRAY = 0.03
# A riser is taken over this much level distance, so that it takes time like any other line.
cdef double RISER_RUN = 0.01
RISER_RUN_M = RISER_RUN

cdef struct Mark:
    double u, y


cdef class Outcome:
    cdef readonly object obstacle
    cdef readonly str thing, part
    cdef readonly bint in_water
    cdef double normal_east, normal_north

    @property
    def normal(self):
        return self.normal_east, self.normal_north

    cdef int blame(self, Line line, const Contact* contact) except -1:
        self.obstacle = OBSTACLES[<int>contact.obstacle]
        self.normal_east = contact.normal_u * line.east + contact.normal_v * line.north
        self.normal_north = contact.normal_u * line.north - contact.normal_v * line.east
        self.thing, self.part = (None, None) if contact.solid == NULL else line.space.names(contact.solid)
        return 0


@cython.final
cdef class Walk(Outcome):
    cdef readonly list points
    cdef readonly int slides


@cython.final
cdef class Stance(Outcome):
    cdef readonly double y
    cdef readonly bint is_by_a_mesh


@cython.final
cdef class Sweeper:
    cdef Line line
    cdef Footing footing
    cdef Faces faces
    cdef Cuts cuts
    cdef Mark* marks
    cdef int mark_count, mark_capacity

    def __cinit__(self, Space space not None, passes=None):
        self.line = Line(space)
        self.line.passes = passes
        self.footing = Footing(self.line)
        self.faces = Faces(self.footing)
        self.cuts = Cuts(self.line)

    def __dealloc__(self):
        free(self.marks)

    @property
    def work(self):
        return self.line.mesh_work // 16

    def walk(
        self, double x, double y, double z, double to_x, double to_z, double height,
        bint swims=False, str own=None, bint falls=False, bint slides=True,
    ):
        require_finite(y, height)
        require_in_reach(x, z)
        require_in_reach(to_x, to_z)
        cdef Walk walk = Walk.__new__(Walk)
        walk.obstacle, walk.points = OBSTACLES[<int>NONE], [(x, y, z, 0.0)]
        cdef double wanted_east = to_x - x, wanted_north = to_z - z, east = wanted_east, north = wanted_north
        cdef double length, stop, travelled = 0, along, look
        cdef const Contact* contact = &self.faces.first
        cdef Gait gait = Gait(STEP, STEP if falls else 1e300, True, SWIMS if swims else KEEPS_DRY)
        cdef bint moves
        cdef int leg
        for leg in range(MOST_SLIDES + 1 if slides else 1):
            length = sqrt(east * east + north * north)
            if length < SHORTEST_MOVE:
                break
            east, north = east / length, north / length
            # Looking loads chunks, so a long walk looks a little way first: it may not get far.
            look = FIRST_LOOK
            while True:
                self.line.survey(x, z, east, north, min(look, length + LOOK_AHEAD), own)
                self._find_first_face(y, gait, height)
                if look >= length + LOOK_AHEAD or contact.u <= look - FURTHEST_INFLUENCE:
                    break
                look *= 3
            stop = length if contact.u >= length else contact.stop
            # However near a brink is, it can be walked off.
            moves = stop >= SHORTEST_MOVE or (contact.obstacle == LEDGE and stop > 0)
            if contact.u < length and (leg == 0 or moves):
                walk.blame(self.line, contact)
            if moves:
                if leg or stop < length:
                    to_x, to_z = x + east * stop, z + north * stop
                x, y, z = to_x, self._record(walk, stop, travelled, to_x, to_z), to_z
                travelled += stop
                walk.slides += leg > 0
                if stop == length:
                    break
                length -= stop
            # What is left goes along the face. It never turns back on the way first asked for, so a corner holds.
            along = length * contact.normal_v
            east, north = (
                along * (contact.normal_v * east - contact.normal_u * north),
                along * (contact.normal_v * north + contact.normal_u * east),
            )
            if east * wanted_east + north * wanted_north <= HAIR:
                break
        return walk

    def stand(self, double x, double y, double z, double height, bint swims=False, str own=None):
        require_finite(y, height)
        self.line.aim(x, z, 0, 1, 0, own)
        cdef const Solid* support
        cdef Stretch rim
        cdef Stance stance = Stance.__new__(Stance)
        stance.y = self.line.space.highest(x, y, z, self.line.own, &support)
        self.footing.top_count = 0
        if stance.y < y - GRACE and self.footing.hang(0, y, max(stance.y + GRACE, y - STEP), &rim):
            stance.y = rim.y
        if stance.y < SEA_LEVEL - GRACE:
            stance.in_water = True
            if swims:
                stance.y = self.line.space.highest(x, SEA_LEVEL, z, self.line.own, &support)
                stance.in_water, stance.y = stance.y < SEA_LEVEL - GRACE, max(stance.y, SEA_LEVEL)
        cdef Contact contact = self.faces.crowding(stance.y, height)
        cdef int i
        stance.is_by_a_mesh = self.line.mesh_count > 0
        for i in range(self.line.mesh_count):
            if self.cuts.encloses(self.line.meshes[i], stance.y):
                contact = Contact(FACE, 0, 0, 0, 0, 0, self.line.meshes[i])
                break
        if stance.in_water and not swims:
            contact = Contact(OPEN_WATER, 0, 0, 0, 0, 0, NULL)
        stance.blame(self.line, &contact)
        return stance

    cdef int _find_first_face(self, double y, Gait gait, double height) except -1:
        """Most of the work is finding solids and following the ground, so both stop at what looks like a wall."""
        cdef Line line = self.line
        cdef double wall = 0
        while True:
            # Each look is at least twice the last, so that many false walls cost little.
            wall = self._next_wall(2 * wall, y + 2 * STEP)
            line.read_cells(line.cells_to(min(line.length, wall + FURTHEST_INFLUENCE)))
            if line.has_tapering:
                break
            if self._is_settled_by(wall, y, gait, height):
                return 0
        # A tapering solid is cut by halves of what is traced, so here the very place where that ends counts.
        line.read_cells(line.cell_count)
        if not self._is_settled_by(self._next_wall(0, -1e300), y, gait, height):
            self._is_settled_by(1e300, y, gait, height)
        return 0

    cdef bint _is_settled_by(self, double wall, double y, Gait gait, double height) except -1:
        """Looks for the first face a little past `wall`, and says whether nothing further on could come sooner."""
        cdef double whole = self.line.length, look = min(whole, wall + FURTHEST_INFLUENCE)
        self.line.length = look
        self.footing.trace(y, gait)
        self.faces.find_first(height)
        self.line.length = whole
        return look == whole or self.faces.first.u <= look - FURTHEST_INFLUENCE

    cdef double _next_wall(self, double after, double above) except -1:
        """Where the line next enters a tall solid whose top is `above`, or 1e300. Reads cells until it finds one."""
        cdef Line line = self.line
        cdef const Near* near
        cdef Interval over
        cdef int i
        while True:
            for i in range(line.near_count):
                near = line.nears + i
                if (near.aside < GRACE) & (near.solid.top > above) & (near.solid.top - near.solid.bottom > 2 * STEP):
                    over = over_rectangle(near, 0)
                    if after < over.start <= over.end:
                        return over.start
            if line.cells_read == line.cell_count:
                return 1e300
            line.read_cells(min(line.cell_count, line.cells_read + 2 + line.cells_read // 4))

    cdef double _record(
        self, Walk walk, double stop, double travelled, double end_x, double end_z
    ) except? -1e300:
        """Adds the waypoints of the traced line as far as `stop`, and returns the height there."""
        cdef const Stretch* stretch
        cdef double end
        cdef int i
        reserve(<void**>&self.marks, &self.mark_capacity, 2 * self.footing.path_count + 1, sizeof(Mark))
        self.marks[0], self.mark_count = Mark(0, self.footing.start_y), 1
        for i in range(self.footing.index_at(stop) + 1):
            stretch = self.footing.path + i
            end = min(stretch.end, stop)
            if fabs(height_at(stretch, stretch.start) - self.marks[self.mark_count - 1].y) > GRACE:
                self.marks[self.mark_count] = Mark(stretch.start, height_at(stretch, stretch.start))
                self.mark_count += 1
            self.marks[self.mark_count] = Mark(end, height_at(stretch, end))
            self.mark_count += 1
            walk.in_water |= stretch.near == WATER
        cdef int count = thin(self.marks, self.mark_count)
        lean_risers(self.marks, count)
        cdef Mark mark
        for i in range(1, count - 1):
            mark = self.marks[i]
            walk.points.append(
                (self.line.x + self.line.east * mark.u, mark.y, self.line.z + self.line.north * mark.u,
                 travelled + mark.u)
            )
        walk.points.append((end_x, self.marks[count - 1].y, end_z, travelled + stop))
        return self.marks[count - 1].y


cdef int require_finite(double y, double height) except -1:
    if not (fabs(y) < 1e6 and fabs(height) < 1e6):
        raise ValueError("a height is out of bounds")
    return 0


cdef int thin(Mark* marks, int count) noexcept:
    """Drops the marks that a straight line passes close enough to, and returns how many are left."""
    cdef int kept = 1, i
    cdef double least = -1e300, most = 1e300, run, rise
    cdef Mark anchor = marks[0], mark, previous = marks[0]
    for i in range(1, count):
        mark = marks[i]
        run, rise = mark.u - anchor.u, mark.y - anchor.y
        # `least` and `most` bound the slopes from the anchor that pass near every mark dropped so far.
        if i > 1 and (least > most or (run > 0 and not least * run <= rise <= most * run)):
            anchor = marks[kept] = previous
            kept += 1
            least, most, run, rise = -1e300, 1e300, mark.u - anchor.u, mark.y - anchor.y
        if run > 0:
            least, most = max(least, (rise - STRAY) / run), min(most, (rise + STRAY) / run)
        elif fabs(rise) > STRAY:
            least, most = 1e300, -1e300
        previous = mark
    marks[kept] = previous
    return kept + 1


cdef void lean_risers(Mark* marks, int count) noexcept:
    """Starts each step up a little early, and lands each step down a little late: both stay out of the step."""
    cdef int i
    for i in range(count - 1):
        if marks[i].u != marks[i + 1].u:
            continue
        if i > 0 and (marks[i + 1].y > marks[i].y or i + 2 == count):
            shift_toward(marks + i, marks + i - 1)
        elif i + 2 < count:
            shift_toward(marks + i + 1, marks + i + 2)


cdef inline void shift_toward(Mark* mark, const Mark* neighbour) noexcept:
    cdef double share = min(0.5, RISER_RUN / max(fabs(neighbour.u - mark.u), HAIR))
    mark.u, mark.y = mark.u + (neighbour.u - mark.u) * share, mark.y + (neighbour.y - mark.y) * share
