"""Compile the kernels. All else is in pyproject.toml."""

import os
import re
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

PACKAGE = Path("src/mazeway")
SUPPORT = PACKAGE / "kernels" / "support"
CHECKED = "MAZEWAY_CHECKED" in os.environ
"""Build with bounds checks and the sanitizers, for `make sanitize`."""
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if CHECKED else []
GENERATED = Path("build/cython-checked" if CHECKED else "build/cython")
FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
"""Such a Python has no limited API, so it gets a wheel of its own."""
CORES = min(os.cpu_count() or 1, 8)

# `wraparound` stays on. Without it, a tuple's item -1 is a stray read on a free-threaded Python.
DIRECTIVES = {
    "auto_pickle": False,
    "binding": False,  # builds a tenth quicker; the two files that wrap Python functions turn it on
    "boundscheck": CHECKED,
    "cdivision": True,
    "emit_code_comments": CHECKED,
    "freethreading_compatible": True,
    "infer_types": True,
}
# Cython's own `nthreads` works only where Python forks. Collecting garbage seldom saves a fifth.
TRANSLATE = f"""
import gc, sys
gc.set_threshold(1_000_000)
from Cython.Build import cythonize
cythonize(sys.argv[1:], build_dir={GENERATED.as_posix()!r}, include_path=["src"], force=True,
          quiet=True, compiler_directives={DIRECTIVES})
"""

# Contracted multiply-adds would round differently on Arm and x86-64.
FLAGS = ["-O3", "-g0", "-ffp-contract=off"]
if CHECKED:
    FLAGS += ["-O1", "-g1", "-fno-wrapv", "-fsanitize=float-cast-overflow", *SANITIZERS]

COMPILERS = {
    "darwin": "run xcode-select --install",
    "win32": "install Microsoft's C++ Build Tools",
}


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
    return Extension(
        ".".join(source.with_suffix("").parts[1:]),
        [source.as_posix()],
        define_macros=[] if FREE_THREADED else [("Py_LIMITED_API", "0x030B0000")],
        py_limited_api=not FREE_THREADED,
        include_dirs=[SUPPORT.as_posix()],
        extra_compile_args=[] if sys.platform == "win32" else FLAGS,
        extra_link_args=SANITIZERS,
        depends=[header.as_posix() for header in sorted(headers_of(source))],
    )


def c_file(source: str) -> Path:
    return GENERATED / Path(source).with_suffix(".c")


def is_stale(module: Extension) -> bool:
    inputs, output = [*module.sources, *module.depends, __file__], c_file(module.sources[0])
    return not output.exists() or output.stat().st_mtime < max(map(os.path.getmtime, inputs))


def translate(sources: list[str]) -> None:
    """Turn kernels into C. A "performance hint" means a hidden wait for the GIL: an error."""
    command = [sys.executable, "-c", TRANSLATE, *sources]
    done = subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False)
    sys.stderr.write(done.stderr)
    if done.returncode or "performance hint" in done.stderr:
        for source in sources:
            c_file(source).unlink(missing_ok=True)
        sys.exit("Cython found the faults above in the kernels.")


def has_compiler() -> bool:
    """Try the system's compiler on an empty file. A Mac has a `cc` even when it has no compiler."""
    from distutils import ccompiler, sysconfig  # setuptools provides these

    compiler = ccompiler.new_compiler()
    sysconfig.customize_compiler(compiler)
    with tempfile.TemporaryDirectory() as folder:
        (source := Path(folder, "trial.c")).write_text("#include <stdlib.h>\n")
        try:
            compiler.compile([str(source)], folder)
        except Exception:  # noqa: BLE001 - each kind of compiler has its own
            return False
    return True


def compile_with_zig(module: Extension, output: Path) -> None:
    """Use the compiler of the `ziglang` package. By default it would tune for this very CPU."""
    flags = [*FLAGS, "-shared", "-s", "-w", "-mcpu=baseline", "-fwrapv", "-DNDEBUG"]
    flags += [f"-D{name}={value}" for name, value in module.define_macros]
    flags += [f"-I{each}" for each in (*module.include_dirs, sysconfig.get_path("include"))]
    if sys.platform == "win32":
        library = f"python3{sys.version_info.minor}t.lib" if FREE_THREADED else "python3.lib"
        flags += ["-DMS_WIN64", str(Path(sys.base_prefix, "libs", library))]
        flags += ["-DPy_GIL_DISABLED=1"] if FREE_THREADED else []
    elif sys.platform == "darwin":
        flags += ["-undefined", "dynamic_lookup"]
    output.parent.mkdir(parents=True, exist_ok=True)
    command = [sys.executable, "-m", "ziglang", "cc", *module.sources, *flags, "-o", output]
    if subprocess.run(command, check=False).returncode:
        advice = COMPILERS.get(sys.platform, "install gcc")
        sys.exit(f"mazeway needs a C compiler, and ziglang's failed here: {advice}.")


class BuildKernels(build_ext):
    def build_extensions(self) -> None:
        if not Path(sysconfig.get_path("include"), "Python.h").exists():
            sys.exit("mazeway needs Python's headers: install python3-dev, or python3-devel.")
        stale = [module.sources[0] for module in self.extensions if is_stale(module)]
        with ThreadPoolExecutor(CORES) as pool:
            list(pool.map(translate, filter(None, (stale[at::CORES] for at in range(CORES)))))
        for module in self.extensions:
            module.sources = [c_file(module.sources[0]).as_posix()]
        super().build_extensions()

    def build_extension(self, module: Extension) -> None:
        if HAS_COMPILER:
            super().build_extension(module)
        else:
            compile_with_zig(module, Path(self.get_ext_fullpath(module.name)))


HAS_COMPILER = has_compiler()
KERNELS = [path for path in PACKAGE.rglob("*.py") if "import cython" in path.read_text("utf-8")]

setup(
    ext_modules=[extension(source) for source in sorted(KERNELS)],
    setup_requires=[] if HAS_COMPILER else ["ziglang"],
    cmdclass={"build_ext": BuildKernels},
    options={
        "bdist_wheel": {} if FREE_THREADED else {"py_limited_api": "cp311"},
        "build_ext": {"parallel": CORES},
    },
)
