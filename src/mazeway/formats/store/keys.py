"""List the keys of a Zarr store.

Zarr offers only coroutines for that. A remote store's connections work only on Zarr's own event
loop, and no public function runs a coroutine there, so a dummy store finds that loop.
"""

import asyncio
from collections.abc import Iterable
from typing import Any

import zarr
from zarr.storage import MemoryStore


def list_keys(array: Any) -> list[str]:
    """Return the keys under an array."""
    prefix = f"{array.path}/" if array.path else ""

    async def listed() -> list[str]:
        return [key.removeprefix(prefix) async for key in array.store.list_prefix(prefix)]

    return asyncio.run_coroutine_threadsafe(listed(), _zarr_loop()).result()


def first_missing(array: Any, keys: Iterable[str]) -> str | None:
    """Return the first of these keys that is not under an array."""

    async def missing() -> str | None:
        absent = (key for key in keys if not await (array.store_path / key).exists())
        return await anext(absent, None)

    return asyncio.run_coroutine_threadsafe(missing(), _zarr_loop()).result()


class _LoopFinder(MemoryStore):
    async def get(self, *arguments: Any, **options: Any) -> Any:
        self.loop = asyncio.get_running_loop()
        return await super().get(*arguments, **options)


def _zarr_loop() -> asyncio.AbstractEventLoop:
    zarr.open_group(finder := _LoopFinder())
    return finder.loop
