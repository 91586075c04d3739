"""Translate the library's keyword arguments into command-line options, for messages."""

import re
import shlex
import sys
from collections.abc import Sequence

from mazeway.errors import Choice, MazeError, axis_names


def flag(keyword: str) -> str:
    """Return the option for a keyword."""
    word = keyword.removesuffix("s") if keyword in ("prices", "wall_layers") else keyword
    return f"--{word.replace('_', '-')}"


def as_flags(choice: Choice) -> str:
    """Format keyword arguments as options: `--start o --goal ROW,COL --costs`."""
    words = []
    for keyword, value in choice.items():
        if isinstance(value, tuple) and ... in value:
            value = ",".join(axis_names(len(value))).upper()
        elif isinstance(value, tuple):
            value = ",".join(map(str, value))
        words += [flag(keyword)] if value is ... or value is True else [flag(keyword), str(value)]
    return " ".join(map(_quoted, words))


def _quoted(word: str) -> str:
    """Quote a word for the shell. To cmd.exe, a single quote is an ordinary character."""
    if sys.platform != "win32":
        return shlex.quote(word)
    if re.fullmatch(r"[\w.,=-]+", word):
        return word
    escaped = re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', r"\"")
    return f'"{escaped}"'


def worded(error: MazeError, args: Sequence[str]) -> str:
    """Return an error's message in terms of command-line options.

    Its subject is shown as an option only if the user typed that option. Otherwise the bad value
    may have come from the file.
    """
    typed = {"--algorithm" if arg.startswith("-a") else arg.partition("=")[0] for arg in args}
    subjects = {name: flag(name) for name in error.options if flag(name) in typed}
    return error.worded(as_flags, subjects)
