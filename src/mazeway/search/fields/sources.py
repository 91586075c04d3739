"""A field's sources: their initial distances, and which of them is nearest to each cell."""

import inspect
import math
import warnings
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, counted, number
from mazeway.model import MAX_COST, Indices, Mask, Maze, Sites, bits_at, is_shapes, sites_in
from mazeway.search.queries.ends import End, end_of

if TYPE_CHECKING:
    from mazeway.search.fields.field import Tree

Values = NDArray[np.float64]

MOST_NAMED = 10
"""A warning lists at most this many sites."""


class Origins(NamedTuple):
    """The open cells of a field's sources, each only once.

    Attributes:
        rows: the index of each among all the cells that were given.
        owners: the index of the source that each belongs to.
        initial: the distance that each starts with.
        skipped: the indices of the sources that have no open cell.
    """

    rows: NDArray[np.intp]
    owners: NDArray[np.intp]
    initial: Values
    skipped: NDArray[np.intp]

    @property
    def floor(self) -> float:
        """The offset to subtract from all distances, since a search needs them to be from 0 up."""
        return float(self.initial.min(initial=0))


def grouped_sources(maze: Maze, sources: Any, any_layer: bool) -> Sites | None:
    """Return a field's sources as sites; or None if each is simply one cell."""
    space = maze._lattice.space if any_layer else len(maze.shape)
    is_layered = space < len(maze.shape) and sources is not None
    return sites_in(maze, "source", sources, space) if is_layered or is_shapes(sources) else None


def origins_of(sites: Sites, keys: NDArray[Any], is_open: Mask, initial: Any) -> Origins:
    """Assign each open cell to one source: that with the least initial value, then the first.

    `keys` has a number for each of `sites.cells`, which is equal for equal cells.
    """
    values = _initial(initial, sites.total)[sites.owners]
    rows = np.flatnonzero(is_open)
    rows = rows[np.lexsort((sites.owners[rows], values[rows]))]
    rows = np.sort(rows[np.unique(keys[rows], return_index=True)[1]])
    return Origins(rows, sites.owners[rows], values[rows], sites.skipped(is_open))


def origins_at(maze: Maze, given: Indices, sites: Sites | None, initial: Any) -> Origins:
    """Like `origins_of`, for flat indices. Without `sites`, each cell is its own source."""
    is_open = ~bits_at(maze._ground.blocked, given)
    return origins_of(sites or _one_cell_each(given), given, is_open, initial)


def _one_cell_each(cells: Indices) -> Sites:
    return Sites(cells[:, None], np.arange(len(cells)), len(cells))


def query_end(maze: Maze, name: str, given: Any, any_layer: bool = False) -> End:
    """Like `end_of`, but warns if some of several shapes are blocked or off the map."""
    if not is_shapes(given):
        return end_of(maze, name, given, any_layer)
    sites = sites_in(maze, name, given)
    end = end_of(maze, name, sites.cells)
    if len(end.open):  # or else the route's outcome says so
        warn_of_skipped(maze, name, given, sites, end.given)
    return end


def warn_of_skipped(
    maze: Maze, name: str, given: Any, sites: Sites | None, cells: Indices, in_matrix: bool = False
) -> None:
    """Warn about sites that are blocked or off the map.

    It always warns if all are. On a map or in a matrix it also warns if only some are, unless they
    came from a mask, which often covers walls. The command passes `Sites`, and reports them itself.
    """
    is_open = ~bits_at(maze._ground.blocked, cells)
    if isinstance(given, Sites) or (is_open.all() and not sites):
        return
    sites = sites or _one_cell_each(cells)
    skipped = sites.skipped(is_open)
    is_mask = getattr(given, "dtype", None) == np.bool_
    if len(skipped) == sites.total > 0:
        _warn(f"every {name} is blocked or off the map, so all distances are inf.")
    elif len(skipped) and (in_matrix or maze._source.world) and not is_mask:
        named = ", ".join(map(str, skipped[:MOST_NAMED])) + ", ..." * (len(skipped) > MOST_NAMED)
        how_many = counted(len(skipped), name)
        _warn(f"skipped {how_many} as blocked or off the map, counting from 0: {named}.")


def _warn(message: str) -> None:
    """Give a warning that points at the user's own line."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("mazeway."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def limit_of(limit: float | None, initial: Any = None) -> float:
    """Check a limit, which may be negative only for a field with initial values."""
    least = 0 if initial is None else -math.inf
    return math.inf if limit is None else number("limit", limit, least)


def _initial(given: Any, count: int) -> Values:
    try:
        values = np.broadcast_to(np.asarray(0 if given is None else given, float), count)
    except (TypeError, ValueError):
        problem = f"is {given!r:.60}, but must be one number, or one for each of {count:,} sources."
        raise MazeError(problem, subject="initial") from None
    if not (np.abs(values) <= MAX_COST).all():
        raise MazeError("must be finite, and within 1e100 of 0.", subject="initial")
    return values


def nearest_sources(tree: "Tree", cells: Indices, owners: NDArray[np.intp]) -> Indices:
    """Label each cell with the index of the source that reached it, or -1."""
    labels = np.full(len(tree.distance), -1, np.int32)
    if tree.labels is None or tree.parents is None:
        follower = tree.follower()
        is_root = follower.parents_of(cells) == cells  # one source may be reached from another
        labels[cells[is_root]] = owners[is_root]
        follower.label(labels)
    else:
        labels[cells], parents = owners, tree.labels["parent"]
        roots = np.where(parents > 0, parents, np.arange(len(parents)))
        roots[0] = 0
        while not np.array_equal(further := roots[roots], roots):
            roots = further
        firsts = tree.labels["cell"][roots]
        firsts[0] = 0
        labels = labels[firsts[tree.parents]]
    labels[tree.distance == math.inf] = -1
    return labels
