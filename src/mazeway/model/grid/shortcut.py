# cython: binding=True
"""The compiled path from plain arrays to a `Maze`.

For a small maze, Python takes longer to fill in the constructor's defaults than to read the cells.
So the constructor runs once for each shape and set of keywords, and later mazes copy its fields.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import cython
import numpy as np
from cython.cimports.mazeway.model.grid.layout import Ground, Layout

from mazeway.model.grid.links import MAX_COST

F = TypeVar("F", bound=Callable[..., None])

MAX_CACHED = 256

_MAX_COST = cython.declare(cython.double, MAX_COST)
_ARRAY = np.ndarray
_cache = cython.declare(dict, {})


def with_shortcut(construct: F) -> F:
    """Wrap `Maze.__init__`, which still sees whatever is new, unusual or wrong."""

    @wraps(construct)
    def __init__(self: Any, *given: Any, **keywords: Any) -> None:
        walls = given[0] if given else keywords.get("walls")
        costs = keywords.get("costs")
        key = _key(walls, costs, keywords) if len(given) + ("walls" in keywords) < 2 else None
        if key is None or not _copy_fields(self, _cache.get(key), walls, costs):
            may_cache = key is not None and not self.__dict__  # a subclass may have set fields
            construct(self, *given, **keywords)
            if may_cache:
                if len(_cache) >= MAX_CACHED:
                    _cache.clear()
                _cache[key] = self._lattice.layout, self.__dict__ | {"_ground": None}

    return cast(F, __init__)


@cython.cfunc
def _key(walls: Any, costs: Any, keywords: dict[str, Any]) -> Any:
    """Return the shape and the keywords, or None unless they are arrays and single values."""
    first = costs if walls is None else walls
    if type(first) is not _ARRAY:
        return None
    key = [first.shape]
    if costs is not None and (type(costs) is not _ARRAY or costs.shape != key[0]):
        return None
    for name, value in keywords.items():
        kind = type(value)
        if kind is int or kind is str or kind is float or kind is bool or value is None:
            key.append(name)
            key.append(value)
            key.append(kind)  # since True == 1 == 1.0
        elif not (name == "walls" or name == "costs"):
            return None
    return tuple(key)


@cython.cfunc
@cython.exceptval(-1)
def _copy_fields(maze: Any, cached: Any, walls: Any, costs: Any) -> cython.int:
    """Fill in a maze from the cache. Return False if its cells need converting or are wrong."""
    if cached is None:
        return False
    layout: Layout = cached[0]
    ground: Ground = layout.lay_out(walls, costs)
    if ground is None or not (ground.least > 0 and ground.greatest <= _MAX_COST):
        return False
    fields: dict[str, Any] = maze.__dict__
    fields.update(cached[1])
    fields["_ground"] = ground
    return True
