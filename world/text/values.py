"""From a parsed file to plain JSON, by what its schema wants at each place, and from a problem to its line."""

import math
import re
from collections.abc import Mapping
from typing import Any

from protocol.problems import quoted
from world.text.decoding import Mistake
from world.text.tree import Form, Node

_NULLS = ("", "~", "null", "Null", "NULL")
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_match_number = re.compile(r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?").fullmatch
_match_unknown_word = re.compile(r"(.*?) has the unknown word '(\w+)'").match


class Values:
    def __init__(self, root: Node, form: Form) -> None:
        self._form = form
        self._lines: dict[str, int] = {}
        self.plain: Any = self._read(root, form.schema, "")

    def line_of(self, problem: str) -> int | None:
        """Of the longest path that the problem begins with."""
        if unknown := _match_unknown_word(problem):
            problem = f"{unknown[1]}.{unknown[2]} ".removeprefix(f"{self._form.subject}.")
        problem = problem.removeprefix(f"{self._form.subject}'s ")
        ends = [found.start() for found in re.finditer(r"[ .:\[,]", problem[:400])]
        return next(
            (self._lines[problem[:end]] for end in reversed(ends) if problem[:end] in self._lines), None
        )

    def _read(self, node: Node, schema: Mapping[str, Any], path: str) -> Any:
        self._lines.setdefault(path, node.line)
        if isinstance(node.value, str):
            return _scalar(node, node.value, schema.get("type", "string"))
        if isinstance(node.value, list):
            return [
                self._read(each, schema.get("items", {}), self._entry(path, index, each))
                for index, each in enumerate(node.value)
            ]
        words = schema.get("properties", {})
        return {
            key: self._read(each, words.get(key, {}), f"{path}.{key[:64]}".removeprefix("."))
            for key, each in _merged(node).items()
        }

    def _entry(self, path: str, index: int, node: Node) -> str:
        key, label = self._form.labels.get(path, ("id", path))
        name = node.value.get(key) if isinstance(node.value, dict) else None
        self._lines[f"{path}[{index}]"] = node.line
        if name is None or not isinstance(name.value, str):
            return f"{path}[{index}]"
        self._lines[f"{label} {quoted(name.value)}"] = node.line
        return f"{path}[{quoted(name.value) if key == 'id' else index}]"


def _merged(node: Node) -> dict[str, Node]:
    """With what YAML's `<<` brings in."""
    if not isinstance(node.value, dict):
        raise Mistake("<< must be given an object, or a list of them", node.line)
    own, merged = dict(node.value), {}
    if brought := own.pop("<<", None):
        for each in reversed(brought.value) if isinstance(brought.value, list) else [brought]:
            merged.update(_merged(each))
    return merged | own


def _scalar(node: Node, text: str, wanted: str | list[str]) -> Any:
    """So `name: no` is a name and `solid: no` is false. What is neither stays text, to be refused by name."""
    if not (node.is_bare or node.is_literal):
        return text
    if text in _NULLS:
        return None
    if node.is_bare and "string" in wanted:
        return text
    if _match_number(text) or (node.is_literal and text not in _TRUTHS):
        number = float(text)
        if not math.isfinite(number):
            raise Mistake(f"{quoted(text)} is not a finite number", node.line)
        return int(number) if number.is_integer() and abs(number) < 2**53 else number
    return _TRUTHS.get(text.lower(), text)
