"""What mkdocs.yml adds to the site: two pages, examples shown as code, and a check on hosts."""

import re
from pathlib import Path

import griffe
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File

ROOT = Path(__file__).parent.parent
OUTSIDE = {"README.md": "index.md", "CHANGELOG.md": "changelog.md"}
"""The pages that lie above docs/, and their names in the site."""

LOADED_FROM_AFAR = re.compile(r"""(?:\bsrc=|<link\b[^>]*\bhref=)["']?((?:https?:)?//[^"'\s>]+)""")


class FenceExamples(griffe.Extension):
    """Show a docstring's examples as code. To Markdown, `>>>` begins a quotation."""

    def on_instance(self, *, obj, **_):
        if obj.docstring:
            fenced = r"```pycon\n\g<0>\n```"
            obj.docstring.value = re.sub(r"(?m)^>>> .*(\n.+)*", fenced, obj.docstring.value)


def on_files(files, config):
    for name, page in OUTSIDE.items():
        files.append(File.generated(config, page, abs_src_path=str(ROOT / name)))
    return files


def on_page_markdown(markdown, **_):
    """Links are written for a Git host. In the site, all pages are in one folder."""
    for name, page in OUTSIDE.items():
        markdown = re.sub(rf"\]\((\.\./)?{re.escape(name)}", f"]({page}", markdown)
    return markdown.replace("](docs/", "](")


def on_post_page(output, page, **_):
    if found := LOADED_FROM_AFAR.search(output):
        raise PluginError(f"{page.file.src_uri} loads {found[1]} from another host")
    return output
