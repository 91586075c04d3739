"""Make standard output and standard error safe to use, on any system and with any redirection."""

import codecs
import errno
import io
import os
import sys

LOOK_ALIKES = str.maketrans("█▓▒░▀▄•◎◇·─│", '#%=:",*@+.-|')
"""ASCII replacements for drawing characters, on a terminal that cannot encode them."""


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
    """Return True if an error means that the program reading our output has exited."""
    if isinstance(error, BrokenPipeError):
        return True
    # Windows reports it as EINVAL. A bad file name gives EINVAL too, but sets `filename`.
    return (
        sys.platform == "win32"
        and isinstance(error, OSError)
        and (error.errno, error.filename) == (errno.EINVAL, None)
        and not (sys.stdout.isatty() and sys.stderr.isatty())
    )


def flush_streams() -> None:
    """Flush both streams. If Python's own flush at exit failed, it would change the exit status."""
    for stream in sys.stdout, sys.stderr:
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
