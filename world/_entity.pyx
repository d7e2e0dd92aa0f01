"""What every rule does with an entity many times in a step: look up a component, copy it with a change, encode it."""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize, PyBytes_GET_SIZE
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.object cimport PyObject, PyTypeObject
from libc.string cimport memcpy

from world._slots cimport blank, fill, offset_of

from attrs import fields
from orjson import Fragment, dumps

from protocol.components import Transform
from world._chunks import chunk_at
from world._spelling import entry_of

cdef extern from "Python.h":
    PyObject* _PyType_Lookup(PyTypeObject* kind, name)
    bint PyObject_GC_IsTracked(value)
    void PyObject_GC_UnTrack(void* value)

cdef enum:
    MOST_FIELDS = 32
    MOST_COMPONENTS = 128

# It borrows all three from a `Spelled`.
cdef struct Entry:
    PyObject* key
    PyObject* part
    const char* text
    Py_ssize_t length

cdef object TRANSFORM = Transform.key
cdef frozenset NO_KEYS = frozenset()
# By key, a component and its entry. A vehicle and its riders share a leg, and are encoded one after another.
cdef dict last_encoded = {}


def maker(kind):
    return Maker(kind).make


@cython.final
cdef class Maker:
    cdef type kind
    cdef Py_ssize_t count
    cdef Py_ssize_t offsets[MOST_FIELDS]

    def __cinit__(self, type kind not None):
        self.kind, self.count = kind, len(fields(kind))
        if self.count > MOST_FIELDS:
            raise TypeError(f"{kind.__name__} has over {MOST_FIELDS} fields")
        for i, field in enumerate(fields(kind)):
            self.offsets[i] = offset_of(kind, field.name)

    def make(self, *values):
        if len(values) != self.count:
            return self.kind(*values)
        made = blank(self.kind)
        cdef Py_ssize_t i
        cdef bint is_plain = PyObject_GC_IsTracked(made)
        for i in range(self.count):
            fill(made, self.offsets[i], values[i])
            is_plain = is_plain and not PyObject_GC_IsTracked(values[i])
        # As Python does for a tuple: it can be in no cycle, so collections need not look at it.
        if is_plain:
            PyObject_GC_UnTrack(<void*>made)
        return made


@cython.final
cdef class Ledger(dict):
    def note(self, key, old, new):
        known = (<dict>self).get(key)
        (<dict>self)[key] = (old if known is None else known[0], new)


@cython.final
cdef class HasAny:
    cdef tuple keys

    def __cinit__(self, *kinds):
        self.keys = tuple([kind.key for kind in kinds])

    def __get__(self, entity, owner):
        return self if entity is None else self.is_in(<Composed?>entity)

    def of(self, Composed entity not None, /):
        return self.is_in(entity)

    cdef bint is_in(self, Composed entity) except -1:
        for key in self.keys:
            if key in entity.components:
                return True
        return False


def property_if(kind, *, otherwise):
    return lambda read: PropertyIf(kind.key, read, otherwise)


@cython.final
cdef class PropertyIf:
    cdef object key, read, otherwise

    def __cinit__(self, key, read, otherwise):
        self.key, self.read, self.otherwise = key, read, otherwise

    def __get__(self, entity, owner):
        if entity is None:
            return self
        return self.read(entity) if self.key in (<Composed?>entity).components else self.otherwise


cdef class Composed:
    cdef readonly object id, entity_type, owner, persistence, version
    cdef readonly dict components
    # Its own, or else an earlier version's, if any has been kept.
    cdef Spelled spelled
    cdef object snapshot, known_chunk

    def __init__(self, id, entity_type, owner, persistence, dict components not None, version=1):
        self.id, self.entity_type, self.owner, self.persistence = id, entity_type, owner, persistence
        self.components, self.version = components, version

    def __reduce__(self):
        return type(self), self.values()

    def __eq__(self, other):
        return self.values() == (<Composed>other).values() if isinstance(other, Composed) else NotImplemented

    def __repr__(self):
        return f"{type(self).__name__}{self.values()!r}"

    @property
    def position(self):
        return self.components[TRANSFORM].position

    @property
    def chunk(self):
        if self.known_chunk is None:
            at = self.components[TRANSFORM].position
            self.known_chunk = chunk_at(at.x, at.z)
        return self.known_chunk

    def is_over(self, Composed other not None):
        a, b = self.components[TRANSFORM].position, other.components[TRANSFORM].position
        return a.x == b.x and a.z == b.z

    def get(self, kind, /):
        return self.components.get(key_of(kind))

    def has(self, kind, /):
        return key_of(kind) in self.components

    def __getitem__(self, kind):
        return self.components[key_of(kind)]

    def having(self, *added, tuple without not None=()):
        cdef dict components = self.components.copy()
        for kind in without:
            components.pop(key_of(kind), None)
        for part in added:
            components[key_of(type(part))] = part
        return self.copy(components, self.version)

    def at_version(self, version):
        return self.copy(self.components, version)

    def components_json(self):
        cdef Spelled spelled = spell(self.components, self.spelled, NO_KEYS)
        # Most things are written once and never again, and would keep their JSON for nothing.
        if self.version > 1:
            self.spelled = spelled
        return spelled.text.decode()

    def snapshot_json(self, frozenset private_keys not None):
        cdef Spelled spelled
        if self.snapshot is None:
            spelled = spell(self.components, self.spelled, private_keys)
            if spelled.heading is None:
                spelled.heading = self.heading()
            self.snapshot = Fragment(spelled.snapshot(str(self.version).encode(), private_keys))
        return self.snapshot

    cdef tuple values(self):
        return self.id, self.entity_type, self.owner, self.persistence, self.components, self.version

    cdef Composed copy(self, dict components, version):
        cdef Composed made = Composed.__new__(type(self))
        made.id, made.entity_type, made.owner = self.id, self.entity_type, self.owner
        made.persistence, made.components, made.version = self.persistence, components, version
        made.spelled = self.spelled
        return made

    cdef bytes heading(self):
        """A snapshot as far as its version, which is the same in all of them."""
        who = {"Id": self.id, "Type": self.entity_type, "Owner": self.owner, "PersistenceClass": self.persistence}
        return dumps(who).removesuffix(b"}") + b',"Version":'


