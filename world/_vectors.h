/* The loops that have a second form in AVX2. Each does its plain twin's arithmetic in the same order, four at a time.
   Only these functions are compiled for AVX2, and none is called unless `has_avx2()`, so one build runs anywhere. */

#ifndef STILLWORLD_VECTORS_H
#define STILLWORLD_VECTORS_H

#include <stdlib.h>

/* Batches wait on memory, so they go a block at a time: first finding all that it will read, then computing. */
enum { BLOCK = 64 };

#if defined(__x86_64__) && defined(__GNUC__)

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

static inline int has_avx2(void) { return __builtin_cpu_supports("avx2") != 0; }

AVX2 static inline __v4si floors(__m256d values) { return (__v4si)_mm256_cvttpd_epi32(_mm256_floor_pd(values)); }

AVX2 static inline __m256d two_pairs(const double *low, const double *high) {
    return _mm256_insertf128_pd(_mm256_castpd128_pd256(_mm_loadu_pd(low)), _mm_loadu_pd(high), 1);
}

AVX2 static inline void split_pairs(const double *p, const double *q, const double *r, const double *s,
                                    __m256d *firsts, __m256d *seconds) {
    __m256d even = two_pairs(p, r), odd = two_pairs(q, s);
    *firsts = _mm256_unpacklo_pd(even, odd), *seconds = _mm256_unpackhi_pd(even, odd);
}

/* Where a block of points lie. The layout is that of _spatial.pxd: 64 by 64 pages of 32 by 32 tiles, each starting
   with a pointer to 65 by 65 heights. */
typedef struct {
    unsigned page[BLOCK], tile[BLOCK], height[BLOCK]; /* The height is the cell's south-west one. */
    double east[BLOCK], north[BLOCK];                 /* From that corner. */
} Places;

AVX2 static inline void put_four(unsigned *to, __v4si values) { _mm_storeu_si128((__m128i *)to, (__m128i)values); }

/* Returns how many it placed: it stops before a group of four that is incomplete, or not all in reach. */
AVX2 static inline int place_by_fours(double reach, const double *points, int count, Places *places) {
    int i = 0;
    for (const double *at = points; i + 4 <= count; i += 4, at += 8) {
        __m256d x, z;
        split_pairs(at, at + 2, at + 4, at + 6, &x, &z);
        __builtin_prefetch(at + 2 * BLOCK); /* The next block's points. */
        __m256d wide = _mm256_andnot_pd(_mm256_set1_pd(-0.0), x), deep = _mm256_andnot_pd(_mm256_set1_pd(-0.0), z);
        if (_mm256_movemask_pd((__m256d)((wide < reach) & (deep < reach))) != 15) break;
        __v4si column = floors(x / 2), row = floors(z / 2);
        __v4si chunk_x = (column >> 6) + 1024, chunk_z = (row >> 6) + 1024;
        put_four(places->page + i, (chunk_z >> 5) * 64 + (chunk_x >> 5));
        put_four(places->tile + i, (chunk_z & 31) * 32 + (chunk_x & 31));
        put_four(places->height + i, (row & 63) * 65 + (column & 63));
        _mm256_storeu_pd(places->east + i, x - _mm256_floor_pd(x / 2) * 2);
        _mm256_storeu_pd(places->north + i, z - _mm256_floor_pd(z / 2) * 2);
    }
    return i;
}

/* The heights from a place's south-west one on, or NULL if they are not in memory. */
static inline const double *cell_at(char *const *pages, size_t tile_size, const Places *places, int i) {
    const char *page = pages[places->page[i]];
    const double *heights = page == NULL ? NULL : *(double *const *)(page + places->tile[i] * tile_size);
    return heights == NULL ? NULL : heights + places->height[i];
}

/* Twin of `slope_in`, for up to a block of x, z pairs. Returns how many it did: it stops before a group of four that
   is incomplete, or whose cells are not all found. */
AVX2 static inline int drape_by_fours(char *const *pages, size_t tile_size, double reach, const double *points,
                                      int count, double *out) {
    Places places;
    int placed = place_by_fours(reach, points, count, &places);
    for (int i = 0; i < placed; i += 4) {
        const double *cell[4];
        for (int j = 0; j < 4; j++) {
            cell[j] = cell_at(pages, tile_size, &places, i + j);
            if (cell[j] == NULL) return i;
        }
        __m256d south_west, south_east, north_west, north_east;
        split_pairs(cell[0], cell[1], cell[2], cell[3], &south_west, &south_east);
        split_pairs(cell[0] + 65, cell[1] + 65, cell[2] + 65, cell[3] + 65, &north_west, &north_east);
        __m256d east = _mm256_loadu_pd(places.east + i), north = _mm256_loadu_pd(places.north + i);
        __m256d is_south_east = (__m256d)(east >= north);
        __m256d rise_x = _mm256_blendv_pd(north_east - north_west, south_east - south_west, is_south_east) / 2;
        __m256d rise_z = _mm256_blendv_pd(north_west - south_west, north_east - south_east, is_south_east) / 2;
        _mm256_storeu_pd(out + i, south_west + rise_x * east + rise_z * north);
    }
    return placed;
}

AVX2 static inline __m256d turns(const double *a, const double *b, __m256d x, __m256d z) {
    return (b[0] - a[0]) * (z - a[1]) - (b[1] - a[1]) * (x - a[0]);
}

/* Twin of `is_empty` in _triangulate.pyx. a, b and c are x, z pairs, and the points at two slots do not count.
   `xs` and `zs` are read up to a multiple of four. */
AVX2 static inline int is_empty_by_fours(
    const double *a, const double *b, const double *c, double slack,
    const double *xs, const double *zs, int count, int skipped, int also_skipped
) {
    __v4di slots = {0, 1, 2, 3};
    for (int i = 0; i < count; i += 4, slots += 4) {
        __m256d x = _mm256_loadu_pd(xs + i), z = _mm256_loadu_pd(zs + i);
        __m256d least = _mm256_min_pd(_mm256_min_pd(turns(a, b, x, z), turns(b, c, x, z)), turns(c, a, x, z));
        __v4di blocks = (least >= -slack) & (slots < count) & (slots != skipped) & (slots != also_skipped);
        if (_mm256_movemask_pd((__m256d)blocks)) return 0;
    }
    return 1;
}

#else

#define has_avx2() 0
#define drape_by_fours(...) (abort(), 0)
#define is_empty_by_fours(...) (abort(), 0)

#endif
#endif
