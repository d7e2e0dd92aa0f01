"""The wire as JSON Schema 2020-12.

The server reads more than it writes: a client may leave out a field that is always sent. So an object has
two forms, and a generated type for what arrives need not treat every field as optional.
"""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from protocol._reference.annotations import array_item, map_item, without_null
from protocol._reference.catalogue import Catalogue, Entry, Field, Value, meaning_of
from protocol._scalars import _UUID
from protocol.actions import Action
from protocol.components import Component
from protocol.limits import PROTOCOL_VERSION
from protocol.messages import ClientMessage, Nonce, ServerMessage
from protocol.values import UUID_TYPES, JsonText, OwnerId, Permission
from protocol.wire import Tagged

Schema = dict[str, Any]

_DESCRIPTION = (
    f"Any message of Stillworld's protocol, version {PROTOCOL_VERSION}, spelled as the server writes it. "
    "The server also reads names in any letter case. A definition whose name ends in Input is the looser form "
    "in which a client may send that shape. Later releases add messages, fields and components."
)
_SUFFIXES = {ClientMessage: "Message", ServerMessage: "Message", Action: "Action", Component: "Component"}
_PLAIN: Mapping[Any, Schema] = {
    Any: {},
    bool: {"type": "boolean"},
    int: {"type": "integer", "minimum": -(2**63), "maximum": 2**63 - 1},
    float: {"type": "number"},
    str: {"type": "string"},
    datetime: {"type": "string", "format": "date-time", "pattern": "^[0-9]{4}-[0-9]{2}-[0-9]{2}T"},
    Nonce: {"type": ["number", "string", "null"], "maxLength": 256},
}


def json_schema(catalogue: Catalogue) -> Schema:
    return _Writer(catalogue).document()


class _Writer:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._entries = {entry.kind: entry for entry in catalogue.entries}
        self._values = {value.kind: value for value in catalogue.values}
        self._definitions: dict[str, Schema] = {}

    def document(self) -> Schema:
        for family, entries in self._catalogue.families.items():
            kinds = [self._named(entry.kind, is_input=family is not ServerMessage) for entry in entries]
            self._define(family.__name__, meaning_of(family), {"oneOf": kinds})
        held = {entry.name: self._named(entry.kind, is_input=False) for entry in self._catalogue.components}
        self._define("Components", "An entity's components, by name.", _closed_object(held, []))
        for named in (*(shape.kind for shape in self._catalogue.shapes), *self._values):
            self._named(named, is_input=False)
        return {
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "title": "Message",
            "description": _DESCRIPTION,
            "oneOf": [_reference(ClientMessage.__name__), _reference(ServerMessage.__name__)],
            "$defs": dict(sorted(self._definitions.items())),
        }

    def _define(self, name: str, meaning: str, body: Schema) -> Schema:
        self._definitions[name] = {"title": name, **_described(body, meaning)}
        return _reference(name)

    def _named(self, kind: Any, is_input: bool) -> Schema:
        """A reference to one of the catalogue's types, which is defined on the way."""
        described = self._values.get(kind) or self._entries[kind]
        body = self._body(described, is_input)
        suffix = _SUFFIXES.get(getattr(kind, "__base__", object), "")
        has_two_forms = suffix in ("", _SUFFIXES[Component])
        if has_two_forms and is_input and body != self._body(described, is_input=False):
            suffix += "Input"
        return self._define(kind.__name__ + suffix, described.meaning, body)

    def _body(self, described: Entry | Value, is_input: bool) -> Schema:
        if isinstance(described, Value):
            return _string(described, is_input)
        if described.keyed:
            return {"type": "object", "additionalProperties": self._type(described.keyed, is_input)}
        kind, fields = described.kind, described.fields
        tag = {kind.tag_key: {"type": "string", "const": kind.tag}} if issubclass(kind, Tagged) else {}
        required = [
            each.name for each in fields if (each.is_required if is_input else not each.is_omitted_when_null)
        ]
        properties = {each.name: _described(self._field(each, is_input), each.meaning) for each in fields}
        return _closed_object(tag | properties, [*tag, *required])

    def _field(self, field: Field, is_input: bool) -> Schema:
        schema = self._type(field.annotation, is_input)
        if field.is_derived:
            return schema | {"readOnly": True}
        if not is_input:
            return _or_null(schema) if field.is_nullable and not field.is_omitted_when_null else schema
        if field.most_entries is not None:
            schema["maxItems" if schema["type"] == "array" else "maxProperties"] = field.most_entries
        if field.is_required:
            return _or_null(schema) if field.is_nullable else schema
        return _or_null(schema) | {"default": field.default}

    def _type(self, annotation: Any, is_input: bool) -> Schema:
        annotation, is_nullable = without_null(annotation)
        if is_nullable:
            return _or_null(self._type(annotation, is_input))
        if annotation in _PLAIN:
            return dict(_PLAIN[annotation])
        if item := array_item(annotation):
            return {"type": "array", "items": self._type(item, is_input)}
        if item := map_item(annotation):
            return {"type": "object", "additionalProperties": self._type(item, is_input)}
        if annotation in _SUFFIXES:
            return _reference("Components" if annotation is Component else annotation.__name__)
        return self._named(annotation, is_input)


def _string(value: Value, is_input: bool) -> Schema:
    if value.kind is Permission:
        name = f"({'|'.join(value.members)})"
        if not is_input:
            return {"type": "string", "pattern": f"^{name}(, {name})*$"}
        joined = {"type": "string", "pattern": f"^{name}( *, *{name})*$"}
        return {
            "anyOf": [joined, {"type": "array", "items": {"type": "string", "enum": list(value.members)}}]
        }
    if value.members:
        return {"type": "string", "enum": list(value.members)}
    if value.kind in UUID_TYPES:
        return {"type": "string", "format": "uuid", "pattern": f"^{_UUID}$"}
    if value.kind is OwnerId:
        return {"type": "string", "pattern": f"^(world|(player|agent):{_UUID})$"}
    if value.kind is JsonText:
        return {
            "type": ["string", "object"] if is_input else "string",
            "contentMediaType": "application/json",
        }
    raise TypeError(f"the schema has no spelling for {value.name}")


def _reference(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _closed_object(properties: Schema, required: list[str]) -> Schema:
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def _or_null(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]}


def _described(schema: Schema, meaning: str) -> Schema:
    if not meaning:
        return schema
    # Type generators make a numbered copy of a definition whose reference has keywords beside it.
    return {"description": meaning, **({"allOf": [schema]} if "$ref" in schema else schema)}
