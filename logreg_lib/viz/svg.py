"""Read Matplotlib's SVG as small fragments, one for each artist, fit to put in a page."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from xml.etree.ElementTree import Element, fromstring

_SVG = "{http://www.w3.org/2000/svg}"
_COORDINATES = {"d", "x", "y", "width", "height"}
_MOVE = re.compile(r"(?:translate|rotate)\([^)]*\)")
_NO_TURN = re.compile(r"rotate\(-?0 [^)]*\)")
_LONG_NUMBER = re.compile(r"\d+\.\d{2,}")
_FONT = re.compile(r" ?font-family: [^;]*;?")
_REFERENCE = re.compile(r'(?:url\(|href=")#([\w-]+)')


@dataclass(frozen=True)
class Fragment:
    """One artist's markup, and that of the markers and clipping paths to which it refers."""

    markup: str
    definitions: tuple[str, ...]


def split(svg: str) -> list[tuple[str, Fragment]]:
    """Each artist's id and fragment, in drawing order."""
    root = fromstring(svg)
    defined = {e.get("id"): _markup(e) for defs in root.iter(f"{_SVG}defs") for e in defs}
    fragments = []
    for artist in _artists(root):
        markup = _markup(artist)
        names = dict.fromkeys(_REFERENCE.findall(markup))
        used = tuple(defined[name] for name in names if name in defined)
        fragments.append((artist.get("id", ""), Fragment(markup, used)))
    return fragments


def assemble(fragments: list[Fragment]) -> list[str]:
    """The contents of an <svg>: the artists, and then all that they refer to."""
    definitions = dict.fromkeys(d for fragment in fragments for d in fragment.definitions)
    return [*(fragment.markup for fragment in fragments), f"<defs>{''.join(definitions)}</defs>"]


def _artists(root: Element) -> Iterator[Element]:
    for element in root.iterfind(f"{_SVG}g/*"):
        yield from element if element.get("id", "").startswith("axes_") else [element]


def _markup(element: Element, without: str = "") -> str:
    """An element, less what a browser does not need."""
    tag = element.tag.removeprefix(_SVG)
    if tag == "defs":
        return ""
    attributes = "".join(
        _attribute(name.rpartition("}")[2], value)
        for name, value in element.items()
        if name != without and (tag, name) != ("g", "id")
    )
    inside = _children(element) if len(element) else escape(element.text or "", quote=False)
    if tag == "g" and not attributes and len(element) == 1:
        return inside
    return f"<{tag}{attributes}>{inside}</{tag}>" if inside else f"<{tag}{attributes}/>"


def _children(elements: Iterable[Element]) -> str:
    """Elements in order. A run of markers in one style shares it, instead of repeating it."""
    parts = []
    for style, group in itertools.groupby(elements, _marker_style):
        run = list(group)
        if style and len(run) > 1:
            markers = "".join(_markup(marker, without="style") for marker in run)
            parts.append(f"<g{_attribute('style', style)}>{markers}</g>")
        else:
            parts += map(_markup, run)
    return "".join(parts)


def _marker_style(element: Element) -> str | None:
    return element.get("style") if element.tag == f"{_SVG}use" else None


@lru_cache(maxsize=8192)  # most are the same in every frame
def _attribute(name: str, value: str) -> str:
    if name in _COORDINATES:
        value = _rounded(" ".join(value.split()))
    elif name == "transform":
        value = _MOVE.sub(lambda move: _rounded(move[0]), _NO_TURN.sub("", value))
    elif name == "style":
        value = _FONT.sub("", value)  # the page chooses the face
    return f' {name}="{escape(value)}"' if value else ""


def _rounded(text: str) -> str:
    """Round every number to a tenth of a point."""
    return _LONG_NUMBER.sub(lambda number: f"{float(number[0]):.1f}".removesuffix(".0"), text)
