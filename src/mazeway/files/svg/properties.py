"""The CSS properties that resvg supports, and those that are safe to drop. Others are errors."""

import re
from xml.etree.ElementTree import Element

from mazeway.files.svg.css import NOT_SET, Style, substitute, unsupported

ATTRIBUTES = re.compile(
    r"(fill|stroke|stop|flood)(-(color|opacity|rule))?|stroke-(width|line(cap|join)|miterlimit)|"
    r"stroke-dash(array|offset)|marker-(start|mid|end)|clip-(path|rule)|mask(-type)?|filter|"
    r"opacity|color|display|visibility|overflow|paint-order|transform(-origin)?|lighting-color|"
    r"color-interpolation-filters|background-color|font-(family|size|style|weight)|text-anchor|"
    r"(letter|word)-spacing|\w+-baseline|baseline-shift|writing-mode|direction|text-decoration"
)
"""Properties that are passed to resvg as attributes, so that it warns of unsupported values."""

_STYLES = re.compile(r"font|mix-blend-mode|isolation|(image|shape)-rendering")
"""Properties that resvg reads only from the `style` attribute."""

_HARMLESS = re.compile(
    r"(--|-inkscape-|font-|text-|shape-|solid-|color-|transition|margin|padding|m(in|ax)-).*|"
    r"cursor|pointer-events|.*user-select|touch-action|line-height|white-space.*|inline-size|"
    r"block-progression|unicode-bidi|enable-background|box-sizing|vertical-align|will-change"
)
"""Properties that cannot add, move or remove a shape."""

_PAGE_LAYOUT = re.compile(r"width|height|position|top|left|border.*|outline.*|box-shadow")
"""Properties that, on the root element, only position the drawing on a page."""

_FONTS = "'DejaVu Sans', 'Liberation Sans', 'Noto Sans', Arial"
_MONOSPACE_FONTS = "'DejaVu Sans Mono', 'Liberation Mono', 'Noto Sans Mono', 'Courier New'"
"""Fallback fonts. resvg skips text unless it names a font that is installed."""


def set_style(element: Element, style: Style, variables: Style, is_root: bool) -> None:
    """Replace an element's CSS with attributes and a `style` that resvg reads."""
    if style.get("white-space", "").startswith("pre"):
        element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
    names = [
        name for name in element.attrib if ATTRIBUTES.fullmatch(name) or name == "vector-effect"
    ]
    properties = {name: element.attrib.pop(name) for name in names}
    for name, value in style.items():
        properties |= dict.fromkeys(_longhands(name), value)
    kept = []
    for name, given in properties.items():
        if ATTRIBUTES.fullmatch(name):
            _set_attribute(element, name, substitute(given.strip(), variables))
        elif _STYLES.fullmatch(name):
            kept.append(f"{name}:{_with_fallback_fonts(name, substitute(given, variables))}")
        elif not (
            given in ("none", "normal", "auto")
            or _HARMLESS.fullmatch(name)
            or (is_root and _PAGE_LAYOUT.fullmatch(name))
        ):
            raise unsupported(f"{name}: {given}")
    element.set("style", ";".join(kept))


def _longhands(name: str) -> list[str]:
    if name == "marker":
        return ["marker-start", "marker-mid", "marker-end"]
    return ["background-color" if name == "background" else name]


def _set_attribute(element: Element, name: str, value: str) -> None:
    value = {"none": "none", "currentcolor": "currentColor"}.get(value.lower(), value)
    is_default = value == "none" and name in ("background-color", "transform")
    if is_default or value in NOT_SET:
        return
    # resvg silently drops a dash pattern whose unit it does not support.
    if name == "stroke-dasharray" and not re.fullmatch(r"none|([\d\s,.e%-]|px|pt|mm|cm)*", value):
        raise unsupported(f"{name}: {value}")
    element.set(name, _with_fallback_fonts(name, value))


def _with_fallback_fonts(name: str, value: str) -> str:
    if name not in ("font", "font-family") or value == "inherit":
        return value
    return f"{value}, {_MONOSPACE_FONTS if re.search('(?i)mono|courier', value) else _FONTS}"
