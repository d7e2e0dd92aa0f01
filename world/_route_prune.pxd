from world._line cimport Interval, Line


cdef struct Pruning:
    Interval feet  # What was left out does not matter if the feet keep between these heights.
    double wall_u  # Where the line first crosses a wall, or else the walk's length.
    bint is_barred  # Surely, by a wall.
    bint is_in_doubt  # It passes a wall so near that only a sweep can judge.


cdef Pruning prune(Line line, double y, double body, double length) noexcept
cdef bint is_settled(Line line, const Pruning* pruning, Interval ground, double y, double body, double length) noexcept
