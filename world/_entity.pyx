"""What every rule does with an entity many times in a step: look up a component, copy it with a change, encode it."""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize, PyBytes_GET_SIZE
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

cdef enum:
    MOST_FIELDS = 32

cdef object TRANSFORM = Transform.key
# By key, as in `Composed.encoded`. A vehicle and its riders share a leg, and are encoded one after another.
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
        for i in range(self.count):
            fill(made, self.offsets[i], values[i])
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
    # By key, the component last encoded and its JSON. An entity's versions share it, so an entry may be another's.
    # Under None is their `heading`.
    cdef dict encoded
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
        # Most things are written once and never again, and would keep their JSON for nothing.
        if self.encoded is None and self.version > 1:
            self.encoded = {}
        return joined(b"{", [self.entry(key, part) for key, part in self.components.items()], b"}").decode()

    def snapshot_json(self, frozenset private_keys not None):
        if self.snapshot is None:
            sent = [self.entry(key, part) for key, part in self.components.items() if key not in private_keys]
            self.snapshot = Fragment(joined(b'%b%d,"Components":{' % (self.heading(), self.version), sent, b"}}"))
        return self.snapshot

    cdef tuple values(self):
        return self.id, self.entity_type, self.owner, self.persistence, self.components, self.version

    cdef Composed copy(self, dict components, version):
        cdef Composed made = Composed.__new__(type(self))
        made.id, made.entity_type, made.owner = self.id, self.entity_type, self.owner
        made.persistence, made.components, made.version = self.persistence, components, version
        made.encoded = self.encoded
        return made

    cdef bytes heading(self):
        """A snapshot as far as its version, which is the same in all of them."""
        cdef bytes text = None if self.encoded is None else self.encoded.get(None)
        if text is None:
            who = {"Id": self.id, "Type": self.entity_type, "Owner": self.owner, "PersistenceClass": self.persistence}
            text = b'{%b,"Version":' % inside(dumps(who))
            if self.encoded is not None:
                self.encoded[None] = text
        return text

    cdef bytes entry(self, key, part):
        if self.encoded is None:
            return entry_of(key, part)
        cdef tuple known = self.encoded.get(key)
        if known is None or known[0] is not part:
            known = last_encoded.get(key)
            if known is None or known[0] is not part:
                known = last_encoded[key] = (part, entry_of(key, part))
            self.encoded[key] = known
        return known[1]


cdef inline object key_of(kind):
    """`kind.key`, without first asking its metaclass."""
    cdef PyObject* key = _PyType_Lookup(<PyTypeObject*>kind, "key") if type(kind) is type else NULL
    return kind.key if key == NULL else <object>key


cdef bytes inside(bytes text):
    """An object without its braces. It is a copy, and orjson's own result holds 4 KB whatever its length."""
    return PyBytes_FromStringAndSize(PyBytes_AS_STRING(text) + 1, len(text) - 2)


cdef bytes joined(bytes opening, list entries, bytes closing):
    cdef Py_ssize_t length = len(opening) + len(closing) + max(0, len(entries) - 1), i
    for i in range(len(entries)):
        length += len(<bytes>entries[i])
    cdef bytes whole = PyBytes_FromStringAndSize(NULL, length)
    cdef char* end = append(PyBytes_AS_STRING(whole), opening)
    for i in range(len(entries)):
        end = append(append(end, b",") if i else end, <bytes>entries[i])
    append(end, closing)
    return whole


cdef inline char* append(char* end, bytes text) noexcept:
    memcpy(end, PyBytes_AS_STRING(text), PyBytes_GET_SIZE(text))
    return end + PyBytes_GET_SIZE(text)
