"""How the codec says what is wrong with a message, and where."""

import difflib
from collections.abc import Iterable

from protocol.values import RequestId

MOST_PROBLEMS = 100
_MOST_QUOTED_CHARS = 64


class WireError(ValueError):
    """Every problem found in a value, each with the path to its field."""

    def __init__(self, *problems: tuple[str, str]) -> None:
        super().__init__()
        self.problems = list(problems[:MOST_PROBLEMS])
        self.request_id: RequestId | None = None
        """Set when the bad message was an `action_request` whose id could still be read."""

    @classmethod
    def of(cls, complaint: str) -> "WireError":
        return cls(("", complaint))

    def under(self, step: str) -> list[tuple[str, str]]:
        """The problems, as seen from the object or array that holds this value at `step`."""
        return [
            (f"{step}{'.' if path and path[0] != '[' else ''}{path}", complaint)
            for path, complaint in self.problems
        ]

    def lines(self, subject: str = "the message") -> list[str]:
        return [f"{path or subject} {complaint}" for path, complaint in self.problems]

    def __str__(self) -> str:
        return "\n".join(self.lines())


def quoted(text: str) -> str:
    """Somebody's text, short and with control characters escaped, fit for one line of a refusal or a log."""
    return repr(text if len(text) <= _MOST_QUOTED_CHARS else text[:_MOST_QUOTED_CHARS] + "…")


def described(value: object) -> str:
    """A JSON value in a few words."""
    match value:
        case None:
            return "null"
        case bool():
            return str(value).lower()
        case str():
            return f"the string {quoted(value)}"
        case int() | float():
            return str(value)[:_MOST_QUOTED_CHARS]
        case dict():
            return "an object"
        case _:
            return "an array"


def choices(given: str, known: Iterable[str]) -> str:
    """The nearest of the `known` names to `given`, or else all of them."""
    by_folded = {name.lower(): name for name in known}
    nearest = difflib.get_close_matches(given[:_MOST_QUOTED_CHARS].lower(), by_folded, n=1, cutoff=0.75)
    if nearest:
        return f"did you mean {by_folded[nearest[0]]}?"
    return f"expected one of {', '.join(by_folded.values())}" if by_folded else "none is expected"
