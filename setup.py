"""Compiles the kernels. STILLWORLD_CHECKED=1 builds them with bounds checks."""

import os
from pathlib import Path

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = os.environ.get("STILLWORLD_CHECKED") == "1"

# Fused multiply-add would make the same inputs give different worlds on different processors.
COMPILER_FLAGS = ["-O3", "-ffp-contract=off", "-fno-math-errno", "-g0", "-Wno-unused-function"]

setup(
    ext_modules=cythonize(
        [
            Extension(
                f"world.{source.stem}",
                [source.as_posix()],
                extra_compile_args=COMPILER_FLAGS,
                include_dirs=[numpy.get_include()],
                define_macros=[("NPY_NO_DEPRECATED_API", "NPY_2_0_API_VERSION")],
            )
            for source in sorted(Path("world").glob("_*.pyx"))
        ],
        build_dir="build/checked" if CHECKED else "build/cython",
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "cpow": True,
            # Plain C methods are quicker to call, and the .pyi files carry the signatures.
            "binding": False,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
