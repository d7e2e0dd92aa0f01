"""Text, however an editor saved it."""

import codecs
import re
from collections.abc import Callable

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)


class Mistake(Exception):
    """Something wrong with a file, and the line that it is on."""

    def __init__(self, words: str, line: int | None = None) -> None:
        super().__init__(words)
        self.line = line


def as_text(data: bytes, name: str, warn: Callable[[str], None]) -> str:
    """With no byte order mark, and lines that end in LF. Raises `Mistake`."""
    text = _decoded(data, name, warn)
    if "\0" in text:
        raise Mistake("the file is not text")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def without_fence(text: str) -> str:
    """Text copied from a chat comes wrapped in Markdown's backticks."""
    opening, body = re.match(r"(\s*+)```\w*", text), text.rstrip()
    return opening[1] + body[opening.end() : -3] if opening and body.endswith("```") else text


def _decoded(data: bytes, name: str, warn: Callable[[str], None]) -> str:
    encoding = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)
    if encoding is None and 0 in data[:2]:
        encoding = "utf-16-le" if data[0] else "utf-16-be"
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        if encoding or b"\0" in data or not data.decode(errors="ignore").isascii():
            raise Mistake("the file is not text, or is damaged; save it as UTF-8", line) from None
    warn(f"{name}:{line}: this is not UTF-8, so it is read as Windows-1252")
    return data.decode("cp1252", errors="replace")
