"""Lights a canvas, inks its edges and averages its samples into pixels."""

from libc.math cimport fabs, sqrt
from libc.stdlib cimport abs
from libc.string cimport memset

import numpy as np

from world._raster cimport NOBODY, Canvas, Glazing, Sample

cdef float[3] SKY = [0.69, 0.70, 0.73]
cdef float[3] SUN = [0.29, 0.275, 0.235]
cdef float SKY_FROM_ABOVE = 0.1, SKY_FROM_THE_SUN = 0.14
cdef float OUTLINE = 0.55, SEAM = 0.42, CREASE = 0.2, CUT = 0.3
cdef float CREASE_COSINE = 0.85
cdef int SLIGHT_TURN = 5000  # Of a normal about 30,000 long.
cdef float STEP = 3  # In samples: more than this in depth is one thing in front of another.
# In samples of the sun's own picture: enough that a face never shades itself.
cdef float SHADOW_STANDOFF = 2.0, SHADOW_SLACK = 1.0

cdef struct Light:
    float towards[3]
    float near, dimming
    const float *depths  # As the sun sees them, or null for no shadows.
    int width, height
    float from_canvas[12]
    float from_scene[9]


def shade(Canvas canvas, int samples, towards_sun, double near, double dimming, shadows=None):
    if canvas.colours is None or samples not in (1, 2):
        raise ValueError("a canvas is drawn on first, and has 1 or 2 samples across a pixel")
    cdef Light light
    memset(&light, 0, sizeof(Light))
    cdef const float[:, ::1] sun_depths
    light.towards, light.near, light.dimming = list(towards_sun), near, dimming
    if shadows is not None:
        sun_depths, from_canvas, from_scene = shadows
        light.depths, light.height, light.width = &sun_depths[0, 0], sun_depths.shape[0], sun_depths.shape[1]
        light.from_canvas, light.from_scene = from_canvas.ravel().tolist(), from_scene.ravel().tolist()

    picture = np.zeros((canvas.height // samples, canvas.width // samples, 4), np.uint8)
    cdef unsigned char[:, :, ::1] pixels = picture
    cdef float total[4]
    cdef int row, column, x, y, k, count
    cdef float brightness
    for row in range(pixels.shape[0]):
        for column in range(pixels.shape[1]):
            total[0] = total[1] = total[2] = total[3] = 0
            x, y, count = column * samples, row * samples, samples * samples
            if samples == 2 and _is_plain(canvas, x, y):
                count = 1
                _add_sample(canvas, &light, x, y, False, total)
            else:
                for k in range(count):
                    _add_sample(canvas, &light, x + (k & 1), y + (k >> 1), True, total)
            if total[3] > 0:
                brightness = 255 / total[3]
                for k in range(3):
                    pixels[row, column, k] = min(<int>(total[k] * brightness + 0.5), 255)
                pixels[row, column, 3] = min(<int>(255 * total[3] / count + 0.5), 255)
    return picture


cdef inline bint _is_plain(Canvas canvas, int x, int y) noexcept:
    """Whether a pixel of 2 × 2 samples is so far from any edge that one of them will do for all."""
    cdef int w = canvas.width, at = y * w + x, k
    cdef const Sample *own = canvas.samples + at
    if _is_empty(own) and _is_empty(own + 1) and _is_empty(own + w) and _is_empty(own + w + 1):
        return True
    if x == 0 or y == 0 or x + 2 >= w or y + 2 >= canvas.height:
        return False
    cdef int[7] around = [1, w, w + 1, -1, 1 - w, w + 2, 2 * w]
    for k in range(7):
        if own[around[k]].is_glazed != own.is_glazed or not _is_alike(own, own + around[k]):
            return False
        if own.is_glazed and not _is_alike(&canvas.glazing[at].nearest, &canvas.glazing[at + around[k]].nearest):
            return False
    return not (_is_step(own - 1, own, own + 1) or _is_step(own, own + w, own + 2 * w))


cdef inline bint _is_empty(const Sample *sample) noexcept:
    return sample.part == NOBODY and not sample.is_glazed


cdef inline bint _is_alike(const Sample *a, const Sample *b) noexcept:
    return a.part == b.part and (
        abs(a.normal[0] - b.normal[0]) + abs(a.normal[1] - b.normal[1]) + abs(a.normal[2] - b.normal[2]) < SLIGHT_TURN
    )


cdef inline bint _is_step(const Sample *before, const Sample *own, const Sample *after) noexcept:
    """One part can stand in front of itself, as the arm of an L does."""
    return fabs(after.depth - 2 * own.depth + before.depth) > STEP


cdef inline void _add_sample(Canvas canvas, const Light *light, int x, int y, bint is_inked, float *total) noexcept:
    """Colours here are already multiplied by their alpha."""
    cdef const Sample *sample = canvas.samples + y * canvas.width + x
    if _is_empty(sample):
        return
    cdef float seen[4]
    cdef float lit[3]
    cdef float alpha, ink
    cdef int k
    seen[0] = seen[1] = seen[2] = seen[3] = 0
    if sample.part != NOBODY:
        _light(light, sample, &canvas.colours[sample.part, 0], x, y, seen)
        if is_inked:
            _ink(seen, _edge(canvas, sample, x, y, False))
        seen[3] = 1
    cdef const Glazing *glazing
    if sample.is_glazed:
        glazing = canvas.glazing + y * canvas.width + x
        if glazing.weight > 0:
            for k in range(3):
                lit[k] = 0.9 * glazing.tint[k] / glazing.weight
            _cover(seen, lit, 1 - glazing.clearness)
        _light(light, &glazing.nearest, &canvas.colours[glazing.nearest.part, 0], x, y, lit)
        alpha = canvas.colours[glazing.nearest.part, 3]
        ink = _edge(canvas, &glazing.nearest, x, y, True) if is_inked else 0
        _ink(lit, ink)
        _cover(seen, lit, alpha + (1 - alpha) * ink)
    for k in range(4):
        total[k] += seen[k]


cdef inline void _cover(float *seen, const float *colour, float alpha) noexcept:
    cdef int k
    for k in range(3):
        seen[k] += (colour[k] - seen[k]) * alpha
    seen[3] += (1 - seen[3]) * alpha


cdef inline void _ink(float *colour, float strength) noexcept:
    """Lines are dark, except on what is nearly black."""
    if strength == 0:
        return
    cdef float ink = 0.5 if colour[0] + colour[1] + colour[2] < 0.45 else 0.04
    cdef int k
    for k in range(3):
        colour[k] += (ink - colour[k]) * strength


cdef inline float _dot(const short *a, const short *b) noexcept:
    return <float>a[0] * b[0] + <float>a[1] * b[1] + <float>a[2] * b[2]


cdef inline void _light(
    const Light *light, const Sample *sample, const float *colour, int x, int y, float *out
) noexcept:
    cdef float length = sqrt(_dot(sample.normal, sample.normal))
    cdef float normal[3]
    cdef int k
    if length == 0:
        for k in range(3):
            out[k] = colour[k] * (CUT if colour[3] == 1 else 1)
        return
    for k in range(3):
        normal[k] = sample.normal[k] * (1 / length)
    cdef float facing = normal[0] * light.towards[0] + normal[1] * light.towards[1] + normal[2] * light.towards[2]
    cdef float sky = 1 + SKY_FROM_ABOVE * normal[1] + SKY_FROM_THE_SUN * facing
    cdef float sun = max(facing, <float>0)
    if sun > 0 and light.depths:
        sun *= _sunlit(light, x + 0.5, y + 0.5, sample.depth, normal)
    cdef float dimmed = 1 - light.dimming * (sample.depth - light.near)
    for k in range(3):
        out[k] = min(colour[k] * (SKY[k] * sky + SUN[k] * sun) * dimmed, <float>1)


cdef inline float _sunlit(const Light *light, float x, float y, float depth, const float *normal) noexcept:
    """The share of three by three of the sun's samples that reach a point, weighted so that it varies smoothly."""
    cdef float at[3]
    cdef const float *m
    cdef const float *n
    cdef int k
    for k in range(3):
        m = light.from_canvas + 4 * k
        n = light.from_scene + 3 * k
        at[k] = m[0] * x + m[1] * y + m[2] * depth + m[3]
        at[k] += SHADOW_STANDOFF * (n[0] * normal[0] + n[1] * normal[1] + n[2] * normal[2])
    if not (1 <= at[0] < light.width - 1 and 1 <= at[1] < light.height - 1):
        return 1
    cdef int column = <int>at[0], row = <int>at[1]
    cdef float across = at[0] - column, down = at[1] - row, limit = at[2] - SHADOW_SLACK
    cdef float rows[3]
    for k in range(3):
        m = light.depths + (row + k - 1) * light.width + column - 1
        rows[k] = (m[0] > limit) * (1 - across) + (m[1] > limit) + (m[2] > limit) * across
    return (rows[0] * (1 - down) + rows[1] + rows[2] * down) / 4


cdef inline float _edge(Canvas canvas, const Sample *sample, int x, int y, bint is_glass) noexcept:
    """How strongly a sample is inked. Of the two on either side of an edge, it is the nearer."""
    if x == 0 or y == 0 or x == canvas.width - 1 or y == canvas.height - 1:
        return 0
    cdef int at = y * canvas.width + x
    return max(
        _edge_between(_layer(canvas, at - 1, is_glass), sample, _layer(canvas, at + 1, is_glass)),
        _edge_between(_layer(canvas, at - canvas.width, is_glass), sample, _layer(canvas, at + canvas.width, is_glass)),
    )


cdef inline const Sample *_layer(Canvas canvas, int at, bint is_glass) noexcept:
    return &canvas.glazing[at].nearest if is_glass and canvas.samples[at].is_glazed else canvas.samples + at


cdef inline float _edge_between(const Sample *before, const Sample *own, const Sample *after) noexcept:
    if before.part != own.part or after.part != own.part:
        return max(_seam(own, before), _seam(own, after))
    if own.normal[0] == after.normal[0] and own.normal[1] == after.normal[1] and own.normal[2] == after.normal[2]:
        return SEAM if _is_step(before, own, after) and _is_alike(before, own) else 0
    cdef float along = _dot(own.normal, after.normal)
    cdef float lengths = _dot(own.normal, own.normal) * _dot(after.normal, after.normal)
    return CREASE if along <= 0 or along * along < CREASE_COSINE * CREASE_COSINE * lengths else 0


cdef inline float _seam(const Sample *own, const Sample *other) noexcept:
    if other.part == own.part:
        return 0
    if other.depth - own.depth > STEP:
        return OUTLINE
    return SEAM if other.depth - own.depth >= -STEP and own.part > other.part else 0
