"""The one error that mazeway raises for bad input, and checks that many modules share."""

import math
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from numbers import Integral, Real
from typing import TypeVar

T = TypeVar("T")


class MazeError(ValueError):
    """Bad input. The message says what is wrong, where, and what to do."""


def one_of(name: str, value: T, known: Collection[T]) -> T:
    """Return `value` if it is among `known`."""
    if not isinstance(value, str | Integral) or value not in known:
        raise MazeError(f"{name} is {value!r}, but must be one of: {', '.join(map(str, known))}.")
    return value


def number(name: str, value: object, least: float = 0, most: float = math.inf) -> float:
    """Return `value` as a float if it is a number from `least` to `most`."""
    with suppress(OverflowError):
        if (
            isinstance(value, Real)
            and not isinstance(value, bool)
            and least <= float(value) <= most
        ):
            return float(value)
    span = f"from {least:g} up" if most == math.inf else f"from {least:g} to {most:g}"
    raise MazeError(f"{name} is {value!r}, but must be a number {span}.")


def whole_number(name: str, value: object, least: int = 0) -> int:
    """Return `value` as an int if it is a whole number from `least` up."""
    if isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= least:
        return int(value)
    raise MazeError(f"{name} is {value!r}, but must be a whole number from {least} up.")


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import inside the block into a message that names the missing extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MazeError(
            f"{purpose} needs the [{extra}] extra: "
            f"run pip install '.[{extra}]' in mazeway's folder."
        ) from error
