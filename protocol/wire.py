"""How an attrs class says the little about its spelling that its annotations cannot."""

from typing import Any, ClassVar

import attrs

MOST_ITEMS = "most_items"
OMIT_NULL = "omit_null"


def wire_name(python_name: str) -> str:
    """`start_time_ticks` is `StartTimeTicks`, and `from_` is `From`."""
    return "".join(word.capitalize() for word in python_name.split("_"))


def at_most(count: int, default: Any = attrs.NOTHING) -> Any:
    """A collection that is refused unread when it is longer than `count`."""
    return attrs.field(default=default, metadata={MOST_ITEMS: count})


def omitted_when_null() -> Any:
    return attrs.field(default=None, metadata={OMIT_NULL: True})


class Tagged:
    """One of several kinds of object, told apart by `{tag_key: tag}`."""

    __slots__ = ()
    tag_key: ClassVar[str]
    tag: ClassVar[str]


class Derived:
    """An object with properties that are sent beside its fields, and ignored when they come back."""

    __slots__ = ()
    derived: ClassVar[tuple[str, ...]]
