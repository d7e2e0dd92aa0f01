"""The constructs that are read, what each may be given, and where it may stand."""

from collections.abc import Iterator, Sequence

from protocol.problems import choices, quoted
from world.dream.syntax import Statement
from world.text.decoding import Mistake

_ARGUMENTS = {
    "material": ("style", "colors"),
    "object": ("label",),
    "measure": ("kind", "axis", "meters"),
    "body": ("interaction", "radius", "height"),
    "rideable": ("at", "control"),
    "fragment": (),
    "joint": ("at", "rot_deg", "motion", "bone"),
    "part": ("shape", "material", "at", "size", "rot_deg", "taper", "motion"),
    "beam": ("shape", "material", "from", "to", "width", "depth", "taper"),
    "route": ("kind", "mode", "speed", "altitude"),
    "point": ("at", "wait"),
    "place": ("object", "route", "offset", "scale", "at", "heading_deg", "role", "parked"),
    "repeat": ("index", "count"),
    "let": ("value",),
}
_MOTIONS = {
    "swing": ("axis", "deg", "hz", "phase_deg"),
    "spin": ("axis", "deg_s"),
    "open": ("axis", "deg", "radius"),
}
_SHAPING = ("part", "beam", "joint")
_HOLDS = {
    "file": ("material", "object", "route", "place"),
    "object": ("measure", "body", "rideable", "fragment", *_SHAPING),
    "fragment": _SHAPING,
    "joint": _SHAPING,
    "route": ("point",),
}
_NAMELESS = ("measure", "body", "rideable", "point")


def check_grammar(statements: Sequence[Statement], within: str = "file") -> Iterator[Mistake]:
    """All that is not read, so that one run lists it."""
    allowed = (*_HOLDS[within], "repeat", "let") if within in _HOLDS else ()
    for each in statements:
        if each.kind not in _ARGUMENTS:
            yield Mistake(f"{quoted(each.kind)} is not supported; {choices(each.kind, allowed)}", each.line)
        elif each.kind not in allowed:
            where = "at the top of a file" if within == "file" else f"inside {quoted(within)}"
            yield Mistake(f"{quoted(each.kind)} cannot stand {where}", each.line)
        else:
            if not each.name and each.kind not in _NAMELESS:
                yield Mistake(f"{quoted(each.kind)} needs a name before its (", each.line)
            yield from _check_arguments(each, _ARGUMENTS[each.kind])
            yield from check_grammar(each.body, within if each.kind == "repeat" else each.kind)


def _check_arguments(statement: Statement, known: Sequence[str]) -> Iterator[Mistake]:
    for key, value in statement.arguments.items():
        if key not in known:
            words = f"the argument {quoted(key)} of {statement.kind} is not supported; {choices(key, known)}"
            yield Mistake(words, value.line)
        elif isinstance(value, Statement) and key == "motion":
            if value.kind in _MOTIONS:
                yield from _check_arguments(value, _MOTIONS[value.kind])
            else:
                words = f"the motion {quoted(value.kind)} is not supported; {choices(value.kind, _MOTIONS)}"
                yield Mistake(words, value.line)
