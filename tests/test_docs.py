"""Every example in the manual and in the docstrings runs, and prints what it shows."""

import doctest
import inspect
import re

import pytest

import mazeway
from docs.run_examples import ROOT, run_doctest, run_page

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
NAMES = [name for name in mazeway.__all__ if name != "ALGORITHMS"]

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@each_page
def test_the_examples_of_a_page_run(page, tmp_path):
    run_page(page, tmp_path)


@each_page
def test_the_links_of_a_page_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


@each_page
def test_a_page_says_where_its_example_files_are(page):
    text = page.read_text("utf-8")
    assert "examples/" not in text or "examples)" in text


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[2:] if f"(docs/{page.name})" not in readme] == []


def test_the_reference_has_every_public_name():
    page = (ROOT / "docs" / "api.md").read_text("utf-8")
    packages = {"many", "tiled"}
    names = {f"{each}.{name}" for each in packages for name in getattr(mazeway, each).__all__}
    names |= {*NAMES, "typing"} - packages
    assert set(re.findall(r"^::: mazeway\.(.*)", page, re.MULTILINE)) == names


@pytest.mark.parametrize("name", NAMES)
def test_a_public_name_has_a_docstring_whose_examples_run(name):
    thing = getattr(mazeway, name)
    members = [member for key, member in vars(thing).items() if not key.startswith("_")]
    for part in thing, *members:
        if part is thing or inspect.isfunction(part) or isinstance(part, property):
            assert inspect.getdoc(part), part
    names = vars(thing if name == "many" else mazeway)
    for part in (thing.solve, thing.distances, thing.generate) if name == "many" else [thing]:
        for test in doctest.DocTestFinder().find(part, name, extraglobs=names):
            run_doctest(test)
