"""A parsed file that remembers its lines, and is held to a message's limits as it grows."""

from collections.abc import Mapping
from typing import Any

from attrs import define, field, frozen

from protocol.limits import MAX_JSON_DEPTH, MAX_JSON_VALUES, MAX_MESSAGE_BYTES
from protocol.problems import quoted
from world.text.decoding import Mistake

TOO_DEEP = f"the file is nested more than {MAX_JSON_DEPTH} deep"


class OverLimit(Mistake):
    """It would be no smaller if it were read another way."""


@frozen
class Form:
    """A kind of file."""

    noun: str
    """What one holds, such as "design"."""
    subject: str
    """How a problem names the whole of it."""
    schema: Mapping[str, Any]
    most_entries: int
    """Twice its longest list, so that one which is only a little over still has all its problems listed."""
    labels: Mapping[str, tuple[str, str]] = field(factory=dict)
    """For each list whose entries problems name in their own way: the key that names one, and what it is called."""


@define
class Node:
    line: int
    value: "dict[str, Node] | list[Node] | str"
    is_bare: bool = False
    """A YAML word with no quotes, which is a number, a truth or text according to what is wanted there."""
    is_literal: bool = False
    """One of JSON's numbers, truths or nulls."""
    values: int = 1
    chars: int = 0
    depth: int = 0


class Tree:
    def __init__(self, form: Form) -> None:
        self._form = form
        self._top: list[Node] = []
        self._open = [Node(0, self._top)]
        self._keys: list[Node | None] = [None]
        self._values = self._chars = 0

    def begin(self, node: Node) -> None:
        self._count(node)
        self._open.append(node)
        self._keys.append(None)

    def end(self) -> None:
        self._keys.pop()
        self._attach(self._open.pop())

    def add(self, node: Node) -> None:
        self._count(node)
        self._attach(node)

    def root(self) -> Node:
        documents = [each for each in self._top if each.value != ""]
        if len(documents) > 1:
            words = f"a second document begins here, and a file holds one {self._form.noun}"
            raise Mistake(words, documents[1].line)
        if not documents:
            raise Mistake("the file is empty")
        return documents[0]

    def _count(self, node: Node) -> None:
        self._values, self._chars = self._values + node.values, self._chars + node.chars
        if len(self._open) - 1 + node.depth > MAX_JSON_DEPTH:
            raise OverLimit(TOO_DEEP, node.line)
        if self._values > MAX_JSON_VALUES or self._chars > MAX_MESSAGE_BYTES:
            limits = f"{MAX_JSON_VALUES:,} values or {MAX_MESSAGE_BYTES >> 20} MiB"
            raise OverLimit(f"the file is over the limit of {limits}, counting each alias in full", node.line)

    def _attach(self, node: Node) -> None:
        parent, key = self._open[-1], self._keys[-1]
        parent.values, parent.chars = parent.values + node.values, parent.chars + node.chars
        parent.depth = max(parent.depth, node.depth + 1)
        if len(parent.value) == self._form.most_entries:
            raise self._too_many_entries()
        if isinstance(parent.value, list):
            parent.value.append(node)
        elif key is None:
            self._keys[-1] = node
        elif not isinstance(key.value, str):
            raise Mistake("a key must be a word, not a list or an object", key.line)
        elif isinstance(parent.value, dict):
            if earlier := parent.value.get(key.value):
                raise Mistake(
                    f"{quoted(key.value)} is given twice; it is also on line {earlier.line}", key.line
                )
            parent.value[key.value], self._keys[-1] = node, None

    def _too_many_entries(self) -> OverLimit:
        """Of the innermost open list or object, with the vocabulary's own limit if it has one there."""
        schema, subject = self._form.schema, "the file"
        for key in self._keys[1:-1]:
            if key is not None and isinstance(key.value, str):
                schema, subject = schema.get("properties", {}).get(key.value, {}), quoted(key.value)
            else:
                schema = schema.get("items", {})
        most = schema.get("maxItems", self._form.most_entries)
        words = f"{subject} has over {self._form.most_entries:,} entries, and the limit is {most:,}"
        return OverLimit(words, self._open[-1].line)
