"""Weighted A* over sites, from both ends at once, in slices of counted work.

An edge is swept only when it is the most promising one left, and a node's height is wherever that sweep ended,
so storeys need no model of their own. Nothing here points into the space between two slices.
"""

cimport cython
from libc.math cimport fabs, sqrt
from libc.stdlib cimport free
from libc.string cimport memcpy

from world._buffer cimport reserve
from world._faces cimport STEEP
from world._figures cimport GRID, SEA_LEVEL, STEP, cell_under, chunk_under
from world._line cimport Interval
from world._route_probe cimport Point, Probe
from world._route_sites cimport Plot, Site, Sites
from world._route_table cimport Key
from world._route_walls cimport Side
from world._spatial cimport ready_tile, require_in_reach, slope_in

# How much more the distance left counts than the distance come.
cdef double GREED = 2
# Every cell around a node, and every site of those cells, is within this of it.
cdef double AROUND = 2 * GRID + 1
# A destination that cannot be left may yet be dropped or slid into. This many more nodes are spent on that.
cdef int NODES_FOR_A_WAY_DOWN = 3000
# These bound what intricate solids can cost, in proportion to the nodes allowed.
cdef int SITES_PER_NODE = 5
cdef int EDGES_PER_NODE = 12
cdef int WORK_PER_NODE = 250
cdef int USUAL_NODES = 2048


cpdef enum Verdict:
    SEARCHING = 0
    FOUND = 1
    START_SHUT_IN = 2
    END_SHUT_IN = 3
    TOO_LONG = 4
    GAVE_UP = 5

cdef enum:  # The sides.
    ONWARD
    BACK
    NO_ROOM  # Not a node of either search, but a note that no body fits at this site and height.

cdef struct Node:
    double y, ground, metres
    int site, parent
    int next  # At the same site, or -1.
    int side

cdef struct Edge:
    Key order  # Its promise, and then its site's rank.
    int node, site

cdef struct Front:
    Edge* edges  # A binary heap.
    int count, capacity, nodes
    Point aim
    bint is_cut_short  # By the limit on length.


