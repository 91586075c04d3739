"""Tables of sites."""

import re

import pytest

from mazeway import MazeError
from mazeway.files import File
from mazeway.formats.sites import has_sites, read_sites


def sites(text, frame=None):
    return read_sites(File("s", text.encode()), frame)


def points(found):
    [shapes] = found.ends
    return [each["geometry"]["coordinates"] for each in shapes.__geo_interface__["features"]]


@pytest.mark.parametrize(
    "text",
    [
        "lon,lat\n15.5,45",
        "# lat lon\n45 15.5",
        "# lat lon\n45,15.5",
        'Latitude (deg),Longitude (deg)\n45,"15,5"',
        "lon,lat,2021,2022,2023,2024\n15.5,45,1,2,3,4",
        "Survey 12, zone 33\nlon,lat\n15.5,45",
        'address,lon,lat\r\n"1 High St\r\n\r\n2,3,4",15.5,45',
        "lon;lat\n15.500;45.000",
        "lon;lat\n15,500;45",
        "lon\tlat\n15,5\t45,000",
        "Huts by lat and lon\nlon,lat\n15.5,45",
        "note, and more;decimalLatitude;decimalLongitude\nup, then down;45;15,5",
    ],
)
def test_one_site_in_each_way_of_writing_it(text):
    assert points(sites(text)) == [[15.5, 45]]
    assert has_sites(File("s", text.encode()))


def test_a_name_keeps_its_commas():
    assert sites("name;x;y\nHut, north;1,5;2").names == ["Hut, north"]


def test_a_cell_keeps_its_layer():
    assert sites("col,layer,row\n3,1,2").ends == ["1,2,3"]


def test_skipped_lines_are_counted():
    found = sites("Huts\nname,row,col\n#1,0,0\nB,2,3")
    assert (found.ends, found.summary) == (["2,3"], "2 lines of titles or comments skipped")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("latitude_deg,longitude_deg\n45,15", "line 1: the heading must name"),
        ("A,15,45\nB,15,46", "line 1: it has 3 fields"),
        ('note,x,y\n"a\nb",1,2\nc,3,', "line 4: '' is not"),
        ('x,y\n"1,200","3,400"', "line 2: '1,200' may be thousands"),
        ("x;y\n900;1.200", "line 2: '1.200' may be thousands"),
        ("lon,lat\n", "no sites"),
        ("row,col\n1,2", "line 1: these columns are row,col"),
    ],
)
def test_what_could_be_misread_is_refused(text, cause):
    with pytest.raises(MazeError, match=re.escape(cause)):
        sites(text, "lonlat")


@pytest.mark.parametrize(
    "text",
    [
        "name,lon,lat\nA,1.5,4\nB,2,5\nTotal,3.5,9",
        "name;x;y;beds\nA;1;4;7\nB;2;5;8\nGRAND TOTAL:;;;15",
        "row,col,name\n1,4,A\n2,5,B\n3,9,Sum\n\n",
        "Huts\n\nname,lon,lat\nTotals,3.5,9\nA,1.5,4\nB,2,5",
    ],
)
def test_a_row_of_totals_is_refused(text):
    with pytest.raises(MazeError, match=r"line 4: '.*' marks a row of totals"):
        sites(text)


def test_a_site_may_be_named_total():
    found = sites("name,x,y\nShell,1,2\nTotal,3,4\nTotal Wine,5,6")
    assert found.names == ["Shell", "Total", "Total Wine"]
