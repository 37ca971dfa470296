"""What is made from the notebooks, one package for each product.

`notebooks` reads and runs them, for all the others: the `site`, its exercise `workspace`, and the
`pdf`. This package is also the Sphinx extension that builds the site.
"""

from typing import Any


def setup(app: Any) -> dict[str, Any]:
    """Sphinx's entry point."""
    from logreg_lib.book.site import assets, pages
    from logreg_lib.book.workspace import publish

    pages.connect(app)
    publish.connect(app)
    assets.connect(app)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
