"""Rows whose peer is imported only if it is installed."""

import importlib
import importlib.util
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from attrs import asdict, frozen

from bench.contest import Absent, Contest, Entry, Size


@frozen(kw_only=True)
class Sides:
    """A `Contest` without its heading."""

    operations: int
    ours: Callable[[], Iterable[Any]]
    theirs: Callable[[], Iterable[Any]]
    check: Callable[[list[Any], list[Any]], None]


def against(peer: str, module: str, size: Size, targets: Mapping[str, float | None]) -> Iterator[Entry]:
    """`targets` names the work of each row that the module's `sides(size)` yields, in order."""
    if importlib.util.find_spec(peer) is None:
        reason = f"{peer} is not installed; `make bench` installs the peers"
        if peer == "culverin" and sys.version_info < (3, 12):
            reason = "culverin, which is Jolt, needs Python 3.12 or later"
        for work, target in targets.items():
            yield Absent(work=work, peer=peer, target=target, reason=reason)
        return
    every = importlib.import_module(f"{__package__}.{module}").sides(size)
    for (work, target), sides in zip(targets.items(), every, strict=True):
        yield Contest(work=work, peer=peer, target=target, **asdict(sides, recurse=False))
