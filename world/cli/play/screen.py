"""Lines in and lines out, at a terminal or through pipes. Nothing is written that has not been made printable."""

import os
import shutil
import sys
import termios
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from types import ModuleType

import click
import trio

from world.cli.printing import printable

MOST_LINE_BYTES = 4096
_WIDEST = 100
_CLEAR_LINE = "\r\x1b[K"


class LineTooLong(Exception):
    """The whole of it has been read, and dropped."""


class Screen:
    def __init__(self, is_terminal: bool, readline: ModuleType | None = None) -> None:
        self.is_terminal = is_terminal
        self._readline = readline
        self._prompt: str | None = None

    def show(self, *lines: str, bold: bool = False) -> None:
        """At a terminal, news goes above the line that is being typed."""
        shown = [_encodable(printable(line)) for line in lines]
        if not self.is_terminal:
            click.echo("".join(f"{line}\n" for line in shown), nl=False)
            return
        width = min(_WIDEST, max(20, shutil.get_terminal_size().columns - 1))
        # Indented, so that a long line of chat cannot pass for a line of the client's.
        text = "".join(f"{textwrap.fill(line, width, subsequent_indent='  ')}\n" for line in shown)
        text = click.style(text, bold=True) if bold and not os.environ.get("NO_COLOR") else text
        if self._prompt is not None:
            typed = self._readline.get_line_buffer() if self._readline else ""
            # Until a key is pressed, some libraries still hold the line before.
            text = _CLEAR_LINE + text + self._prompt + ("" if typed.endswith("\n") else printable(typed))
        click.echo(text, nl=False)

    async def read(self, prompt: str = "> ") -> str:
        """Raises `EOFError` at the end. A pipe's lines are echoed, so that the output is a transcript."""
        if not self.is_terminal:
            line = await trio.to_thread.run_sync(_piped_line, abandon_on_cancel=True)
            if line.strip():
                self.show(prompt + line.strip())
            return line
        self._prompt = prompt
        try:
            return await trio.to_thread.run_sync(partial(_typed_line, prompt), abandon_on_cancel=True)
        except EOFError:
            click.echo()
            raise
        finally:
            self._prompt = None


@contextmanager
def open_screen() -> Iterator[Screen]:
    if not (os.isatty(0) and sys.stdout.isatty()):
        yield Screen(False)
        return
    try:
        # Importing it is what gives `input` its editing and history.
        import readline
    except ImportError:
        screen = Screen(True)
    else:
        screen = Screen(True, readline)
    modes = termios.tcgetattr(0)
    try:
        yield screen
    except BaseException:
        click.echo(_CLEAR_LINE, nl=False)
        raise
    finally:
        # A thread that is left waiting in `input` has the terminal's echo turned off.
        termios.tcsetattr(0, termios.TCSANOW, modes)


def _encodable(line: str) -> str:
    encoding = sys.stdout.encoding or "utf-8"
    return line.encode(encoding, "backslashreplace").decode(encoding)


def _typed_line(prompt: str) -> str:
    try:
        return input(prompt).encode(errors="replace").decode()
    except UnicodeDecodeError as error:
        return error.object.decode(errors="replace")


def _piped_line() -> str:
    # Not through `sys.stdin`, whose lock a thread that is left waiting would hold while Python exits.
    with open(0, "rb", buffering=0, closefd=False) as pipe:
        line = rest = pipe.readline(MOST_LINE_BYTES)
        while len(rest) == MOST_LINE_BYTES and not rest.endswith(b"\n"):
            rest = pipe.readline(MOST_LINE_BYTES)
    if not line:
        raise EOFError
    if rest is not line:
        raise LineTooLong
    return line.decode("utf-8-sig", errors="replace")
