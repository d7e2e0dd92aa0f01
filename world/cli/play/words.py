"""Making sense of what is typed."""

import difflib
import re
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")

BEARINGS = {
    "n": "north",
    "ne": "northeast",
    "e": "east",
    "se": "southeast",
    "s": "south",
    "sw": "southwest",
    "w": "west",
    "nw": "northwest",
}
"""Clockwise."""
_DIRECTIONS = {
    **BEARINGS,
    **{bearing: bearing for bearing in BEARINGS.values()},
    **dict.fromkeys(("u", "up", "upstairs"), "up"),
    **dict.fromkeys(("d", "down", "downstairs"), "down"),
    **dict.fromkeys(("out", "outside", "outdoors"), "outside"),
    **dict.fromkeys(("in", "inside", "indoors"), "inside"),
}
_WAYS_TO_SAY = {
    "look": ("l", "look around"),
    "examine": ("x", "look at", "look in", "read", "inspect"),
    "go": ("walk", "enter", "climb", "visit"),
    "run": (),
    "stop": (),
    "take": ("get", "pick up", "grab"),
    "drop": ("put down", "put", "place"),
    "use": ("sign", "push", "pull", "press", "ring"),
    "open": ("unlock",),
    "close": ("shut", "lock"),
    "say": (),
    "shout": (),
    "tell": ("whisper",),
    "answer": (),
    "inventory": ("i", "inv"),
    "exits": (),
    "map": ("m", "rooms"),
    "help": ("h", "?"),
    "quit": ("q", "bye"),
}
_VERBS = {phrase: verb for verb, others in _WAYS_TO_SAY.items() for phrase in (verb, *others)}
_SMALL_WORDS = frozenset(("the", "a", "an", "my", "some", "to", "into", "at", "through"))
_ALIKE = 0.8


class Mistake(Exception):
    """One line for whoever is playing, after which the game goes on."""


def parse(line: str) -> tuple[str, str]:
    """A verb, and the rest as it was typed."""
    line = line.strip()
    if line[0] in "\"'":
        return "say", line[1:].removesuffix(line[0])
    if line.isdecimal():
        return "answer", line
    if direction_of(line):
        return "go", line
    if line.casefold() in ("leave", "exit"):
        return "go", "outside"
    for count in (2, 1):
        words = line.split(maxsplit=count)
        phrase = " ".join(words[:count]).casefold()
        if verb := _VERBS.get(phrase) or _VERBS.get(phrase.rstrip(".!")):
            return verb, "".join(words[count:])
    guess = "".join(f' Did you mean "{it}"?' for it in difflib.get_close_matches(phrase, _VERBS, 1, 0.7))
    raise Mistake(f'I do not know how to "{phrase[:40]}".' + (guess or ' Try "help".'))


def words_of(text: str) -> list[str]:
    """Without case, punctuation or articles."""
    words = re.findall(r"[^\W_]+", re.sub("['\u2019]", "", text.casefold()))
    return [word for word in words if word not in _SMALL_WORDS] or words


def direction_of(text: str) -> str | None:
    return _DIRECTIONS.get("".join(words_of(text)))


def cut(text: str, *joints: str) -> tuple[str, str]:
    """`key on the table` is `key` and `the table`. With no joint, the second is empty."""
    before, *after = re.split(rf"\s+(?:{'|'.join(joints)})\s+", text, maxsplit=1, flags=re.IGNORECASE)
    return before, "".join(after)


def choose(typed: str, named: Iterable[tuple[str, T]]) -> T | None:
    """By the whole name, then some of its words, their beginnings, or a near miss. Of namesakes, the first."""
    wanted, options = words_of(typed), [(words_of(name), name, it) for name, it in named]
    tests: tuple[Callable[[list[str]], bool], ...] = (
        lambda words: "".join(words) == "".join(wanted),
        lambda words: set(wanted) <= set(words),
        lambda words: all(any(word.startswith(part) for word in words) for part in wanted),
        lambda words: all(difflib.get_close_matches(part, words, 1, _ALIKE) for part in wanted),
    )
    for fits in tests if wanted else ():
        found: dict[str, tuple[str, T]] = {}
        for words, name, it in options:
            if fits(words) and all(it != other for _, other in found.values()):
                found.setdefault("".join(words), (name, it))
        if len(found) > 1:
            raise Mistake(f"Which do you mean: {listed([name for name, _ in found.values()], 'or')}?")
        for _, it in found.values():
            return it
    return None


def listed(names: list[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
