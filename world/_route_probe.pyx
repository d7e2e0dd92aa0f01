"""Asks of one straight line what a walk would find, makes nothing, and counts the work."""

cimport cython
from libc.math cimport fabs, sqrt

from world._faces cimport FACE, NONE, Contact
from world._figures cimport GRACE, STEP, WORLD_REACH, chunk_under
from world._footing cimport KEEPS_DRY, SWIMS, WATER
from world._line cimport Interval
from world._route_ground cimport find_heights
from world._route_prune cimport is_settled, prune
from world._spatial cimport Solid, Tile, ready_tile, slope_in

from world._sweep import LOOK_AHEAD_M

cdef double LOOK_AHEAD = LOOK_AHEAD_M
# Anything shorter might be no move at all to the sweep.
cdef double SHORTEST_LEG = 0.002


@cython.final
cdef class Probe:
    def __cinit__(self, Space space not None, double height, bint swims, bint falls, str own, passes=None):
        self.space, self.height, self.own = space, height, own
        self.body = max(height, STEP) + STEP
        self.gait = Gait(STEP, STEP if falls else 1e300, True, SWIMS if swims else KEEPS_DRY)
        self.line = Line(space)
        self.line.passes = passes
        self.footing = Footing(self.line)
        self.faces = Faces(self.footing)

    def first_met(self, way):
        cdef Point start, end
        self.names_obstacles = True
        for a, b in zip(way, way[1:]):
            start, end = Point(a[0], a[1], a[2]), Point(b[0], b[1], b[2])
            if not self.reaches(start, &end):
                return None if self.faces.first.solid == NULL else self.space.names(self.faces.first.solid)
        return None

    cdef bint reaches(self, Point start, Point* end) except -1:
        """Whether a walk gets there with nothing in its way. If so, `end.y` becomes the height of its feet."""
        cdef double east = end.x - start.x, north = end.z - start.z, length = sqrt(east * east + north * north)
        if length < SHORTEST_LEG:
            self.faces.first = Contact(NONE, 0, 0, 0, 0, 0, NULL)
            return False
        self.line.aim(start.x, start.z, east / length, north / length, length + LOOK_AHEAD, self.own)
        cdef long nears = self.line.near_count
        self.work += 4 + <long>(length / 3) + nears * 2
        if self.line.mesh_count:
            self._sweep_meshes(start.y)
            return self._ends_at(length, end)
        cdef Pruning pruning = prune(self.line, start.y, self.body, length)
        if self._is_plain(start, length, &pruning):
            self.work += nears * nears // 32
            if pruning.is_barred:
                self.faces.first = Contact(FACE, 0, 0, 0, 0, 0, NULL)
                return False
            end.y = self._ground(end.x, end.z)
            return True
        if not self._sweeps_pruned(start.y, length, &pruning):
            self.line.aim(start.x, start.z, east / length, north / length, length + LOOK_AHEAD, self.own)
            self.footing.trace(start.y, self.gait)
            self.faces.find_first(self.height)
        self.work += nears * ((nears + self.footing.path_count) // 32)
        return self._ends_at(length, end)

    cdef int _sweep_meshes(self, double y) except -1:
        """The plan says nothing of where a mesh takes the feet, so no solid is left out."""
        cdef long before = self.line.mesh_work, nears = self.line.near_count
        self.footing.trace(y, self.gait)
        self.faces.find_first(self.height)
        self.work += (self.line.mesh_work - before) // 16 + nears * ((nears + self.footing.path_count) // 32)
        return 0

    cdef bint _ends_at(self, double length, Point* end) noexcept:
        """Whether the line just swept is clear that far."""
        if self.faces.first.u < length:
            return False
        cdef int i
        for i in range(self.footing.path_count):
            self.has_swum |= self.footing.path[i].near == WATER
        end.y = self.footing.y_before(length)
        return True

    cdef bint _is_plain(self, Point start, double length, const Pruning* pruning) except -1:
        """Whether the line is on easy ground, and the plan alone has the answer."""
        if self.names_obstacles or max(fabs(start.x), fabs(start.z)) + self.line.length > WORLD_REACH - 1:
            return False
        if fabs(start.y - self._ground(start.x, start.z)) > GRACE:
            return False
        cdef Interval ground
        find_heights(&self.patches, self.line, &ground)
        return ground.end < 1e300 and is_settled(self.line, pruning, ground, start.y, self.body, length)

    cdef double _ground(self, double x, double z) except? -1e300:
        return slope_in(ready_tile(self.space, chunk_under(x), chunk_under(z), False), x, z).y

    cdef bint _sweeps_pruned(self, double y, double length, const Pruning* pruning) except -1:
        """Sweeps what is left of the line, and says whether the rest turned out not to matter."""
        self.footing.trace(y, self.gait)
        cdef Interval feet = self.footing.heights()
        if feet.start < pruning.feet.start or feet.end > pruning.feet.end:
            return False
        self.faces.find_first(self.height)
        return self.line.length == length + LOOK_AHEAD or self.faces.first.u <= pruning.wall_u

    cdef bint is_crowded(self, Point at) except -1:
        """Whether a body put down there would be in a solid, or too near one."""
        cdef const Solid* support
        self.line.aim(at.x, at.z, 0, 1, 0, self.own)
        self.work += 2 + self.line.near_count
        cdef double y = max(at.y, self.space.highest(at.x, at.y, at.z, self.line.own, &support))
        cdef long before = self.line.mesh_work
        cdef bint is_crowded = self.faces.crowding(y, self.height).solid != NULL
        self.work += (self.line.mesh_work - before) // 16
        return is_crowded

    cdef bint must_pause(self, Point start, Point end, double margin) except -1:
        """Whether the slice is used up, or a chunk near a line is not in memory. That one is left in `cold`."""
        if self.work >= self.pause_at:
            return True
        cdef double east = end.x - start.x, north = end.z - start.z, x, z
        cdef int pieces = 1 + <int>(sqrt(east * east + north * north) / 16), piece, column, row
        cdef double wide = abs(east) / pieces / 2 + margin + LOOK_AHEAD
        cdef double deep = abs(north) / pieces / 2 + margin + LOOK_AHEAD
        cdef const Tile* tile
        for piece in range(pieces):
            x, z = start.x + east * (piece + 0.5) / pieces, start.z + north * (piece + 0.5) / pieces
            for row in range(chunk_under(z - deep), chunk_under(z + deep) + 1):
                for column in range(chunk_under(x - wide), chunk_under(x + wide) + 1):
                    tile = self.space.tile(column, row)
                    if tile.heights == NULL or not tile.has_all_solids:
                        self.cold = column, row
                        return True
        return False
