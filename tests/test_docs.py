"""Every example in the manual and in the docstrings runs, and prints what it shows."""

import doctest
import inspect
import re
import shlex
import shutil
from pathlib import Path

import pytest

import mazeway
from mazeway.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run_command(line, shown, capsys):
    program, *arguments = shlex.split(line, comments=True)
    if program == "cat":
        printed = Path(*arguments).read_text("utf-8")
    else:
        assert program == "mazeway"
        status = main(arguments)
        captured = capsys.readouterr()
        printed = captured.err + captured.out
        assert status != 2 or "mazeway:" in shown, printed
    assert doctest.OutputChecker().check_output(shown, printed, FLAGS), f"$ {line}\n{printed}"


def run_doctest(test):
    report = []
    failed, _ = doctest.DocTestRunner(optionflags=FLAGS).run(
        test, out=report.append, clear_globs=False
    )
    assert not failed, "".join(report)


@each_page
def test_the_examples_of_a_page_run(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    names = {}
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    for language, text in blocks:
        if language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            run_doctest(test)
            names = test.globs
        elif language == "python":
            exec(text, names)  # noqa: S102
            capsys.readouterr()
        elif language == "console":
            for command in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                line, _, shown = command.partition("\n")
                run_command(line, shown, capsys)


@each_page
def test_the_links_of_a_page_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("name", [name for name in mazeway.__all__ if name != "ALGORITHMS"])
def test_a_public_name_has_a_docstring_whose_examples_run(name):
    thing = getattr(mazeway, name)
    members = [member for key, member in vars(thing).items() if not key.startswith("_")]
    for part in thing, *members:
        if part is thing or inspect.isfunction(part) or isinstance(part, property):
            assert inspect.getdoc(part), part
    for test in doctest.DocTestFinder().find(thing, name, extraglobs=vars(mazeway)):
        run_doctest(test)
