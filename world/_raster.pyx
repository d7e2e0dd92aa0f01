"""Triangles into a depth buffer, seen without perspective."""

from libc.math cimport INFINITY, fabs, sqrt
from libc.string cimport memcpy

import numpy as np

cdef extern from *:
    void prefetch "__builtin_prefetch"(const void *address) noexcept nogil

# Of two faces this close, in samples, the later part's is seen, where rounding would speckle them.
cdef float TIE = 0.004
cdef double NORMAL_LENGTH = 30000
# In units of one opaque sample.
cdef double GLASS_WORK = 3, ROW_WORK = 8

cdef enum:
    ROWS_AHEAD = 3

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
        self.width, self.height, self.colours, self.arrays = width, height, None, []
        self.samples = <Sample *>_room(self, sizeof(Sample), np.empty)
        cdef Sample empty = Sample(INFINITY, NOBODY, [0, 0, 0], False)
        cdef Sample *samples = self.samples
        cdef int i
        for i in range(width):
            samples[i] = empty
        for i in range(1, height):
            memcpy(samples + i * width, samples, width * sizeof(Sample))

    def depths(self):
        depths = np.empty((self.height, self.width), np.float32)
        cdef float[::1] flat = depths.reshape(-1)
        cdef int i
        for i in range(self.width * self.height):
            flat[i] = self.samples[i].depth
            if self.samples[i].is_glazed:
                flat[i] = self.glazing[i].nearest.depth
        return depths

    def erase_below(self, double by_column, double by_row, double by_depth, double constant):
        cdef Sample *sample = self.samples
        cdef double on_row
        cdef int row, column
        for row in range(self.height):
            on_row = by_row * (row + 0.5) + by_column * 0.5 + constant
            for column in range(self.width):
                if sample.part != NOBODY and on_row + by_column * column + by_depth * sample.depth < 0:
                    sample.depth, sample.part = INFINITY, NOBODY
                sample += 1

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
        cdef int part, i
        # Glass comes last, so that only what is in front of everything opaque is kept. The far is often hidden.
        order = np.lexsort((np.asarray(frames)[:, :, 3] @ view[2, :3], np.asarray(colours)[:, 3] < 1))
        for part in order.tolist():
            if meshes[part] < 0 or colours[part, 3] <= 0:
                continue
            span = &spans[meshes[part], 0]
            _compose(&view[0, 0], &frames[part, 0, 0], matrix)
            box = _project(matrix, &vertices[span[0], 0], span[1], corners)
            if box.high[2] < cut_depths[part] or _is_hidden(self, &box):
                continue
            _turn_normals(&frames[part, 0, 0], &normals[span[0], 0], span[1], corners)
            brush = Brush(
                part, colours[part, 3] < 1, box.low[2] < cut_depths[part], _determinant(matrix), cut_depths[part]
            )
            if brush.is_glass and not self.glazing:
                self.glazing = <Glazing *>_room(self, sizeof(Glazing), np.empty)
            if brush.is_cut and not self.crossings:
                self.crossings = <int *>_room(self, sizeof(int), np.zeros)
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


cdef void *_room(Canvas canvas, size_t each, make) except NULL:
    """From numpy, which asks for huge pages: touching small ones takes as long as drawing on them."""
    cdef unsigned char[::1] array = make(each * canvas.width * canvas.height, np.uint8)
    canvas.arrays.append(array)
    return &array[0]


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


cdef bint _is_hidden(Canvas canvas, const Box *box) noexcept:
    """Whether a box is off the canvas, or wholly behind what is drawn."""
    cdef int left = _first_from(box.low[0], canvas.width), right = _first_from(box.high[0], canvas.width)
    cdef int top = _first_from(box.low[1], canvas.height), bottom = _first_from(box.high[1], canvas.height)
    if canvas.work > canvas.most_work:
        return left == right or top == bottom
    cdef float front = box.low[2] - TIE
    cdef int row, at
    for row in range(top, bottom):
        canvas.work += (right - left) / 2.0
        for at in range(row * canvas.width + left, row * canvas.width + right):
            if canvas.samples[at].depth >= front:
                return False
    return True


