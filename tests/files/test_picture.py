import pickle
import struct
import sys
import threading
import warnings
import zlib

import numpy as np
import pytest
from PIL import Image, features

import mazeway
from mazeway import MazeError
from mazeway.files import quietly
from tests.recognize.picture.drawing import (
    assert_solves,
    drawn,
    encoded,
    read,
    steps_through,
    walls_of,
)
from tests.uploads import read_upload

WALLS = walls_of(6)


def clear_but_for(colour):
    image = Image.new("RGBA", WALLS.shape, colour)
    image.putalpha(Image.fromarray(WALLS).convert("L"))
    return image


MODES = {
    **{mode: drawn(WALLS).convert(mode) for mode in ("1", "P", "L", "LA", "RGB", "RGBA")},
    "16-bit": Image.fromarray(np.where(WALLS, 9000, 60000).astype(np.uint16)),
    "black on clear": clear_but_for("black"),
    "white on clear": clear_but_for("white"),
}


@pytest.mark.parametrize("mode", MODES)
def test_every_mode_gives_the_same_maze(mode):
    maze = read(MODES[mode])
    assert np.array_equal(maze.walls, WALLS)
    assert mazeway.solve(maze).steps == steps_through(WALLS)


@pytest.mark.parametrize("kind", ["JPEG", "GIF", "BMP", "PPM", "TIFF", "WEBP"])
def test_content_is_trusted_over_the_suffix(kind, tmp_path):
    (tmp_path / "maze.txt").write_bytes(encoded(drawn(WALLS), kind))
    assert_solves(mazeway.read(tmp_path / "maze.txt"), WALLS)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "WEBP"])
def test_a_picture_is_turned_as_its_camera_says(kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    lying = drawn(WALLS).transpose(Image.Transpose.ROTATE_90)
    maze = read_upload(encoded(lying, kind, exif=exif), "photo")
    assert np.mean(maze.walls == WALLS) > 0.98


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "BMP", "PPM", "WEBP"])
@pytest.mark.parametrize("share", [0.05, 0.6])
def test_a_file_that_is_cut_off_is_an_error(kind, share):
    file = encoded(drawn(WALLS), kind)
    with pytest.raises(MazeError, match="cut off or damaged"):
        read_upload(file[: int(len(file) * share)], "half")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "compression, length", [("raw", 20), ("raw", 100), ("raw", 5000), ("tiff_lzw", -20)]
)
def test_a_cut_off_tiff_is_one_error_and_no_warnings(compression, length, capfd):
    file = encoded(drawn(walls_of(14)), "TIFF", compression=compression)
    with pytest.raises(MazeError, match="cut off or damaged"):
        read_upload(file[:length], "half")
    assert not capfd.readouterr().err


def test_a_picture_past_the_limit_is_refused_from_its_header():
    file = encoded(Image.new("1", (8, 8)))
    header = b"IHDR" + struct.pack(">II", 25_000, 20_001) + file[24:29]
    file = file[:12] + header + struct.pack(">I", zlib.crc32(header)) + file[33:]
    with pytest.raises(MazeError, match=r"25,000 x 20,001 .* limit of 500,000,000"):
        read_upload(file, "huge.png")


def test_pillows_own_guard_neither_stops_a_picture_nor_changes(monkeypatch):
    file = encoded(MODES["1"])
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    assert_solves(read_upload(file, "maze.png"), WALLS)
    assert Image.MAX_IMAGE_PIXELS == 100


@pytest.mark.parametrize("mode", ["1", "P", "RGBA"])
def test_a_maze_from_a_picture_pickles_with_its_picture(mode):
    maze = pickle.loads(pickle.dumps(read(MODES[mode])))
    assert np.array_equal(np.asarray(maze._source.original.image.convert("L")) == 0, WALLS)


@pytest.mark.skipif(not features.check("avif"), reason="this Pillow has no AVIF")
def test_a_damaged_avif_is_one_error():
    file = encoded(drawn(WALLS), "AVIF")
    data = file.index(b"mdat") + 4
    with pytest.raises(MazeError, match="cut off or damaged"):
        read_upload(file[:data] + bytes(len(file) - data), "a.avif")


def test_a_tiffs_pages_are_refused_but_a_thumbnail_is_no_page():
    image, small = drawn(WALLS), drawn(WALLS).resize((8, 8))
    with pytest.raises(MazeError, match="5 pages"):
        read_upload(encoded(image, "TIFF", save_all=True, append_images=[image] * 4), "a.tif")
    small.encoderinfo = {"tiffinfo": {254: 1}}
    file = encoded(image, "TIFF", save_all=True, append_images=[small])
    assert_solves(read_upload(file, "a.tif"), WALLS)


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP"])
def test_an_animations_other_frames_are_named(kind):
    image = drawn(WALLS)
    file = encoded(image, kind, save_all=True, append_images=[image.rotate(180)], lossless=True)
    assert_solves(maze := read_upload(file, "film"), WALLS)
    assert maze.source.summary.startswith("the first frame of a picture")
    assert "frame" not in read_upload(encoded(image, kind), "still").source.summary


def test_silence_in_one_thread_leaves_the_programs_warnings_alone():
    entered, warned = threading.Event(), threading.Event()

    def read_quietly():
        with quietly():
            entered.set()
            warned.wait(10)
            warnings.warn("the library's", stacklevel=1)

    with warnings.catch_warnings(record=True, action="always") as seen:
        (reader := threading.Thread(target=read_quietly)).start()
        entered.wait(10)
        warnings.warn("the program's", stacklevel=1)
        warnings.filterwarnings("ignore", "set meanwhile", FutureWarning)
        warned.set()
        reader.join()
        warnings.warn("set meanwhile", FutureWarning, stacklevel=1)
    assert [str(warning.message) for warning in seen] == ["the program's"]


@pytest.mark.skipif(sys.platform == "win32", reason="Pillow's libtiff is linked statically there")
@pytest.mark.parametrize("compression", ["group4", "tiff_adobe_deflate", "tiff_lzw"])
def test_a_tiff_with_damaged_rows_is_one_error_and_prints_nothing(compression, tmp_path, capfd):
    walls = mazeway.generate(41, 41, seed=1).walls
    Image.fromarray(~walls.repeat(5, 0).repeat(5, 1)).save(
        path := tmp_path / "fax.tif", compression=compression
    )
    assert mazeway.solve(mazeway.read(path, start=(7, 7), goal=(197, 197)))
    content = path.read_bytes()
    path.write_bytes(content[:100] + b"\x02\xff\x02" * 20 + content[160:])
    with pytest.raises(MazeError, match="cut off or damaged"):
        mazeway.read(path)
    assert capfd.readouterr().err == ""
