"""Draws the README's chart from the tables in benchmarks.md: run `python docs/make_chart.py`."""

import math
import re
from pathlib import Path

from mazeway.show import palette

DOCS = Path(__file__).parent
WIDTH, LABELS, ROW, DECADE = 760, 270, 30, 175
"""In pixels. The scale is logarithmic."""


def gains():
    """Yield each bar's label, and how many times faster than the fastest peer it is."""
    page = (DOCS / "benchmarks.md").read_text("utf-8")
    one_query = page.split("## One query")[1].split("\n#")[0]
    yield from re.findall(r"^\| (.+?) \|.* \*\*([\d.]+)x\*\* \|$", one_query, re.MULTILINE)
    means = re.findall(r"([\d.]+)x", re.search(r"^\| geometric mean .*", page, re.MULTILINE)[0])
    yield from zip(["Moving AI maps, a ready solver", "the same, prepared"], means, strict=True)


def chart():
    bars, colour = list(gains()), "rgb({}, {}, {})".format(*palette.START)
    bottom = 40 + ROW * len(bars)
    parts = [
        f'<rect width="{WIDTH}" height="{bottom + 28}" fill="white"/>',
        f'<text x="{LABELS}" y="24" font-weight="bold">Times faster than the fastest peer</text>',
    ]
    for power in range(3):
        x = LABELS + power * DECADE
        parts.append(f'<path d="M{x} 36V{bottom}" stroke="#ccc"/>')
        parts.append(f'<text x="{x}" y="{bottom + 18}" text-anchor="middle">{10**power}x</text>')
    for row, (label, gain) in enumerate(bars):
        y, length = 44 + ROW * row, round(DECADE * math.log10(float(gain)))
        parts.append(f'<text x="{LABELS - 10}" y="{y + 16}" text-anchor="end">{label}</text>')
        parts.append(f'<rect x="{LABELS}" y="{y}" width="{length}" height="22" fill="{colour}"/>')
        parts.append(f'<text x="{LABELS + length + 6}" y="{y + 16}">{gain}x</text>')
    size = f'width="{WIDTH}" height="{bottom + 28}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="14">'
    )
    return "\n".join([head, *parts, "</svg>\n"])


if __name__ == "__main__":
    (DOCS / "pictures" / "speed.svg").write_text(chart(), "utf-8")
