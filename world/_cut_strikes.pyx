"""Where a parabola first meets a mesh, from either side of any triangle. Each function improves on `first`."""

from libc.math cimport fabs

from world._cuts cimport y_of
from world._figures cimport GRACE, HAIR
from world._line cimport Interval
from world._strikes cimport base_at, comes_down, goes_up, offer

# An arc is taken this many level metres at a time, so that little is cut that it passes over or never reaches.
cdef double PIECE = 8


cdef int strike_meshes(Cuts cuts, const Path* path, Strike* first) except -1:
    cdef double start = 0, end, top
    cdef int i, j
    while start <= first.t:
        end = min(first.t, start + PIECE / path.pace) if path.pace else first.t
        top = base_at(path, min(end, max(start, path.rise / path.gravity))) + path.height
        for i in range(cuts.line.mesh_count):
            cuts.take(
                cuts.line.meshes[i],
                Interval(start * path.pace, end * path.pace),
                Interval(min(base_at(path, start), base_at(path, end)), top),
            )
            for j in range(cuts.count):
                strike_cut(cuts.cuts + j, cuts.line.meshes[i], path, 0, first.t, first)
        if end >= first.t:
            break
        start = end
    return 0


cdef void strike_cut(
    const Cut* cut, const Solid* mesh, const Path* path, double start, double end, Strike* first
) noexcept:
    """Between two times. A body that starts with a triangle through it passes off that triangle."""
    end = min(end, first.t + HAIR)
    if path.pace == 0:
        if cut.normal_y != 0 and cut.start - HAIR <= 0 <= cut.end + HAIR:
            strike_plumb(cut, mesh, path, first)
        return
    # Of a face that the body starts on, only the winding can say which side it is on.
    if cut.end < -HAIR or (cut.end <= HAIR and (cut.normal_u >= 0 or cut.start < -HAIR)):
        return
    cdef double enters = cut.start / path.pace, leaves = cut.end / path.pace
    cdef double from_y = cut.start_y, to_y = cut.end_y
    cdef bint from_outside = cut.start >= start * path.pace - HAIR
    if enters > end or cut.end < start * path.pace - HAIR:
        return
    if not from_outside:
        from_y = y_of(cut, start * path.pace)
    if leaves > end:
        to_y = y_of(cut, end * path.pace)
    enters, leaves = max(enters, start), max(start, min(leaves, end))

    # Whether it is met is judged by the ends alone, which a cut shares with the next however steep either is.
    cdef double over = base_at(path, enters) - from_y, over_at_last = base_at(path, leaves) - to_y, t
    cdef bint is_upright = cut.end - cut.start < HAIR
    cdef double closing = path.rise - path.gravity * enters
    if not is_upright:
        closing -= (cut.end_y - cut.start_y) / (cut.end - cut.start) * path.pace
    if over >= -GRACE:
        if over_at_last < -GRACE:
            t = enters if is_upright else enters + comes_down(over, closing, path.gravity)
            offer_face(min(t, leaves), cut, 1, mesh, first)
    elif over + path.height <= GRACE:
        t = enters + goes_up(-over - path.height, closing, path.gravity)
        if over_at_last + path.height > GRACE or (t <= leaves and not is_upright):
            offer_face(enters if is_upright else min(t, leaves), cut, -1, mesh, first)
    elif from_outside:
        offer_edge(enters, cut, mesh, first)
    elif over_at_last < -GRACE and goes_up(-over, closing, path.gravity) < leaves - enters:
        offer_face(min(enters + comes_down(over, closing, path.gravity), leaves), cut, 1, mesh, first)


cdef void strike_plumb(const Cut* cut, const Solid* mesh, const Path* path, Strike* first) noexcept:
    cdef double over = path.y - y_of(cut, 0)
    if over + path.height <= GRACE and over < -GRACE:
        offer_face(goes_up(-over - path.height, path.rise, path.gravity), cut, -1, mesh, first)
    elif over >= -GRACE or goes_up(-over, path.rise, path.gravity) < 1e300:
        offer_face(comes_down(over, path.rise, path.gravity), cut, 1, mesh, first)


cdef inline void offer_face(double t, const Cut* cut, double upward, const Solid* mesh, Strike* first) noexcept:
    """Its upper side or its lower. An upright face has neither, and is met on the side that the body comes from."""
    cdef double side = upward if cut.normal_y > 0 else -upward
    if cut.normal_y == 0:
        side = -1 if cut.normal_u > 0 else 1
    offer(t, side * cut.normal_u, side * cut.normal_y + 0.0, side * cut.normal_v, False, mesh, first)


cdef inline void offer_edge(double t, const Cut* cut, const Solid* mesh, Strike* first) noexcept:
    """An edge that meets the body between its feet and its head pushes it on the level."""
    cdef double u = cut.edge_v, v = -cut.edge_u
    if fabs(u) + fabs(v) < GRACE:
        u, v = cut.normal_u, cut.normal_v
    if u > 0:
        u, v = -u, -v
    offer(t, u if u else -1, 0, v, False, mesh, first)
