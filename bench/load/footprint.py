"""The memory and the wake-ups of another process, with all its threads and subprocesses."""

import re
from pathlib import Path


def peak_mb(pid: int) -> float:
    """The most that each has had resident, added up."""
    return sum(_total(Path(f"/proc/{each}/status"), "VmHWM") for each in _family(pid)) * 1024 / 1e6


def allocated_mb(pid: int) -> list[float]:
    """Its own, and then each subprocess's. Mapped files are left out, since the system drops their pages at will."""
    statuses = (Path(f"/proc/{each}/status") for each in _family(pid))
    return [(_total(status, "RssAnon") + _total(status, "VmSwap")) * 1024 / 1e6 for status in statuses]


def context_switches(pid: int) -> int:
    """A thread that wakes at all makes one when it next sleeps."""
    threads = (status for each in _family(pid) for status in Path(f"/proc/{each}/task").glob("*/status"))
    return sum(_total(status, "ctxt_switches") for status in threads)


def _family(pid: int) -> list[int]:
    listings = Path(f"/proc/{pid}/task").glob("*/children")
    children = (int(child) for listing in listings for child in listing.read_text().split())
    return [pid, *(each for child in children for each in _family(child))]


def _total(status: Path, ending: str) -> int:
    return sum(map(int, re.findall(rf"{ending}:\s+(\d+)", status.read_text())))
