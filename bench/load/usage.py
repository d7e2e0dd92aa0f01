"""The processor time of another process."""

import ctypes
import os
import time
from contextlib import suppress
from pathlib import Path

_REAPED_CHILDREN = slice(13, 15)
"""Among the fields of `/proc/PID/stat` that follow the name."""


def processor_s(pid: int) -> float:
    """User and system time so far, of all its threads and subprocesses, living or ended."""
    # The process's own clock counts nanoseconds, where /proc counts hundredths of a second.
    clock = ctypes.c_int()
    if error := ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)):
        raise OSError(error, f"process {pid} has ended")
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    total_s = time.clock_gettime(clock.value) + sum(map(int, fields[_REAPED_CHILDREN])) / os.sysconf(
        "SC_CLK_TCK"
    )
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            total_s += sum(processor_s(int(child)) for child in listing.read_text().split())
    return total_s
