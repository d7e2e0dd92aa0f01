"""Compiles the kernels and bundles the browser client.

STILLWORLD_CHECKED=1 adds Cython's bounds checks, which cover arrays but not pointers. STILLWORLD_SANITIZED=1 adds
the compiler's checks too, which do; `make fuzz` shows how to load such kernels.
"""

import multiprocessing
import os
import shutil
import subprocess
from pathlib import Path

import numpy
from Cython.Build import cythonize
from setuptools import Command, Extension, setup
from setuptools.command.build import build

SANITIZED = os.environ.get("STILLWORLD_SANITIZED") == "1"
CHECKED = SANITIZED or os.environ.get("STILLWORLD_CHECKED") == "1"

# Fused multiply-add would make the same inputs give different worlds on different processors.
# -g1 keeps only line tables, from which a profiler names the lines of a .pyx. It changes no instruction.
COMPILER_FLAGS = ["-O3", "-ffp-contract=off", "-fno-math-errno", "-g1", "-Wno-unused-function"]
# Python's own flags have -fwrapv, which would hide a signed overflow.
SANITIZER_FLAGS = [
    "-fsanitize=address,undefined,float-cast-overflow",
    "-fno-sanitize-recover=all",
    "-fno-wrapv",
    "-O1",
    "-g1",
    "-Wno-maybe-uninitialized",
]
EXTRA_FLAGS = SANITIZER_FLAGS if SANITIZED else []

WEB = Path("world/web")
# Cython's own code, such as its memoryviews, which takes longer to compile than most kernels. They share one copy.
SHARED = "world._cython_shared"


def extension(name, *sources):
    return Extension(
        name,
        list(sources),
        extra_compile_args=COMPILER_FLAGS + EXTRA_FLAGS,
        extra_link_args=EXTRA_FLAGS,
        include_dirs=[numpy.get_include()],
        define_macros=[("NPY_NO_DEPRECATED_API", "NPY_2_0_API_VERSION")],
    )


def kernels():
    """The longest first, so that no processor is left compiling alone at the end."""
    sources = sorted(Path("world").glob("_*.pyx"), key=lambda source: (-source.stat().st_size, source))
    return [extension(f"world.{source.stem}", source.as_posix()) for source in sources]


class BuildWeb(Command):
    """Without Node.js the server is built all the same, and its front page says what is missing."""

    editable_mode = False

    def initialize_options(self):
        self.build_lib = None

    def finalize_options(self):
        self.set_undefined_options("build_py", ("build_lib", "build_lib"))

    def run(self):
        npm = shutil.which("npm")
        if npm is None:
            self.warn("npm was not found, so there will be no browser client")
            return
        installed = WEB / "node_modules/.package-lock.json"
        if not installed.exists() or installed.stat().st_mtime < (WEB / "package-lock.json").stat().st_mtime:
            subprocess.run([npm, "ci", "--omit=dev", "--ignore-scripts"], cwd=WEB, check=True)
        static = Path("" if self.editable_mode else self.build_lib, WEB, "static").resolve()
        subprocess.run([npm, "run", "--silent", "build", "--", static], cwd=WEB, check=True)


class Build(build):
    sub_commands = (*build.sub_commands, ("build_web", None))


setup(
    cmdclass={"build": Build, "build_web": BuildWeb},
    ext_modules=cythonize(
        [extension(SHARED), *kernels()],
        shared_utility_qualified_name=SHARED,
        # C that is written for one NumPy may not compile against another, such as that of the benchmarks' Python.
        build_dir=f"build/{'checked' if CHECKED else 'cython'}/numpy-{numpy.__version__}",
        # Where processes are spawned and not forked, each would run this file again.
        nthreads=os.cpu_count() if multiprocessing.get_start_method() == "fork" else 0,
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "cpow": True,
            # Plain C methods are quicker to call, and the .pyi files carry the signatures.
            "binding": False,
            # A class that is sent to another process has a `__reduce__` of its own.
            "auto_pickle": False,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
