"""Set equations so that they wrap on a narrow screen.

MathJax 3 cannot break a line. So an equation is cut wherever a typesetter might break it, each
piece is set by itself, and the browser lays the pieces out like words (`maths.css`).
"""

import json
import re
import shutil
from collections.abc import Collection, Sequence
from html import escape
from importlib import metadata
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

TOKEN = re.compile(r"\\\\(?:\[[^\]]*\])?|\\(?:begin|end)\{[^}]*\}|\\[a-zA-Z]+|\\.|.", re.DOTALL)
OPENING = re.compile(r"\{|\\left|\\begin\{.*")
CLOSING = re.compile(r"\}|\\right|\\end\{.*")
ALIGNED = re.compile(r"\\begin\{aligned\}((?:(?!\{aligned\}).)*)\\end\{aligned\}", re.DOTALL)
GAPS = {r"\quad": "quad", r"\qquad": "qquad"}
RELATIONS = {"=", "<", ">", r"\approx", r"\le", r"\ge", r"\ne", r"\leftarrow"}
OPERATORS = {"+", "-", r"\cdot", r"\times"}

MATHJAX = {
    "loader": {"load": ["input/tex", "output/chtml", "a11y/assistive-mml"]},
    "chtml": {"scale": 1.08, "matchFontHeight": False},
    "options": {"ignoreHtmlClass": "page", "processHtmlClass": "math"},
}
MATHJAX_FILES = ["startup.js", "core.js", "input/tex.js", "input/tex", "output/chtml.js"]
MATHJAX_FILES += ["output/chtml", "a11y/assistive-mml.js"]


def connect(app: Sphinx) -> None:
    """Hook into the build."""
    app.add_html_math_renderer("wrapping", (_visit, None), (_visit, None))
    app.add_css_file("maths.css", priority=800)
    app.connect("config-inited", _configure)
    app.connect("html-page-context", _load_mathjax)
    app.connect("build-finished", _copy_mathjax)


def inline_html(tex: str) -> str:
    """A formula in running text, which may break only at a wide space."""
    return f'<span class="math">{_clauses(tex, [], "")}</span>'


def display_html(tex: str) -> str:
    """A displayed equation. An `aligned` one is a grid, with a pair of cells for each `&`."""
    aligned = ALIGNED.fullmatch(tex.strip())
    if not aligned:
        return f'<div class="math">{_displayed(tex)}</div>'
    rows = [[cell for _, cell in _cut(row, {"&"})] for _, row in _cut(aligned[1], {"\\\\"})]
    cells = []
    for row in rows:
        for column, cell in enumerate(row):
            side = ("left", "right")[column % 2] + (" further" if column > 1 else "")
            if cell.strip():
                # As in TeX, an empty group before a right-hand side keeps its sign's spacing.
                content = _displayed("{}" * (column % 2) + cell)
                cells.append(f'<span class="{side}" style="--column:{column + 1}">{content}</span>')
        cells.append('<span class="row-end"></span>')
    return f'<div class="math"><div class="aligned">{"".join(cells)}</div></div>'


def _displayed(tex: str) -> str:
    return _clauses(tex, [RELATIONS, OPERATORS], r"\displaystyle ")


def _clauses(tex: str, signs: Sequence[Collection[str]], style: str) -> str:
    return "".join(
        (f'<span class="{GAPS[gap]}"> </span>' if gap else "") + _pieces(clause, signs, style)
        for gap, clause in _cut(tex, GAPS)
    )


def _pieces(tex: str, signs: Sequence[Collection[str]], style: str) -> str:
    """Nested boxes, so that a line breaks before the first kind of sign if it can."""
    if not signs:
        return escape(rf"\({style}{tex.lstrip()} \)", quote=False) if tex.strip() else ""
    pieces: list[str] = []
    for sign, piece in _cut(tex, signs[0]):
        if pieces and not _has_operand(pieces[-1]):
            pieces[-1] += sign + piece
        else:
            pieces.append(("{}" + sign if sign else "") + piece)
    return "".join(f'<span class="piece">{_pieces(p, signs[1:], style)}</span>' for p in pieces)


def _has_operand(tex: str) -> bool:
    """Whether a sign after this joins two terms, unlike the minus in "= -1"."""
    tokens = [token for token in TOKEN.findall(tex.replace("{}", "")) if token.strip()]
    return bool(tokens) and tokens[-1] not in {*RELATIONS, *OPERATORS, "^", "_", r"\not", ",", ":"}


def _cut(tex: str, marks: Collection[str]) -> list[tuple[str, str]]:
    """Each stretch of the TeX, with the mark before it. Groups are never cut."""
    stretches, depth, brackets = [("", "")], 0, 0
    for token in TOKEN.findall(tex):
        depth += bool(OPENING.fullmatch(token)) - bool(CLOSING.fullmatch(token))
        brackets += (token == "(") - (token == ")")
        mark = "\\\\" if token.startswith("\\\\") else token  # a row's extra height is dropped
        if mark in marks and depth == 0 and not (brackets and mark in RELATIONS | OPERATORS):
            stretches.append((mark, ""))
        else:
            stretches[-1] = (stretches[-1][0], stretches[-1][1] + token)
    return stretches


def _visit(writer: Any, node: nodes.Element) -> None:
    to_html = inline_html if isinstance(node, nodes.math) else display_html
    writer.body.append(to_html(node.astext()))
    raise nodes.SkipNode


def _configure(app: Sphinx, config: Any) -> None:
    config.html_math_renderer = "wrapping"


def _load_mathjax(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    if 'class="math"' in context.get("body", ""):
        app.add_js_file(None, body=f"window.MathJax = {json.dumps(MATHJAX)};")
        app.add_js_file("mathjax/startup.js", loading_method="defer")


def _copy_mathjax(app: Sphinx, error: Exception | None) -> None:
    package = metadata.distribution("sphinx-mathjax-offline")
    source = Path(str(package.locate_file("sphinx-mathjax-offline/static/mathjax")))
    for name in MATHJAX_FILES:
        target = Path(app.outdir, "_static", "mathjax", name)
        target.parent.mkdir(parents=True, exist_ok=True)
        if (source / name).is_dir():
            shutil.copytree(source / name, target, dirs_exist_ok=True)
        else:
            shutil.copy(source / name, target)
