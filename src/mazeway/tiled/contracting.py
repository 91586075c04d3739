"""Contract a graph of corridors to a smaller one with the same distances between its ports.

A node with one or two neighbours is a dead end or a bend. Each round removes many that are not
next to each other, and joins the neighbours of each bend. That takes a logarithmic number of
rounds (Miller and Reif, 1985).
"""

import numpy as np

from mazeway.kernels.tiles.network import Distances
from mazeway.model import Cells, Shape, keys_of

SCRAMBLE = np.uint32(2654435761)  # Knuth's multiplier: gives the nodes a fixed, irregular order


def contract(pairs: Cells, costs: Distances, ports: Cells, shape: Shape) -> tuple[Cells, Distances]:
    """Return fewer arcs and their costs. Every arc must have a reverse, of any cost."""
    keys, nodes = np.unique(keys_of(pairs, shape), return_inverse=True)
    is_port = np.isin(keys, keys_of(ports, shape))
    rank, (tails, heads) = np.arange(len(keys), dtype=np.uint32) * SCRAMBLE, nodes.reshape(-1, 2).T
    while True:
        # Sort the arcs by their ends, and keep the cheapest of any that are parallel.
        order = (arcs := tails * len(keys) + heads).argsort(kind="stable")
        firsts = np.flatnonzero(np.diff(arcs[order], prepend=-1))
        arcs, costs = arcs[order[firsts]], np.minimum.reduceat(costs[order], firsts)
        tails, heads = np.divmod(arcs, len(keys))
        degrees = np.bincount(tails, minlength=len(keys))
        is_removed = ~is_port & (degrees > 0) & (degrees <= 2)
        if not is_removed.any():
            break
        is_removed[tails[is_removed[heads] & (rank[heads] > rank[tails])]] = False
        # The two arcs out of a bend are next to each other.
        outs = np.flatnonzero(is_removed[tails] & (degrees[tails] == 2))
        others = outs.reshape(-1, 2)[:, ::-1].ravel()
        ins = arcs.searchsorted(heads[others] * len(keys) + tails[others])
        is_kept = ~(is_removed[tails] | is_removed[heads])
        tails, heads = (
            np.append(tails[is_kept], heads[others]),
            np.append(heads[is_kept], heads[outs]),
        )
        costs = np.append(costs[is_kept], costs[ins] + costs[outs])
    cells = np.unravel_index(keys[np.column_stack([tails, heads])], shape)
    return np.stack(cells, axis=-1).astype(np.int32), costs
