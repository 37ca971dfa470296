"""The site's scripts and styles. All are served from the site itself."""

import shutil
from importlib import metadata
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from logreg_lib.book.site.icons import trim_icons

STATIC = Path(__file__).parent / "static"
MATHJAX_PARTS = ["tex-chtml.js", "output/chtml", "input/tex/extensions", "a11y", "sre", "ui"]


def connect(app: Sphinx) -> None:
    """Hook into the build."""
    app.connect("config-inited", _configure)
    app.connect("html-page-context", _drop_thebe, priority=900)
    app.connect("html-page-context", _label_folds)
    app.connect("build-finished", _finish)
    app.add_css_file("book.css", priority=900)
    app.add_css_file("explore.css", priority=900)
    for name in ["explore", "sliders", "figure-tools"]:
        app.add_js_file(f"{name}.js", loading_method="defer")


def _configure(app: Sphinx, config: Any) -> None:
    config.html_static_path = [*config.html_static_path, str(STATIC)]
    config.templates_path = [str(STATIC.with_name("templates")), *config.templates_path]
    config.mathjax_path = "mathjax/tex-chtml.js"


def _drop_thebe(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    """Jupyter Book always loads thebe, which needs a server and declares its names twice."""
    for kind in ("script_files", "css_files"):
        context[kind][:] = [
            asset
            for asset in context[kind]
            if "thebe" not in f"{asset.filename}{asset.attributes.get('body')}".lower()
        ]


def _label_folds(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    """Let a screen reader say "Show the drawing code", which MyST-NB's own label overrides."""
    if "body" in context:
        context["body"] = context["body"].replace(' aria-label="Toggle hidden content"', "")


def _finish(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        _copy_mathjax(app)
        trim_icons(Path(app.outdir))


def _copy_mathjax(app: Sphinx) -> None:
    package = metadata.distribution("sphinx-mathjax-offline")
    source = Path(str(package.locate_file("sphinx-mathjax-offline/static/mathjax")))
    target = Path(app.outdir, "_static", "mathjax")
    target.mkdir(parents=True, exist_ok=True)
    for part in MATHJAX_PARTS:
        if (source / part).is_dir():
            shutil.copytree(source / part, target / part, dirs_exist_ok=True)
        else:
            shutil.copy(source / part, target / part)
