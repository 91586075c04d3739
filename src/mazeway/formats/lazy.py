"""Dask arrays, which are computed a window at a time."""

import io
import pickle
import sys
from contextlib import suppress
from types import FunctionType
from typing import Any

import numpy as np

MAX_GRAPH_BYTES = 10_000_000
"""A larger task graph probably holds the cells themselves. Dask warns from the same size."""


def is_dask(array: Any) -> bool:
    """Return True if Dask computes the array. Every xarray has the method, so it must be called."""
    return hasattr(array, "__dask_graph__") and array.__dask_graph__() is not None


def source_arrays(array: Any, kinds: tuple[type, ...]) -> list[Any]:
    """Return the arrays of these types that a Dask array reads, at any depth of its task graph."""
    found = {}

    class Finder(pickle.Pickler):
        def persistent_id(self, item: Any) -> int | None:
            if isinstance(item, kinds):
                found[id(item)] = item
            is_leaf = isinstance(item, (*kinds, np.ndarray, bytes, FunctionType, type))
            return 0 if is_leaf else None

    for layer in array.__dask_graph__().layers.values():
        with suppress(Exception):  # a task may hold an unpicklable object, such as an open file
            Finder(io.BytesIO()).dump(layer)
    return list(found.values())


def computed(array: Any) -> Any:
    """Compute a Dask array on this thread, unless its chunks are on a cluster.

    By default Dask would send each chunk to the newest client as a task, which is far slower.
    """
    if not is_dask(array):
        return array
    return array.compute(scheduler=None if _is_on_a_cluster(array) else "synchronous")


def can_be_sent(array: Any) -> bool:
    """Return True for a Dask array that a worker can compute by itself, from a small graph."""
    if not is_dask(array) or _is_on_a_cluster(array):
        return False
    import cloudpickle

    with suppress(Exception):  # a task may hold an unpicklable object, such as an open file
        cloudpickle.dump(array, _SmallFile())
        return True
    return False


def _is_on_a_cluster(array: Any) -> bool:
    distributed = sys.modules.get("distributed")
    return bool(distributed and distributed.futures_of(array))


class _SmallFile:
    """Discards what is written to it, and raises once that is over `MAX_GRAPH_BYTES`."""

    size = 0

    def write(self, data: Any) -> None:
        self.size += memoryview(data).nbytes
        if self.size > MAX_GRAPH_BYTES:
            raise OverflowError
