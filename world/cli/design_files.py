"""A design file, with the drawings and scripts that it names brought in. Only the terminal reads paths."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from protocol.codec import decode
from protocol.problems import WireError, quoted
from world.cli.design_syntax import DESIGN, parse
from world.cli.text_files import read_text
from world.designs.limits import MAX_DRAWINGS, MAX_SCRIPTS
from world.designs.svg_tidy import CannotTidy, tidy_drawing
from world.text.decoding import Mistake
from world.text.values import Values

STANDARD_INPUT = Path("-")


class UnusableDesign(Exception):
    """Its arguments are problems, each a line that begins with the file's name."""


def located(path: Path, problem: str, line: int | None) -> str:
    return f"{_name_of(path)}:{line}: {problem}" if line else f"{_name_of(path)}: {problem}"


def source_text(path: Path) -> str:
    """Raises `UnusableDesign`, or `OSError` if the file cannot be read."""
    try:
        with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb") as file:
            return read_text(file, _name_of(path))
    except Mistake as mistake:
        raise UnusableDesign(located(path, str(mistake), mistake.line)) from None


def _name_of(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


class DesignFile:
    """Raises `UnusableDesign`, or `OSError` if the file itself cannot be read."""

    described: dict[str, Any]
    """As `world_create_design` takes it."""

    def __init__(self, path: Path, text: str | None = None) -> None:
        """`text` is the file's, if that has been read already."""
        self.inputs = [] if path == STANDARD_INPUT else [path]
        self._path, self._folder = path, path.parent
        text = source_text(path) if text is None else text
        try:
            self._values = Values(parse(text, path.suffix.lower()), DESIGN)
        except Mistake as mistake:
            raise UnusableDesign(located(path, str(mistake), mistake.line)) from None
        self.described = self._values.plain
        if not isinstance(self.described, dict):
            raise self.refusal(["a design must be an object, with a name and parts"])
        if problems := [*self._bring_in_drawings(), *self._bring_in_scripts()] or self._beyond_limits():
            raise self.refusal(problems)

    def refusal(self, problems: Iterable[str]) -> UnusableDesign:
        return UnusableDesign(*(located(self._path, each, self._values.line_of(each)) for each in problems))

    def _read(self, path: Path) -> str:
        self.inputs.append(path)
        with path.open("rb") as file:
            return read_text(file, str(path))

    def _entries(self, word: str, most: int) -> Iterator[tuple[str, dict[str, Any]]]:
        """Whatever is passed over here, the vocabulary refuses."""
        entries = self.described.get(word)
        for index, entry in enumerate(entries if isinstance(entries, list) and len(entries) <= most else ()):
            if isinstance(entry, dict):
                yield f"{word}[{index}]", entry

    def _bring_in_drawings(self) -> Iterator[str]:
        for subject, material in self._entries("materials", MAX_DRAWINGS):
            svg = material.get("svg")
            is_path = isinstance(svg, str) and "<" not in svg and svg.strip().lower().endswith(".svg")
            if is_path and material.get("file") is None:
                material["file"] = material.pop("svg").strip()
            called = quoted(str(material["file"])) if material.get("file") else "its svg"
            try:
                self._bring_in(material, "svg")
                if isinstance(material.get("svg"), str):
                    material["svg"] = tidy_drawing(material["svg"])
            except Mistake as mistake:
                yield f"{subject}: {mistake}"
            except CannotTidy as error:
                yield from (f"{subject}: {called} {each}" for each in error.args)

    def _bring_in_scripts(self) -> Iterator[str]:
        for subject, script in self._entries("scripts", MAX_SCRIPTS):
            try:
                self._bring_in(script, "source")
            except Mistake as mistake:
                yield f"{subject}: {mistake}"

    def _bring_in(self, entry: dict[str, Any], word: str) -> None:
        name = entry.pop("file", None)
        if name is None:
            return
        if entry.get(word) is not None:
            raise Mistake(f"give file or {word}, not both")
        if not (isinstance(name, str) and name.isprintable()):
            raise Mistake("file must be a path")
        path = self._folder / name.replace("\\", "/")
        try:
            if not path.is_file():
                raise Mistake("there is no such file")
            # Anybody can read a saved script, so a borrowed design must not be able to publish just any file.
            if word == "source" and path.resolve().suffix.lower() != ".lua":
                raise Mistake("a script's file must end in .lua")
            entry[word] = self._read(path)
        except (Mistake, OSError) as error:
            raise Mistake(f"{path}: {error.strerror if isinstance(error, OSError) else error}") from None

    def _beyond_limits(self) -> list[str]:
        try:
            decode(json.dumps(self.described, separators=(",", ":")), Mapping[str, Any])  # type: ignore[type-abstract]
        except WireError as error:
            return error.lines("the design")
        return []