cdef inline double _lean(const Corner *upper, const Corner *lower) noexcept:
    return (lower.x - upper.x) / (lower.y - upper.y) if lower.y > upper.y else 0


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
    cdef int k, row, column, left, right
    for k in range(4):
        start[k] = a.normal[k] if k < 3 else a.depth
        to_b = ((b.normal[k] if k < 3 else b.depth) - start[k]) / area
        to_c = ((c.normal[k] if k < 3 else c.depth) - start[k]) / area
        by_x[k] = to_b * (c.y - a.y) - to_c * (b.y - a.y)
        by_y[k] = to_c * (b.x - a.x) - to_b * (c.x - a.x)

    cdef Sample fresh = Sample(0, brush.part, [<short>start[0], <short>start[1], <short>start[2]], False)
    cdef Sample *line
    cdef bint is_glass = brush.is_glass, is_cut = brush.is_cut
    cdef bint is_curved = by_x[0] or by_x[1] or by_x[2] or by_y[0] or by_y[1] or by_y[2]
    # Both triangles at an edge do the same sums for it, so no sample falls between them or in both.
    cdef double long_lean = _lean(a, c), upper_lean = _lean(a, b), lower_lean = _lean(b, c)
    cdef float depth, behind
    for row in range(top, bottom):
        y = row + 0.5
        long_side = a.x + long_lean * (y - a.y)
        short_side = a.x + upper_lean * (y - a.y) if y < b.y else b.x + lower_lean * (y - b.y)
        for k in range(4):
            on_row[k] = start[k] + by_y[k] * (y - a.y) + by_x[k] * (0.5 - a.x)
        line = canvas.samples + row * canvas.width
        left = _first_from(min(long_side, short_side), canvas.width)
        right = _first_from(max(long_side, short_side), canvas.width)
        # Rows are too far apart in memory for the processor to see the next coming.
        if row + ROWS_AHEAD < canvas.height:
            for column in range(left, right + 1, 4):
                prefetch(line + ROWS_AHEAD * canvas.width + column)
        for column in range(left, right):
            depth = on_row[3] + by_x[3] * column
            if is_cut:
                if depth < brush.cut_depth:
                    canvas.crossings[row * canvas.width + column] += 1 if faces_us else -1
                if depth < brush.cut_depth or not faces_us:
                    continue
            behind = depth - line[column].depth
            if behind > TIE or (behind > -TIE and fresh.part < line[column].part and not is_glass):
                continue
            fresh.depth = depth
            if is_curved:
                for k in range(3):
                    fresh.normal[k] = <short><int>(on_row[k] + by_x[k] * column)
            if is_glass:
                _glaze(canvas, row * canvas.width + column, &fresh)
            else:
                _put(line + column, &fresh)


cdef inline void _put(Sample *into, const Sample *fresh) noexcept:
    """Field by field: copying a struct whole stalls when it has only just been written."""
    into.depth, into.part = fresh.depth, fresh.part
    into.normal[0], into.normal[1], into.normal[2] = fresh.normal[0], fresh.normal[1], fresh.normal[2]


cdef inline void _glaze(Canvas canvas, int at, const Sample *fresh) noexcept:
    cdef Glazing *glazing = canvas.glazing + at
    if not canvas.samples[at].is_glazed:
        canvas.samples[at].is_glazed = True
        _put(&glazing.nearest, fresh)
        glazing.tint[0] = glazing.tint[1] = glazing.tint[2] = glazing.weight = 0
        glazing.clearness = 1
        return
    cdef int further = fresh.part
    if fresh.depth <= glazing.nearest.depth + TIE:
        further = glazing.nearest.part
        _put(&glazing.nearest, fresh)
    cdef const float *colour = &canvas.colours[further, 0]
    cdef int k
    # The floor keeps clear of denormal numbers, which are slow.
    glazing.clearness = max(glazing.clearness * (1 - colour[3]), <float>1e-6)
    glazing.weight += colour[3]
    for k in range(3):
        glazing.tint[k] += colour[k] * colour[3]


cdef inline bint _is_cap(const Sample *sample) noexcept:
    return not (sample.normal[0] or sample.normal[1] or sample.normal[2])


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
            # Where cut parts overlap, glass shows, and otherwise the later one.
            if canvas.crossings[at] > 0 and brush.cut_depth <= canvas.samples[at].depth + TIE and (
                brush.is_glass or brush.part > canvas.samples[at].part or not _is_cap(canvas.samples + at)
            ):
                canvas.samples[at] = Sample(brush.cut_depth, brush.part, [0, 0, 0], False)
            canvas.crossings[at] = 0
