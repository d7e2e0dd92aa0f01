"""One of a disk's YAML files, and what is wrong with it."""

import re
from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar

from protocol.problems import MOST_PROBLEMS, quoted
from world.designs.words import read_words, schema_of
from world.disks import limits
from world.disks.gathering import MODELS, is_model, tidy_path
from world.disks.manifest import ID_PATTERN, MEDIA, BuildingsFile, Manifest
from world.disks.spellings import SpeltOut
from world.text.decoding import Mistake, as_text, without_fence
from world.text.tree import Form, OverLimit
from world.text.yaml_syntax import parse_yaml

T = TypeVar("T", Manifest, BuildingsFile)

_SUBJECT = "the file"
_FORMS = {
    Manifest: Form("disk", _SUBJECT, schema_of(Manifest), 2 * limits.MAX_PLACES),
    BuildingsFile: Form("list of buildings", _SUBJECT, schema_of(BuildingsFile), 2 * limits.MAX_BUILDINGS),
}
_is_id = re.compile(ID_PATTERN).fullmatch


class Document(Generic[T]):
    """The checks that span words look at `plain`, so that they are still made when `read` is None."""

    def __init__(self, name: str, data: bytes, kind: type[T], warn: Callable[[str], None]) -> None:
        self.name = name
        self.problems: list[str] = []
        self.plain: dict[str, Any] = {}
        self.read: T | None = None
        self.values = 0
        """How many it holds, counting each alias in full."""
        try:
            root = parse_yaml(without_fence(as_text(data, name, warn)), _FORMS[kind])
            self.values = root.values
            self._values = SpeltOut(root, _FORMS[kind])
        except Mistake as mistake:
            self.problems.append(self._at(mistake.line, str(mistake)))
            self.is_over_limit = isinstance(mistake, OverLimit)
            return
        self.is_over_limit = False
        complaints: list[str] = []
        self.read = read_words(self._values.plain, kind, complaints, _SUBJECT)
        self.plain = self._values.plain if isinstance(self._values.plain, dict) else {}
        for complaint in self._values.as_written(complaints):
            self.complain(complaint)

    def complain(self, complaint: str) -> None:
        """It begins with the path of a field."""
        if len(self.problems) < MOST_PROBLEMS:
            self.problems.append(self.located(complaint))
        elif len(self.problems) == MOST_PROBLEMS:
            self.problems.append(self._at(None, f"only the first {MOST_PROBLEMS} of its problems are listed"))

    def located(self, complaint: str) -> str:
        return self._at(self._values.line_of(complaint), complaint)

    def entries(self, word: str) -> Iterator[tuple[str, dict[str, Any]]]:
        """The objects in a list, each with its path."""
        entries = self.plain.get(word)
        for index, entry in enumerate(entries if isinstance(entries, list) else ()):
            if isinstance(entry, dict):
                name = entry.get("id")
                yield f"{word}[{quoted(name) if isinstance(name, str) else index}]", entry

    def check_id(self, path: str, given: object) -> None:
        if isinstance(given, str) and not _is_id(given):
            rule = "lower-case letters, digits, _ and -, beginning with a letter or a digit"
            self.complain(f"{path} is {quoted(given)}, and must be {rule}")

    def check_ids_differ(self, word: str) -> None:
        entries, seen = self.plain.get(word), set()
        for index, entry in enumerate(entries if isinstance(entries, list) else ()):
            if isinstance(entry, dict) and isinstance(given := entry.get("id"), str):
                if given in seen:
                    self.complain(f"{word}[{index}].id is {quoted(given)}, and so is an earlier one")
                seen.add(given)

    def check_name(self, path: str, given: object) -> None:
        if isinstance(given, str) and not _is_legible(given):
            self.complain(f"{path} is {quoted(given)}, and must be printable text")

    def check_model(self, path: str, given: object) -> None:
        if not isinstance(given, str) or len(given) > limits.MAX_PATH_CHARS:
            return
        if tidy_path(given) is None:
            self.complain(f"{path} is {quoted(given)}, which leads outside the disk")
        elif not (given.isprintable() and is_model(MEDIA + media_path(given))):
            self.complain(
                f"{path} is {quoted(given)}, and must be a .glb below {MODELS}, as in models/gate.glb"
            )

    def _at(self, line: int | None, complaint: str) -> str:
        return f"{self.name}:{line}: {complaint}" if line else f"{self.name}: {complaint}"


def _is_legible(name: str) -> bool:
    # Emoji and several scripts need the joiners.
    letters = re.sub(r"[\s\u200c\u200d]", "", name)
    return bool(letters) and letters.isprintable()


def media_path(given: str) -> str:
    return (tidy_path(given) or "").removeprefix(MEDIA)
