"""The build's cache, and the checks that stand between a wrong library and a published page."""

import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from logreg_lib.book.notebooks.execution import LIBRARY, Cache, fingerprint
from logreg_lib.book.site.dress import dress_markdown


def write(path, code, text="Some prose."):
    nbformat.write(new_notebook(cells=[new_markdown_cell(text), new_code_cell(code)]), path)
    return path


@pytest.fixture
def library(tmp_path):
    ignore = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(LIBRARY, tmp_path / "logreg_lib", ignore=ignore)


def test_the_cache_follows_the_code_and_the_library_but_not_the_prose(tmp_path, library):
    path = tmp_path / "01_a.ipynb"
    before = fingerprint(write(path, "1"), library)
    assert fingerprint(write(path, "1", "Other prose."), library) == before
    assert fingerprint(write(path, "2"), library) != before
    (library / "links.py").write_text("changed = True")
    assert fingerprint(write(path, "1"), library) != before


def test_a_crashing_cell_stops_the_build_and_is_not_cached(tmp_path):
    path, cache = write(tmp_path / "01_a.ipynb", "1 / 0"), Cache(tmp_path / "cache")
    with pytest.raises(RuntimeError, match="(?s)01_a.ipynb.*ZeroDivisionError"):
        cache.update(path)
    assert not cache.file(path).exists()


def test_labelled_quotes_become_boxes_and_plain_ones_do_not():
    dressed = dress_markdown("> **Predict.** One\n> two\n\n> plain\n\n[a](b.ipynb#Odds,-and-more)")
    assert "{admonition} Predict\n" in dressed and "One\ntwo\n:::" in dressed
    assert dressed.endswith("> plain\n\n[a](b.ipynb#odds-and-more)")
