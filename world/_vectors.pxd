cdef extern from "_vectors.h" nogil:
    enum: BLOCK
    bint has_avx2()
    void prefetch "__builtin_prefetch"(const void* address)
    int drape_by_fours(char** pages, size_t tile_size, double reach, const double* points, int count, double* out)
    bint is_empty_by_fours(
        const double* a, const double* b, const double* c, double slack,
        const double* xs, const double* zs, int count, int skipped, int also_skipped,
    )

cdef bint vectors_are_on
