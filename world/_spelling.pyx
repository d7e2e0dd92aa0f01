"""Writes the components that every motion makes anew, byte for byte as the codec and orjson would."""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize, PyBytes_GET_SIZE
from libc.stdlib cimport free
from libc.string cimport memchr, memcpy

from world._buffer cimport reserve
from world._slots cimport offset_of, slot_at

from attrs import fields
from orjson import dumps

from protocol.codec import to_plain
from protocol.wire import wire_name

cdef enum:
    MOST_FIELDS = 32
    # It stands for a figure in a draft, and JSON never holds one.
    GAP = 0

cdef dict spellings = {}, labels = {}


@cython.final
cdef class Spelling:
    cdef list labels
    cdef Py_ssize_t offsets[MOST_FIELDS]


def spell_directly(*kinds):
    cdef Spelling spelling
    for kind in kinds:
        names = [field.name for field in fields(kind)]
        if not 0 < len(names) <= MOST_FIELDS:
            raise TypeError(f"{kind.__name__} must have from 1 to {MOST_FIELDS} fields")
        spelling = spellings[kind] = Spelling()
        spelling.labels = [(b"," if i else b"{") + label_of(wire_name(name)) for i, name in enumerate(names)]
        for i, name in enumerate(names):
            spelling.offsets[i] = offset_of(kind, name)


def entry_of(key, part):
    cdef Draft draft = Draft.__new__(Draft)
    draft.add(label_of(key))
    draft.spell(part)
    return draft.finished()


@cython.final
cdef class Draft:
    """Text with gaps for its figures, which orjson then writes in one call."""

    cdef char* text
    cdef int length, capacity
    cdef list figures

    def __cinit__(self):
        self.figures = []
        reserve(<void**>&self.text, &self.capacity, 512, 1)

    def __dealloc__(self):
        free(self.text)

    cdef inline int add(self, bytes piece) except -1:
        cdef int size = PyBytes_GET_SIZE(piece)
        reserve(<void**>&self.text, &self.capacity, self.length + size, 1)
        memcpy(self.text + self.length, PyBytes_AS_STRING(piece), size)
        self.length += size
        return 0

    cdef inline int mark(self, char letter) except -1:
        reserve(<void**>&self.text, &self.capacity, self.length + 1, 1)
        self.text[self.length] = letter
        self.length += 1
        return 0

    cdef int spell(self, value) except -1:
        cdef Py_ssize_t i
        if type(value) is float or type(value) is int or type(value) is bool or value is None:
            self.figures.append(value)
            return self.mark(GAP)
        if type(value) is tuple:
            self.mark(c"[")
            for i in range(len(<tuple>value)):
                if i:
                    self.mark(c",")
                self.spell((<tuple>value)[i])
            return self.mark(c"]")
        cdef Spelling spelling = spellings.get(type(value))
        if spelling is None:
            return self.add(dumps(to_plain(value)))
        for i in range(len(spelling.labels)):
            self.add(<bytes>spelling.labels[i])
            self.spell(slot_at(value, spelling.offsets[i]))
        return self.mark(c"}")

    cdef bytes finished(self):
        cdef Py_ssize_t gaps = len(self.figures), _
        if not gaps:
            return PyBytes_FromStringAndSize(self.text, self.length)
        cdef bytes listed = dumps(self.figures)
        # Less the gaps, and the list's commas and brackets.
        cdef bytes whole = PyBytes_FromStringAndSize(NULL, self.length + len(listed) - 2 * gaps - 1)
        cdef char* end = PyBytes_AS_STRING(whole)
        cdef const char* text = self.text
        cdef const char* figure = PyBytes_AS_STRING(listed) + 1
        cdef const char* text_end = text + self.length
        cdef const char* figures_end = PyBytes_AS_STRING(listed) + len(listed) - 1
        for _ in range(gaps):
            text = copy_until(&end, text, text_end, GAP)
            figure = copy_until(&end, figure, figures_end, c",")
        memcpy(end, text, text_end - text)
        return whole


cdef inline const char* copy_until(char** end, const char* start, const char* limit, char stop) noexcept:
    """Returns the place after the `stop`, or after the limit if there is none."""
    cdef const char* found = <const char*>memchr(start, stop, limit - start)
    if found == NULL:
        found = limit
    memcpy(end[0], start, found - start)
    end[0] += found - start
    return found + 1


cdef bytes label_of(key):
    cdef bytes label = labels.get(key)
    if label is None:
        label = labels[key] = dumps(key) + b":"
    return label
