"""Files of sites that the command does not read."""

from pathlib import Path

import pytest


@pytest.mark.parametrize("name", ["sites.gpkg", "SITES.SHP"])
@pytest.mark.parametrize(
    "command",
    [
        "solve hills.asc --start 0,0 --goal {}",
        "solve hills.asc --start 0,0 --goal 1,1 --avoid {}",
        "batch hills.asc {} --matrix",
    ],
)
def test_other_gis_files_are_refused_with_a_way_to_convert_them(run, command, name):
    Path(name).write_bytes(b"SQLite format 3\0\xff")
    status, _, err = run(command.format(name))
    assert status == 2
    assert f"{name}: sites are read only from GeoJSON and CSV. Convert" in err
