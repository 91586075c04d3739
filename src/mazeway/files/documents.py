"""From a page of a PDF, or an SVG drawing, to pixels. The renderers run in a child process."""

from PIL import Image

from mazeway.errors import MazeError, needs_extra, refusing
from mazeway.files import File
from mazeway.files.child import run_in_child

LONGER_SIDE = 2400
"""The pixels along a page: about 200 an inch, which leaves 8 to a corridor of one millimetre."""


def draw_pdf(file: File, page: int) -> tuple[Image.Image, int]:
    """Return one page, counted from 1, and how many there are."""
    with needs_extra("documents", "reading a PDF"):
        return run_in_child("this PDF", _render_pdf, file, page)


def draw_svg(file: File) -> Image.Image:
    """Draw an SVG from its own content alone, as a browser would, or refuse it."""
    with needs_extra("documents", "reading an SVG"):
        return run_in_child("this SVG", _render_svg, file)


def _render_pdf(file: File, page: int) -> tuple[Image.Image, int]:
    import pypdfium2

    with refusing("this PDF is cut off, damaged or locked.", pypdfium2.PdfiumError):
        document = pypdfium2.PdfDocument(file.read())
        if page > len(document):
            raise MazeError(f"is {page}, but the last page is {len(document)}.", subject="page")
        sheet = document[page - 1]
        return sheet.render(scale=LONGER_SIDE / max(sheet.get_size())).to_pil(), len(document)


def _render_svg(file: File) -> Image.Image:
    from mazeway.files.svg import render

    return render(file.read(), LONGER_SIDE)
