"""`make fuzz` proves nothing unless it has loaded the kernels that it built."""

import importlib
import os
from pathlib import Path

import pytest

SOURCES = sorted((Path(__file__).resolve().parents[2] / "world").glob("_*.pyx"))


@pytest.mark.skipif(os.environ.get("STILLWORLD_SANITIZED") != "1", reason="only for make fuzz")
def test_every_kernel_has_the_compiler_s_checks_and_cython_s():
    loaded = [Path(importlib.import_module(f"world.{each.stem}").__file__).read_bytes() for each in SOURCES]
    assert loaded and all(b"__asan_init" in each for each in loaded)
    assert any(b"__ubsan_handle" in each for each in loaded)
    assert any(b"Out of bounds on buffer access" in each for each in loaded)
