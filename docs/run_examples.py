"""Runs the examples of a page, for the tests and for make_pictures.py."""

import doctest
import io
import os
import re
import shlex
import shutil
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

from mazeway.cli import main

ROOT = Path(__file__).parent.parent
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_page(page, folder):
    """Run a page's examples in an empty folder, and check any output that the page shows."""
    shutil.copytree(ROOT / "examples", Path(folder, "examples"))
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    names = {}
    with chdir(folder), patch.dict(os.environ, COLUMNS="100"):
        for language, text in blocks:
            if language == "pycon":
                test = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
                run_doctest(test)
                names = test.globs
            elif language == "python":
                exec(text, names)  # noqa: S102
            elif language == "console":
                for command in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                    line, _, shown = command.partition("\n")
                    run_command(line, shown)


def run_command(line, shown):
    program, *arguments = shlex.split(line, comments=True)
    if program == "cat":
        printed = Path(*arguments).read_text("utf-8")
    else:
        assert program == "mazeway"
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            status = main(arguments)
        printed = err.getvalue() + out.getvalue()
        assert status in (0, 1) or "mazeway:" in shown, printed
    matches = doctest.OutputChecker().check_output(shown or "...", printed, FLAGS)
    assert matches, f"$ {line}\n{printed}"


def run_doctest(test):
    report = []
    failed, _ = doctest.DocTestRunner(optionflags=FLAGS).run(
        test, out=report.append, clear_globs=False
    )
    assert not failed, "".join(report)
