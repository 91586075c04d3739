"""Declaring options, and checking how they are combined."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from mazeway.cli.paths import PATH
from mazeway.errors import MazeError


def switch(names: str, text: str) -> click.Option:
    """Declare an option with no value.

    `names` has its flags, and then the name of its parameter if that differs: `"--json as_json"`.
    """
    return click.Option(names.split(), is_flag=True, help=text)


def option(
    names: str, metavar: str | None, text: str, kind: Any = str, default: Any = None
) -> click.Option:
    """Declare an option with one value. A second is an error, where Click would drop the first."""

    def single_value(_: click.Context, parameter: click.Parameter, values: tuple[Any, ...]) -> Any:
        if len(set(values)) > 1:
            flag = parameter.opts[0]
            raise click.UsageError(f"{flag} is given {len(values)} times, but takes one value")
        return values[0] if values else default

    return click.Option(
        names.split(), type=kind, metavar=metavar, help=text, multiple=True, callback=single_value
    )


def repeated(names: str, metavar: str, text: str, kind: Any = str) -> click.Option:
    """Declare an option that may be repeated. Its values arrive as a tuple."""
    text += " May be repeated."
    return click.Option(names.split(), type=kind, metavar=metavar, help=text, multiple=True)


def output_option(text: str) -> click.Option:
    """Declare `-o` for one file, which a command receives as `out`."""
    return option("--out -o", "OUT", text, PATH)


def outputs_option(text: str) -> click.Option:
    """Declare `-o` for any number of files, which a command receives as `outputs`."""
    return repeated("--out -o outputs", "OUT", text, PATH)


def in_bytes(size: str) -> int:
    """Parse a size such as "256MB". A kB is 1000 bytes, and a KiB is 1024."""
    parts = re.fullmatch(r"([0-9]{1,20}(?:\.[0-9]+)?) ?(?:([kmgt])(i?))?b?", size.strip().lower())
    if not parts:
        raise click.UsageError(f"--memory is {size!r}, but must be a size such as 256MB or 2GiB.")
    return int(float(parts[1]) * (1024 if parts[3] else 1000) ** " kmgt".index(parts[2] or " "))


def in_use(*flags: str) -> list[str]:
    """Return those of `flags` that the running command was given, with a non-default value."""
    context = click.get_current_context()
    values = {each.opts[0]: context.params[each.name or ""] for each in context.command.params}
    values = {flag: value for flag, value in values.items() if value is not False}  # 0 is a value
    return [flag for flag in flags if values.get(flag) not in (None, (), "auto")]


def forbid_with(mode: str, *flags: str) -> None:
    """Raise if any of these options is given together with the option `mode`."""
    if in_use(mode) and (others := in_use(*flags)):
        raise MazeError(f"{others[0]} cannot be used with {mode}.")


def forbid_without(mode: str, *flags: str) -> None:
    """Raise if any of these options is given without the option `mode`."""
    if not in_use(mode) and (others := in_use(*flags)):
        raise MazeError(f"{others[0]} can be used only with {mode}.")


def check_distinct_output(flag: str, path: Path | None, outputs: Iterable[Path]) -> None:
    """Raise if the output file of `flag` is also one of the files given with `-o`."""
    if path and path.resolve() in map(Path.resolve, outputs):
        raise MazeError(f"{path}: -o would replace what {flag} writes. Give two names.")
