"""Where the design differs from what the text asked for."""

from collections.abc import Iterator

_MOST_LINES_NAMED = 8


class Notes:
    def __init__(self) -> None:
        self._lines: dict[str, set[int]] = {}

    def add(self, line: int, words: str) -> None:
        self._lines.setdefault(words, set()).add(line)

    def __iter__(self) -> Iterator[tuple[int, str]]:
        """Each once, at the first line that it is true of."""
        for (first, *others), words in sorted((sorted(lines), words) for words, lines in self._lines.items()):
            named = ", ".join(map(str, others[:_MOST_LINES_NAMED])) + ", …" * (
                len(others) > _MOST_LINES_NAMED
            )
            yield first, f"{words} (also on line{'s' * (len(others) > 1)} {named})" if others else words
