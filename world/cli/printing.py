"""Lines that quote a file or an author, whose text must neither break the line nor drive the terminal."""

import click


def printable(text: str) -> str:
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def say(line: str, *, err: bool = False) -> None:
    click.echo(printable(line), err=err)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
