"""Lengths of time as people write them: 90s, 15m, 1h, 1h30m, 2 days."""

import re
from datetime import timedelta

import click

from protocol.problems import quoted

_UNITS_S = {"w": 604_800, "d": 86_400, "h": 3_600, "m": 60, "s": 1}
_TERM = r"(\d{1,9}(?:\.\d{1,9})?) *(w(?:eeks?)?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?) *"
_LONGEST_S = 100 * 365 * _UNITS_S["d"]


def read_duration(text: str) -> timedelta:
    """Raises `ValueError`."""
    written = text.strip().lower()
    if not re.fullmatch(f"(?:{_TERM})+", written, re.ASCII):
        raise ValueError(f"{quoted(text)} is not a length of time such as 90s, 15m, 1h or 7d")
    seconds = sum(float(count) * _UNITS_S[unit[0]] for count, unit in re.findall(_TERM, written))
    if not 0 < seconds <= _LONGEST_S:
        raise ValueError(f"{quoted(text)} must be more than nothing, and at most 100 years")
    return timedelta(seconds=seconds)


def written_duration(seconds: float) -> str:
    """In its two largest units."""
    left = round(seconds)
    terms: list[str] = []
    for unit, size_s in list(_UNITS_S.items())[1:]:
        count, left = divmod(left, size_s)
        if count or terms:
            terms.append(f"{count}{unit}" if count else "")
    return "".join(terms[:2]) or "0s"


class DurationType(click.ParamType[timedelta]):
    name = "duration"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> timedelta:
        try:
            return read_duration(value)
        except ValueError as error:
            self.fail(str(error), param, ctx)
