"""Reword errors for the page, which offers buttons where the library suggests keywords."""

import re
from typing import Any

from mazeway.errors import Choice, MazeError, as_keywords

READING = {
    "wall": ("Walls are", "text"),
    "open": ("Floor is", "text"),
    "link": ("Portals are", "text"),
    "skip": ("Skip lines", "number"),
    "page": ("Page", "number"),
    "wall_layers": ("Wall layer", "text"),
    "level": ("Level", "text"),
    "one_way": ("Arrows are one-way", "checkbox"),
    "costs": ("Its numbers are costs", "checkbox"),
}
"""The controls under "How to read a file": for each keyword, a label and a type of input."""

ANSWERS = {keyword: label for keyword, (label, _) in READING.items()}
ANSWERS |= {"start": "Start", "goal": "Goal"}
"""The keywords that the page can set when it reads a file."""

RULES = {"moves": "Moves", "diagonal": "Diagonal", "cut_corners": "Corners", "charge": "Pay for"}
RULES |= {"wrap": "Wrap", "turn": "Turn cost"}

_SUBJECTS = {keyword: f"“{label}”" for keyword, label in (ANSWERS | RULES).items()}


def error_fields(error: MazeError) -> dict[str, Any]:
    """Return an error as JSON fields. The page shows a button for each of the `choices`."""
    choices = [choice for choice in error.choices if choice.keys() <= ANSWERS.keys()]
    return {
        "message": error.worded(as_keywords, _SUBJECTS, _plain_advice(error)),
        "options": error.options,
        "choices": choices,
        "labels": list(map(_label, choices)),
    }


def _plain_advice(error: MazeError) -> str:
    """Return the advice without the sentences that suggest keywords."""
    if not (keywords := set(error.options) - {error.subject}) and not error.choices:
        return error.advice
    plain = " ".join(each for each in re.split(r"(?<=\.) ", error.advice) if "{" not in each)
    is_beyond_the_page = keywords and keywords.isdisjoint(ANSWERS)
    if not plain and is_beyond_the_page:
        return "The command mazeway solve has options for this."
    return plain


def _label(choice: Choice) -> str:
    """Return the text of a button, such as "Walls are 0, Start 1,2"."""

    def part(keyword: str, value: Any) -> str:
        text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
        shown = "" if value is True else " " + (text if text.strip() else "spaces")
        return ANSWERS[keyword] + shown.replace("\n", " ")

    return ", ".join(part(*item) for item in choice.items())
