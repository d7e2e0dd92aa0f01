"""Every message, action, component, shape and value of the wire, found by looking at the types."""

import enum
import re
from collections.abc import Iterator, Mapping
from typing import Any, NewType, get_type_hints

import attrs
from attrs import frozen

from protocol import breaking, components, features, lying, motions, rides, rooms, routes, values
from protocol._readers import _MOST_ITEMS_FROM_A_CLIENT, kinds_of
from protocol._reference.annotations import array_item, is_closed_set, map_item, mentioned, without_null
from protocol._reference.docstrings import docstring
from protocol.actions import Action
from protocol.codec import to_plain
from protocol.components import Component, Readouts
from protocol.messages import ClientMessage, ServerMessage
from protocol.snapshots import EntitySnapshot
from protocol.wire import MOST_ITEMS, OMIT_NULL, Tagged, wire_name

MOST_ENTRIES = _MOST_ITEMS_FROM_A_CLIENT
_FAMILIES: tuple[type[Tagged], ...] = (ClientMessage, Action, ServerMessage)

# Annotated loosely, so that a client's reader passes on components that are newer than itself.
_NARROWED: Mapping[tuple[type, str], Any] = {(EntitySnapshot, "components"): Component}
_CODE = re.compile("`[^`]+`")
_BARE_WORD = re.compile(r"(?<=[`\[ ])\w+(?=[`\[\] ])")


@frozen
class Field:
    name: str
    annotation: Any
    """Of a value that is not null."""
    is_nullable: bool
    meaning: str
    is_required: bool = False
    is_derived: bool = False
    is_omitted_when_null: bool = False
    default: Any = None
    """As it is spelled on the wire."""
    most_entries: int | None = None
    """In a collection that a client sends."""


@frozen
class Entry:
    """One kind of JSON object."""

    kind: type
    name: str
    meaning: str
    fields: tuple[Field, ...]
    keyed: Any = None
    """For an object with free keys in place of fields, the annotation of its values."""


@frozen
class Value:
    """A named kind of string. `members` gives the meaning of each word, if they are a closed set."""

    kind: Any
    name: str
    meaning: str
    members: Mapping[str, str]


@frozen
class Catalogue:
    families: Mapping[type[Tagged], tuple[Entry, ...]]
    components: tuple[Entry, ...]
    shapes: tuple[Entry, ...]
    values: tuple[Value, ...]

    @property
    def entries(self) -> tuple[Entry, ...]:
        return (
            *(each for family in self.families.values() for each in family),
            *self.components,
            *self.shapes,
        )


def read_catalogue() -> Catalogue:
    families = {family: tuple(map(_entry, kinds_of(family).values())) for family in _FAMILIES}
    held = tuple(
        _entry(kind)
        for module in (breaking, components, features, lying, motions, rides, rooms, routes)
        for kind in vars(module).values()
        if getattr(kind, "__base__", None) is Component and kind.__module__ == module.__name__
    )
    # An action may carry a component, which has its entry already.
    shapes = [shape for shape in _shapes_within(sum(families.values(), held)) if shape not in held]
    named = (kind for kind in vars(values).values() if isinstance(kind, NewType) or is_closed_set(kind))
    return Catalogue(
        families,
        held,
        tuple(sorted(shapes, key=lambda shape: shape.name)),
        tuple(map(_value, named)),
    )


def meaning_of(kind: Any, member: str = "") -> str:
    return docstring(kind.__module__, f"{kind.__name__}.{member}" if member else kind.__name__)


def _shapes_within(entries: tuple[Entry, ...]) -> list[Entry]:
    found: dict[type, Entry] = {}
    waiting = list(entries)
    while waiting:
        entry = waiting.pop()
        for annotation in (entry.keyed, *(field.annotation for field in entry.fields)):
            for kind in mentioned(annotation):
                if isinstance(kind, type) and attrs.has(kind) and kind not in found:
                    found[kind] = _entry(kind)
                    waiting.append(found[kind])
    return list(found.values())


def _entry(kind: type) -> Entry:
    name = (
        kind.tag if issubclass(kind, Tagged) else kind.key if issubclass(kind, Component) else kind.__name__
    )
    if kind is Readouts:
        return Entry(kind, name, _meaning(kind), (), map_item(attrs.fields(Readouts).by_key.type))
    return Entry(kind, name, _meaning(kind), tuple(_fields(kind)))


def _fields(kind: type) -> Iterator[Field]:
    for field in attrs.fields(kind):
        annotation, is_nullable = without_null(_NARROWED.get((kind, field.name), field.type))
        is_required = field.default is attrs.NOTHING
        default = field.default.factory() if hasattr(field.default, "factory") else field.default
        is_collection = array_item(annotation) or map_item(annotation)
        yield Field(
            wire_name(field.name),
            annotation,
            is_nullable,
            _meaning(kind, field.name),
            is_required=is_required,
            is_omitted_when_null=OMIT_NULL in field.metadata,
            default=None if is_required else [] if default == () else to_plain(default),
            most_entries=field.metadata.get(MOST_ITEMS, MOST_ENTRIES) if is_collection else None,
        )
    for name in getattr(kind, "derived", ()):
        annotation, is_nullable = without_null(get_type_hints(getattr(kind, name).fget)["return"])
        yield Field(wire_name(name), annotation, is_nullable, _meaning(kind, name), is_derived=True)
    for name in getattr(kind, "ignored", ()):
        yield Field(
            wire_name(name), Any, False, "Ignored, so that what was fetched can be sent.", is_derived=True
        )


def _meaning(kind: type, member: str = "") -> str:
    """A docstring, with the Python names of its class's fields respelled for the wire."""
    names = {*attrs.fields_dict(kind), *getattr(kind, "derived", ())}

    def respell(word: re.Match[str]) -> str:
        return wire_name(word[0]) if word[0] in names else word[0]

    return _CODE.sub(lambda code: _BARE_WORD.sub(respell, code[0]), meaning_of(kind, member))


def _value(kind: Any) -> Value:
    members: Mapping[str, enum.Enum] = getattr(kind, "__members__", {})
    meanings = {str(member): meaning_of(kind, name) for name, member in members.items()}
    return Value(kind, kind.__name__, meaning_of(kind), meanings)
