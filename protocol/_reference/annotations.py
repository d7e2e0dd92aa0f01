"""What a field's annotation says about its JSON."""

import enum
import types
from collections.abc import Iterator, Mapping
from typing import Any, Union, get_args, get_origin

from protocol.messages import Nonce


def without_null(annotation: Any) -> tuple[Any, bool]:
    """The annotation of a value that is there, and whether null may take its place."""
    if annotation == Nonce or get_origin(annotation) not in (Union, types.UnionType):
        return annotation, False
    first, *others = get_args(annotation)
    # `ClosedSet | str` only leaves the refusal of an unknown member to the design's validator.
    if not set(others) <= ({type(None), str} if is_closed_set(first) else {type(None)}):
        raise TypeError(f"the wire has no spelling for {annotation}")
    return first, type(None) in others


def array_item(annotation: Any) -> Any:
    """None unless it is an array."""
    return get_args(annotation)[0] if get_origin(annotation) is tuple else None


def map_item(annotation: Any) -> Any:
    """None unless it is an object whose keys are free."""
    return get_args(annotation)[1] if get_origin(annotation) is Mapping else None


def is_closed_set(annotation: Any) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, enum.Enum)


def mentioned(annotation: Any) -> Iterator[Any]:
    yield annotation
    for argument in get_args(annotation):
        yield from mentioned(argument)
