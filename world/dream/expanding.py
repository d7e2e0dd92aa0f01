"""Does the arithmetic, and writes out each `repeat`, within a fixed allowance of work."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence

from protocol.problems import quoted
from world.dream.constructs import Construct, Value, Word, meant, undefined
from world.dream.syntax import Expression, Row, Statement, Sum
from world.text.decoding import Mistake

MOST = {"statements": 16_000, "values": 200_000}
MAX_REPEATS = 512
MAX_NUMBER = 1e9

_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": operator.mod,
}


def expand(statements: Sequence[Statement]) -> Construct:
    """The file as one construct, with no `let` or `repeat` left in it. Raises `Mistake`."""
    return Construct("file", "", 1, {}, tuple(_Expansion().block(statements, {})))


class _Expansion:
    def __init__(self) -> None:
        self._left = dict(MOST)
        self._values: dict[str, Value | None] = {}
        self._repeats: list[Statement] = []

    def block(self, statements: Sequence[Statement], given: Mapping[str, Value]) -> list[Construct]:
        # One table, put back afterwards, so that finding a name costs the same at any depth.
        hidden = {name: self._values.get(name) for name in given}
        self._values.update(given)
        constructs: list[Construct] = []
        for each in statements:
            if each.kind == "let":
                let = self._construct(each)
                if let.name in hidden:
                    raise let.mistake("it has a value already")
                hidden[let.name], self._values[let.name] = self._values.get(let.name), self._let(let)
            elif each.kind == "repeat":
                constructs += self._repeat(each)
            else:
                self._spend("statements", each.line)
                constructs.append(self._construct(each, each.body))
        self._values.update(hidden)
        return constructs

    def _let(self, let: Construct) -> Value:
        value = meant(let.arguments["value"][0]) if "value" in let else None
        return let.number("value") if value is None or isinstance(value, Word | Construct) else value

    def _repeat(self, statement: Statement) -> Iterator[Construct]:
        repeat = self._construct(statement)
        index, count = repeat.word("index", default=""), repeat.number("count")
        if not (count.is_integer() and 0 <= count <= MAX_REPEATS):
            raise repeat.mistake(
                f"count is {count:g}, and must be a whole number up to {MAX_REPEATS}", "count"
            )
        self._repeats.append(statement)
        for number in range(int(count)):
            self._spend("values", statement.line)
            yield from self.block(statement.body, {index: float(number)})
        self._repeats.pop()

    def _construct(self, statement: Statement, body: Sequence[Statement] = ()) -> Construct:
        self._spend("values", statement.line)
        arguments = {key: (self._value(each), each.line) for key, each in statement.arguments.items()}
        inner = tuple(self.block(body, {})) if body else ()
        return Construct(statement.kind, statement.name, statement.line, arguments, inner)

    def _value(self, expression: Expression) -> Value:
        self._spend("values", expression.line)
        if isinstance(expression, Statement):
            return self._construct(expression)
        if isinstance(expression, Row):
            return tuple(self._value(each) for each in expression.entries)
        if isinstance(expression, Sum):
            total = self._number(expression.first)
            for sign, operand in expression.rest:
                try:
                    total = _bounded(_OPERATORS[sign](total, self._number(operand)), operand.line)
                except ZeroDivisionError:
                    raise Mistake("this divides by zero", operand.line) from None
            return total
        if expression.kind == "number":
            return _bounded(float(expression.text), expression.line)
        return (
            Word(expression.text, self._values.get(expression.text))
            if expression.kind == "name"
            else expression
        )

    def _number(self, expression: Expression) -> float:
        value = meant(self._value(expression))
        if isinstance(value, float):
            return value
        words = undefined(value) if isinstance(value, Word) else "arithmetic is done only on numbers"
        raise Mistake(words, expression.line)

    def _spend(self, what: str, line: int) -> None:
        self._left[what] -= 1
        if self._left[what] < 0:
            outermost = self._repeats[0] if self._repeats else None
            subject = f"repeat {quoted(outermost.name)}" if outermost else "this"
            words = f"{subject} takes the file past the limit of {MOST[what]:,} {what}"
            raise Mistake(words, outermost.line if outermost else line)


def _bounded(number: float, line: int) -> float:
    if abs(number) > MAX_NUMBER:
        raise Mistake(f"a number may be at most {MAX_NUMBER:,.0f}, and this is {number:g}", line)
    return number
