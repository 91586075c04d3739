"""Imports point down the layers that docs/architecture.md draws."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).parent.parent / "src" / "mazeway"
LAYERS = {"cli": 8, "playground": 8, "tiled": 7, "formats": 6, "recognize": 5, "files": 4}
LAYERS |= {"show": 3, "search": 2, "many": 2, "generators": 2, "kernels": 1, "model": 0}
UPWARD = {"mazeway.show.notebook", "mazeway.show.table", "mazeway.search.connectivity"}
UPWARD |= {"mazeway.search.sight"}
"""An object that is asked to show itself reaches up for its picture or its table, lazily; and
a maze for the searches that find its regions and its lines of sight."""


def nodes(file):
    return ast.walk(ast.parse(file.read_text("utf-8")))


def imports(file):
    for node in nodes(file):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("part", LAYERS)
def test_imports_point_down(part):
    files = SOURCE.glob(f"{part}/**/*.py")
    upward = [
        (file.name, name)
        for file in files
        for name in imports(file)
        if name.startswith("mazeway.") and not name.startswith(tuple(UPWARD))
        if LAYERS.get(name.split(".")[1], 0) > LAYERS.get(part, 0)
    ]
    assert upward == []


def test_every_folder_is_a_layer():
    assert {file.parent.name for file in SOURCE.glob("[a-z]*/__init__.py")} == set(LAYERS)


@pytest.mark.parametrize("part", sorted(set(LAYERS) - {"search", "many", "kernels", "model"}))
def test_only_searches_read_the_cells_as_kernels_hold_them(part):
    readers = [
        (file.name, node.lineno)
        for file in SOURCE.glob(f"{part}/**/*.py")
        for node in nodes(file)
        if isinstance(node, ast.Attribute) and node.attr == "_ground"
    ]
    assert readers == []


def test_solving_an_array_loads_no_library_but_numpy():
    program = "import sys, mazeway; mazeway.solve([[0]], (0, 0), (0, 0)); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    heavy = {
        "PIL",
        "cv2",
        "scipy",
        "yaml",
        "rich",
        "click",
        "rasterio",
        "starlette",
        "zarr",
        "dask",
        "Cython",
    }
    assert heavy.isdisjoint(loaded.stdout.decode().split())
