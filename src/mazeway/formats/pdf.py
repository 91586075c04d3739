"""PDF: a page is read as a picture, and a maze is written as a worksheet with its answer."""

from pathlib import Path

from mazeway.errors import Choice, MazeError
from mazeway.files import File, Options, create_binary
from mazeway.model import Cells, Maze, Route
from mazeway.search.api import solve
from mazeway.show.line import line_of
from mazeway.show.worksheet import DPI, Worksheet

OFFERED_PAGES = 2, 3, 4
"""The pages that are suggested if the first raises a question."""


def read(file: File, options: Options) -> Maze:
    """Read the page that was asked for, or else the first."""
    from mazeway.files.documents import draw_pdf
    from mazeway.recognize.picture.reader import read_picture

    page = options.page or 1
    image, pages = draw_pdf(file, page)
    others = [] if options.page else [{"page": each} for each in OFFERED_PAGES if each <= pages]
    try:
        maze = read_picture(image, options, f"page {page} of {pages} of a PDF")
    except MazeError as error:
        _offer(error, others)
        raise
    _offer(maze._source.question, others)
    return maze


def _offer(question: MazeError | None, pages: list[Choice]) -> None:
    if question and pages:
        question.suggest_first("If the maze is on another page, say {}.", pages)


def write(
    path: Path, maze: Maze, route: Route | None, corners: Cells | None, worksheet: bool = True
) -> None:
    """Write the puzzle and then the answer, which is a shortest route unless one is given."""
    sheet = Worksheet(maze)
    answer = sheet.answer(line_of(maze, solve(maze) if route is None else route, corners))
    # Without dates, the same maze gives the same file.
    metadata = {"title": "Maze", "creationDate": None, "modDate": None}
    with create_binary(path) as out:
        sheet.puzzle().save(
            out, "PDF", save_all=True, append_images=[answer], resolution=DPI, **metadata
        )
