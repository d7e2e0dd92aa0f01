"""What every rule does with an entity many times in a step: look up a component, copy it with a change, encode it."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize, PyBytes_GET_SIZE
from cpython.object cimport PyObject_GenericSetAttr
from libc.string cimport memcpy

from attrs import fields
from orjson import Fragment, dumps

from protocol.codec import to_plain
from protocol.components import Transform
from protocol.wire import wire_name
from world._chunks import chunk_at

cdef object new = object.__new__, TRANSFORM = Transform.key
cdef dict spellings = {}
# By key, as in `Composed.encoded`. A vehicle and its riders share a leg, and are encoded one after another.
cdef dict last_encoded = {}


def spell_directly(*kinds):
    for kind in kinds:
        keys = {field.name: wire_name(field.name) for field in fields(kind)}
        spellings[kind] = dict.fromkeys(keys.values()), tuple(keys.items())


def maker(kind):
    return Maker(kind)


cdef class Maker:
    cdef object kind
    cdef tuple names

    def __init__(self, kind):
        self.kind, self.names = kind, tuple([field.name for field in fields(kind)])

    def __call__(self, *values):
        if len(values) != len(self.names):
            return self.kind(*values)
        made = new(self.kind)
        cdef Py_ssize_t i
        for i in range(len(values)):
            PyObject_GenericSetAttr(made, self.names[i], values[i])
        return made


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

    def get(self, kind):
        return self.components.get(kind.key)

    def has(self, kind):
        return kind.key in self.components

    def __getitem__(self, kind):
        return self.components[kind.key]

    def having(self, *added, tuple without not None=()):
        cdef dict components = self.components.copy()
        for kind in without:
            components.pop(kind.key, None)
        for part in added:
            components[part.key] = part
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
            return inside(dumps({key: plain(part)}))
        cdef tuple known = self.encoded.get(key)
        if known is None or known[0] is not part:
            known = last_encoded.get(key)
            if known is None or known[0] is not part:
                known = last_encoded[key] = (part, inside(dumps({key: plain(part)})))
            self.encoded[key] = known
        return known[1]


cdef object plain(value):
    kind = type(value)
    if kind is float or kind is int or kind is bool or value is None:
        return value
    if kind is tuple:
        return [item if type(item) is float else plain(item) for item in <tuple>value]
    cdef tuple spelling = spellings.get(kind)
    if spelling is None:
        return to_plain(value)
    # A copy is of the right size from the start.
    cdef dict spelled = (<dict>spelling[0]).copy()
    for name, key in <tuple>spelling[1]:
        spelled[key] = plain(getattr(value, name))
    return spelled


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
