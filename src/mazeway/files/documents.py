"""Render a page of a PDF, or an SVG drawing, to pixels in a child process."""

from PIL import Image

from mazeway.errors import MazeError, needs_extra, refusing
from mazeway.files import File
from mazeway.files.child import run_in_child

LONGER_SIDE = 2400
"""In pixels. This is about 200 dpi on A4, so a corridor 1 mm wide is 8 pixels wide."""


def draw_pdf(file: File, page: int) -> tuple[Image.Image, int]:
    """Return an image of one page, counted from 1, and the number of pages."""
    with needs_extra("documents", "reading a PDF"):
        return run_in_child("this PDF", _render_pdf, file, page)


def draw_svg(file: File) -> Image.Image:
    """Render an SVG as a browser would, without loading other files. Raise if that fails."""
    with needs_extra("documents", "reading an SVG"):
        return run_in_child("this SVG", _render_svg, file)


def _render_pdf(file: File, page: int) -> tuple[Image.Image, int]:
    import pypdfium2

    with refusing("this PDF is cut off, damaged or locked.", pypdfium2.PdfiumError):
        document = pypdfium2.PdfDocument(file.read())
        if page > len(document):
            raise MazeError(f"is {page}, but the last page is {len(document)}.", subject="page")
        pdf_page = document[page - 1]
        return pdf_page.render(scale=LONGER_SIDE / max(pdf_page.get_size())).to_pil(), len(document)


def _render_svg(file: File) -> Image.Image:
    from mazeway.files.svg import render

    return render(file.read(), LONGER_SIDE)
