"""Rasters. `opening.open_raster` is the entry point, for files, datasets, arrays and groups.

Each source becomes a `Band`, through GDAL (`gdal_band.py`) or xarray (`xarray_band.py`).
"""
