"""The other ways of writing a disk's points, sizes and scenery."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from world.text.tree import Form, Node
from world.text.values import Values

AS_LISTS = {
    "anchor": ("xz",),
    "offset_m": ("xz", "xyz"),
    "ground_m": ("xz", "xyz"),
    "footprint": ("xz",),
    "scale": ("xyz",),
}
"""The words whose objects may be written as lists, and the axes that such a list may give."""
AS_ONE_NUMBER = ("footprint", "scale")
PRESET = "preset"
"""`scenery: {preset: town}` is `scenery: town`."""

_match_misshapen = re.compile(rf"(.*\.({'|'.join(AS_LISTS)})) must be an object, not (.*)").fullmatch


class SpeltOut(Values):
    def __init__(self, root: Node, form: Form) -> None:
        self._one_number: set[str] = set()
        super().__init__(root, form)

    def as_written(self, complaints: Iterable[str]) -> Iterator[str]:
        """Complaints about `plain`, in the terms of the file."""
        for complaint in complaints:
            path, _, rest = complaint.partition(" ")
            whole, _, axis = path.rpartition(".")
            if whole in self._one_number:
                if axis == "x":
                    yield f"{whole} {rest}"
            elif misshapen := _match_misshapen(complaint):
                path, word, given = misshapen.groups()
                given = "a list of that length" if given == "an array" else given
                yield f"{path} must be {_spellings_of(word)}, not {given}"
            else:
                yield complaint

    def _read(self, node: Node, schema: Mapping[str, Any], path: str) -> Any:
        word, given = path.rpartition(".")[2], node.value
        if word == "scenery" and isinstance(given, dict) and given.keys() == {PRESET}:
            node = given[PRESET]
        elif word in AS_LISTS and "properties" in schema:
            if isinstance(given, list):
                for axes in AS_LISTS[word]:
                    if len(axes) == len(given):
                        node = Node(node.line, dict(zip(axes, given, strict=True)))
            elif word in AS_ONE_NUMBER and isinstance(given, str):
                number = super()._read(node, schema["properties"]["x"], path)
                if type(number) not in (int, float):
                    return number
                self._one_number.add(path)
                return dict.fromkeys(schema["properties"], number)
        return super()._read(node, schema, path)


def _spellings_of(word: str) -> str:
    lists = [", ".join(axes) for axes in AS_LISTS[word]]
    short = ["a number"] * (word in AS_ONE_NUMBER) + [f"[{each}]" for each in lists]
    return f"{', '.join(short)} or an object of {lists[-1]}"
