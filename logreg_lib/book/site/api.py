"""The library's page: what autodoc leaves out or gets wrong."""

import re
from typing import Any

from sphinx.application import Sphinx

FIELD_NAME = re.compile(r"^(\s*:(?:ivar|vartype) \w+)_:")


def connect(app: Sphinx) -> None:
    """Hook into the build."""
    app.setup_extension("sphinx.ext.autodoc")
    app.setup_extension("sphinx.ext.viewcode")  # the site carries the source that it links to
    app.connect("autodoc-skip-member", _skip_bare_fields)
    app.connect("autodoc-process-docstring", _keep_underscores)


def _skip_bare_fields(app: Sphinx, what: str, name: str, member: Any, *_: Any) -> bool | None:
    """A named tuple's fields are in its signature, and Python's own words for them say nothing."""
    return str(member.__doc__).startswith("Alias for field number") or None


def _keep_underscores(
    app: Sphinx, what: str, name: str, member: Any, options: Any, lines: list[str]
) -> None:
    """In reStructuredText, `coef_` would be a link to "coef"."""
    lines[:] = [FIELD_NAME.sub(r"\1\\_:", line) for line in lines]
