import os

import pytest

from mazeway.files import atomic_write


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    (tmp_path / "a.txt").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_write(tmp_path / "a.txt") as scratch:
        scratch.write_text("half of the n")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_a_private_file_is_private_while_it_is_replaced_and_after(tmp_path):
    (path := tmp_path / "a.txt").touch(0o600)
    with atomic_write(path) as scratch:
        assert scratch.stat().st_mode & 0o777 == 0o600
        scratch.write_text("new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)
    assert list(tmp_path.iterdir()) == [path]


def test_a_new_geotiff_is_not_left_with_the_old_ones_overviews(tmp_path):
    for name in "a.tif", "a.tif.ovr", "a.tif.aux.xml", "a.qml":
        (tmp_path / name).touch()
    with atomic_write(tmp_path / "a.tif"):
        pass
    assert {path.name for path in tmp_path.iterdir()} == {"a.tif", "a.qml"}
