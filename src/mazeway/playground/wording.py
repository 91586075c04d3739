"""Reword errors so that they name the page's controls and not the library's keywords."""

from copy import copy
from typing import Any

from mazeway.errors import ANY_CELL, Choice, MazeError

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

LABELS = {keyword: label for keyword, (label, _) in READING.items()}
LABELS |= {"start": "Start", "goal": "Goal", "moves": "Moves", "diagonal": "Diagonal"}
LABELS |= {"cut_corners": "Corners", "charge": "Pay for", "wrap": "Wrap", "turn": "Turn cost"}
LABELS |= {"understood": "Show the walls as read"}


def as_controls(choice: Choice) -> str:
    """Describe a choice with the page's labels, such as “Walls are 0” and “Start 1,2”."""
    return " and ".join(f"“{_control(*item)}”" for item in choice.items())


def error_fields(error: MazeError) -> dict[str, Any]:
    """Return an error as JSON fields. The page shows a button for each of the `choices`."""
    subjects = {keyword: as_controls({keyword: ...}) for keyword in READING}
    choices = [choice for choice in error.choices if choice.keys() <= LABELS.keys()]
    return {
        "message": error.worded(as_controls, subjects),
        "options": error.options,
        "choices": choices,
        "labels": [", ".join(_control(*item) for item in choice.items()) for choice in choices],
    }


def question_fields(question: MazeError) -> dict[str, Any]:
    """Like `error_fields`, but drop advice that only asks for the ends: the user will click."""
    fields = error_fields(question)
    if set(question.options) <= {"start", "goal", "world"}:
        question = copy(question)
        question.advice = ""
        fields["message"] = error_fields(question)["message"]
    return fields


def _control(keyword: str, value: Any) -> str:
    """Describe one option by its label or, if the page has none, by its command-line flag."""
    label = LABELS.get(keyword) or f"mazeway solve --{keyword.replace('_', '-')}"
    if value is True or value in (..., ANY_CELL):
        return label
    text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
    return f"{label} {(text.strip() and text) or 'spaces'}".replace("\n", " ")
