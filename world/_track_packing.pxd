"""A track's stretches as packed doubles, in which form they go from a motion to the crowd."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.string cimport memcpy

cdef enum:
    FIGURES = 10


cdef inline bytes room_for(Py_ssize_t stretches):
    return PyBytes_FromStringAndSize(NULL, stretches * FIGURES * sizeof(double))


cdef inline void pack_steady(
    bytes packed, Py_ssize_t index, double end, double x, double y, double z, double east, double up, double north
) noexcept:
    cdef double[FIGURES] figures = [end, x, y, z, east, up, north, 0, 0, 0]
    memcpy(PyBytes_AS_STRING(packed) + index * sizeof(figures), figures, sizeof(figures))


cdef inline list unpacked(bytes packed):
    figures = memoryview(packed).cast("d").tolist()
    return [tuple(figures[start : start + FIGURES]) for start in range(0, len(figures), FIGURES)]
