"""The way in for the static page, which runs the library in a browser on Pyodide."""

import json
from typing import Any

from mazeway.errors import MazeError
from mazeway.playground.actions import Actions
from mazeway.playground.packet import pack, unpack
from mazeway.playground.wording import error_fields

INSTALLED_ONLY = "only the installed mazeway can do this. Install it, and run mazeway play."


def answer(action: str, request: Any) -> tuple[bool, bytes]:
    """Run an action on a JavaScript array. Return whether it failed, and its packet or error."""
    try:
        return False, pack(Actions().by_name()[action](unpack(request.to_bytes())))
    except MemoryError:
        error = MazeError("a browser has too little memory for this maze.")
    except (MazeError, ImportError, OSError) as raised:
        if _lacks_library(raised):
            error = MazeError(INSTALLED_ONLY, file=getattr(raised, "file", ""))
        elif isinstance(raised, MazeError):
            error = raised
        else:
            raise
    return True, json.dumps(error_fields(error)).encode()


def _lacks_library(error: BaseException | None) -> bool:
    """Look through an error's causes. For a codec that it lacks, Pillow's is an AttributeError."""
    while error and not isinstance(error, ImportError | AttributeError):
        error = error.__cause__
    return error is not None
