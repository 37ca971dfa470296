"""Add the editor, Python and the checkers to the site, or point to Jupyter where that fails."""

import json
import re
import shutil
import zipfile
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.util import logging

from logreg_lib.book.notebooks import runnable
from logreg_lib.book.runner.bridge import DATA_FILES
from logreg_lib.book.site.own_course import checker_files
from logreg_lib.book.site.pages import cache, notebooks
from logreg_lib.book.workspace import cells
from logreg_lib.book.workspace.contents import contents
from logreg_lib.book.workspace.fetch import Unavailable, browser_files
from logreg_lib.exercises.folders import LIBRARY

logger = logging.getLogger(__name__)

WORKSPACE = re.compile(r'<div class="workspace" [^>]*>')
# Every exercise is published with this note, and the page's script takes it away.
USE_JUPYTER = (
    '<p class="workspace-note">To have your answer checked, do this exercise in Jupyter: '
    '<a href="../notebooks/{name}.ipynb" download>get the notebook</a>.</p>'
)
NOT_FOR_THE_BROWSER = {"book", "cli", "course", "viz", "__pycache__"}


def connect(app: Sphinx) -> None:
    """Hook into the build."""
    # As a setting, the folder makes Sphinx write every page again when it appears or changes.
    app.add_config_value("logreg_browser_files", "", "html")
    app.connect("config-inited", _fetch)
    app.connect("builder-inited", _copy)
    app.connect("source-read", _tag, priority=600)  # after the notebook is dressed
    app.connect("html-page-context", _equip)
    app.connect("build-finished", _write_course)
    app.add_css_file("workspace.css", priority=900)
    app.add_css_file("progress.css", priority=900)


def _target(app: Sphinx) -> Path:
    return Path(app.outdir, "_static", "workspace")


def _fetch(app: Sphinx, config: Any) -> None:
    config.html_static_path = [*config.html_static_path, str(Path(__file__).with_name("static"))]
    try:
        config.logreg_browser_files = str(browser_files())
    except Unavailable as reason:
        logger.info(f"Exercises will point to Jupyter, and not run in the browser: {reason}.")


def _copy(app: Sphinx) -> None:
    if _target(app).exists():
        shutil.rmtree(_target(app))
    if app.config.logreg_browser_files:
        shutil.copytree(app.config.logreg_browser_files, _target(app))


def _tag(app: Sphinx, docname: str, source: list[str]) -> None:
    if Path(app.env.doc2path(docname)).suffix == ".ipynb":
        source[0] = cells.tag(source[0])


def _equip(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    note = USE_JUPYTER.format(name=Path(page).name)
    body = WORKSPACE.sub(lambda opening: opening[0] + note, context.get("body", ""))
    files, notebook = app.config.logreg_browser_files, Path(app.srcdir, f"{page}.ipynb")
    if notebook.exists():
        body = cells.mark(body, runnable.findings(cache(app).values(notebook)) if files else {})
    context["body"] = body
    if files and (notebook.exists() or 'class="workspace-note"' in body):
        settings = {"data-edition": Path(files).name, "data-page": notebook.stem}
        app.add_js_file("workspace/page.js", 500, "defer", **settings)


def _write_course(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.config.logreg_browser_files:
        _write_library(_target(app), checker_files(Path(app.srcdir)))
        (pages := _target(app) / "pages").mkdir()
        for notebook in notebooks(app):
            for file in runnable.published(cache(app).values(notebook)):
                shutil.copy(file, pages)
        (_target(app) / "chapters.json").write_text(json.dumps(contents(app)))


def _write_library(folder: Path, course: dict[Path, bytes]) -> None:
    """The library's code as one archive, and its data as files that are fetched when opened."""
    every = (file.relative_to(LIBRARY) for file in sorted(LIBRARY.rglob("*")) if file.is_file())
    files = [file for file in every if NOT_FOR_THE_BROWSER.isdisjoint(file.parts)]
    files += [file.relative_to(LIBRARY) for file in sorted(LIBRARY.glob("book/runner/*.py"))]
    data = [file for file in files if file.suffix != ".py"]
    target = folder / "library.zip"
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr(f"logreg_lib/{DATA_FILES}", json.dumps([file.as_posix() for file in data]))
        for name, text in course.items():
            archive.writestr(f"logreg_lib/course/{name.as_posix()}", text)
        for file in files:
            if file not in data:
                archive.write(LIBRARY / file, "logreg_lib" / file)
    for file in data:
        # Under its own name, a server might take a .gz file for a compressed reply.
        (copy := folder / "data" / f"{file}.data").parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(LIBRARY / file, copy)
