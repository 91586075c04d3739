"""The one error that mazeway raises for bad input, and checks that many modules share."""

import json
import math
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from numbers import Integral, Real
from string import Formatter
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")

Choice: TypeAlias = dict[str, Any]
"""Values for keywords. A value that the user must supply is `...`, or `ANY_CELL`."""

ANY_CELL = (..., ...)


def axis_names(axes: int) -> list[str]:
    """Return the name of each axis, for use in messages and table headings."""
    layers = ["layer"] if axes == 3 else [f"axis{axis}" for axis in range(axes - 2)]
    return [*layers, "row", "col"]


def one_line(text: str) -> str:
    """Make outside text safe to print: collapse whitespace and remove control characters."""
    return "".join(filter(str.isprintable, " ".join(text.split())))


def counted(count: int, noun: str) -> str:
    """Format a count with its noun: `1 line`, `2 lines`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


class MazeError(ValueError):
    """Bad input. The message says what is wrong, where, and what to do.

    Attributes:
        subject: the argument at fault, or "".
        file: the name of the file that was being read or written, or "".
        line: the line of that file, or None.

    `axes`, `problem`, `advice` and the methods are internal, and may change in any release.

    >>> print(MazeError("which is the wall?", "Say {}.", [{"wall": "#"}, {"wall": "o"}], line=3))
    line 3: which is the wall? Say wall="#" or wall="o".
    """

    axes = 2  # how many coordinates a message shows for `ANY_CELL`

    def __init__(
        self,
        problem: str,
        advice: str = "",
        *fills: str | Choice | list[Choice],
        subject: str = "",
        file: str = "",
        line: int | None = None,
    ) -> None:
        """Build the message `file, line N: subject problem advice`.

        `problem` is plain text. `advice` is a format string, so it must never contain a user's
        text. In it, `{wall}` names an option, and each `{}` is replaced by the next of `fills`:
        text, a choice or a list of choices. Any further choices appear only in `choices`.
        """
        super().__init__(problem)
        self.problem, self.advice, self.subject = problem, advice, subject
        self.file, self.line = file, line
        self._fills = [[fill] if isinstance(fill, dict) else fill for fill in fills]

    @property
    def options(self) -> tuple[str, ...]:
        """The keywords that the message names."""
        slots = [name or "" for _, name, _, _ in Formatter().parse(self.advice)]
        names = [self.subject, *(name for each in self._suggestions() for name in each), *slots]
        return tuple(dict.fromkeys(filter(str.isidentifier, names)))

    @property
    def choices(self) -> list[Choice]:
        """The suggested sets of keyword values that are complete, so can be tried as they are."""
        return [each for each in self._suggestions() if not {..., ANY_CELL} & set(each.values())]

    def worded(
        self,
        format_choice: Callable[[Choice], str],
        subjects: Mapping[str, str],
        advice: str | None = None,
    ) -> str:
        """Return the message in the words of a front end, such as the command line.

        `format_choice` turns a choice into text, and `subjects` renames the arguments. `advice`
        replaces the error's own.
        """

        def format_with_cells(choice: Choice) -> str:
            cell = (...,) * self.axes
            values = {name: cell if each == ANY_CELL else each for name, each in choice.items()}
            return format_choice(values)

        fills = [
            each if isinstance(each, str) else _join_with_or(format_with_cells, each)
            for each in self._fills
        ]
        options = {name: format_choice({name: ...}) for name in self.options}
        advice = (self.advice if advice is None else advice).format(*fills, **options)
        place = ", ".join(filter(None, [self.file, f"line {self.line}" if self.line else ""]))
        subject = subjects.get(self.subject, self.subject)
        return " ".join(filter(None, [place and f"{place}:", subject, self.problem, advice]))

    def suggest_first(self, advice: str, choices: list[Choice]) -> None:
        """Put a sentence with one `{}`, for these choices, before the rest of the advice."""
        self.advice, self._fills = f"{advice} {self.advice}".strip(), [choices, *self._fills]

    def __str__(self) -> str:
        return self.worded(as_keywords, {})

    def __repr__(self) -> str:
        return f"MazeError({str(self)!r})"

    def _suggestions(self) -> list[Choice]:
        return [choice for fill in self._fills if not isinstance(fill, str) for choice in fill]


def _join_with_or(format_choice: Callable[[Choice], str], choices: list[Choice]) -> str:
    *others, last = map(format_choice, choices)
    separator = " or " if any(len(choice) > 1 for choice in choices) else ", "
    return f"{separator.join(others)} or {last}" if others else last


def as_keywords(choice: Choice) -> str:
    """Format a choice as Python keywords: `start="o", goal=(row, col)`."""

    def keyword(name: str, value: object) -> str:
        text = json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)
        if isinstance(value, tuple) and ... in value:
            text = f"({', '.join(axis_names(len(value)))})"
        return f"{name}={'' if value is ... else text}"

    if "understood" in choice:  # only the command and the playground have this option
        return "mazeway solve --understood"
    return ", ".join(keyword(*item) for item in choice.items())


@contextmanager
def naming(file: str) -> Iterator[None]:
    """Set `file` on any `MazeError` that is raised inside the block."""
    try:
        yield
    except MazeError as error:
        error.file = file
        raise


@contextmanager
def refusing(problem: str, *kinds: type[Exception]) -> Iterator[None]:
    """Raise `MazeError(problem)` in place of any of these exceptions inside the block."""
    try:
        yield
    except MazeError:
        raise
    except kinds as error:
        raise MazeError(problem) from error


def needs_extra(extra: str, purpose: str) -> AbstractContextManager[None]:
    """Turn a failed import inside the block into a message that names the missing extra."""
    how = f'install mazeway again with it, as by pip install ".[{extra}]"'
    return refusing(f"{purpose} needs the [{extra}] extra: {how}.", ModuleNotFoundError)


def one_of(name: str, value: T, known: Collection[T]) -> T:
    """Return `value` if it is in `known`, and otherwise raise `MazeError`."""
    if isinstance(value, str | Integral) and value in known:
        return value
    raise _must_be(name, value, f"one of: {', '.join(map(str, known))}")


def number(name: str, value: object, least: float = 0, most: float = math.inf) -> float:
    """Return `value` as a float if it is a number from `least` to `most`."""
    if isinstance(value, Real) and not isinstance(value, bool):
        with suppress(OverflowError):
            if least <= float(value) <= most:
                return float(value)
    end = "up" if most == math.inf else f"to {most:g}"
    raise _must_be(name, value, f"a number from {least:g} {end}")


def whole_number(name: str, value: object, least: int = 0) -> int:
    """Return `value` as an int if it is a whole number from `least` up."""
    if isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= least:
        return int(value)
    raise _must_be(name, value, f"a whole number from {least} up")


def _must_be(name: str, value: object, what: str) -> MazeError:
    return MazeError(f"is {value!r}, but must be {what}.", subject=name)
