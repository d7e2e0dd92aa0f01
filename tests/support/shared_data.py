"""Other people's data, which lies beside the checkout when it is there at all."""

from pathlib import Path

import pytest

from bench.scenes.edinburgh import BUILDINGS
from bench.scenes.old_town import STREETS

SHARED = Path(__file__).resolve().parents[3] / "shared"


def shared_file(relative_path):
    """A path under `../shared`. Skips the calling test where it is absent."""
    path = SHARED / relative_path
    if not path.exists():
        pytest.skip(f"../shared/{relative_path} is not here")
    return path


def edinburgh_files():
    """The buildings and the streets of the benchmarks' scene."""
    return [shared_file(path.relative_to(SHARED)) for path in (BUILDINGS, STREETS)]
