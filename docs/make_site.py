"""Build the manual as a site, in build/site: python docs/make_site.py"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import griffe

PAGES, SITE = Path("build/pages"), Path("build/site")
OUTSIDE = {
    "README.md": "index.md",
    "CHANGELOG.md": "changelog.md",
    "training/README.md": "training.md",
}
"""The pages that lie above docs/, and their names in the site."""

COMMANDS = "solve", "distances", "batch", "generate", "convert", "compare", "play"
PLAY_IN_README = "[the playground](docs/playground.md) in the manual's site"
LOADED_FROM_AFAR = re.compile(r"""(?:\bsrc=|<link\b[^>]*\bhref=)["']?((?:https?:)?//[^"'\s>]+)""")


class FenceExamples(griffe.Extension):
    """Show a docstring's examples as code. To Markdown, `>>>` begins a quotation."""

    def on_instance(self, *, obj, **_):
        if obj.docstring:
            fenced = r"```pycon\n\g<0>\n```"
            obj.docstring.value = re.sub(r"(?m)^>>> .*(\n.+)*", fenced, obj.docstring.value)


def help_of(name):
    command = [sys.executable, "-m", "mazeway", name, "--help"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def gather_pages():
    """Links are written for a Git host. In the site, all pages are in one folder."""
    shutil.rmtree(PAGES, ignore_errors=True)
    shutil.copytree("docs", PAGES, ignore=shutil.ignore_patterns("*.py", "__pycache__"))
    shutil.make_archive(PAGES / "examples", "zip", ".", "examples")
    for name, page in OUTSIDE.items():
        shutil.copy(name, PAGES / page)
    with (PAGES / "command.md").open("a", encoding="utf-8") as page:
        page.write("\n## Every option\n")
        for name in COMMANDS:
            page.write(f"\n### mazeway {name}\n\n```text\n{help_of(name)}```\n")
    for path in PAGES.glob("*.md"):
        text = path.read_text("utf-8")
        for name, page in OUTSIDE.items():
            text = re.sub(rf"\]\((\.\./)?{re.escape(name)}", f"]({page}", text)
        text = re.sub(r"\]\((\.\./)?examples/?\)", "](examples.zip)", text)
        text = text.replace(PLAY_IN_README, '<a href="play/index.html">the playground</a>')
        path.write_text(text.replace("](docs/", "]("), "utf-8")


def main():
    gather_pages()
    subprocess.run([sys.executable, "-m", "zensical", "build", "--strict", "--clean"], check=True)
    for page in SITE.glob("*.html"):
        if found := LOADED_FROM_AFAR.search(page.read_text("utf-8")):
            sys.exit(f"{page.name} loads {found[1]} from another host")


if __name__ == "__main__":
    main()
