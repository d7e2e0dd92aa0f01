"""Checks on single names, numbers and colours. Each yields its complaints, to follow the field's name."""

import re
from collections.abc import Iterable, Iterator, Mapping

from protocol.blueprints import AssetPart
from protocol.limits import MAX_NAME_CHARS
from protocol.problems import described, quoted
from world.designs.limits import MAX_IDENTIFIER_CHARS, READOUT_VALUE, Bounds

_is_identifier = re.compile("[a-z][a-z0-9_]*").fullmatch
_is_hex_colour = re.compile("#([0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})").fullmatch
# Control codes, line separators, the overrides that reverse a reader's text, and halves of surrogate pairs.
_find_control = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]").search


def about(subject: str, complaints: Iterable[str]) -> list[str]:
    return [f"{subject} {complaint}" for complaint in complaints]


def part_label(part: AssetPart) -> str:
    return f"part {quoted(part.id)}"


def check_text(text: str | None, most_chars: int = MAX_NAME_CHARS) -> Iterator[str]:
    """One line for people to read. None is a field that was left out."""
    if text is None:
        return
    if not text.strip():
        yield "is empty"
    elif len(text) > most_chars:
        yield f"has {len(text):,} characters, and the limit is {most_chars}"
    elif control := _find_control(text):
        yield f"holds the control character {quoted(control[0])}"


def check_identifier(text: str) -> Iterator[str]:
    if len(text) > MAX_IDENTIFIER_CHARS:
        yield f"has {len(text):,} characters, and the limit is {MAX_IDENTIFIER_CHARS}"
    elif not _is_identifier(text):
        yield "must be lower-case letters, digits and underscores, starting with a letter"


def check_number(value: float | None, bounds: Bounds) -> Iterator[str]:
    if value is not None and value not in bounds:
        yield f"is {value:,.10g}, and must be {bounds}"


def check_hex_colour(text: str | None) -> Iterator[str]:
    if text is not None and not _is_hex_colour(text):
        yield f"is {quoted(text)}, and must be #rgb, #rrggbb or #rrggbbaa"


def check_source(text: str, most_bytes: int) -> Iterator[str]:
    """A file's contents."""
    try:
        size = len(text.encode())
    except UnicodeEncodeError:
        yield "is not valid Unicode"
        return
    if size > most_bytes:
        yield f"is {size:,} bytes, and the limit is {most_bytes:,} ({most_bytes >> 10} KiB)"


def check_properties(
    properties: Mapping[str, object], most: int, most_chars: int = MAX_NAME_CHARS
) -> Iterator[str]:
    if len(properties) > most:
        yield f"has {len(properties):,} entries, and the limit is {most}"
        return
    for name, value in properties.items():
        yield from about(f"has the name {quoted(name)}, which", check_identifier(name))
        if isinstance(value, str):
            yield from about(quoted(name), check_text(value or None, most_chars))
        elif isinstance(value, int | float):
            yield from about(quoted(name), check_number(value, READOUT_VALUE))
        else:
            yield f"{quoted(name)} must be a string, a number, true or false, not {described(value)}"