@cython.final
cdef class Search:
    cdef readonly Probe probe
    cdef Sites sites
    cdef Node* nodes
    cdef int node_count, node_capacity, most_nodes, give_up_at
    cdef Front fronts[2]
    cdef double longest, same_storey
    cdef bint looks_back, may_be_one_way, is_end_shut_in
    cdef readonly list way

    def __cinit__(self, Probe probe not None, start, end, double longest, int most_nodes):
        self.probe, self.sites, self.longest = probe, Sites(probe), longest
        self.most_nodes = self.give_up_at = most_nodes
        self.fronts[BACK].aim = Point(start[0], start[1], start[2])
        self.fronts[ONWARD].aim = Point(end[0], end[1], end[2])
        require_in_reach(start[0], start[2])
        require_in_reach(end[0], end[2])
        self.same_storey = max(probe.height, STEP) / 2
        self.looks_back, self.may_be_one_way = True, probe.gait.ledge > STEP

    def __dealloc__(self):
        free(self.nodes)
        free(self.fronts[ONWARD].edges)
        free(self.fronts[BACK].edges)

    @property
    def things_met(self):
        return self.sites.things

    def run(self):
        cdef Point start = self.fronts[BACK].aim, end = self.fronts[ONWARD].aim
        cdef int first, last
        if self.node_count == 0:
            if self.probe.must_pause(start, start, AROUND) or self.probe.must_pause(end, end, AROUND):
                return SEARCHING
            self._make_room()
            first, last = self.sites.add(start.x, start.z), self.sites.add(end.x, end.z)
            self._expand(self._add_node(first, start.y, -1, ONWARD))
            self._expand(self._add_node(last, end.y, -1, BACK))
        return self._run()

    cdef int _make_room(self) except -1:
        """Enough for most searches, which spares copying as they grow."""
        cdef Sites sites = self.sites
        reserve(<void**>&self.nodes, &self.node_capacity, USUAL_NODES, sizeof(Node))
        reserve(<void**>&sites.plots, &sites.plot_capacity, USUAL_NODES, sizeof(Plot))
        reserve(<void**>&sites.sites, &sites.capacity, 2 * USUAL_NODES, sizeof(Site))
        return reserve(<void**>&sites.walls.sides, &sites.walls.capacity, 2 * USUAL_NODES, sizeof(Side))

    cdef Verdict _run(self) except *:
        cdef Front* onward = &self.fronts[ONWARD]
        cdef Front* back = &self.fronts[BACK]
        cdef int side
        cdef Point to
        cdef Edge edge
        while self.way is None:
            if self.looks_back and back.count == 0:
                if not self.may_be_one_way:
                    return TOO_LONG if back.is_cut_short else END_SHUT_IN
                self.looks_back, self.is_end_shut_in = False, not back.is_cut_short
                if self.is_end_shut_in:
                    self._give_up_soon()
            if onward.count == 0:
                return TOO_LONG if onward.is_cut_short else START_SHUT_IN
            if self._is_spent():
                return END_SHUT_IN if self.is_end_shut_in else GAVE_UP
            # The narrower front is the cheaper to push on, and is the first to run out if its end is shut in.
            side = BACK if self.looks_back and back.count < onward.count else ONWARD
            if self.sites.meshes is not None:
                # A mesh's sites make any front look wide, and the other would run on over open ground.
                side = BACK if self.looks_back and back.nodes < onward.nodes else ONWARD
            edge = self.fronts[side].edges[0]
            to = Point(self.sites.sites[edge.site].x, 0, self.sites.sites[edge.site].z)
            if self.probe.work >= self.probe.pause_at:
                return SEARCHING
            if self._is_settled(edge.site, self.nodes + edge.node) or self._is_walled_off(edge, to):
                pop(&self.fronts[side])
                self.probe.work += 1
                continue
            if self.probe.must_pause(to, to, AROUND + 1):
                return SEARCHING
            pop(&self.fronts[side])
            self._try(edge, to, side)
        return FOUND

    cdef void _give_up_soon(self) noexcept:
        cdef int nodes = self.fronts[ONWARD].nodes + self.fronts[BACK].nodes
        self.give_up_at = min(self.give_up_at, nodes + NODES_FOR_A_WAY_DOWN)

    cdef bint _is_spent(self) noexcept:
        return (
            self.fronts[ONWARD].nodes + self.fronts[BACK].nodes >= self.give_up_at
            or self.sites.count > SITES_PER_NODE * self.most_nodes
            or self.fronts[ONWARD].count + self.fronts[BACK].count > EDGES_PER_NODE * self.most_nodes
            or self.probe.work > WORK_PER_NODE * <long>self.most_nodes
        )

    cdef bint _is_walled_off(self, Edge edge, Point to) noexcept:
        cdef int number = edge.node
        # A body that a wall has been built on walks out of it.
        if self.nodes[number].parent < 0 or self._may_climb(edge):
            return False
        cdef Point start = self._point(number)
        cdef const Plot* plot = self.sites.plot_at(to.x, to.z)
        cdef double lowest = start.y, highest = start.y
        if plot != NULL and plot.is_surveyed:
            lowest += min(0.0, plot.lowest_ground - self.nodes[number].ground)
            highest += max(0.0, plot.highest_ground - self.nodes[number].ground)
        return self.sites.walls.bar(start.x, start.z, to.x, to.z, lowest, highest, &self.probe.work)

    cdef inline bint _may_climb(self, Edge edge) noexcept:
        """Whether a mesh's stairs might take the feet far from the height that they set out at."""
        return self.sites.sites[edge.site].relief + self.sites.sites[self.nodes[edge.node].site].relief > 0

    cdef int _try(self, Edge edge, Point to, int side) except -1:
        cdef Point start = self._point(edge.node)
        cdef double ledge = self.probe.gait.ledge
        if side == BACK:
            # What is dropped down cannot be come up.
            self.probe.gait.ledge = STEP
        cdef bint reaches = self.probe.reaches(start, &to)
        self.probe.gait.ledge = ledge
        if not reaches:
            self.may_be_one_way |= side == BACK and self.probe.faces.first.obstacle == STEEP
            to.y = start.y
            if self.sites.sites[edge.site].node < 0 and not self._may_climb(edge) and self.probe.is_crowded(to):
                self._add_node(edge.site, start.y, -1, NO_ROOM)
            return 0
        if self._node_at(edge.site, to.y, side) >= 0:
            return 0
        cdef int node = self._add_node(edge.site, to.y, edge.node, side)
        cdef int other = self._node_at(edge.site, to.y, BACK if side == ONWARD else ONWARD)
        if other >= 0:
            self._join(node if side == ONWARD else other, other if side == ONWARD else node)
        return self._expand(node)

    cdef int _add_node(self, int index, double y, int parent, int side) except -1:
        cdef Site* site = self.sites.sites + index
        cdef double ground = slope_in(
            ready_tile(self.probe.space, chunk_under(site.x), chunk_under(site.z), False), site.x, site.z
        ).y
        cdef double metres = 0 if parent < 0 else self.nodes[parent].metres + apart(self._point(parent), site)
        reserve(<void**>&self.nodes, &self.node_capacity, self.node_count + 1, sizeof(Node))
        self.nodes[self.node_count] = Node(y, max(ground, SEA_LEVEL), metres, index, parent, site.node, side)
        site.node = self.node_count
        self.node_count += 1
        if side != NO_ROOM:
            self.fronts[side].nodes += 1
        return site.node

    cdef int _expand(self, int number) except -1:
        """Offers an edge to each site in the nine cells around a node that might be of use from it."""
        cdef const Node* node = self.nodes + number
        cdef Site here = self.sites.sites[node.site]
        cdef Point at = self._point(number)
        cdef bint is_by_a_wall = here.low < node.y < here.high
        cdef int column = cell_under(at.x), row = cell_under(at.z), i, index, seen = 0
        cdef Interval feet, reach = Interval(node.y - here.relief, node.y + here.relief)
        cdef const Plot* plot
        cdef const Site* site
        cdef bint has_walls, is_of_use
        for i in range(9):
            plot = self.sites.ready(column - 1 + i % 3, row - 1 + i // 3, reach, node.ground, &feet)
            index, has_walls = plot.first_site, False
            while index >= 0:
                site = self.sites.sites + index
                seen += 1
                # These are coin tosses, so they share one branch.
                is_of_use = (site.low < feet.end) & (site.high > feet.start) & faces(site, at.x, at.z)
                is_of_use &= index != plot.middle
                has_walls |= is_of_use & ((site.facing[0] != 0) | (site.facing[1] != 0))
                if is_of_use & ((not is_by_a_wall) | faces(&here, site.x, site.z)):
                    self._offer(number, at, index)
                index = site.next
            # Beside a wall, the wall's own sites will do.
            if plot.middle >= 0 and not has_walls:
                site = self.sites.sites + plot.middle
                if not is_by_a_wall or faces(&here, site.x, site.z):
                    self._offer(number, at, plot.middle)
        self.probe.work += 4 + seen // 4
        return 0

    cdef inline int _offer(self, int number, Point at, int index) except -1:
        cdef const Node* node = self.nodes + number
        if self._is_settled(index, node):
            return 0
        cdef const Site* site = self.sites.sites + index
        cdef Front* front = &self.fronts[node.side]
        cdef double metres = node.metres + apart(at, site), left = apart(front.aim, site)
        if metres + left <= self.longest:
            return push(front, Edge(order_of(metres + GREED * left, site.rank), number, index))
        front.is_cut_short = True
        return 0

    cdef inline bint _is_settled(self, int site, const Node* origin) noexcept:
        """Whether a walk to a site would, as far as can be told without it, find nothing new."""
        cdef int number = self.sites.sites[site].node
        cdef const Node* node
        while number >= 0:
            node = self.nodes + number
            if node.side == NO_ROOM:
                if fabs(node.y - origin.y) < 0.05 and fabs(node.ground - origin.ground) < 0.05:
                    return True
            elif node.side == origin.side and (
                fabs(node.y - origin.y) < self.same_storey
                or fabs(node.y - node.ground) + fabs(origin.y - origin.ground) < 0.05
            ):
                return True
            number = node.next
        return False

    cdef int _node_at(self, int site, double y, int side) noexcept:
        cdef int number = self.sites.sites[site].node
        while number >= 0 and (self.nodes[number].side != side or fabs(self.nodes[number].y - y) > STEP):
            number = self.nodes[number].next
        return number

    cdef int _join(self, int onward, int back) except -1:
        """Where the searches meet. The far half was swept the other way, and may not be a way there."""
        cdef Point at = self._point(onward), to
        cdef list rest = []
        while self.nodes[back].parent >= 0:
            back = self.nodes[back].parent
            to = self._point(back)
            if not self.probe.reaches(at, &to) or fabs(to.y - self.nodes[back].y) > STEP:
                self._forget_from(back)
                if self.nodes[back].parent < 0 and self.sites.meshes is not None:
                    # The foot of a mesh's steep face can be left, and never arrived at.
                    self.is_end_shut_in = True
                    self._give_up_soon()
                return 0
            at = to
            rest.append((at.x, at.y, at.z))
        self.way = []
        while onward >= 0:
            at = self._point(onward)
            self.way.append((at.x, at.y, at.z))
            onward = self.nodes[onward].parent
        self.way = self.way[::-1] + rest
        return 0

    cdef void _forget_from(self, int sound) noexcept:
        """Leaves the search from the start to go on alone, and to meet only what is nearer the end than `sound`."""
        cdef int number
        self.looks_back = False
        for number in range(sound + 1, self.node_count):
            if self.nodes[number].side == BACK:
                self.nodes[number].y = 1e300
        self.probe.work += (self.node_count - sound) // 32

    cdef inline Point _point(self, int number) noexcept:
        cdef const Site* site = self.sites.sites + self.nodes[number].site
        return Point(site.x, self.nodes[number].y, site.z)


cdef inline double apart(Point point, const Site* site) noexcept:
    return sqrt((point.x - site.x) * (point.x - site.x) + (point.z - site.z) * (point.z - site.z))


cdef inline bint faces(const Site* site, double x, double z) noexcept:
    """Whether a point is in front of either face that a site stands off."""
    cdef double east = x - site.x, north = z - site.z
    return max(east * site.facing[0] + north * site.facing[1], east * site.facing[2] + north * site.facing[3]) > -0.01


cdef inline Key order_of(float promise, unsigned int rank) noexcept:
    """The bits of floats that are not negative are in the same order as the floats."""
    cdef unsigned int bits
    memcpy(&bits, &promise, sizeof(bits))
    return <Key>bits << 32 | rank


cdef inline bint precedes(const Edge* a, const Edge* b) noexcept:
    # Which is first is a coin toss, so this is written without branches.
    return a.order < b.order + (a.node < b.node)


cdef int push(Front* front, Edge edge) except -1:
    reserve(<void**>&front.edges, &front.capacity, front.count + 1, sizeof(Edge))
    lift(front.edges, front.count, edge)
    front.count += 1
    return 0


cdef void pop(Front* front) noexcept:
    front.count -= 1
    cdef Edge* edges = front.edges
    cdef int count = front.count, slot = 0, child = 1
    # The last edge belongs near the bottom, so the gap is taken all the way down first.
    while child + 1 < count:
        child += precedes(edges + child + 1, edges + child)
        edges[slot] = edges[child]
        slot, child = child, 2 * child + 1
    if child < count:
        edges[slot] = edges[child]
        slot = child
    lift(edges, slot, edges[count])


cdef inline void lift(Edge* edges, unsigned int slot, Edge edge) noexcept:
    while slot > 0 and precedes(&edge, edges + (slot - 1) // 2):
        edges[slot] = edges[(slot - 1) // 2]
        slot = (slot - 1) // 2
    edges[slot] = edge
