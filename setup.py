"""Compile the kernels, and choose the dependencies. All else is in pyproject.toml."""

import contextlib
import io
import os
import re
import sys
import sysconfig
import tomllib
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

PACKAGE = Path("src/mazeway")
SUPPORT = PACKAGE / "kernels" / "support"
CHECKED = "MAZEWAY_CHECKED" in os.environ
"""Build with bounds checks and the sanitizers, for `make sanitize`."""
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if CHECKED else []
GENERATED = Path("build/cython-checked" if CHECKED else "build/cython")
FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
"""Such a Python has no limited API, so it gets a wheel of its own."""


def headers_of(source: Path) -> set[Path]:
    """Find all the headers that a file depends on: Cython does not follow `cython.cimports`."""
    found, unread = set(SUPPORT.glob("*.h")), [source]
    while unread:
        text = (file := unread.pop()).read_text("utf-8")
        named = [file.with_suffix(".pxd")]
        for module, names in re.findall(r"mazeway\.([\w.]+) c?import (\([^)]*|.*)", text):
            path = PACKAGE.joinpath(*module.split("."))
            named += [
                path.with_suffix(".pxd"),
                *(path / f"{n}.pxd" for n in re.findall(r"\w+", names)),
            ]
        unread += (new := {header for header in named if header.exists()} - found)
        found |= new
    return found


def extension(source: Path) -> Extension:
    # Contracted multiply-adds would round differently on Arm and x86-64.
    flags = [] if sys.platform == "win32" else ["-O3", "-g0", "-ffp-contract=off"]
    if CHECKED:
        flags += ["-O1", "-g1", "-fno-wrapv", "-fsanitize=float-cast-overflow", *SANITIZERS]
    return Extension(
        ".".join(source.with_suffix("").parts[1:]),
        [source.as_posix()],
        define_macros=[] if FREE_THREADED else [("Py_LIMITED_API", "0x030B0000")],
        py_limited_api=not FREE_THREADED,
        include_dirs=[SUPPORT.as_posix()],
        extra_compile_args=flags,
        extra_link_args=SANITIZERS,
        depends=[header.as_posix() for header in sorted(headers_of(source))],
    )


def drop_if_stale(source: Path) -> None:
    generated = GENERATED / source.with_suffix(".c")
    newest = max(file.stat().st_mtime for file in [*headers_of(source), Path(__file__)])
    if generated.exists() and generated.stat().st_mtime < newest:
        generated.unlink()


def translate() -> list[Extension]:
    """Turn the kernels into C. A "performance hint" means a hidden wait for the GIL: an error."""
    sources = [p for p in sorted(PACKAGE.rglob("*.py")) if "import cython" in p.read_text("utf-8")]
    for source in sources:
        drop_if_stale(source)
    messages = io.StringIO()
    try:
        with contextlib.redirect_stderr(messages):
            modules = cythonize(
                [extension(source) for source in sources],
                build_dir=GENERATED.as_posix(),
                include_path=["src"],
                quiet=True,
                compiler_directives={
                    "auto_pickle": False,
                    "boundscheck": CHECKED,
                    "cdivision": True,
                    "freethreading_compatible": True,
                    "infer_types": True,
                    "wraparound": False,
                },
            )
    finally:
        sys.stderr.write(messages.getvalue())
    if "performance hint" in messages.getvalue():
        for generated in GENERATED.rglob("*.c"):
            generated.unlink()
        sys.exit("a kernel takes the GIL where it should not: see the hints above")
    return modules


def dependencies() -> list[str]:
    """OpenCV has no wheel for free-threaded Python, and no requirement's marker can say so."""
    project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))
    required = project["dependency-groups"]["required"]
    return [each for each in required if not (FREE_THREADED and each.startswith("opencv"))]


setup(
    ext_modules=translate(),
    install_requires=dependencies(),
    options={
        "bdist_wheel": {} if FREE_THREADED else {"py_limited_api": "cp311"},
        "build_ext": {"parallel": os.cpu_count()},
    },
)
