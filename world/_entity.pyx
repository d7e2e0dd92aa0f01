"""What every rule does with an entity many times in a step: look up a component, copy it with a change, encode it."""

from cpython.bytes cimport PyBytes_FromStringAndSize

from attrs import fields
from orjson import Fragment, dumps

from protocol.codec import to_plain
from protocol.wire import wire_name

cdef dict spellings = {}
# By key, as in `Composed.encoded`. A vehicle and its riders share a leg, and are encoded one after another.
cdef dict last_encoded = {}


def spell_directly(*kinds):
    for kind in kinds:
        spellings[kind] = tuple([(field.name, wire_name(field.name)) for field in fields(kind)])


cdef class Composed:
    cdef readonly object id, entity_type, owner, persistence, version
    cdef readonly dict components
    # By key, the component last encoded and its JSON. An entity's versions share it, so an entry may be another's.
    cdef dict encoded
    cdef object snapshot

    def __init__(self, id, entity_type, owner, persistence, dict components not None, version=1):
        self.id, self.entity_type, self.owner, self.persistence = id, entity_type, owner, persistence
        self.components, self.version = components, version

    def __reduce__(self):
        return type(self), self.values()

    def __eq__(self, other):
        return self.values() == (<Composed>other).values() if isinstance(other, Composed) else NotImplemented

    def __repr__(self):
        return f"{type(self).__name__}{self.values()!r}"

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
        return dumps({key: self.fragment(key, part) for key, part in self.components.items()}).decode()

    def snapshot_json(self, frozenset private_keys not None):
        if self.snapshot is None:
            sent = {key: self.fragment(key, part) for key, part in self.components.items() if key not in private_keys}
            self.snapshot = kept(dumps({
                "Id": self.id,
                "Type": self.entity_type,
                "Owner": self.owner,
                "PersistenceClass": self.persistence,
                "Version": self.version,
                "Components": sent,
            }))
        return self.snapshot

    cdef tuple values(self):
        return self.id, self.entity_type, self.owner, self.persistence, self.components, self.version

    cdef Composed copy(self, dict components, version):
        cdef Composed made = Composed.__new__(type(self))
        made.id, made.entity_type, made.owner = self.id, self.entity_type, self.owner
        made.persistence, made.components, made.version = self.persistence, components, version
        made.encoded = self.encoded
        return made

    cdef object fragment(self, key, part):
        if self.encoded is None:
            return Fragment(dumps(plain(part)))
        cdef tuple known = self.encoded.get(key)
        if known is None or known[0] is not part:
            known = last_encoded.get(key)
            if known is None or known[0] is not part:
                known = last_encoded[key] = (part, kept(dumps(plain(part))))
            self.encoded[key] = known
        return known[1]


cdef object plain(value):
    kind = type(value)
    if kind is float or kind is int or kind is bool or value is None:
        return value
    if kind is tuple:
        return [plain(item) for item in <tuple>value]
    cdef tuple spelling = spellings.get(kind)
    if spelling is None:
        return to_plain(value)
    return {key: plain(getattr(value, name)) for name, key in spelling}


cdef object kept(bytes text):
    """A copy, since orjson's own result holds 4 KB whatever its length."""
    return Fragment(PyBytes_FromStringAndSize(text, len(text)))
