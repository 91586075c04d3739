"""A least-recently-used cache with a limit in bytes."""

import threading
from typing import Any, Generic, TypeVar

from mazeway.tiled.tiling import Tile

T = TypeVar("T")


class TileCache(Generic[T]):
    """Holds one item per tile. It is thread-safe."""

    def __init__(self, capacity: int) -> None:
        self.capacity, self.used = capacity, 0
        self._items: dict[Tile, tuple[T, int]] = {}
        self._lock = threading.Lock()

    def take(self, tile: Tile) -> T | None:
        """Remove and return the tile's item, or return None."""
        with self._lock:
            item, size = self._items.pop(tile, (None, 0))
            self.used -= size
        return item

    def put(self, tile: Tile, item: T, size: int) -> None:
        """Add an item of `size` bytes, and drop the oldest items until the cache fits."""
        self.take(tile)
        with self._lock:
            self._items[tile] = item, size
            self.used += size
            while self.used > self.capacity:
                self.used -= self._items.pop(next(iter(self._items)))[1]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())
