"""`STILLWORLD_TRIALS=2`, or more, adds the seeds and sizes that only repeat what a quicker case checks."""

import os

import pytest

IS_THOROUGH = float(os.environ.get("STILLWORLD_TRIALS", "1")) > 1
on_request = pytest.mark.skipif(not IS_THOROUGH, reason="takes seconds; set STILLWORLD_TRIALS=2")


def usually(quick, *, thorough):
    return thorough if IS_THOROUGH else quick
