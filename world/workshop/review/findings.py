"""What a review says."""

import enum
from collections.abc import Iterable
from typing import Protocol

from attrs import frozen


class Severity(enum.StrEnum):
    FAULT = "fault"
    """Hardly ever on purpose."""
    NOTE = "note"
    """It may be on purpose."""


@frozen
class Finding:
    check: str
    """A stable identifier, listed in docs/review.md."""
    severity: Severity
    parts: tuple[str, ...]
    """A part of an include is `tag-or-name/part`."""
    measurement_m: float | None
    words: str


@frozen
class Floor:
    """A level surface with room to stand on it."""

    parts: tuple[str, ...]
    height_m: float
    area_m2: float
    is_reachable: bool
    """Whether a Settler can walk there from outside."""
    words: str
    """How it is reached, or what is in the way."""


@frozen
class Review:
    findings: tuple[Finding, ...]
    """Faults first."""
    floors: tuple[Floor, ...]
    """From the lowest up."""


class _Named(Protocol):
    name: str


def finding(
    check: str, is_fault: bool, parts: Iterable[_Named], measurement_m: float | None, words: str
) -> Finding:
    names = tuple(dict.fromkeys(part.name for part in parts))
    measured = None if measurement_m is None else round(float(measurement_m), 3) + 0.0
    return Finding(check, Severity.FAULT if is_fault else Severity.NOTE, names, measured, words)
