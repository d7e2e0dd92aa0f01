"""One leg of a vehicle's motion, to its first contact or change of ground."""

cimport cython
from libc.math cimport fabs, sqrt

from world._figures cimport GRACE, HAIR, SEA_LEVEL
from world._hull cimport NEVER, SKIN, Hull, briskest
from world._hull_course cimport (
    Course, Pose, fastest, fastest_spin, forward_at, pose_at, speed_at, time_at, travelled_at
)
from world._hull_scene cimport BEYOND, CLIFF, SHOAL, Band, Hit, Piece, Scene, level_band, plane_at
from world._hull_stance cimport Stance
from world._hull_track cimport WHEELBASE, Mark, Track, Underfoot
from world._spatial cimport Space, require_in_reach


SKIN_M = SKIN


cpdef enum Stop:
    NONE = 0
    FACE = 1
    STEEP = 2
    WORLD_EDGE = 3
    DEEP_WATER = 4
    BANK = 5
    LEDGE = 6
    CREST = 7
    NEW_SLOPE = 8
    LANDED = 9
    SPLASHED = 10
    CEILING = 11

cdef tuple STOPS = tuple(globals()["Stop"])
cdef double LONGEST_SECONDS = 60
cdef double LONGEST_LEG = 2000
# A leg is swept in stretches over which no part of the hull moves further than this, or than half its reach.
cdef double STRETCH = 3
cdef double UNEVEN_SHARE = 0.1
# Nothing is looked for that only a hull pitched more steeply than this could meet.
cdef double STEEPEST_TILT = 4
cdef int MOST_STRETCHES = 2048
# A crest is left only for a flight that gets this far off the surface, within this long of the leg's end.
cdef double LEAST_FLIGHT = 0.2
cdef double CREST_LOOK_SECONDS = 0.4
# A leg that is cut short may leave a hull this far off its surface.
cdef double SAME_LEVEL = 0.05
# A flight lands once it is this far under a surface, so that one that leaves along a surface does leave.
cdef double GRAZE = 0.02
cdef double FINEST_RISE = 0.002
cdef double SHORTEST_SLOPE = 0.5
cdef int SEA = -2  # In place of a solid's index.

cdef struct Ending:
    Stop stop
    double t, y, east, north
    int solid

cdef struct Climb:
    double y, speed, acceleration


@cython.final
@cython.freelist(8)
@cython.no_gc
cdef class Swept:
    cdef readonly object stop
    cdef readonly double seconds, x, y, z, heading, slip, speed, start_slope, end_slope
    cdef readonly tuple heights
    cdef readonly str thing, part
    cdef double normal_east, normal_north

    @property
    def normal(self):
        return self.normal_east, self.normal_north


@cython.final
cdef class Berth:
    cdef readonly double y
    cdef readonly bint is_held, in_water
    cdef readonly object stop
    cdef readonly str thing, part


