"""Triangles into a depth buffer, seen without perspective."""

from libc.math cimport INFINITY, fabs, sqrt
from libc.stdlib cimport calloc, free, malloc

import numpy as np

# Of two faces this close, in samples, the later part's is seen, where rounding would speckle them.
cdef float TIE = 0.004
cdef double NORMAL_LENGTH = 30000
# In units of one opaque sample.
cdef double GLASS_WORK = 3, ROW_WORK = 8

cdef struct Corner:
    double x, y, depth
    double normal[3]

cdef struct Box:
    double low[3]
    double high[3]

cdef struct Brush:
    int part
    bint is_glass, is_cut
    double handedness, cut_depth


cdef class Canvas:
    def __cinit__(self, int width, int height):
        if not (0 < width <= 8192 and 0 < height <= 8192):
            raise ValueError("a canvas is 1 to 8,192 samples each way")
        self.width, self.height, self.colours = width, height, None
        self.samples = <Sample *>malloc(sizeof(Sample) * width * height)
        if not self.samples:
            raise MemoryError
        cdef Sample empty = Sample(INFINITY, NOBODY, [0, 0, 0], False)
        cdef int i
        for i in range(width * height):
            self.samples[i] = empty

    def __dealloc__(self):
        free(self.samples)
        free(self.glazing)
        free(self.crossings)

    def depths(self):
        depths = np.empty((self.height, self.width), np.float32)
        cdef float[::1] flat = depths.reshape(-1)
        cdef int i
        for i in range(self.width * self.height):
            flat[i] = self.samples[i].depth
            if self.samples[i].is_glazed:
                flat[i] = self.glazing[i].nearest.depth
        return depths

    def draw(
        self,
        pool,
        const int[::1] meshes,
        const double[:, :, ::1] frames,
        const float[:, ::1] colours,
        const double[::1] cut_depths,
        const double[:, ::1] view,
        double most_work,
    ):
        cdef const float[:, ::1] vertices = pool.vertices, normals = pool.normals
        cdef const int[:, ::1] triangles = pool.triangles, spans = pool.spans
        if not meshes.shape[0] == frames.shape[0] == colours.shape[0] == cut_depths.shape[0]:
            raise ValueError("every part needs a mesh, a frame, a colour and a cut")
        if self.colours is not None:
            raise ValueError("a canvas is drawn on once")
        self.colours, self.most_work = colours, most_work
        cdef double[:, ::1] room = np.empty((pool.most_vertices, sizeof(Corner) // sizeof(double)))
        cdef Corner *corners = <Corner *>&room[0, 0]
        cdef const int *span
        cdef Brush brush
        cdef Box box
        cdef double matrix[12]
        cdef int part, i, is_glass
        # Glass comes last, so that only what is in front of everything opaque is kept.
        for is_glass in range(2):
            for part in range(meshes.shape[0]):
                if meshes[part] < 0 or colours[part, 3] <= 0 or (colours[part, 3] < 1) != is_glass:
                    continue
                span = &spans[meshes[part], 0]
                _compose(&view[0, 0], &frames[part, 0, 0], matrix)
                box = _project(matrix, &vertices[span[0], 0], span[1], corners)
                if not (
                    box.high[0] > 0 and box.low[0] < self.width and box.high[1] > 0 and box.low[1] < self.height
                ) or box.high[2] < cut_depths[part]:
                    continue
                _turn_normals(&frames[part, 0, 0], &normals[span[0], 0], span[1], corners)
                brush = Brush(part, is_glass, box.low[2] < cut_depths[part], _determinant(matrix), cut_depths[part])
                _make_room(self, &brush)
                for i in range(span[2], span[2] + span[3]):
                    _fill(self, &brush, corners + triangles[i, 0], corners + triangles[i, 1], corners + triangles[i, 2])
                if brush.is_cut:
                    _cap(self, &brush, &box)
        return self.work


def boxes(pool, const int[::1] meshes, const double[:, :, ::1] frames, const double[:, ::1] view):
    cdef const float[:, ::1] vertices = pool.vertices
    cdef const int[:, ::1] spans = pool.spans
    cdef double[:, ::1] room = np.empty((pool.most_vertices, sizeof(Corner) // sizeof(double)))
    found = np.empty((meshes.shape[0], 2, 3))
    cdef double[:, :, ::1] out = found
    cdef double matrix[12]
    cdef int part
    for part in range(meshes.shape[0]):
        _compose(&view[0, 0], &frames[part, 0, 0], matrix)
        (<Box *>&out[part, 0, 0])[0] = _project(
            matrix, &vertices[spans[meshes[part], 0], 0], spans[meshes[part], 1], <Corner *>&room[0, 0]
        )
    return found


cdef int _make_room(Canvas canvas, const Brush *brush) except -1:
    if brush.is_glass and not canvas.glazing:
        canvas.glazing = <Glazing *>malloc(sizeof(Glazing) * canvas.width * canvas.height)
    if brush.is_cut and not canvas.crossings:
        canvas.crossings = <int *>calloc(canvas.width * canvas.height, sizeof(int))
    if (brush.is_glass and not canvas.glazing) or (brush.is_cut and not canvas.crossings):
        raise MemoryError
    return 0


cdef void _compose(const double *outer, const double *inner, double *out) noexcept:
    cdef int row, column
    for row in range(0, 12, 4):
        for column in range(4):
            out[row + column] = (
                outer[row] * inner[column] + outer[row + 1] * inner[4 + column] + outer[row + 2] * inner[8 + column]
            )
        out[row + 3] += outer[row + 3]


cdef inline double _cofactor(const double *m, int row, int column) noexcept:
    cdef int r1 = (row + 1) % 3 * 4, r2 = (row + 2) % 3 * 4, c1 = (column + 1) % 3, c2 = (column + 2) % 3
    return m[r1 + c1] * m[r2 + c2] - m[r1 + c2] * m[r2 + c1]


cdef double _determinant(const double *m) noexcept:
    return m[0] * _cofactor(m, 0, 0) + m[1] * _cofactor(m, 0, 1) + m[2] * _cofactor(m, 0, 2)


cdef Box _project(const double *m, const float *vertices, int count, Corner *corners) noexcept:
    cdef Box box = Box([INFINITY, INFINITY, INFINITY], [-INFINITY, -INFINITY, -INFINITY])
    cdef const float *v
    cdef double at[3]
    cdef int i, k
    for i in range(count):
        v = vertices + 3 * i
        for k in range(3):
            at[k] = m[4 * k] * v[0] + m[4 * k + 1] * v[1] + m[4 * k + 2] * v[2] + m[4 * k + 3]
            box.low[k], box.high[k] = min(box.low[k], at[k]), max(box.high[k], at[k])
        corners[i].x, corners[i].y, corners[i].depth = at[0], at[1], at[2]
    return box


cdef void _turn_normals(const double *frame, const float *normals, int count, Corner *corners) noexcept:
    """By the cofactors, which keep them square to a stretched shape."""
    cdef double m[9]
    cdef double *n
    cdef double stretch
    cdef int i, k
    for k in range(9):
        m[k] = _cofactor(frame, k // 3, k % 3)
    for i in range(count):
        n = corners[i].normal
        for k in range(3):
            n[k] = m[3 * k] * normals[3 * i] + m[3 * k + 1] * normals[3 * i + 1] + m[3 * k + 2] * normals[3 * i + 2]
        stretch = NORMAL_LENGTH / sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2] + 1e-200)
        for k in range(3):
            n[k] *= stretch


cdef inline int _first_from(double edge, int count) noexcept:
    """The first sample whose middle is at or past `edge`, from 0 to `count`."""
    if not edge > 0.5:
        return 0
    if edge >= count:
        return count
    cdef int whole = <int>(edge - 0.5)
    return whole + (whole < edge - 0.5)


cdef inline double _crossing(const Corner *upper, const Corner *lower, double y) noexcept:
    """Both triangles at an edge do this same sum, so no sample falls between them or in both."""
    return upper.x + (lower.x - upper.x) * (y - upper.y) / (lower.y - upper.y)


cdef void _fill(Canvas canvas, const Brush *brush, const Corner *a, const Corner *b, const Corner *c) noexcept:
    cdef double area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)
    cdef bint faces_us = area * brush.handedness < 0
    if not fabs(area) > 1e-9 or not (faces_us or brush.is_cut):
        return
    if b.y < a.y:
        a, b, area = b, a, -area
    if c.y < b.y:
        b, c, area = c, b, -area
    if b.y < a.y:
        a, b, area = b, a, -area
    cdef int top = _first_from(a.y, canvas.height), bottom = _first_from(c.y, canvas.height)
    cdef int columns = (
        _first_from(max(a.x, b.x, c.x), canvas.width) - _first_from(min(a.x, b.x, c.x), canvas.width)
    )
    if top == bottom or columns == 0:
        return
    canvas.work += (bottom - top) * ROW_WORK
    canvas.work += min(fabs(area) / 2, <double>columns * (bottom - top)) * (GLASS_WORK if brush.is_glass else 1)
    if canvas.work > canvas.most_work:
        return

    # Depth and the normal are each a plane over the triangle.
    cdef double start[4]
    cdef double by_x[4]
    cdef double by_y[4]
    cdef double on_row[4]
    cdef double to_b, to_c, y, long_side, short_side
    cdef int k, row, column
    for k in range(4):
        start[k] = a.normal[k] if k < 3 else a.depth
        to_b = ((b.normal[k] if k < 3 else b.depth) - start[k]) / area
        to_c = ((c.normal[k] if k < 3 else c.depth) - start[k]) / area
        by_x[k] = to_b * (c.y - a.y) - to_c * (b.y - a.y)
        by_y[k] = to_c * (b.x - a.x) - to_b * (c.x - a.x)

    cdef Sample fresh = Sample(0, brush.part, [0, 0, 0], False)
    cdef Sample *line
    cdef bint is_glass = brush.is_glass, is_cut = brush.is_cut
    for row in range(top, bottom):
        y = row + 0.5
        long_side = _crossing(a, c, y)
        short_side = _crossing(a, b, y) if y < b.y else _crossing(b, c, y)
        for k in range(4):
            on_row[k] = start[k] + by_y[k] * (y - a.y) + by_x[k] * (0.5 - a.x)
        line = canvas.samples + row * canvas.width
        for column in range(
            _first_from(min(long_side, short_side), canvas.width), _first_from(max(long_side, short_side), canvas.width)
        ):
            fresh.depth = on_row[3] + by_x[3] * column
            if is_cut and fresh.depth < brush.cut_depth:
                canvas.crossings[row * canvas.width + column] += 1 if faces_us else -1
            elif faces_us and fresh.depth <= line[column].depth + TIE:
                for k in range(3):
                    fresh.normal[k] = <short><int>(on_row[k] + by_x[k] * column)
                if is_glass:
                    _glaze(canvas, row * canvas.width + column, fresh)
                else:
                    line[column] = fresh


cdef inline void _glaze(Canvas canvas, int at, Sample fresh) noexcept:
    cdef Glazing *glazing = canvas.glazing + at
    if not canvas.samples[at].is_glazed:
        canvas.samples[at].is_glazed = True
        glazing[0] = Glazing(fresh, [0, 0, 0], 0, 1)
        return
    if fresh.depth <= glazing.nearest.depth + TIE:
        fresh, glazing.nearest = glazing.nearest, fresh
    cdef const float *colour = &canvas.colours[fresh.part, 0]
    cdef int k
    # The floor keeps clear of denormal numbers, which are slow.
    glazing.clearness = max(glazing.clearness * (1 - colour[3]), <float>1e-6)
    glazing.weight += colour[3]
    for k in range(3):
        glazing.tint[k] += colour[k] * colour[3]


cdef void _cap(Canvas canvas, const Brush *brush, const Box *box) noexcept:
    """Closes a cut part, wherever the line of sight had gone into it more often than out."""
    cdef int left = _first_from(box.low[0], canvas.width), right = _first_from(box.high[0], canvas.width)
    cdef int top = _first_from(box.low[1], canvas.height), bottom = _first_from(box.high[1], canvas.height)
    canvas.work += <double>(right - left) * (bottom - top) / 2
    if canvas.work > canvas.most_work:
        return
    cdef int row, at
    for row in range(top, bottom):
        for at in range(row * canvas.width + left, row * canvas.width + right):
            if canvas.crossings[at] > 0 and brush.cut_depth <= canvas.samples[at].depth + TIE:
                canvas.samples[at] = Sample(brush.cut_depth, brush.part, [0, 0, 0], False)
            canvas.crossings[at] = 0
