"""A feature's properties, read as OpenStreetMap's tags and as people really write them."""

import math
import re
from collections.abc import Callable, Mapping

from attrs import frozen

from protocol.limits import MAX_NAME_CHARS
from protocol.problems import quoted

Tags = Mapping[str, str]
"""Keys are in lower case. A property that says nothing is absent."""

_LONGEST_VALUE_CHARS = 256
_NOTHING = frozenset(["", "null", "none", "nan", "n/a", "na"])
_FOOT_M, _INCH_M = 0.3048, 0.0254
_UNITS_M = {
    **dict.fromkeys(["", "m", "meter", "meters", "metre", "metres"], 1.0),
    **dict.fromkeys(["ft", "foot", "feet", "'", "′", "’"], _FOOT_M),
    **dict.fromkeys(["in", "inch", "inches", '"', "″", "”", "''"], _INCH_M),
    "cm": 0.01,
    "mm": 0.001,
}
_NUMBER = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d{1,3})?"
_match_length = re.compile(rf"[~+]?\s*({_NUMBER})\s*([^\d\s.]*)\.?").fullmatch
_match_feet_and_inches = re.compile(
    rf"(\d+)\s*(?:['′’]|ft|feet)[\s-]*({_NUMBER})\s*(?:[\"″”]|''|in|inches)?"
).fullmatch
_match_thousands = re.compile(r"[1-9],\d{3}").fullmatch
_match_number = re.compile(_NUMBER).fullmatch


def read_tags(properties: object) -> Tags:
    if not isinstance(properties, dict):
        return {}
    # Some converters keep OpenStreetMap's tags one level down.
    nested = properties.get("tags")
    tags = {}
    for key, value in {**properties, **(nested if isinstance(nested, dict) else {})}.items():
        if isinstance(value, bool):
            value = "yes" if value else "no"
        if isinstance(value, str | int | float):
            text = str(value)[:_LONGEST_VALUE_CHARS].strip()
            if text.lower() not in _NOTHING:
                tags[key.strip().lower()] = text
    return tags


def word(tags: Tags, *keys: str) -> str:
    """The first of these tags that is present, in lower case; or nothing."""
    return next((tags[key].lower() for key in keys if key in tags), "")


def says(tags: Tags, key: str) -> bool:
    return word(tags, key) not in ("", "no")


def name_of(tags: Tags, otherwise: str) -> str:
    """The `name` tag, cut down to what a design may be called."""
    printable = "".join(char if char.isprintable() else " " for char in tags.get("name", ""))
    return " ".join(printable.split())[:MAX_NAME_CHARS].strip() or otherwise


def length_m(text: str) -> float | None:
    text = text.lower()
    if both := _match_feet_and_inches(text):
        return int(both[1]) * _FOOT_M + _decimal(both[2]) * _INCH_M
    found = _match_length(text)
    if not found or found[2] not in _UNITS_M:
        return None
    number, unit_m = found[1], _UNITS_M[found[2]]
    # Those who measure in feet write 1,250 for a thousand and more; to the rest a comma is a decimal point.
    if unit_m == _FOOT_M and _match_thousands(number):
        number = number.replace(",", "")
    return _decimal(number) * unit_m


def count(text: str) -> float | None:
    return _decimal(text) if _match_number(text) else None


@frozen
class Measure:
    """A tag that gives a length: `read` from its text, times `unit_m`."""

    key: str
    read: Callable[[str], float | None]
    unit_m: float = 1.0


def measure_m(tags: Tags, measures: tuple[Measure, ...], warn: Callable[[str], None]) -> float | None:
    """The length given by the first of `measures` that gives one. Of values such as `3;5`, the greatest."""
    for measure in measures:
        if text := tags.get(measure.key):
            values = [measure.read(part.strip()) for part in text.split(";")]
            found_m = max(value or 0.0 for value in values) * measure.unit_m
            if 0.01 <= found_m < math.inf:
                return found_m
            warn(f"its {measure.key} {quoted(text)} is not a positive figure, and was ignored")
    return None


def _decimal(number: str) -> float:
    return float(number.replace(",", "."))
