"""Small repairs to the text of a page, which a style sheet cannot make alone."""

import re
from collections.abc import Iterator
from html import escape

from docutils import nodes
from sphinx.application import Sphinx

NAME = re.compile(r"\b([A-Z]+-[A-Z\d]+)\b")  # such as GPT-2 and L-BFGS
NOT_PROSE = (nodes.literal, nodes.math, nodes.raw, nodes.FixedTextElement)


def connect(app: Sphinx) -> None:
    """Hook into the build."""
    app.connect("doctree-resolved", _keep_names_whole, priority=900)
    app.connect("doctree-resolved", _let_tables_scroll, priority=900)


def unbroken(text: str) -> str:
    """Text as HTML, in which no line ends at the hyphen of a name."""
    return NAME.sub(r'<span class="unbroken">\1</span>', escape(text))


def prose(root: nodes.Element, skip: tuple[type, ...] = ()) -> Iterator[nodes.Text]:
    """The runs of text under a node, apart from code, mathematics and nodes of the types `skip`."""
    for child in list(root.children):
        if isinstance(child, nodes.Text):
            yield child
        elif isinstance(child, nodes.Element) and not isinstance(child, NOT_PROSE + skip):
            yield from prose(child, skip)


def _keep_names_whole(app: Sphinx, doctree: nodes.document, page: str) -> None:
    for text in prose(doctree):
        if NAME.search(text):
            pieces = [
                nodes.inline("", piece, classes=["unbroken"]) if i % 2 else nodes.Text(piece)
                for i, piece in enumerate(NAME.split(text.astext()))
            ]
            text.parent.replace(text, pieces)


def _let_tables_scroll(app: Sphinx, doctree: nodes.document, page: str) -> None:
    for table in list(doctree.findall(nodes.table)):
        frame = nodes.container(classes=["table-frame"])
        table.parent.replace(table, frame)
        frame += table
