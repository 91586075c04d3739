"""Rasters. `detection.py` and `xyz.py` tell them from other files; the other modules load GDAL."""
