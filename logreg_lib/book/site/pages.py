"""Give Sphinx each notebook executed and dressed, in place of the one on disk."""

import json
import shutil
import time
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.util import logging

from logreg_lib.book.notebooks.execution import Cache, for_each
from logreg_lib.book.notebooks.structure import record_files
from logreg_lib.book.notebooks.withholding import public, withheld_names
from logreg_lib.book.site.bibliography import MARKER, further_reading
from logreg_lib.book.site.dress import dress, dress_markdown
from logreg_lib.book.site.figures import number_figures
from logreg_lib.book.site.launch import Repository
from logreg_lib.exercises.folders import LIBRARY

logger = logging.getLogger(__name__)


def connect(app: Sphinx) -> None:
    """Hook into the build."""
    app.connect("config-inited", _configure, priority=400)
    app.connect("builder-inited", _run_notebooks)
    app.connect("source-read", _read)
    app.connect("html-page-context", _offer_notebook)


def _configure(app: Sphinx, config: Any) -> None:
    config.myst_heading_slug_func = "logreg_lib.book.notebooks.markdown.heading_anchor"


def cache(app: Sphinx) -> Cache:
    """What the notebooks gave when they were run."""
    return Cache(Path(app.outdir).parent / "executed")


def notebooks(app: Sphinx) -> list[Path]:
    """The book's notebooks."""
    listed = (Path(app.srcdir, name).with_suffix(".ipynb") for name in app.config.external_site_map)
    return list(filter(Path.exists, listed))


def _repository(app: Sphinx) -> Repository:
    options = app.config.html_theme_options
    return Repository(options["repository_url"] or "", options["repository_branch"])


def _run_notebooks(app: Sphinx) -> None:
    def update(path: Path) -> None:
        start = time.perf_counter()
        if cache(app).update(path):
            logger.info(f"ran {path.name} in {time.perf_counter() - start:.0f} s")

    try:
        for_each(update, notebooks(app))
    except RuntimeError as error:
        raise SphinxError(str(error)) from None
    shutil.rmtree(downloads := Path(app.outdir, "notebooks"), ignore_errors=True)
    for path in notebooks(app):
        _repository(app).write_download(path, downloads, withheld_names(Path(app.srcdir)))


def _read(app: Sphinx, docname: str, source: list[str]) -> None:
    path = Path(app.env.doc2path(docname))
    depends_on = [*LIBRARY.glob("book/**/*.py"), *Path(app.srcdir).glob("_*.yml")]
    if path.suffix == ".md":
        if MARKER in source[0]:
            app.env.note_reread()
            source[0] = source[0].replace(MARKER, further_reading(notebooks(app)))
        source[0] = dress_markdown(source[0])
    elif path.suffix == ".ipynb":
        notebook = public(path, withheld_names(Path(app.srcdir)))
        cache(app).fill(notebook, path)
        depends_on += [cache(app).file(path), *record_files(notebook)]
        number_figures(notebook)
        dress(notebook)
        source[0] = json.dumps(notebook)
    for file in depends_on:
        app.env.note_dependency(str(file))


def _offer_notebook(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    path = Path(app.srcdir, f"{page}.ipynb")
    if path.exists() and page != app.config.root_doc:
        context["launch"] = _repository(app).links(path.name)
