"""What the log may say. Tokens, invitations, keys and what people write are kept out by where they could be."""

import re
import traceback
from collections.abc import Iterator, Mapping
from typing import Any

import attrs

from world.core.store import StoreError

WITHHELD = "[withheld]"

_SECRET_FIELD = re.compile(
    r"(?:.*_)?(?:token|invite|code|key|authorization|cookie|password|secret|text)", re.I
)
_SECRET_SHAPE = re.compile(
    r"(?<=bearer )\S{8,}|(?<=invite=)[\w%-]+"
    # A token, wherever somebody has pasted it. A long name in our own source has no capitals.
    r"|(?<![\w-])(?=[\w-]{0,42}(?-i:[A-Z]))[\w-]{43}(?![\w-])",
    re.I | re.ASCII,
)
_SHORTEST_KEY_CHARS = 8
_QUOTE_NO_VALUE = (
    AttributeError,
    ImportError,
    IndexError,
    NameError,
    RecursionError,
    StoreError,
    ZeroDivisionError,
)
_MOST_EXCEPTIONS = 8
_MOST_FRAMES = 40
_MOST_ENTRIES = 32


def scrubbed(text: str, key: str) -> str:
    """A shorter key than eight characters is a placeholder, which would blot out ordinary words."""
    if len(key) >= _SHORTEST_KEY_CHARS:
        text = text.replace(key, WITHHELD)
    return _SECRET_SHAPE.sub(WITHHELD, text)


def plain_field(name: str, value: object, depth: int = 3) -> Any:
    """As JSON's types. A message or a record is only named, since its `repr` tells all that is in it."""
    if value is None or isinstance(value, bool | int | float):
        return value
    if _SECRET_FIELD.fullmatch(name):
        return WITHHELD
    if depth and isinstance(value, Mapping):
        entries = list(value.items())[:_MOST_ENTRIES]
        return {str(key): plain_field(str(key), each, depth - 1) for key, each in entries}
    if depth and isinstance(value, list | tuple | set | frozenset):
        return [plain_field(name, each, depth - 1) for each in list(value)[:_MOST_ENTRIES]]
    if isinstance(value, BaseException):
        return _summary(value)
    if (
        attrs.has(type(value))
        or isinstance(value, bytes | bytearray)
        or not (depth or isinstance(value, str))
    ):
        return f"<{type(value).__name__}>"
    return str(value)


def safe_traceback(error: BaseException) -> str:
    """The exception comes first, and then its causes and members."""
    paragraphs = []
    for each in _related(error):
        frames = traceback.format_tb(each.__traceback__, -_MOST_FRAMES)
        # The workshop's process hands back its frames as a note.
        frames += [note for note in getattr(each, "__notes__", ()) if note.startswith('  File "')]
        paragraphs.append(f"Traceback (most recent call last):\n{''.join(frames)}{_summary(each)}")
    return "\nwhich came from:\n".join(paragraphs)


def _related(error: BaseException) -> Iterator[BaseException]:
    found = [error]
    for each in found:
        yield each
        cause = each.__cause__ or (None if each.__suppress_context__ else each.__context__)
        for other in (*(each.exceptions if isinstance(each, BaseExceptionGroup) else ()), cause):
            if other is not None and other not in found and len(found) < _MOST_EXCEPTIONS:
                found.append(other)


def _summary(error: BaseException) -> str:
    """Its words are left out if they could quote what was being handled, as those of a `KeyError` do."""
    kind = type(error).__name__
    if isinstance(error, OSError) and error.strerror:
        return f"{kind}: {error.strerror}"
    if isinstance(error, _QUOTE_NO_VALUE) or _is_written_in_the_source(error):
        return f"{kind}: {error}"
    return f"{kind}: {WITHHELD}" if error.args else kind


def _is_written_in_the_source(error: BaseException) -> bool:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    return bool(frames) and str(error) in frames[-1].f_code.co_consts
