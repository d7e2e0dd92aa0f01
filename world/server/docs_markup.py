"""Types, docstrings and names as HTML, with a link wherever they name something that is described."""

import json
import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from markupsafe import Markup

from protocol._reference.annotations import array_item, map_item, mentioned, without_null
from protocol._reference.catalogue import Catalogue, Entry
from protocol.actions import Action
from protocol.components import Component
from protocol.messages import Nonce

_WORDS: Mapping[Any, str] = {
    Any: "any JSON",
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    datetime: Markup('<a href="schema#timestamp">timestamp</a>'),
    Nonce: "number, string or null",
    Action: Markup('an <a href="#actions">action</a>'),
    Component: Markup('<a href="#components">components</a>, by name'),
}


class Linker:
    """Its links are relative, so they hold on either page and behind a proxy's prefix."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._entries = catalogue.entries
        self._addresses = {entry.name: f"messages#{entry.name}" for entry in self._entries}
        self._addresses |= {value.name: f"schema#{value.name}" for value in catalogue.values}

    def name(self, name: str) -> Markup:
        code = Markup("<code>{}</code>").format(name)
        address = self._addresses.get(name)
        return Markup('<a href="{}">{}</a>').format(address, code) if address else code

    def prose(self, text: str) -> Markup:
        """Text in which backticks mark code."""
        pieces = text.split("`")
        return Markup().join(self.name(piece) if index % 2 else piece for index, piece in enumerate(pieces))

    def type(self, annotation: Any) -> str:
        annotation, is_nullable = without_null(annotation)
        if is_nullable:
            return Markup("{} or null").format(self.type(annotation))
        if item := array_item(annotation):
            return Markup("array of {}").format(self.type(item))
        if item := map_item(annotation):
            return Markup("map of {}").format(self.type(item))
        return _WORDS.get(annotation) or self.name(annotation.__name__)

    def users(self, shape: Entry) -> list[Markup]:
        """Links to whatever holds `shape`."""
        return [
            self.name(entry.name)
            for entry in self._entries
            if entry.keyed is shape.kind
            or any(shape.kind in mentioned(field.annotation) for field in entry.fields)
        ]

    @staticmethod
    def breakable(name: str) -> Markup:
        """A long name, which may wrap between its words."""
        return Markup("<wbr>").join(re.split(r"(?<=[a-z])(?=[A-Z])|(?<=_)", name))

    @staticmethod
    def literal(value: object) -> str:
        """A default as JSON, except that a point is only its numbers, which fit in a column."""
        if isinstance(value, dict) and value and all(isinstance(each, float) for each in value.values()):
            return f"({', '.join(f'{each:g}' for each in value.values())})"
        return json.dumps(value)
