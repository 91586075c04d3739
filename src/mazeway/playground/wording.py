"""The library's keywords, as the page's controls."""

from copy import copy
from typing import Any

from mazeway.errors import ANY_CELL, Choice, MazeError

READING = {
    "wall": ("Walls are", "text"),
    "open": ("Floor is", "text"),
    "link": ("Portals are", "text"),
    "skip": ("Skip lines", "number"),
    "page": ("Page", "number"),
    "one_way": ("Arrows are one-way", "checkbox"),
    "costs": ("Its numbers are costs", "checkbox"),
}
"""The controls under "How to read a file": for each keyword, a label and a type of input."""

LABELS = {keyword: label for keyword, (label, _) in READING.items()}
LABELS |= {"start": "Start", "goal": "Goal", "moves": "Moves", "diagonal": "Diagonal"}
LABELS |= {"cut_corners": "Corners", "charge": "Pay for", "wrap": "Wrap", "turn": "Turn cost"}
LABELS |= {"understood": "Show the walls as read"}


def as_controls(choice: Choice) -> str:
    """Say a choice by the labels on the page: “Walls are 0” and “Start 1,2”."""
    return " and ".join(f"“{_control(*item)}”" for item in choice.items())


def error_fields(error: MazeError) -> dict[str, Any]:
    """Describe an error to the page, which has a button for each choice that it can make."""
    subjects = {keyword: as_controls({keyword: ...}) for keyword in READING}
    choices = [choice for choice in error.choices if choice.keys() <= LABELS.keys()]
    return {
        "message": error.worded(as_controls, subjects),
        "options": error.options,
        "choices": choices,
        "labels": [", ".join(_control(*item) for item in choice.items()) for choice in choices],
    }


def question_fields(question: MazeError) -> dict[str, Any]:
    """Describe a maze's question. If it asks only for ends, the page asks for clicks instead."""
    fields = error_fields(question)
    if set(question.options) <= {"start", "goal", "world"}:
        question = copy(question)
        question.advice = ""
        fields["message"] = error_fields(question)["message"]
    return fields


def _control(keyword: str, value: Any) -> str:
    """What the page has no control for is left to the command, and said in its terms."""
    label = LABELS.get(keyword) or f"mazeway solve --{keyword.replace('_', '-')}"
    if value is True or value in (..., ANY_CELL):
        return label
    text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
    return f"{label} {(text.strip() and text) or 'spaces'}".replace("\n", " ")
