"""Where our side of a benchmark spends its time, as py-spy samples it."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from attrs import frozen

from bench import profiled
from bench.contest import Size
from bench.flame import Stack

_ROOT = Path(__file__).resolve().parents[1]
_REFUSED = re.compile(r"permission denied|operation not permitted|requires root|EPERM", re.IGNORECASE)
_LAST_WORDS_CHARS = 2_000


class CannotProfile(Exception):
    pass


@frozen
class Profile:
    stacks: Counter[Stack]
    problems: Sequence[str]
    """Rows that were missing or wrong."""

    def dearest(self, count: int) -> list[tuple[str, float]]:
        """Functions by their own share of the samples, leaving out what they call."""
        own = Counter[str]()
        for stack, samples in self.stacks.items():
            own[re.sub(r":\d+\)$", ")", stack[-1])] += samples
        return [(function, samples / own.total()) for function, samples in own.most_common(count)]

    def folded(self) -> str:
        """As speedscope and flamegraph.pl read it."""
        lines = (";".join(frame.replace(";", ",") for frame in stack) for stack in self.stacks)
        return "".join(f"{line} {count}\n" for line, count in zip(lines, self.stacks.values(), strict=True))


def record(name: str, size: Size) -> Profile:
    spy = shutil.which("py-spy", path=sysconfig.get_path("scripts")) or shutil.which("py-spy")
    if spy is None:
        raise CannotProfile("py-spy is not installed; `make bench ARGS=--profile` installs it")
    with TemporaryDirectory() as directory:
        samples, report = Path(directory, "samples"), Path(directory, "report")
        command = [spy, "record", "--subprocesses", "--full-filenames", "--format=raw", f"--output={samples}"]
        # py-spy cannot unwind native frames on macOS.
        command += ["--native"] * (sys.platform != "darwin")
        command += ["--", sys.executable, "-m", profiled.__name__, name, size.value, str(report)]
        said = subprocess.run(command, cwd=_ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
        if not (samples.exists() and report.exists()):
            raise CannotProfile(_why_not(said.decode(errors="replace")))
        ran = json.loads(report.read_text())
        lines = samples.read_text(errors="replace").splitlines()
    return Profile(our_stacks(lines, ran["works"]), ran["problems"])


def our_stacks(lines: Iterable[str], works: Sequence[str]) -> Counter[Stack]:
    """Our side of each contest, and the servers. With neither, any other time in the world's code.

    That leaves out imports, peers and generators of load, and where it can, the building of scenes.
    """
    ours, others = Counter[Stack](), Counter[Stack]()
    for line in lines:
        text, _, count = line.rpartition(" ")
        if "<frozen importlib" in text:
            continue
        process, *frames = text.rpartition(";process ")[2].split(";")
        inner = tuple(_tidied(each) for each in frames if not each.startswith("0x"))
        if (row := _first(inner, profiled.ROW_FRAME)) is not None:
            number = int(inner[row].split()[0].removeprefix(profiled.ROW_FRAME))
            ours[works[number], *inner[row + 1 :]] += int(count)
        elif "stillworld serve" in process:
            ours["stillworld serve", *inner] += int(count)
        elif (entry := _first(inner, "(world/")) is not None:
            others[inner[max(entry - 1, 0) :]] += int(count)
    return ours or others


def kernels_without_lines() -> list[str]:
    """Those built before `setup.py` asked for line tables."""
    kernels = (_ROOT / "world").glob(f"*{sysconfig.get_config_var('EXT_SUFFIX')}")
    return sorted(each.name.partition(".")[0] for each in kernels if b"debug_line" not in each.read_bytes())


def _first(frames: Stack, text: str) -> int | None:
    return next((number for number, frame in enumerate(frames) if text in frame), None)


def _tidied(frame: str) -> str:
    function, _, place = frame.partition(" (")
    if function.startswith(("__Pyx_", "__pyx_tp_")):
        # Cython's own helpers come from no line of ours, and py-spy names the nearest.
        return function
    place = place.removeprefix(f"{_ROOT}/")
    if place.startswith("/"):
        package = re.search(r"/(?:site-packages|lib/python3[^/]*)/(?!site-packages)(.*)", place)
        place = package[1] if package else place.rpartition("/")[2]
    return f"{function} ({place}" if place else function


def _why_not(said: str) -> str:
    if "Traceback" not in said and _REFUSED.search(said):
        return (
            "this system does not permit ptrace, with which py-spy reads another process. In Docker, add "
            "`--cap-add SYS_PTRACE`; on Linux, kernel.yama.ptrace_scope must be 0 or 1; on macOS, use sudo"
        )
    return f"the profile failed: {said[-_LAST_WORDS_CHARS:].strip()}"
