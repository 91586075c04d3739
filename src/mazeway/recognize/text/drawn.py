"""From a drawing in characters to its grid of cells."""

import re
import unicodedata
from dataclasses import replace

import numpy as np

from mazeway.errors import MazeError
from mazeway.files import Options
from mazeway.recognize.conventions import FLOOR_SYMBOLS
from mazeway.recognize.grid import Grid
from mazeway.recognize.symbols import MIN_FRAME_SHARE, SPACE, Sheet, among, border, bounds
from mazeway.recognize.text.blanks import check_short_rows
from mazeway.recognize.text.body import SAMPLE_WIDTH, Body, check_printable
from mazeway.recognize.text.labels import crop_to_frame, without_row_numbers
from mazeway.recognize.text.lineart import VERTICALS, line_art
from mazeway.recognize.walls import has_blank_walls, likely_walls
from mazeway.show.text import ROUTE, Drawing

MAX_STEP = 4
"""Where spaces separate the cells, each cell takes at most this many characters."""

MIN_SPACED_COLUMNS = 4
"""In a drawing with fewer columns, the spaces between them could as well be floor."""


def drawn_grid(body: Body, options: Options) -> tuple[Grid, Body]:
    """Find the cells of a typed maze or line art. Also return the body, noting what was skipped."""
    body, wide = _merge_narrow_pairs(without_row_numbers(body))
    whole = body.sheet()
    used = bounds(whole != SPACE)[1]
    grid = Grid.of_characters(sheet := whole[:, used])
    check_printable(body, list(grid.counts))
    is_even = len({len(line) for line in body.lines if line}) == 1
    left, right = used.start, whole.shape[1] - used.stop if is_even else 0
    if has_blank_walls(options):
        return grid, replace(body, sides=(left, right))
    if (art := _as_line_art(grid, options)) and art.drawing:
        return art, _note_cropped_labels(body, sheet, art.drawing.sheet)
    if {"▀", "▄"} & set(grid.counts) and options.wall is None:
        sheet = _expand_half_blocks(sheet)
    step = _cell_width(sheet, grid.counts)
    if step > 1 or sheet is not grid.cells:
        grid = Grid.of_characters(sheet := sheet[:, ::step])
    if (sheet[border(sheet.shape)] == SPACE).any():
        inside = crop_to_frame(sheet, grid.walls(likely_walls(grid, options)))
        if inside is not sheet:
            grid, body = Grid.of_characters(inside), _note_cropped_labels(body, sheet, inside)
        check_short_rows(grid, body, options)
    drawing = Drawing.of(grid.cells, step, wide)
    if step == 1 and (halved := _halve_columns(grid, options)) is not None:
        grid, drawing = Grid.of_characters(halved), replace(drawing, cols=drawing.cols[::2])
    return replace(grid, drawing=drawing), replace(body, sides=(left // step, right // step))


def _as_line_art(grid: Grid, options: Options) -> Grid | None:
    """Read strokes as line art, unless the options make them floor."""
    bars = {*VERTICALS}
    if bars & {*(options.open or "")} or (options.wall and not bars & {*options.wall}):
        return None
    art = line_art(grid.cells, grid.counts)
    if not (art or options.wall) and grid.counts.keys() & {*"_|-+#"} == {*"_|"}:
        advice = "If each is a cell, say {}."
        raise MazeError("its '_' and '|' do not line up as rooms.", advice, {"wall": "_|"})
    return art


def _note_cropped_labels(body: Body, whole: Sheet, kept: Sheet) -> Body:
    """Note in the body that labels were skipped, if cropping removed any visible character.

    The `│` is not counted, since reading compact box drawing adds some.
    """
    if whole.shape == kept.shape or (~among(kept, " │")).sum() >= (~among(whole, " │")).sum():
        return body
    return body.without("labels outside the wall")


def _merge_narrow_pairs(body: Body) -> tuple[Body, bool]:
    """In a maze of wide characters, such as emoji, merge each narrow one with the space after it.

    Also return whether the maze is drawn in wide characters.
    """
    sample = "".join(line[:SAMPLE_WIDTH].strip() for line in body.sample())
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in sample)
    if not wide or wide * 2 < len(sample.replace(" ", "").replace(ROUTE, "")):
        return body, False
    narrow = f"[ -~{ROUTE}]"
    lines = [line.rstrip(" ") for line in body.lines]
    indent = min(len(line) - len(line.lstrip(" ")) for line in lines)
    runs = (run for line in lines for run in re.findall(f"{narrow}++(?!$)", line[indent:]))
    if all(len(run) % 2 == 0 and not run[1::2].strip() for run in runs):
        body = replace(body, lines=[re.sub(f"({narrow}) ", r"\1", line[indent:]) for line in lines])
    return body, True


def _expand_half_blocks(sheet: Sheet) -> Sheet:
    """Split each line of half blocks (`▀▄`) into the two rows that it shows."""
    doubled = np.repeat(sheet, 2, axis=0)
    block = np.uint32(ord("█"))
    doubled[::2] = np.where(among(sheet, "▀█"), block, np.where(among(sheet, "▄"), SPACE, sheet))
    doubled[1::2] = np.where(among(sheet, "▄█"), block, SPACE)
    return doubled[bounds(doubled != SPACE)[0]]


def _cell_width(sheet: Sheet, counts: dict[str, int]) -> int:
    """Return how many characters each cell takes.

    It is more than 1 if spaces separate the cells.
    """
    if counts.get(" ", 0) < len(sheet) * (sheet.shape[1] // 2):
        return 1
    visible = sheet != SPACE
    step = int(np.gcd.reduce(np.flatnonzero(visible.any(axis=0))))
    if not 2 <= step <= MAX_STEP:
        return 1
    # If the spaces only separate cells, some row is nearly full, or the floor has its own symbol.
    rows = visible[:, ::step]
    is_large = rows.shape[1] >= MIN_SPACED_COLUMNS and len(rows) > 1
    has_full_row = is_large and rows.mean(axis=1).max() >= MIN_FRAME_SHARE
    return step if has_full_row or set(counts) & set("._-·0") else 1


def _halve_columns(grid: Grid, options: Options) -> Sheet | None:
    """Halve the width of a maze drawn two characters to a cell, as `██`; or return None."""
    cells = grid.cells
    if cells.shape[1] % 2 or " " not in grid.counts:
        return None
    if not grid.is_framed(symbols := likely_walls(grid, options)):
        return None
    walls = grid.walls(symbols)
    if (walls[:, ::2] != walls[:, 1::2]).any():
        return None
    if len(walls) % 2 == 0 and (walls[::2] == walls[1::2]).all():
        return None  # the rows are doubled too, so the walls are simply thick
    left, right = cells[:, ::2], cells[:, 1::2]
    left_bare, right_bare = among(left, FLOOR_SYMBOLS), among(right, FLOOR_SYMBOLS)
    if ((left != right) & ~left_bare & ~right_bare & ~walls[:, ::2]).any():
        return None
    return np.where(left_bare & ~right_bare, right, left)
