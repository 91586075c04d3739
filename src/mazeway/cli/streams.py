"""Standard output and standard error, whatever they lead to and on any system."""

import codecs
import errno
import io
import os
import sys

LOOK_ALIKES = str.maketrans("█▓▒░▀▄•◎◇·─│", '#%=:",*@+.-|')
"""What stands for a character of a drawing, on a terminal whose encoding lacks it."""


def prepare_streams() -> None:
    """Make sure that both streams exist, and can take any text and any colour."""
    for name in "stdout", "stderr":
        if getattr(sys, name) is None:  # closed, as by >&-
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        if isinstance(sys.stdout.buffer, io.FileIO):
            # With PYTHONUNBUFFERED, Python ignores a short write. A line buffer reports it.
            sys.stdout = open(sys.stdout.fileno(), "w", buffering=1, closefd=False)  # noqa: SIM115
        codecs.register_error("mazeway.look-alike", _look_alike)
        encoding = None if sys.stdout.isatty() else "utf-8"  # so that a saved maze reads back
        sys.stdout.reconfigure(encoding=encoding, errors="mazeway.look-alike")
    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()


def _look_alike(error: UnicodeError) -> tuple[bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    missing = error.object[error.start : error.end]
    return missing.translate(LOOK_ALIKES).encode("ascii", "replace"), error.end


def is_closed_pipe(error: BaseException) -> bool:
    """Say whether an error means that the program that read our output has gone."""
    if isinstance(error, BrokenPipeError):
        return True
    # Windows reports it as an invalid argument. So it does a bad file name, but with that name.
    return (
        sys.platform == "win32"
        and isinstance(error, OSError)
        and (error.errno, error.filename) == (errno.EINVAL, None)
        and not (sys.stdout.isatty() and sys.stderr.isatty())
    )


def flush_streams() -> None:
    """Flush now: Python would do so at exit, and change the status if that failed."""
    for stream in sys.stdout, sys.stderr:
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
