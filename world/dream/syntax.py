"""Dream text as it is written: statements, with arguments whose arithmetic is still to be done."""

import re
from collections.abc import Iterator
from itertools import tee
from typing import TypeAlias

from attrs import frozen

from protocol.problems import quoted
from world.text.decoding import Mistake, without_fence

MAX_TOKENS = 100_000
MAX_DEPTH = 32
MAX_WORD_CHARS = 256
VERSION = "2"

_TOKEN = re.compile(
    r"""(?P<gap>\s++|//.*+|/\*(?s:.*?)\*/)
    |(?P<number>(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?)
    |(?P<name>[A-Za-z_][A-Za-z0-9_]*+)
    |(?P<text>"(?:[^"\\\n]++|\\.)*+")
    |(?P<colour>\#[0-9A-Za-z]++)
    |(?P<mark>(?!/\*)[-+*/%=,;()\[\]{}])
    |(?P<stray>.)""",
    re.VERBOSE,
)
_STRAYS = {
    '"': "this text has no closing quote",
    "/": "this comment has no closing */",
    "#": "# begins a colour, such as #8a5a2b; a comment begins with //",
    **dict.fromkeys("'“”‘’", 'text goes between straight double quotes, as in "River"'),
}
_match_heading = re.compile(r"(?:\s++|//.*+|/\*(?s:.*?)\*/)*+dream\s++[0-9]").match


@frozen
class Token:
    kind: str
    text: str
    line: int


@frozen
class Sum:
    """Terms or factors, each after its operator, taken from the left."""

    first: "Expression"
    rest: tuple[tuple[str, "Expression"], ...]
    line: int


@frozen
class Row:
    entries: tuple["Expression", ...]
    line: int


@frozen
class Statement:
    """`kind name(arguments){body}`. A motion, which is an argument's value, has this form too."""

    kind: str
    name: str
    arguments: dict[str, "Expression"]
    body: tuple["Statement", ...]
    line: int


Expression: TypeAlias = Token | Sum | Row | Statement


def looks_like_dream(text: str) -> bool:
    return bool(_match_heading(without_fence(text)))


def parse(text: str) -> tuple[Statement, ...]:
    """Raises `Mistake`."""
    return _Parser(without_fence(text)).file()


def _tokens(text: str) -> Iterator[Token]:
    line = last_line = 1
    for count, found in enumerate(_TOKEN.finditer(text)):
        if count == MAX_TOKENS:
            raise Mistake(f"the file is over the limit of {MAX_TOKENS:,} words, marks and gaps", line)
        if found.lastgroup == "stray":
            raise Mistake(_STRAYS.get(found[0], f"{quoted(found[0])} has no meaning in Dream text"), line)
        if found.lastgroup == "gap":
            line += found[0].count("\n")
        elif len(found[0]) > MAX_WORD_CHARS:
            raise Mistake(f"{quoted(found[0])} is over the limit of {MAX_WORD_CHARS} characters", line)
        else:
            yield Token(found.lastgroup or "", found[0], last_line := line)
    while True:
        yield Token("end", "", last_line)


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens = _tokens(text)
        self._last = self._next = next(self._tokens)

    def file(self) -> tuple[Statement, ...]:
        if not self._takes("dream"):
            raise Mistake(f"Dream text begins with `dream {VERSION};`", self._next.line)
        if (version := self._take()).text != VERSION:
            raise Mistake(f"only dream {VERSION} is read, not {quoted(version.text)}", version.line)
        self._require(";")
        statements = []
        while self._next.kind != "end":
            statements.append(self._statement(0))
        return tuple(statements)

    def _statement(self, depth: int) -> Statement:
        self._require_room(depth)
        kind = self._name("a statement")
        name = self._take().text if self._next.kind == "name" else ""
        if self._next.text != "(":
            raise self._expected(f"( after {quoted(f'{kind.text} {name}'.strip())}")
        arguments, body = self._arguments(depth), []
        if self._takes("{"):
            while not self._takes("}"):
                if self._next.kind == "end":
                    raise Mistake(f"the {{ of {quoted(kind.text)} is never closed", kind.line)
                body.append(self._statement(depth + 1))
            self._takes(";")
        else:
            self._require(";")
        return Statement(kind.text, name, arguments, tuple(body), kind.line)

    def _arguments(self, depth: int) -> dict[str, Expression]:
        self._require("(")
        arguments: dict[str, Expression] = {}
        for _ in self._entries(")"):
            key = self._name("an argument's name")
            if key.text in arguments:
                raise Mistake(f"{quoted(key.text)} is given twice", key.line)
            self._require("=")
            arguments[key.text] = self._sum(depth + 1)
        return arguments

    def _entries(self, closing: str) -> Iterator[None]:
        while not self._takes(closing):
            yield
            if self._next.text != closing and not self._takes(","):
                raise self._expected(f"a comma or {closing}")

    def _sum(self, depth: int, operators: tuple[str, ...] = ("+", "-")) -> Expression:
        def operand() -> Expression:
            return self._sum(depth, ("*", "/", "%")) if "+" in operators else self._value(depth)

        first, rest = operand(), []
        while self._next.text in operators:
            rest.append((self._take().text, operand()))
        return Sum(first, tuple(rest), first.line) if rest else first

    def _value(self, depth: int) -> Expression:
        self._require_room(depth)
        token = self._next
        if self._takes("-") or self._takes("+"):
            return Sum(Token("number", "0", token.line), ((token.text, self._value(depth + 1)),), token.line)
        if self._takes("("):
            inner = self._sum(depth + 1)
            self._require(")")
            return inner
        if self._takes("["):
            return Row(tuple(self._sum(depth + 1) for _ in self._entries("]")), token.line)
        if token.kind in ("mark", "end"):
            raise self._expected("a value")
        self._take()
        if token.kind == "name" and self._next.text == "(":
            if self._is_function():
                raise Mistake(f"the function {quoted(token.text)} is not supported", token.line)
            return Statement(token.text, "", self._arguments(depth), (), token.line)
        return token

    def _is_function(self) -> bool:
        """Whether the bracket that comes next holds a value, as in sin(x), and not named arguments."""
        self._tokens, ahead = tee(self._tokens)
        return next(ahead).text != ")" and next(ahead).text != "="

    def _name(self, what: str) -> Token:
        if self._next.kind != "name":
            raise self._expected(what)
        return self._take()

    def _take(self) -> Token:
        self._last, self._next = self._next, next(self._tokens)
        return self._last

    def _takes(self, text: str) -> bool:
        return self._next.text == text and bool(self._take())

    def _require(self, mark: str) -> None:
        if not self._takes(mark):
            raise self._expected(mark, self._last.line)

    def _require_room(self, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise Mistake(f"this is nested more than {MAX_DEPTH} deep", self._next.line)

    def _expected(self, what: str, line: int | None = None) -> Mistake:
        found = quoted(self._next.text) if self._next.text else "the end of the file"
        return Mistake(f"expected {what} before {found}", line or self._next.line)
