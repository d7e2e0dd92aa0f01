"""Does the arithmetic, and writes out each `repeat`, within a fixed allowance of work."""

import operator
from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence

from protocol.problems import quoted
from world.dream.constructs import Construct, Value, Word, meant, undefined
from world.dream.syntax import Expression, Row, Statement, Sum
from world.text.decoding import Mistake

MAX_STEPS = 200_000
MAX_REPEATS = 512
MAX_NUMBER = 1e9

_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": operator.mod,
}
_Scope = ChainMap[str, Value]


def expand(statements: Sequence[Statement]) -> Construct:
    """The file as one construct, with no `let` or `repeat` left in it. Raises `Mistake`."""
    return Construct("file", "", 1, {}, tuple(_Expansion().block(statements, ChainMap())))


class _Expansion:
    def __init__(self) -> None:
        self._steps = 0
        self._repeats: list[Statement] = []

    def block(self, statements: Sequence[Statement], outer: _Scope) -> Iterator[Construct]:
        scope = outer.new_child()
        for each in statements:
            if each.kind == "let":
                scope[each.name] = self._let(self._construct(each, scope), scope)
            elif each.kind == "repeat":
                yield from self._repeat(each, scope)
            else:
                yield self._construct(each, scope, each.body)

    def _let(self, let: Construct, scope: _Scope) -> Value:
        if let.name in scope.maps[0]:
            raise let.mistake("it has a value already")
        value = meant(let.arguments["value"][0]) if "value" in let else None
        return let.number("value") if value is None or isinstance(value, Word | Construct) else value

    def _repeat(self, statement: Statement, scope: _Scope) -> Iterator[Construct]:
        repeat = self._construct(statement, scope)
        index, count = repeat.word("index", default=""), repeat.number("count")
        if not (count.is_integer() and 0 <= count <= MAX_REPEATS):
            raise repeat.mistake(
                f"count is {count:g}, and must be a whole number up to {MAX_REPEATS}", "count"
            )
        self._repeats.append(statement)
        for number in range(int(count)):
            self._spend(statement.line)
            yield from self.block(statement.body, scope.new_child({index: float(number)}))
        self._repeats.pop()

    def _construct(self, statement: Statement, scope: _Scope, body: Sequence[Statement] = ()) -> Construct:
        self._spend(statement.line)
        arguments = {key: (self._value(each, scope), each.line) for key, each in statement.arguments.items()}
        inner = tuple(self.block(body, scope)) if body else ()
        return Construct(statement.kind, statement.name, statement.line, arguments, inner)

    def _value(self, expression: Expression, scope: _Scope) -> Value:
        self._spend(expression.line)
        if isinstance(expression, Statement):
            return self._construct(expression, scope)
        if isinstance(expression, Row):
            return tuple(self._value(each, scope) for each in expression.entries)
        if isinstance(expression, Sum):
            total = self._number(expression.first, scope)
            for sign, operand in expression.rest:
                try:
                    total = _bounded(_OPERATORS[sign](total, self._number(operand, scope)), operand.line)
                except ZeroDivisionError:
                    raise Mistake("this divides by zero", operand.line) from None
            return total
        if expression.kind == "number":
            return _bounded(float(expression.text), expression.line)
        return Word(expression.text, scope.get(expression.text)) if expression.kind == "name" else expression

    def _number(self, expression: Expression, scope: _Scope) -> float:
        value = meant(self._value(expression, scope))
        if isinstance(value, float):
            return value
        words = undefined(value) if isinstance(value, Word) else "arithmetic is done only on numbers"
        raise Mistake(words, expression.line)

    def _spend(self, line: int) -> None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            outermost = self._repeats[0] if self._repeats else None
            subject = f"repeat {quoted(outermost.name)}" if outermost else "this"
            words = f"{subject} takes the file past the limit of {MAX_STEPS:,} statements and values"
            raise Mistake(words, outermost.line if outermost else line)


def _bounded(number: float, line: int) -> float:
    if abs(number) > MAX_NUMBER:
        raise Mistake(f"a number may be at most {MAX_NUMBER:,.0f}, and this is {number:g}", line)
    return number
