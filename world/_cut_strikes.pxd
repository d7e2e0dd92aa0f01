from world._cuts cimport Cut, Cuts
from world._spatial cimport Solid
from world._strikes cimport Path, Strike


cdef int strike_meshes(Cuts cuts, const Path* path, Strike* first) except -1
cdef void strike_cut(
    const Cut* cut, const Solid* mesh, const Path* path, double start, double end, Strike* first
) noexcept
