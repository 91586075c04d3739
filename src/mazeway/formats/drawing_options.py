"""The keywords of `save` that only drawings take."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from mazeway.errors import MazeError, number, whole_number
from mazeway.formats.table import FORMATS, Format

MIN_PIXELS, MAX_PIXELS = 16, 10_000
MIN_SPEED, MAX_SPEED = 0.01, 100


class DrawingOptions(NamedTuple):
    """Options for pictures and animations. Each is None or False unless it was given."""

    pixels: int | None = None
    speed: float | None = None
    worksheet: bool = False

    def taken_by(self, file_format: Format) -> dict[str, Any]:
        """Return the options that were given and that this format's writers accept."""
        return {name: value for name in file_format.drawing if (value := getattr(self, name))}

    def checked(self, formats: Iterable[Format]) -> Self:
        """Return self. Raise for a bad value, or an option that none of these formats accepts."""
        if self.pixels is not None and whole_number("pixels", self.pixels, MIN_PIXELS) > MAX_PIXELS:
            raise MazeError(f"is past the limit of {MAX_PIXELS:,}.", subject="pixels")
        if self.speed is not None:
            number("speed", self.speed, MIN_SPEED, MAX_SPEED)
        taken = {name for file_format in formats for name in file_format.drawing}
        for name, value in self._asdict().items():
            if value and name not in taken:
                known = [each for row in FORMATS if name in row.drawing for each in row.suffixes]
                raise MazeError(f"applies only to an output in: {', '.join(known)}.", subject=name)
        if self.worksheet and self.pixels:
            problem = "does not apply to a worksheet, which is a page of A4."
            raise MazeError(problem, subject="pixels")
        return self