@cython.final
@cython.no_gc
cdef class Spelled:
    """Components as a JSON object, and where each one's entry is in it."""

    cdef dict components
    cdef bytes text, heading
    cdef Entry* entries
    cdef Py_ssize_t count

    def __dealloc__(self):
        PyMem_Free(self.entries)

    cdef Entry* find(self, PyObject* part) noexcept:
        cdef Py_ssize_t i
        for i in range(self.count):
            if self.entries[i].part == part:
                return self.entries + i
        return NULL

    cdef bytes snapshot(self, bytes version, frozenset private_keys):
        cdef Entry sent[MOST_COMPONENTS]
        cdef Py_ssize_t count = 0, i
        for i in range(self.count):
            if <object>self.entries[i].key not in private_keys:
                sent[count] = self.entries[i]
                count += 1
        return joined(self.heading + version + b',"Components":{', sent, count, b"}}")


cdef Spelled spell(dict components, Spelled earlier, frozenset unwanted_keys):
    """What `earlier` has is copied from it, and it is itself the answer if nothing has changed."""
    if earlier is not None and earlier.components is components:
        return earlier
    if len(components) > MOST_COMPONENTS:
        raise ValueError(f"an entity has at most {MOST_COMPONENTS} components")
    cdef Spelled made = Spelled.__new__(Spelled)
    made.components, made.heading = components, None if earlier is None else earlier.heading
    made.entries = <Entry*>PyMem_Malloc(len(components) * sizeof(Entry))
    if made.entries == NULL:
        raise MemoryError()
    cdef list fresh = []
    cdef Entry* known
    cdef bytes text
    for key, part in components.items():
        known = NULL if earlier is None else earlier.find(<PyObject*>part)
        if known != NULL:
            made.entries[made.count] = Entry(<PyObject*>key, known.part, known.text, known.length)
        elif key in unwanted_keys:
            continue
        else:
            text = fresh_entry(key, part, earlier is not None)
            fresh.append(text)
            made.entries[made.count] = Entry(<PyObject*>key, <PyObject*>part, PyBytes_AS_STRING(text), len(text))
        made.count += 1
    made.text = joined(b"{", made.entries, made.count, b"}")
    return made


cdef bytes fresh_entry(key, part, bint may_be_shared):
    if not may_be_shared:
        return entry_of(key, part)
    cdef tuple known = last_encoded.get(key)
    if known is None or known[0] is not part:
        known = last_encoded[key] = (part, entry_of(key, part))
    return known[1]


cdef inline object key_of(kind):
    """`kind.key`, without first asking its metaclass."""
    cdef PyObject* key = _PyType_Lookup(<PyTypeObject*>kind, "key") if type(kind) is type else NULL
    return kind.key if key == NULL else <object>key


cdef bytes joined(bytes opening, Entry* entries, Py_ssize_t count, bytes closing):
    """The entries are left pointing at their copies in the result."""
    cdef Py_ssize_t length = len(opening) + len(closing) + max(0, count - 1), i
    for i in range(count):
        length += entries[i].length
    cdef bytes whole = PyBytes_FromStringAndSize(NULL, length)
    cdef char* end = append(PyBytes_AS_STRING(whole), opening)
    for i in range(count):
        if i:
            end = append(end, b",")
        entries[i].text = <char*>memcpy(end, entries[i].text, entries[i].length)
        end += entries[i].length
    append(end, closing)
    return whole


cdef inline char* append(char* end, bytes text) noexcept:
    memcpy(end, PyBytes_AS_STRING(text), PyBytes_GET_SIZE(text))
    return end + PyBytes_GET_SIZE(text)
