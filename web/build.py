"""Build the playground as static files that run on Pyodide: python -m web.build FOLDER

The site is FOLDER/site. The rest of FOLDER is kept, to make the next build quicker.
"""

import os
import re
import shutil
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mazeway.playground.actions import Actions
from mazeway.playground.packet import Packet, pack
from web import compiler

PYODIDE, PYTHON, PLATFORM = "314.0.8", "3.14", "pyemscripten_2026_0_wasm32"
PILLOW, ZLIB = "12.2.0", "1.3"
RUNTIME = "pyodide*.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"
PILLOW_MODULES = "_imaging", "decode", "encode", "map", "display", "outline", "path"
FIRST_MAZE = {"rows": 21, "cols": 41, "kind": "backtracker", "loops": 0.35, "seed": 1}

WORD_SIZED = "LONG|PTHREAD_T|SIZE_T|UINTPTR_T|VOID_P"
"""The types that have 4 bytes in WebAssembly, and 8 where Python's headers were made."""

HERE, PAGE = Path(__file__).parent, Path("src/mazeway/playground/page")


def run(*command: str | Path, **environment: str) -> None:
    subprocess.run(command, check=True, env=os.environ | environment)


def pip_download(folder: Path, *arguments: str) -> None:
    run(sys.executable, "-m", "pip", "download", "-q", "--no-deps", "-d", folder, *arguments)


def unpack(archive: Path, folder: Path) -> None:
    with tarfile.open(archive) as opened:
        opened.extractall(folder, filter="data")


def headers(work: Path) -> list[str]:
    """Fetch the headers of Python and zlib, and return the compiler's flags for them."""
    include = work / "python/include"
    config = include / f"python{PYTHON}/pyconfig.h"
    if not config.exists():
        options = "--quiet", "--yes", "--no-deps", "--always-copy", "--channel=conda-forge"
        packages = f"python={PYTHON}", f"zlib={ZLIB}"
        run("micromamba", "create", *options, "--prefix", include.parent, *packages)
        text = re.sub(rf"((SIZE|ALIGN)OF_({WORD_SIZED})) 8", r"\1 4", config.read_text())
        config.write_text(text)
    return [f"-I{config.parent}", f"-I{include}"]


def mazeway_wheel(work: Path, site: Path) -> None:
    tool = f"{sys.executable} {compiler.__file__}"
    run(
        *(sys.executable, "setup.py", "--quiet", "build", "--build-base", work / "mazeway"),
        *("bdist_wheel", "--dist-dir", site, "--plat-name", PLATFORM),
        CC=f"{tool} cc",
        LDSHARED=f"{tool} link",
        CFLAGS=" ".join(headers(work)),
    )


def pillow_zip(work: Path) -> Path:
    """Build Pillow, which has no wheel for Pyodide. Its only codec is zlib, which Pyodide has."""
    if (archive := work / "pillow.zip").exists():
        return archive
    pip_download(work, "--no-binary", "pillow", f"pillow=={PILLOW}")
    unpack(work / f"pillow-{PILLOW}.tar.gz", work)
    source = work / f"pillow-{PILLOW}/src"
    files = [source / f"{name}.c" for name in PILLOW_MODULES]
    files += (source / "libImaging").glob("*.c")
    flags = [*headers(work), "-O2", "-w", "-DHAVE_LIBZ", f'-DPILLOW_VERSION="{PILLOW}"', "-c"]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda file: compiler.cc([*flags, file, "-o", f"{file}.o"]), files))
    compiler.link([*(f"{file}.o" for file in files), "-o", source / "PIL/_imaging.so"])
    return Path(shutil.make_archive(str(work / "pillow"), "zip", source, "PIL"))


def matmul_zip(work: Path) -> Path:
    (folder := work / "matmul").mkdir(exist_ok=True)
    compiler.cc(["-O3", "-msimd128", "-c", HERE / "matmul.c", "-o", work / "matmul.o"])
    compiler.link([work / "matmul.o", "-o", folder / "libmatmul.so"], "multiply")
    shutil.copy(HERE / "matmul.py", folder)
    return Path(shutil.make_archive(str(folder), "zip", folder))


def build(work: Path) -> None:
    shutil.rmtree(site := work / "site", ignore_errors=True)
    shutil.copytree(PAGE, site)
    for name in "transport.js", "worker.js":
        shutil.copy(HERE / name, site)
    if not (work / "package").exists():
        run("npm", "pack", "--silent", "--pack-destination", work, f"pyodide@{PYODIDE}")
        unpack(work / f"pyodide-{PYODIDE}.tgz", work)
    for pattern in RUNTIME:
        for file in (work / "package").glob(pattern):
            shutil.copy(file, site)
    pip_download(
        site, "--only-binary=:all:", f"--platform={PLATFORM}", f"--python-version={PYTHON}", "numpy"
    )
    zips = [Path(shutil.copy(make(work), site)) for make in (pillow_zip, matmul_zip)]
    mazeway_wheel(work, site)
    archives = sorted(path.name for path in [*site.glob("*.whl"), *zips])
    (site / "archives.txt").write_text("\n".join(archives))
    (site / "setup.bin").write_bytes(pack(Actions().setup(Packet({}, {}))))
    (site / "generate.bin").write_bytes(pack(Actions().generate(Packet(FIRST_MAZE, {}))))


if __name__ == "__main__":
    build(Path(sys.argv[1]).resolve())
