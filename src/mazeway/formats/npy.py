"""NumPy's `.npy` arrays, never unpickled."""

import math
from pathlib import Path
from tokenize import TokenError
from typing import Any, BinaryIO

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from mazeway.errors import MazeError, refusing
from mazeway.files import File, Options, create_binary, quietly
from mazeway.formats.arrays import check_array, check_memory
from mazeway.model import Cells, Maze, MazeSpec, Route, Shape
from mazeway.recognize.numbers import as_numbers, read_numbers
from mazeway.show.text import mark


def read(file: File, options: Options) -> Maze:
    """Read an array as a number grid."""
    with file.open() as stream:
        MazeSpec(check_header(stream, file.size), moves=options.moves)._lattice.check_size()
        stream.seek(0)
        with quietly():  # NumPy warns of a header that Python 2 wrote
            array = np.load(stream, allow_pickle=False)
    return read_numbers(array, options)


def write(path: Path, maze: Maze, route: Route | None, corners: Cells | None) -> None:
    """Write 0, 1 and 2 for floor, wall and route; or a maze's costs, with inf for its walls."""
    write_field(path, maze, as_numbers(maze) if route is None else mark(maze, route))


def write_field(path: Path, maze: Maze, values: NDArray[Any]) -> None:
    """Write the distances, with inf for cells that are not reached."""
    with create_binary(path) as out:
        np.save(out, values)


def check_header(stream: BinaryIO, size: int) -> Shape:
    """Return an array's shape. Raise if it is not a grid, or if the file is truncated."""
    failures = ValueError, TypeError, SyntaxError, TokenError, RecursionError
    with refusing("the header of this NumPy array is cut off or damaged.", *failures), quietly():
        is_version_1 = npy.read_magic(stream) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_version_1 else npy.read_array_header_2_0
        shape, _, dtype = read_header(stream)
    check_array(shape, dtype)
    check_memory(shape, dtype)
    if stream.tell() + math.prod(shape) * dtype.itemsize > size:
        raise MazeError(f"this array is cut off: its header says {' x '.join(map(str, shape))}.")
    return shape
