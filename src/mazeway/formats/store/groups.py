"""Georeferenced Zarr arrays: in a group, as xarray writes them, or alone."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from mazeway.errors import needs_extra
from mazeway.files import File, decoding
from mazeway.formats.raster.raster import Band
from mazeway.formats.raster.xarray_band import band_of_array, is_placed, only_raster
from mazeway.formats.store.manifest import KEY
from mazeway.formats.store.reader import Store, folder_of, open_folder, parent_of
from mazeway.model.grid.ground import PLACE_ATTRIBUTES

with needs_extra("big", "a Zarr store"):
    import zarr


def store_of(source: Any) -> Store:
    """Open a `File`, or a Zarr array or group. For a group, open the only raster in it."""
    node = open_folder(source.path) if isinstance(source, File) else source
    if isinstance(node, zarr.Group):
        node = node[only_raster(_as_dataset(node)).name]
    return Store(node)


def band_of_store(source: Any, band: int | None) -> Band | None:
    """Describe an array that has coordinates or a transform, and return None for any other."""
    node = open_folder(source.path) if isinstance(source, File) else source
    if isinstance(node.metadata.attributes, dict) and KEY in node.attrs:
        return None
    store = store_of(node)
    array = store.array
    if KEY in array.attrs:
        return None
    dims = getattr(array.metadata, "dimension_names", None) or array.attrs.get("_ARRAY_DIMENSIONS")
    group, name = parent_of(array)
    is_georeferenced = not set(PLACE_ATTRIBUTES).isdisjoint(array.attrs)
    with decoding("the metadata of this store is damaged"):
        has_labels = dims and group is not None and any(each in group for each in dims if each)
    is_labelled = has_labels or is_georeferenced or "coordinates" in array.attrs
    if dims and group is not None and is_labelled:
        labelled = only_raster(_as_dataset(group), name=name)
    elif is_georeferenced:
        with needs_extra("big", "a Zarr array with a transform"):
            import dask.array
            import xarray
        cells = dask.array.from_zarr(array)  # type: ignore[no-untyped-call]
        labelled = xarray.DataArray(cells, dims=dims, attrs=store.attrs)
    else:
        return None
    if not is_placed(labelled):
        return None
    folder = folder_of(array if group is None else group)
    return replace(
        band_of_array(labelled, band),
        files=(Path(folder),) if folder else (),
        in_memory=store.in_memory,
        chunk_bytes=store.chunk_bytes,
    )


def _as_dataset(group: Any) -> Any:
    with needs_extra("big", "a Zarr group"):
        import xarray
    with decoding("xarray cannot open this group, whose metadata may be cut off or damaged"):
        if folder := folder_of(group):
            group = open_folder(folder)
        settings: Any = {"decode_cf": False, "chunks": None, "consolidated": False}
        return xarray.open_zarr(group.store, group.path or None, **settings)
