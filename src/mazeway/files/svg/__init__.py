"""Render an SVG with resvg, without leaving out anything that a browser shows.

A missing wall gives a wrong route. So the drawing is first rewritten to use only features that
resvg supports. It is rejected if that is impossible, or if resvg warns that it skipped something.
"""

import base64
import io
import os
import re
import tempfile
from collections.abc import Collection
from urllib.request import DataHandler, Request
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import resvg_py
from PIL import Image, ImageOps

from mazeway.errors import MazeError, one_line, refusing
from mazeway.files import File
from mazeway.files.picture import open_picture
from mazeway.files.svg.css import styles, unsupported
from mazeway.files.svg.properties import ATTRIBUTES, set_style

_BROWSER_ONLY = "animate", "animateMotion", "animateTransform", "set", "link"
"""Elements that change the drawing in a browser, but not in resvg."""

_SYMBOL_PLACEMENT = "x", "y", "width", "height", "refX", "refY"
"""Attributes of a `symbol` that resvg ignores."""

_HARMLESS_WARNING = re.compile(
    r"invalid '\w+' value\. Skipped|less than 2 points|(-rendering|-filters) value"
)
"""Warnings about things that a browser also skips, or draws almost the same way."""

_TEXT_WARNING = re.compile(
    r"usvg::(parser::)?text|font-|parse (text|letter|word|\S*baseline|writing)"
)
_WALL_CHARACTERS = re.compile(r"[\u2500-\u25a0\u2b1b]|##|\+-")
"""Warnings about text matter only if the text may be walls, and not just a caption."""


def render(content: bytes, longer_side: int) -> Image.Image:
    """Draw an SVG, or raise a `MazeError` that names what cannot be drawn."""
    failures = ElementTree.ParseError, LookupError, ValueError
    with (
        refusing("this SVG is cut off or damaged.", *failures),
        refusing("this SVG is nested too deeply. Save it as PNG.", RecursionError),
    ):
        text = _rewrite(content)
        png, warnings = _call_resvg(text, longer_side)
    text_may_be_walls = _WALL_CHARACTERS.search(text)
    for source, warning in warnings:
        is_about_caption = _TEXT_WARNING.search(f"{source} {warning}") and not text_may_be_walls
        if not (is_about_caption or _HARMLESS_WARNING.search(warning)):
            cause = one_line(warning).rstrip(".")
            raise MazeError(f"this SVG cannot be drawn whole ({cause:.160}).", "Save it as PNG.")
    return Image.open(io.BytesIO(png)).copy()


def _call_resvg(text: str, side: int) -> tuple[bytes, list[tuple[str, str]]]:
    """Return a PNG, and the source and text of each warning, captured from standard output."""
    with tempfile.TemporaryFile() as log, open(os.dup(1), "wb") as stdout:
        os.dup2(log.fileno(), 1)
        try:
            png = resvg_py.svg_to_bytes(
                text,
                width=side,
                height=side,
                dpi=96,
                languages=["en", "en-US"],
                log_information=True,
            )
        finally:
            os.dup2(stdout.fileno(), 1)
        log.seek(0)
        printed = log.read().decode(errors="replace")
    return png, re.findall(r"(?m)^(?:Warning|Error) \(in (\S*)\): (.*)", printed)


def _rewrite(content: bytes) -> str:
    """Return the same drawing with no style sheet, and no reference to anything outside it."""
    events = list(ElementTree.iterparse(io.BytesIO(content.lstrip()), ["pi", "start"]))
    for event, node in events:
        if event == "pi" and node.text.startswith("xml-stylesheet"):
            raise unsupported(node.text)
    root = next(node for event, node in events if event == "start")
    root.attrib.setdefault("font-family", "serif")
    styled = list(styles(root))
    # A variable that is set below the root may differ between the copies that `use` makes.
    variables = styled[0][1] | {name: "" for _, style in styled[1:] for name in style}
    ids = {f"#{element.get('id')}" for element in root.iter() if " " not in element.get("id", " ")}
    for element, style in styled:
        _drop_conditions(element)
        _check_element(element)
        set_style(element, style, variables, is_root=element is root)
        _resolve_references(element, ids)
    for sheet in root.findall(".//{*}style"):
        sheet.clear()
    if root.find(".//*[@pathLength]") is not None and _has_dashes(root):
        raise unsupported("pathLength")
    return ElementTree.tostring(root, "unicode")


def _drop_conditions(element: Element) -> None:
    """Remove the conditional attributes that are true in every browser, but may not be in resvg."""
    element.attrib.pop("requiredFeatures", None)
    if "www.w3.org" in element.get("requiredExtensions", ""):  # HTML or MathML
        del element.attrib["requiredExtensions"]


def _check_element(element: Element) -> None:
    """Reject scripts, animation, HTML, and attributes that resvg ignores with no warning."""
    tag, names = _local_name(element.tag), set(map(_local_name, element.attrib))
    has_content = len(element) or (element.text or "").strip() or names & {"href", "src"}
    is_drawn = tag == "script" or "requiredExtensions" not in names  # skips Illustrator's data
    if tag in _BROWSER_ONLY or (tag in ("script", "foreignObject") and has_content and is_drawn):
        raise unsupported(f"<{tag}>")
    if ignored := names & {"onload", *(_SYMBOL_PLACEMENT if tag == "symbol" else ())}:
        raise unsupported(f"<{tag} {min(ignored)}>")


def _local_name(name: str) -> str:
    """Return the name of an element or an attribute without its namespace."""
    return name.rpartition("}")[2]


def _has_dashes(root: Element) -> bool:
    return any(element.get("stroke-dasharray", "none") != "none" for element in root.iter())


def _resolve_references(element: Element, ids: set[str]) -> None:
    """Check that everything an element refers to is embedded, since resvg would open any path."""
    tag = _local_name(element.tag)
    for name, value in element.items():
        is_clip = name == "clip-path" and re.fullmatch(r"url\(#[\w-]+\)", value)
        if is_clip and value[4:-1] not in ids:
            del element.attrib[name]  # as a browser does; editors leave these behind
        elif ATTRIBUTES.fullmatch(name):
            for target in re.findall(r"(?i)url\([\s'\"]*([^)'\"]*)", value):
                _check_embedded(ids, target)
        elif _local_name(name) != "href" or tag == "a":
            continue
        elif tag not in ("image", "feImage"):
            _check_embedded(ids, value)
        elif value.lstrip().startswith("data:"):
            element.set(name, _reencode(value.strip()))
        else:
            _check_embedded((), value)


def _check_embedded(ids: Collection[str], target: str) -> None:
    if target.strip() not in ids:
        problem = f"this SVG draws {target!r:.60}, which is not embedded in it and is never loaded."
        raise MazeError(problem, "Embed that, or save the drawing as PNG.")


def _reencode(url: str) -> str:
    """Convert the picture in a data URL to a rewritten SVG or an upright PNG."""
    with DataHandler().data_open(Request(url)) as response:
        content, kind = response.read(), response.headers.get_content_type()
    if kind == "image/svg+xml":
        content = _rewrite(content).encode()
    else:
        image = ImageOps.exif_transpose(open_picture(File("", content)))
        image = image if image.mode.startswith("I;16") else image.convert("RGBA")
        image.save(stream := io.BytesIO(), "PNG", compress_level=1)
        content, kind = stream.getvalue(), "image/png"
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
