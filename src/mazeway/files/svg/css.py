"""Apply an SVG's style sheets to its elements.

resvg supports few selectors, and skips `@media` and variables. So each element's properties are
computed here, with tinycss2 and cssselect2. A rule that they cannot apply is an error.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, TypeAlias
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from mazeway.errors import MazeError

Style: TypeAlias = dict[str, str]
"""Maps the name of a CSS property to its value."""

_NEVER_DRAWN = "charset", "font-face", "keyframes", "-webkit-keyframes", "page"
"""At-rules that can be skipped. The property `animation`, which uses keyframes, is refused."""

NOT_SET = "", "null", "undefined"
"""Values that scripts write for "not set". They are invalid, so a browser ignores them."""

_MEDIA = {"all": True, "screen": True, "print": False}
_MEDIA |= {"(prefers-color-scheme:light)": True, "(prefers-color-scheme:dark)": False}
"""Whether each media query holds, on a screen with a light theme."""


def unsupported(what: str) -> MazeError:
    """Make the error for something that a browser would draw and resvg would not."""
    return MazeError(f"this SVG uses {what!r:.80}, which cannot be drawn here.", "Save it as PNG.")


def styles(root: Element) -> Iterator[tuple[Element, Style]]:
    """Yield each element, the root first, with the properties that CSS gives it."""
    matcher = cssselect2.Matcher()
    for sheet in root.iterfind(".//{*}style"):
        is_css = sheet.get("type", "").strip().lower() in ("", "text/css")
        if is_css and _media_applies(sheet.get("media") or "all"):
            _add_rules(matcher, "".join(sheet.itertext()))
    # Every selector is matched before the caller changes any attribute.
    matches = [
        (wrapper.etree_element, matcher.match(wrapper))
        for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree()
    ]
    for element, rules in matches:
        blocks = [block for _, _, pseudo_element, block in rules if not pseudo_element]
        blocks.append(element.get("style", ""))
        declarations = [each for block in blocks for each in _declarations(block)]
        declarations.sort(key=lambda each: each[2])  # `!important` ones go last, and so win
        yield element, {name: value for name, value, _ in declarations}


def _add_rules(matcher: cssselect2.Matcher, sheet: str) -> None:
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            try:
                selectors = cssselect2.compile_selector_list(rule.prelude)
            except cssselect2.SelectorError:
                raise unsupported(_serialize(rule.prelude)) from None
            for selector in selectors:
                matcher.add_selector(selector, _serialize(rule.content))
        elif rule.type == "at-rule" and rule.lower_at_keyword == "media":
            if _media_applies(_serialize(rule.prelude)):
                _add_rules(matcher, _serialize(rule.content or []))
        elif rule.type == "at-rule" and rule.lower_at_keyword not in _NEVER_DRAWN:
            raise unsupported(f"@{rule.at_keyword} {_serialize(rule.prelude)}")


def _media_applies(query: str) -> bool:
    if (answer := _MEDIA.get("".join(query.lower().split()))) is None:
        raise unsupported(f"@media {query}")
    return answer


@cache
def _declarations(block: str) -> list[tuple[str, str, bool]]:
    """Return the name and value of each declaration, and whether it is `!important`."""
    found = []
    for each in tinycss2.parse_blocks_contents(block, skip_comments=True, skip_whitespace=True):
        if each.type == "declaration":
            name = each.name if each.name.startswith("--") else each.lower_name
            if (value := _serialize(each.value)) not in NOT_SET or name.startswith("--"):
                found.append((name, value, each.important))
        elif each.type != "error":  # a browser skips an error too
            raise unsupported(each.serialize())
    return found


def substitute(value: str, variables: Style) -> str:
    """Replace each `var()` in a value, and each `light-dark()` with its light colour."""
    if "(" not in value:
        return value
    parts = []
    for token in tinycss2.parse_component_value_list(value):
        if token.type != "function":
            parts.append(token.serialize())
            continue
        inside = substitute(_serialize(token.arguments), variables)
        tokens = tinycss2.parse_component_value_list(inside)
        comma = tokens.index(",") if "," in tokens else len(tokens)
        first, rest = _serialize(tokens[:comma]), _serialize(tokens[comma + 1 :])
        if token.lower_name == "var":
            if not (found := variables.get(first, rest)):
                raise unsupported(f"var({first})")
            parts.append(substitute(found, variables))
        else:
            parts.append(first if token.lower_name == "light-dark" else f"{token.name}({inside})")
    return "".join(parts)


def _serialize(tokens: Iterable[Any]) -> str:
    return str(tinycss2.serialize(tokens)).strip()
