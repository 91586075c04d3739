"""Write mypy's view of Cython and of the kernels' headers to build/typings.

C numbers become Python numbers, a pointer to a struct becomes the struct, and any other pointer an
`Array`. The headers keep to the few forms that are matched here; another is an error.
"""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parent.parent
OUT = ROOT / "build" / "typings"

PLAIN = {"double": "float", "void": "None", "void*": "Any", "char*": "bytes", "object": "Any"}
WHOLE = re.compile(r"bint|int|Py_ssize_t|size_t|clock_t|u?int\d+_t")
PREAMBLE = "from typing import Any, TypeAlias\nfrom cython.pointers import Array, Struct\n"


def python_type(name: str) -> str:
    name = name.removeprefix("const ")
    if name in PLAIN:
        return PLAIN[name]
    if name.endswith("*"):
        return f"Pointer[{python_type(name[:-1])}]"
    return "int" if WHOLE.fullmatch(name) else name


def declared(text: str) -> tuple[str, list[str]]:
    """Split `int a, b` or `int a[4]` into a type and names."""
    kind, names = re.fullmatch(r"((?:const )?\w+\**) (.+)", text).groups()
    return python_type(kind + "*" * names.split(",")[0].count("[")), re.findall(
        r"[A-Za-z_]\w*", names
    )


def function(text: str) -> str:
    result, name, arguments = re.match(r"(\S+) (\w+)\((.*?)\)", text).groups()
    typed = (declared(part.strip()) for part in arguments.split(",") if part.strip())
    listed = ", ".join(f"{names[0]}: {kind}" for kind, names in typed)
    return f"def {name}({listed}) -> {python_type(result)}: ..."


def translate(head: str, body: list[str], module: str) -> Iterator[str]:
    if found := re.fullmatch(r"from (\S+) cimport \(?(.*?),? ?\)?", head):
        if found[1].startswith("mazeway"):
            yield f"from cython.cimports.{found[1]} import {found[2]}"
    elif found := re.fullmatch(r"cdef class (\w+).*", head):
        yield f"from {module} import {found[1]} as {found[1]}"
    elif found := re.fullmatch(r"cdef struct (\w+):", head):
        yield f"class {found[1]}(Struct):"
        for kind, names in map(declared, body):
            yield from (f"    {name}: {kind}" for name in names)
    elif head == "cdef enum:":
        yield from (f"{name}: int" for line in body for name in line.split(" =")[0].split(", "))
    elif head.startswith("cdef extern"):
        for line in body:
            constant = re.match(r"const (\w+) (\w+) ", line)
            yield f"{constant[2]}: {python_type(constant[1])}" if constant else function(line)
    elif found := re.fullmatch(r"ctypedef fused (\w+):", head):
        yield f"{found[1]}: TypeAlias = {' | '.join(map(python_type, body))}"
    elif found := re.fullmatch(r"ctypedef (\S+) (\w+)", head):
        yield f"{found[2]}: TypeAlias = {python_type(found[1])}"
    else:
        yield function(head.removeprefix("cdef inline "))


def stub(header: Path, structs: set[str]) -> str:
    text = re.sub(r'"""[\s\S]*?"""| *#.*', "", header.read_text("utf-8"))
    text = re.sub(r"\n\)", ")", re.sub(r"(?<=[(,])\n +", " ", text)).replace("( ", "(")
    module = ".".join(header.relative_to(ROOT / "src").with_suffix("").parts)
    lines = []
    for head, body in re.findall(r"(?m)^(\S.*)((?:\n(?: .*)?$)*)", text):
        lines += translate(
            head, [line.strip() for line in body.split("\n") if line.strip()], module
        )
    code = re.sub(rf"Pointer\[({'|'.join(structs)})\]", r"\1", "\n".join(lines))
    return PREAMBLE + code.replace("Pointer[", "Array[") + "\n"


def main() -> None:
    shutil.rmtree(OUT, ignore_errors=True)
    shutil.copytree(ROOT / "typings" / "cython", OUT / "cython")
    headers = sorted((ROOT / "src").rglob("*.pxd"))
    everything = "".join(header.read_text("utf-8") for header in headers)
    structs = set(re.findall(r"cdef struct (\w+)", everything))
    for header in headers:
        path = OUT / "cython" / "cimports" / header.relative_to(ROOT / "src").with_suffix(".pyi")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(stub(header, structs), "utf-8")
        for folder in path.parents[:3]:
            (folder / "__init__.pyi").touch()


if __name__ == "__main__":
    main()
