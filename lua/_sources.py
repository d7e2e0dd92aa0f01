"""A script's text on its way to the compiler, and its failures on their way to a person."""

import re
from collections.abc import Iterable

from lua import limits
from lua._interface import BadCall

_SHEBANG = re.compile(rb"\A#[^\r\n]*")
_ZERO_BYTE = re.compile(rb"\0|\\(?:0{1,3}(?!\d)|000|x00|u\{0+\})")
_PLACE = re.compile(r"(.+?):(\d+): ")
_NO_PLACE = re.compile(r"\A\?:(?:\?|-1): ")


def clean_source(path: str, source: str) -> bytes:
    """Drops a byte order mark and a #! line, keeping the line numbers."""
    text = source.removeprefix("\ufeff").encode(errors="replace")
    # Lua reads CRLF as one line break, so it is counted as one byte.
    if len(text) - text.count(b"\r\n") > limits.SOURCE_BYTES:
        raise BadCall(
            f"{path} is longer than the limit of {limits.SOURCE_BYTES // 1024} KiB for a source file"
        )
    return _SHEBANG.sub(b"", text)


def may_hold_zero_byte(source: bytes) -> bool:
    return _ZERO_BYTE.search(source) is not None


def error_line(message: str, place: str | None, paths: Iterable[str]) -> str:
    """One printable line, starting with the script line that the message names, or else with `place`."""
    message = _NO_PLACE.sub("", message)
    if named := _PLACE.match(message):
        name = named[1]
        for path in paths:
            # Lua keeps only the end of a long path.
            if path == name or (name.startswith("...") and path.endswith(name[3:])):
                place, message = f"{path}:{named[2]}", message[named.end() :]
                break
    line = f"{place}: {message}" if place else message
    if len(line) > limits.ERROR_CHARACTERS:
        line = line[: limits.ERROR_CHARACTERS - 1] + "…"
    return "".join(character if character.isprintable() else " " for character in line)
