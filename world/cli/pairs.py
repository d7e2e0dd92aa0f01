"""A flag that takes two numbers, such as a place."""

import click

from protocol.problems import quoted

Pair = tuple[float, float]


class PairType(click.ParamType[Pair]):
    """Two numbers with a comma between them, each with a name and a limit either side of zero."""

    def __init__(self, name: str, **limits: float) -> None:
        self.name = name
        self._limits = limits

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> Pair:
        try:
            first, second = map(float, value.replace("−", "-").split(","))
        except ValueError:
            self.fail(f"{quoted(value)} is not two numbers written {self.name}", param, ctx)
        for number, (what, limit) in zip((first, second), self._limits.items(), strict=True):
            if not abs(number) <= limit:
                self.fail(f"{what} is {number:.10g}, and must be from -{limit:g} to {limit:g}", param, ctx)
        return first, second
