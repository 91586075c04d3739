"""A C compiler and linker for Pyodide's extension modules, made of zig's clang and wasm-ld.

Run it as `compiler.py cc ARGUMENTS` or `compiler.py link ARGUMENTS`. Emscripten's C library is
musl, and its types are those of musl for 32-bit RISC-V, whose headers zig has.
"""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import ziglang

ZIG = Path(ziglang.__file__).parent
HEADERS = "lib/libc/include/riscv32-linux-musl", "lib/libc/include/generic-musl", "lib/include"


def cc(arguments: Sequence[str | Path]) -> None:
    includes = [f"-isystem{ZIG / folder}" for folder in HEADERS]
    flags = "--target=wasm32-unknown-emscripten -nostdinc -fPIC -fvisibility=hidden -fwrapv"
    subprocess.run(
        [ZIG / "zig", "clang", *flags.split(), "-DNDEBUG", *includes, *arguments], check=True
    )


def link(arguments: Sequence[str | Path], entry: str = "") -> None:
    """Link the `.o` files among the arguments into the module that follows `-o`.

    `entry` is the function to export, if this is not a Python module.
    """
    module = Path(arguments[arguments.index("-o") + 1])
    objects = [each for each in arguments if str(each).endswith(".o")]
    exports = entry or f"PyInit_{module.name.partition('.')[0]}", "__wasm_call_ctors"
    flags = ["-shared", "--import-memory", "--unresolved-symbols=import-dynamic", "--strip-debug"]
    flags += [f"--export={name}" for name in exports]
    flags += ["--export-if-defined=__wasm_apply_data_relocs", "--experimental-pic"]
    subprocess.run([ZIG / "zig", "wasm-ld", *flags, *objects, "-o", module], check=True)


if __name__ == "__main__":
    {"cc": cc, "link": link}[sys.argv[1]](sys.argv[2:])
