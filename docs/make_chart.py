"""Draws the README's chart from the tables in benchmarks.md: run `python docs/make_chart.py`."""

import math
import re
from pathlib import Path

from mazeway.show import palette

DOCS = Path(__file__).parent
WIDTH, LABELS, ROW, DECADE = 820, 280, 22, 110
"""In pixels. The scale is logarithmic."""
POWERS = range(-1, 4)
EVEN = LABELS + 50 - POWERS[0] * DECADE
"""Where a gain of 1 stands."""


def rows_under(heading):
    """Yield the label and the gains of each row that has any, in the tables under a heading."""
    page = (DOCS / "benchmarks.md").read_text("utf-8")
    section = page.split(f"# {heading}\n")[1].split("\n#")[0]
    for label, rest in re.findall(r"^\| (.+?) \|(.*)", section, re.MULTILINE):
        if gains := re.findall(r"([\d.]+)x", rest):
            yield label, gains


def groups():
    """Return the bars of each group: a label, and the gain over the fastest peer."""
    worst = dict(rows_under("Where it stands worst"))
    ready, prepared = dict(rows_under("Many queries"))["geometric mean"]
    return {
        "Everyday work": [
            (label, min(gains, key=float)) for label, gains in rows_under("Everyday work")
        ],
        "Random workloads": [
            (f"ends {ends}: {name}", worst[ends][column])
            for ends in ("far apart", "within 12 cells")
            for name, column in (("the mean", 1), ("the worst", 0))
        ],
        "Across 2001 x 2001 cells": [(label, gain) for label, (gain,) in rows_under("One query")],
        "Many queries on Moving AI maps": [("a ready solver", ready), ("a prepared one", prepared)],
    }


def text(x, y, words, anchor="end", weight="normal"):
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" font-weight="{weight}">{words}</text>'


def bar(y, label, gain):
    length = round(DECADE * math.log10(float(gain)))
    colour = "rgb({}, {}, {})".format(*palette.START) if length > 0 else "#888"
    left = EVEN + min(length, 0)
    yield text(LABELS, y + 13, label)
    yield f'<rect x="{left}" y="{y}" width="{abs(length)}" height="16" fill="{colour}"/>'
    yield text(EVEN + max(length, 0) + 6, y + 13, f"{gain}x", "start")


def chart():
    parts, y = [text(EVEN, 24, "Times faster than the fastest peer", "middle", "bold")], 30
    for title, bars in groups().items():
        parts.append(text(LABELS, y + 22, title, weight="bold"))
        y += ROW + 8
        for label, gain in bars:
            parts += bar(y, label, gain)
            y += ROW
    scale = []
    for power in POWERS:
        x = EVEN + power * DECADE
        scale.append(f'<path d="M{x} 36V{y}" stroke="#ddd"/>')
        scale.append(text(x, y + 18, f"{10**power}x", "middle"))
    size = f'width="{WIDTH}" height="{y + 28}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="14">'
    )
    return "\n".join([head, f'<rect {size} fill="white"/>', *scale, *parts, "</svg>\n"])


if __name__ == "__main__":
    (DOCS / "pictures" / "speed.svg").write_text(chart(), "utf-8")