@cython.final
cdef class Hulls:
    cdef Space space
    cdef Scene scene
    cdef Track track
    cdef Stance stance
    cdef Hull hull
    cdef Course course
    cdef Climb climb
    # To be clear of a slope that it is leaving, a flight's underside starts raised. It sinks as the hull draws away.
    cdef double lift
    cdef Climb away
    cdef Ending ending  # The earliest that has been found.

    def __cinit__(self, Space space not None):
        self.space, self.scene, self.track, self.stance = space, Scene(space), Track(space), Stance(space)

    def drive(
        self, Hull hull not None, str own, double x, double y, double z, double heading, double curvature,
        double speed, double acceleration, double acceleration_seconds, double slip, double slip_rate,
        double seconds, double gravity=0, double slope_change=1e300,
    ):
        cdef Course course = Course(
            x, z, heading, curvature, speed, acceleration, acceleration_seconds, slip, slip_rate, 1
        )
        self._begin(hull, own, course, y, seconds)
        cdef Pose pose = pose_at(&self.course, 0)
        cdef Mark start = self._settle(&pose, y)
        cdef double look = travelled_at(&self.course, seconds) + WHEELBASE
        if gravity > 0:
            look += CREST_LOOK_SECONDS * fabs(speed_at(&self.course, seconds))
        self.track.trace(start, pose.east, pose.north, self.course.sense * curvature, look, True)
        self.stance.back.trace(start, -pose.east, -pose.north, 0, WHEELBASE, False)
        cdef double before_start = -self.stance.back.slope_ahead(0), start_slope = self.track.slope_ahead(0)

        self._find_steep()
        self._find_deep_water()
        self._find_change_of_slope(start_slope, slope_change)
        if gravity > 0:
            self._find_crest(gravity, before_start)
        self._sweep_ground()
        self._find_ledge()

        cdef double travelled = travelled_at(&self.course, self.ending.t)
        self.ending.y = self.track.height_at(travelled)
        cdef Swept swept = self._swept()
        swept.heights, swept.start_slope = self.track.knots(travelled), start_slope
        swept.end_slope = self.track.slope_behind(self.track.index_at(travelled + GRACE), before_start)
        return swept

    def sail(
        self, Hull hull not None, str own, double x, double z, double heading, double curvature, double speed,
        double acceleration, double acceleration_seconds, double slip, double slip_rate, double seconds,
    ):
        if not hull.floats:
            raise ValueError("only a hull that floats can sail")
        cdef Course course = Course(
            x, z, heading, curvature, speed, acceleration, acceleration_seconds, slip, slip_rate, 1
        )
        self._begin(hull, own, course, SEA_LEVEL, seconds)
        self._sweep_air()
        return self._swept()

    def fly(
        self, Hull hull not None, str own, double x, double y, double z, double heading, double curvature,
        double speed, double acceleration, double acceleration_seconds, double slip, double slip_rate,
        double seconds, double climb_speed, double climb_acceleration, bint sinks=False,
    ):
        if not (fabs(climb_speed) <= 1e4 and fabs(climb_acceleration) <= 1e4):
            raise ValueError("a leg's climb is out of bounds")
        cdef Course course = Course(
            x, z, heading, curvature, speed, acceleration, acceleration_seconds, slip, slip_rate, 1
        )
        self._begin(hull, own, course, y, seconds)
        self.climb.speed, self.climb.acceleration = climb_speed, climb_acceleration
        cdef Pose pose = pose_at(&self.course, 0)
        cdef double uphill
        if not hull.floats:
            self.stance.take(hull, &pose, y, 0)
            self.lift = max(0.0, self.stance.highest + min(SAME_LEVEL, hull.step) - hull.step - y)
            uphill = max(0.0, self.stance.band.high.rise_x * pose.east + self.stance.band.high.rise_z * pose.north)
            self.away = Climb(0, climb_speed - uphill * fastest(&self.course, 0, seconds), climb_acceleration)
        self.ending.y = height_at(&self.climb, seconds)
        self._find_touchdown(sinks and not hull.floats)
        self._sweep_air()
        return self._swept()

    def rest(self, Hull hull not None, str own, double x, double y, double z, double yaw):
        self._begin(hull, own, Course(x, z, yaw, 0, 0, 0, 0, 0, 0, 1), y, 0)
        cdef Pose pose = pose_at(&self.course, 0)
        cdef Berth berth = Berth.__new__(Berth)
        cdef Mark mark
        cdef Band band
        cdef Hit hit
        if hull.floats:
            berth.in_water = self.track.underfoot(x, -NEVER, z).y < SEA_LEVEL and y <= SEA_LEVEL + hull.step
        if berth.in_water:
            berth.y, berth.is_held = SEA_LEVEL, True
        else:
            mark = self._settle(&pose, y)
            berth.y, berth.is_held = mark.y, not mark.hangs or self._is_caught(&pose, y)
            berth.in_water = berth.y < SEA_LEVEL - hull.draught
        if hull.floats:
            band = level_band(berth.y - hull.draught, berth.y + hull.height)
            self.scene.gather(&pose, 0, 0, band.low.y, band.high.y)
            hit = self.scene.nearest(&pose, &band, False)
        else:
            hit = self._nearest_when_standing(&pose, berth.y)
        berth.stop = STOPS[<int>(stop_at(hit.piece) if hit.gap.distance < -GRACE else NONE)]
        if hit.gap.distance < -GRACE and hit.piece.solid >= 0:
            berth.thing, berth.part = self.space.names(self.space.solids + hit.piece.solid)
        return berth

    cdef int _begin(self, Hull hull, str own, Course course, double y, double seconds) except -1:
        require_in_reach(course.x, course.z)
        # Written so that NaN fails too.
        if not (
            0 <= seconds <= LONGEST_SECONDS and course.gaining >= 0 and fabs(course.curvature) <= 100
            and fabs(y) + fabs(course.heading) + fabs(course.slip) < 1e6
            and fabs(course.speed) + fabs(course.acceleration) + fabs(course.slip_rate) < 1e9
        ):
            raise ValueError("a leg's figures are out of bounds")
        course.gaining = min(course.gaining, seconds)
        cdef double last = speed_at(&course, seconds)
        course.sense = -1 if course.speed + last < 0 else 1
        if min(course.sense * course.speed, course.sense * last) < -GRACE:
            raise ValueError("a leg's speed keeps its sign")
        if travelled_at(&course, seconds) > LONGEST_LEG:
            raise ValueError(f"a leg is at most {LONGEST_LEG:g} m long")
        self.course, self.climb, self.ending = course, Climb(y, 0, 0), Ending(NONE, seconds, y, 0, 0, -1)
        self.hull = self.scene.hull = self.track.hull = self.stance.front.hull = self.stance.back.hull = hull
        # Its own solids have no number until they are loaded.
        self.track.own = -1
        self.track.underfoot(course.x, -NEVER, course.z)
        self.scene.own = self.track.own = self.stance.front.own = self.stance.back.own = (
            -1 if own is None else self.space.number_of(own)
        )
        return 0

    cdef Swept _swept(self):
        cdef Swept swept = Swept.__new__(Swept)
        cdef double t = self.ending.t
        cdef Pose pose = pose_at(&self.course, t)
        swept.stop, swept.seconds, swept.speed = STOPS[<int>self.ending.stop], t, speed_at(&self.course, t)
        swept.x, swept.y, swept.z = pose.x, self.ending.y, pose.z
        swept.heading = self.course.heading + self.course.curvature * forward_at(&self.course, t)
        swept.slip = self.course.slip + self.course.slip_rate * t
        swept.normal_east, swept.normal_north = self.ending.east, self.ending.north
        if self.ending.solid >= 0:
            swept.thing, swept.part = self.space.names(self.space.solids + self.ending.solid)
        return swept

    cdef Mark _settle(self, const Pose* pose, double y) except *:
        cdef double surface = self.track.underfoot(pose.x, y + self.hull.step + GRACE, pose.z).y
        cdef bint hangs = surface < y - self.hull.step - SAME_LEVEL
        return Mark(0, pose.x, y if hangs else surface, pose.z, -1, hangs)

    cdef bint _is_caught(self, const Pose* pose, double y) except -1:
        """Whether a solid holds up some part of a hull whose origin is over nothing."""
        cdef Band band = level_band(y - SAME_LEVEL, y + self.hull.step)
        self.scene.gather(pose, 0, 0, band.low.y, band.high.y)
        return self.scene.nearest(pose, &band, True).gap.distance < SKIN / 2

    cdef Hit _nearest_when_standing(self, const Pose* pose, double y) except *:
        self.stance.take(self.hull, pose, y, 0)
        cdef double tilt = STEEPEST_TILT * self.hull.reach
        self.scene.gather(pose, 0, 0, y - tilt, y + self.hull.height + tilt)
        return self.scene.nearest(pose, &self.stance.band, False)

    cdef double _stretch_end(self, double t, double length) noexcept:
        cdef double end = self.ending.t
        cdef double pace = briskest(self.hull, fastest(&self.course, t, end), fastest_spin(&self.course, t, end))
        return end if pace * (end - t) <= length else t + length / pace

    cdef int _gather(self, const Pose* pose, double start, double end, double low, double high) except -1:
        cdef double ahead = travelled_at(&self.course, end) - travelled_at(&self.course, start)
        cdef double swing = fastest_spin(&self.course, start, end) * (end - start) * self.hull.reach
        cdef double veer = min(2.0, fabs(self.course.curvature) * ahead / 2) * ahead
        return self.scene.gather(pose, ahead, swing + veer, low, high)

    # On the ground.

    cdef bint _offer(self, Stop stop, double travelled) noexcept:
        if travelled >= travelled_at(&self.course, self.ending.t):
            return False
        self.ending = Ending(stop, min(self.ending.t, time_at(&self.course, travelled)), 0, 0, 0, -1)
        return True

    cdef void _face_along(self, double east, double north) noexcept:
        """Gives the ending a normal, or with none one that opposes the leg."""
        cdef double size = sqrt(east * east + north * north)
        cdef Pose pose = pose_at(&self.course, self.ending.t)
        self.ending.east, self.ending.north = (east / size, north / size) if size > HAIR else (-pose.east, -pose.north)

    cdef void _find_steep(self) noexcept:
        if self.track.ends_steep and self._offer(STEEP, self.track.marks[self.track.count - 1].u):
            self._face_along(-self.track.refused.rise_x, -self.track.refused.rise_z)
            self.ending.solid = self.track.refused.solid

    cdef int _find_deep_water(self) except -1:
        """One that has fallen in goes where it likes until it is out, since a sea bed has hills to be stranded on."""
        cdef double floor = SEA_LEVEL - self.hull.draught
        cdef const Mark* mark
        cdef Underfoot bed
        cdef int i
        for i in range(1, self.track.count):
            mark = self.track.marks + i
            if mark.y < min(floor, (mark - 1).y) - GRACE and (mark - 1).y >= floor - 2 * SAME_LEVEL:
                if self._offer(DEEP_WATER, (mark - 1).u):
                    bed = self.track.underfoot(mark.x, mark.y + GRACE, mark.z)
                    self._face_along(bed.rise_x, bed.rise_z)
                break
        return 0

    cdef void _find_change_of_slope(self, double first, double change) noexcept:
        cdef const Mark* mark
        cdef int i
        for i in range(1, self.track.count - 2):
            mark = self.track.marks + i
            if (
                mark.u >= SHORTEST_SLOPE and fabs(mark[1].y - mark.y - first * (mark[1].u - mark.u))
                > change * (mark[1].u - mark.u) and fabs(self.track.slope_ahead(i) - first) > change
            ):
                self._offer(NEW_SLOPE, mark.u)
                return

    cdef void _find_crest(self, double gravity, double before_start) noexcept:
        cdef double whole = travelled_at(&self.course, self.ending.t), slope, drop, run, above
        cdef const Mark* mark
        cdef int i, j
        for i in range(1, self.track.count - 1):
            mark = self.track.marks + i
            if mark.u >= whole:
                return
            if (mark[1].y - mark.y) * (mark.u - (mark - 1).u) >= (mark.y - (mark - 1).y) * (mark[1].u - mark.u) - HAIR:
                continue
            slope = self.track.slope_behind(i, before_start)
            drop = gravity / max(GRACE, 2 * speed_at(&self.course, time_at(&self.course, mark.u)) ** 2)
            for j in range(i + 1, self.track.count):
                run = self.track.marks[j].u - mark.u
                above = mark.y + (slope - drop * run) * run - self.track.marks[j].y
                if above > LEAST_FLIGHT:
                    self._offer(CREST, mark.u)
                    return
                if above < -GRAZE / 2:
                    break

    cdef int _find_ledge(self) except -1:
        cdef double whole = travelled_at(&self.course, self.ending.t), t
        cdef const Mark* mark
        cdef Pose pose
        cdef int i
        for i in range(self.track.count):
            mark = self.track.marks + i
            if mark.hangs:
                t = min(self.ending.t, time_at(&self.course, mark.u))
                pose = pose_at(&self.course, t)
                if (mark.u <= whole or (mark - 1).hangs) and not self._is_caught(&pose, mark.y):
                    self.ending = Ending(LEDGE, t, 0, 0, 0, -1)
                    break
            if mark.u >= whole:
                break
        return 0

    cdef int _sweep_ground(self) except -1:
        cdef double start = 0, uneven_until = 0, end, y, length, tilt
        cdef Pose pose
        cdef Hit hit
        cdef bint rises, is_short
        for _ in range(MOST_STRETCHES):
            if start >= self.ending.t:
                return 0
            is_short = start < uneven_until
            length = max(STRETCH, self.hull.reach / 2) * (UNEVEN_SHARE if is_short else 1)
            end, pose = self._stretch_end(start, length), pose_at(&self.course, start)
            y = self.track.height_at(travelled_at(&self.course, start))
            tilt = STEEPEST_TILT * (self.hull.reach + length)
            if self._gather(&pose, start, end, y - tilt, y + self.hull.height + tilt):
                rises = self._stand(&pose, y, start, end)
                hit = self.scene.first_met(&self.course, &self.stance.band, start, end, rises)
                # A plane that rests on a bend or a kerb clears more than a step, and the more so the longer it is.
                if not is_short and self.stance.sag > SAME_LEVEL and (hit.piece != NULL or self._may_skim(start, end)):
                    uneven_until = end
                    continue
                if hit.piece != NULL:
                    self._end_at(stop_at(hit.piece), hit)
                    return 0
            start = end
        self._give_up(start)
        return 0

    cdef bint _stand(self, const Pose* pose, double y, double start, double end) except -1:
        """Finds the band for a stretch, and says whether the hull rises on the way."""
        cdef double first = travelled_at(&self.course, start), last = travelled_at(&self.course, end)
        cdef bint is_forward = pose.east * pose.sine + pose.north * pose.cosine >= 0
        self.stance.take(self.hull, pose, y, last - first if is_forward else first - last)
        # In a turn or a skid the origin leaves the line that the stance was taken along.
        cdef Band* band = &self.stance.band
        cdef const Mark* mark
        cdef double under = 0, over = 0, top = self.track.height_at(last)
        cdef int i
        for i in range(self.track.index_at(first) + 1, self.track.index_at(last) + 1):
            mark = self.track.marks + i
            under = max(under, mark.y + self.hull.step - plane_at(band, &band.low, mark.x, mark.z))
            over = max(over, mark.y + self.hull.height - plane_at(band, &band.high, mark.x, mark.z))
            top = max(top, mark.y)
        band.low.y += under
        band.high.y += over
        self.stance.sag += max(under, over)
        return top > y + GRACE

    cdef bint _may_skim(self, double start, double end) except -1:
        """Whether anything but its floors would be met if the hull were taller by all that is in doubt."""
        cdef Band band = self.stance.band
        band.low.y -= self.stance.sag
        band.high.y += self.stance.sag
        self.stance.visit_floors()
        self.scene.skips_visited = True
        cdef Hit hit = self.scene.first_met(&self.course, &band, start, end, True)
        self.scene.skips_visited = False
        return hit.piece != NULL

    cdef void _end_at(self, Stop stop, Hit hit) noexcept:
        self.ending = Ending(stop, hit.t, height_at(&self.climb, hit.t), hit.gap.east, hit.gap.north, hit.piece.solid)

    cdef void _give_up(self, double t) noexcept:
        if t < self.ending.t:
            self.ending = Ending(NONE, t, height_at(&self.climb, t), 0, 0, -1)

    # In the air. To a boat the water is a flight that neither climbs nor falls.

    cdef Underfoot _floor(self, double t, double reach, bint sinks) except *:
        """What the origin would come down on. The sea counts as a solid."""
        cdef Pose pose
        cdef Underfoot under
        if not self.hull.floats:
            pose = pose_at(&self.course, t)
            under = self.track.underfoot(pose.x, reach, pose.z)
            if sinks or under.y >= SEA_LEVEL - self.hull.draught:
                return under
        return Underfoot(SEA_LEVEL, 0, 0, SEA)

    cdef int _find_touchdown(self, bint sinks) except -1:
        cdef double t = 0, above = 0, last = self.ending.t, before, reach, y
        cdef double stride = 0.25 / max(fastest(&self.course, 0, last), 1.0)
        cdef Underfoot floor, found
        while t < last:
            before, t = t, min(last, t + stride)
            reach, y = height_at(&self.climb, before) + self.hull.step, height_at(&self.climb, t)
            floor = self._floor(t, reach, sinks)
            if y >= floor.y - HAIR:
                above = t
            elif y < floor.y - GRAZE or (t == last and self.climb.speed + self.climb.acceleration * t < 0):
                for _ in range(20):
                    before = (above + t) / 2
                    found = self._floor(before, reach, sinks)
                    if height_at(&self.climb, before) >= found.y - HAIR:
                        above = before
                    else:
                        t, floor = before, found
                self.ending = Ending(SPLASHED if floor.solid == SEA else LANDED, t, floor.y, 0, 0, floor.solid)
                break
        return 0

    cdef Band _band_between(self, double start, double end) noexcept:
        cdef double top = highest_between(&self.climb, start, end) + self.hull.height
        if self.hull.floats:
            # It is never over anything that it could not come down on.
            return level_band(SEA_LEVEL - self.hull.draught, top)
        cdef double lift = max(0.0, self.lift - highest_between(&self.away, 0, end) / 2)
        return level_band(lowest_between(&self.climb, start, end) + self.hull.step + lift, top)

    cdef int _sweep_air(self) except -1:
        cdef double start = 0, end, length = max(STRETCH, self.hull.reach / 2)
        cdef Pose pose
        cdef Band band
        for _ in range(MOST_STRETCHES):
            if start >= self.ending.t:
                return 0
            end, pose = self._stretch_end(start, length), pose_at(&self.course, start)
            band = self._band_between(start, end)
            if self._gather(&pose, start, end, band.low.y, band.high.y) and self._strikes(start, end):
                return 0
            start = end
        self._give_up(start)
        return 0

    cdef bint _strikes(self, double start, double last) except -1:
        """Sweeps every height that the hull fills in a span of time, and halves the span while that meets something."""
        cdef double span = last - start, end
        cdef Band now, whole
        cdef Pose pose
        cdef Hit hit
        cdef bint is_square_on
        while start < last:
            end, pose = min(last, start + span), pose_at(&self.course, start)
            now, whole = self._band_between(start, start), self._band_between(start, end)
            hit = self.scene.brought_in(&pose, &now, &whole)
            hit.t, is_square_on = start, hit.piece != NULL
            if not is_square_on:
                hit = self.scene.first_met(&self.course, &whole, start, end, False)
            if hit.piece == NULL:
                start, span = end, 2 * span
            elif highest_between(&self.climb, start, end) - lowest_between(&self.climb, start, end) > FINEST_RISE:
                start, span = hit.t, (end - start) / 2
            else:
                self._end_flight(hit, is_square_on, now, whole)
                return True
        return False

    cdef int _end_flight(self, Hit hit, bint is_square_on, Band now, Band whole) except -1:
        cdef Pose pose = pose_at(&self.course, hit.t)
        cdef Band other = whole
        self._end_at(stop_at(hit.piece), hit)
        if is_square_on:
            self.ending.east = self.ending.north = 0
            other.high = now.high
            if self.scene.brought_in(&pose, &now, &other).piece == NULL:
                self.ending.stop = CEILING
                return 0
        else:
            # It has flown on to a floor if being a little higher would put it well clear.
            other.low.y += GRAZE
            if hit.piece.solid < 0 or self.hull.floats or (
                self.scene.nearest(&pose, &other, True).gap.distance < hit.gap.distance + GRAZE / self.hull.steepest
            ):
                return 0
        self.ending.stop, self.ending.east, self.ending.north = LANDED, 0, 0
        # One end has come down first. The rest follows it if it can, and if not the hull is put on top.
        cdef double y = self.ending.y, surface = self.track.underfoot(pose.x, y + self.hull.step, pose.z).y
        if (
            surface > y - self.hull.step - self.hull.steepest * self.hull.reach
            and self._nearest_when_standing(&pose, surface).gap.distance > 0
        ):
            self.ending.y = surface
        else:
            self.ending.y = now.low.y
        return 0


cdef inline Stop stop_at(const Piece* piece) noexcept:
    if piece.shape == BEYOND:
        return WORLD_EDGE
    return STEEP if piece.shape == CLIFF else BANK if piece.shape == SHOAL else FACE


cdef inline double height_at(const Climb* climb, double t) noexcept:
    return climb.y + (climb.speed + climb.acceleration * t / 2) * t


cdef inline double turning_height(const Climb* climb, double start, double end) noexcept:
    if climb.acceleration == 0:
        return height_at(climb, start)
    return height_at(climb, min(end, max(start, -climb.speed / climb.acceleration)))


cdef inline double highest_between(const Climb* climb, double start, double end) noexcept:
    return max(height_at(climb, start), height_at(climb, end), turning_height(climb, start, end))


cdef inline double lowest_between(const Climb* climb, double start, double end) noexcept:
    return min(height_at(climb, start), height_at(climb, end), turning_height(climb, start, end))
