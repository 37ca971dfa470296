"""Mend the site where a course leaves pages out of `_toc.yml`.

A link to such a page becomes its words. A page is known by its file, in this copy or in the book
that came with the library, so a misspelt link is left for Sphinx to report.
"""

import posixpath
from pathlib import Path

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx

from logreg_lib.book.notebooks.contents import SELF_TEST, page_file
from logreg_lib.book.site.study_map import STOP
from logreg_lib.exercises.folders import COURSE

FORMULAS = "formulas"


def connect(app: Sphinx) -> None:
    """Hook into the build."""
    app.connect("doctree-read", _mend, priority=400)  # before Sphinx notes the page's sections
    app.connect("env-updated", _delete_old_pages)


def _mend(app: Sphinx, doctree: nodes.document) -> None:
    page = app.env.docname
    gone = [link for link in doctree.findall(pending_xref) if _is_left_out(app, link)]
    for table in list(doctree.findall(nodes.table)):
        if Path(page).name == FORMULAS or (page == app.config.root_doc and STOP in table.astext()):
            _drop_rows(table, gone)
    if Path(page).name == SELF_TEST:
        _drop_tests(doctree, gone)
    for link in gone:
        link.parent.replace(link, link.children[0].children)


def _is_left_out(app: Sphinx, link: pending_xref) -> bool:
    if link["reftype"] != "myst":
        return False
    target = link["reftarget"]
    if link["refdomain"] != "doc":  # MyST found no file, and kept the address as it was written
        address = posixpath.join(posixpath.dirname(app.env.docname), target.partition("#")[0])
        target = posixpath.normpath(address).removesuffix(".ipynb").removesuffix(".md")
    is_page = any(page_file(root, target) for root in (Path(app.srcdir), COURSE))
    return is_page and target not in app.env.found_docs


def _drop_rows(table: nodes.table, gone: list[pending_xref]) -> None:
    """A row of the study map or of the formula sheet goes if all its chapters have."""
    rows = {row: list(row.findall(pending_xref)) for row in table.findall(nodes.row)}
    for row, links in rows.items():
        if links and all(link in gone for link in links):
            row.parent.remove(row)
    if any(rows.values()) and not table.next_node(pending_xref):
        table.parent.remove(table)


def _drop_tests(doctree: nodes.document, gone: list[pending_xref]) -> None:
    """A section of the self-test goes with the page that it tests."""
    for section in list(doctree.findall(nodes.section))[1:]:
        asks = any("question-body" in part["classes"] for part in section.findall(nodes.container))
        if asks and section.next_node(pending_xref) in gone:
            section.parent.remove(section)


def _delete_old_pages(app: Sphinx, env: object) -> None:
    """Sphinx would leave what an earlier build wrote, to be published with the rest."""
    for file in Path(app.outdir).glob("chapters/*.html"):
        if f"chapters/{file.stem}" not in app.env.found_docs:
            file.unlink()
