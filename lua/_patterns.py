"""Reads Lua patterns, to bound what matching one could cost before Lua's own matcher is trusted with it."""

import re
import string
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(
    rb"""(?P<position>\(\)) | (?P<open>\() | (?P<close>\)) | (?P<end>\$\Z)
    | %b(?P<balance>..) | %f(?P<frontier>\[\^?+(?:%.|[^%])(?:%.|[^%\]])*+\]) | %(?P<again>\d)
    | (?P<single>\[\^?+(?:%.|[^%])(?:%.|[^%\]])*+\] | %[^bf] | [^%\[]) (?P<repeat>[*+?-]?)""",
    re.VERBOSE | re.DOTALL,
)
_SET_MEMBER = re.compile(rb"%(.)|(.)-(.)|(.)", re.DOTALL)
_EVERY_BYTE = frozenset(range(256))
_CLASSES = {
    letter.encode(): frozenset(members.encode())
    for letter, members in {
        "a": string.ascii_letters,
        "c": "".join(map(chr, [*range(32), 127])),
        "d": string.digits,
        "g": "".join(map(chr, range(33, 127))),
        "l": string.ascii_lowercase,
        "p": string.punctuation,
        "s": string.whitespace,
        "u": string.ascii_uppercase,
        "w": string.ascii_letters + string.digits,
        "x": string.hexdigits,
        "z": "\0",
    }.items()
}
_CLASSES |= {letter.upper(): _EVERY_BYTE - members for letter, members in _CLASSES.items()}
_TOO_MANY_STEPS = 1e18
# Finding a run's length costs a pass over the subject, so only this many are measured.
_MEASURED_BYTES = 1 << 20


class Item(NamedTuple):
    kind: bytes
    text: bytes
    repeat: bytes


@lru_cache(maxsize=64)
def parse(pattern: bytes) -> tuple[Item, ...]:
    """`pattern` has no anchor. Lua minds a mistake only on reaching it, so one ends the list as an item."""
    items = []
    at = 0
    while at < len(pattern):
        token = _TOKEN.match(pattern, at)
        if token is None:
            items.append(Item(b"malformed", pattern[at:], b""))
            break
        kind = "single" if token["single"] else str(token.lastgroup)
        items.append(Item(kind.encode(), token[kind], token["repeat"] or b""))
        at = token.end()
    return tuple(items)


def matching_steps(pattern: bytes, anchored: bool, subject: bytes) -> float:
    """At least as many steps as Lua's matcher takes over every starting place in `subject`."""
    length = len(subject)
    measurable = _MEASURED_BYTES
    steps, can_fail, last_runs, ending = 1.0, False, 0.0, 0.0
    for kind, text, repeat in reversed(parse(pattern)):
        cost = 1 + len(text) // 4
        fallible = kind not in (b"open", b"close", b"position") and repeat not in (b"*", b"-", b"?")
        if fallible and not can_fail:
            # The items after this one are reached once a match, however much backtracking comes first.
            steps, ending = 0.0, steps
        if kind in (b"balance", b"again"):
            steps += length
        elif repeat in (b"*", b"+", b"-") and not can_fail:
            # Nothing after it can fail, so it is never retried, and what it reads is not read again.
            last_runs += length * cost
            steps += cost
        elif repeat in (b"*", b"+", b"-"):
            measurable -= length + 8192
            run = _longest_run(text, subject) if measurable > 0 else length
            steps = (run + 1) * (steps + cost)
        else:
            steps = (2 * steps if repeat == b"?" and can_fail else steps) + cost
        if steps > _TOO_MANY_STEPS:
            return _TOO_MANY_STEPS
        can_fail |= fallible
    return (steps + ending) * (1 if anchored else length + 1) + last_runs


def _longest_run(single: bytes, subject: bytes) -> int:
    """A bound, within a factor of two, on how many bytes in a row `single` matches."""
    marked = subject.translate(_marks(single))
    run = 1
    while b"\1" * run in marked:
        run *= 2
        if run > 256:
            return len(subject)
    return run - 1


@lru_cache(maxsize=256)
def _marks(single: bytes) -> bytes:
    members = _members(single)
    return bytes(byte in members for byte in range(256))


def _members(single: bytes) -> frozenset[int]:
    if single == b".":
        return _EVERY_BYTE
    if not single.startswith(b"["):
        return _CLASSES.get(single[1:]) or frozenset(single[-1:])
    negated = single.startswith(b"[^")
    inside = single[1 + negated : -1]
    # Lua reads a range that ends in "%" one way to find the set's end, and another way to match.
    if b"-%" in inside:
        return _EVERY_BYTE
    members: set[int] = set()
    for escaped, first, last, plain in _SET_MEMBER.findall(inside):
        members.update(range(first[0], last[0] + 1) if first else _CLASSES.get(escaped) or escaped or plain)
    return _EVERY_BYTE - members if negated else frozenset(members)
