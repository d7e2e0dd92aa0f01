"""A chunk's ground as JSON, written straight from whole millimetres."""

from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcpy

# A sign, ten digits, a point and a comma.
cdef Py_ssize_t LONGEST_HEIGHT = 13


def metres_json(const int32_t[::1] heights_mm not None):
    cdef char *text = room_for(LONGEST_HEIGHT * heights_mm.shape[0])
    cdef char *end = text + 1
    cdef Py_ssize_t i
    for i in range(heights_mm.shape[0]):
        end = write_metres(end, heights_mm[i])
    return as_array(text, end)


def choices_json(const uint8_t[::1] choices not None, tuple texts not None):
    cdef Py_ssize_t i, size = 0
    for i in range(choices.shape[0]):
        if choices[i] >= len(texts):
            raise ValueError(f"there is no text for choice {choices[i]}")
        size += len(<bytes?>texts[choices[i]]) + 1
    cdef char *text = room_for(size)
    cdef char *end = text + 1
    cdef bytes chosen
    for i in range(choices.shape[0]):
        chosen = <bytes>texts[choices[i]]
        memcpy(end, <const char *>chosen, len(chosen))
        end[len(chosen)] = c','
        end += len(chosen) + 1
    return as_array(text, end)


cdef char *write_metres(char *at, int64_t mm) noexcept:
    """With the fewest decimals but at least one, as any shortest printing of the double has, and then a comma."""
    if mm < 0:
        at[0] = c'-'
        at, mm = at + 1, -mm
    cdef int64_t whole = mm // 1000, part = mm % 1000, rest = whole
    cdef int digits = 1, place
    while rest >= 10:
        digits, rest = digits + 1, rest // 10
    for place in range(digits):
        at[digits - 1 - place] = c'0' + whole % 10
        whole //= 10
    at += digits
    at[0], at[1], at[2], at[3] = c'.', c'0' + part // 100, c'0' + part // 10 % 10, c'0' + part % 10
    at += 2 + (part % 100 != 0) + (part % 10 != 0)
    at[0] = c','
    return at + 1


cdef char *room_for(Py_ssize_t items_size) except NULL:
    """And for the brackets."""
    cdef char *text = <char *>PyMem_Malloc(items_size + 2)
    if text == NULL:
        raise MemoryError()
    return text


cdef bytes as_array(char *text, char *end):
    """Brackets the items, each of which ends in a comma, and frees them."""
    if end > text + 1:
        end -= 1
    text[0], end[0] = c'[', c']'
    try:
        return PyBytes_FromStringAndSize(text, end + 1 - text)
    finally:
        PyMem_Free(text)
