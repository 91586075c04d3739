"""Rasters. `opening.open_raster` is the one way in, for files, open datasets, arrays and groups.

Each source becomes a `Band`, through GDAL (`gdal_band.py`) or xarray (`xarray_band.py`).
"""
