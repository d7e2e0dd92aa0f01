"""Runs as JSON: writing one, reading it back, and merging several."""

import json
import math
import re
from collections.abc import Sequence
from pathlib import Path

import cattrs

from bench.rows import Row, Run, Status

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_CONVERTER = cattrs.Converter()


class Unusable(Exception):
    """The message names the file and what is wrong with it."""


@_CONVERTER.register_structure_hook
def _text(value: object, kind: type[str]) -> str:
    if not isinstance(value, str):
        raise TypeError
    return kind(_CONTROLS.sub("�", value))


@_CONVERTER.register_structure_hook
def _figure(value: object, _: type) -> float:
    if not isinstance(value, int | float) or not math.isfinite(value):
        raise TypeError
    return float(value)


def as_json(run: Run, **more: object) -> str:
    """In ASCII, which no shell's redirection can spoil."""
    return json.dumps(_CONVERTER.unstructure(run) | _CONVERTER.unstructure(more), indent=2)


def read(path: Path) -> Run:
    try:
        found = json.loads(path.read_bytes())
        if isinstance(found, dict):
            return _CONVERTER.structure(found, Run)
        problem = "it is not an object"
    except OSError as error:
        raise Unusable(f"{path} cannot be read: {error.strerror}") from error
    except cattrs.BaseValidationError as error:
        problem = cattrs.transform_error(error)[0]
    except (ValueError, RecursionError) as error:
        problem = f"it is not JSON ({error})"
    raise Unusable(f"{path} is not what `python -m bench --json` prints: {problem}")


def merged(runs: Sequence[Run]) -> Run:
    """A later run's row replaces an earlier one's, unless it is missing."""
    if len({run.size for run in runs}) > 1:
        raise Unusable("a run at the tiny size cannot be merged with one at the full size")
    benchmarks: dict[str, dict[object, Row]] = {}
    for row in (row for run in runs for row in run.rows):
        kept = benchmarks.setdefault(row.benchmark, {})
        if row.status is Status.MISSING and (row.identity in kept or (kept and row.work is None)):
            continue
        for key, earlier in list(kept.items()):
            if earlier.work is None:
                del kept[key]
        kept[row.identity] = row
    rows = [row for kept in benchmarks.values() for row in kept.values()]
    return Run("; ".join(dict.fromkeys(run.machine for run in runs)), runs[0].size, rows)
