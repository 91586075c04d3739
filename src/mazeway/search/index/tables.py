"""What each kind of index returns."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mazeway.kernels.support.board import Board

Labels: TypeAlias = NDArray[np.integer[Any]]


class NoIndex(Exception):
    """This kind of index cannot serve the maze. The message says why."""


class Tables(NamedTuple):
    """An index that has been built.

    Attributes:
        make: makes a searcher, given the bytes that it and the index may use together.
        memory: about how many bytes the index and one searcher need.
        time: the nanoseconds that the searcher takes for one expansion.
    """

    make: Callable[[int], Any]
    memory: int
    time: float


def scratch_bytes(board: Board) -> int:
    """Estimate the bytes that any searcher needs, for its log and its short lists."""
    return board.size // 64 + 16_384
