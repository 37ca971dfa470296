"""The build's cache, and the checks that stand between a wrong library and a published page."""

import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from logreg_lib.book.notebooks.execution import Cache, fingerprint
from logreg_lib.book.notebooks.structure import record_files
from logreg_lib.exercises.folders import LIBRARY


def write(path, code, text="Some prose."):
    nbformat.write(new_notebook(cells=[new_markdown_cell(text), new_code_cell(code, id="a")]), path)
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


def test_the_cache_follows_only_a_notebooks_own_exercises(tmp_path, library):
    code = 'exercises.check("sigmoid", f)'
    path = write(tmp_path / "any_name.ipynb", code, "### Exercise 9.1: A")
    (own,) = record_files(nbformat.read(path, as_version=4))
    records, before = library / "exercises" / "records", fingerprint(path, library)
    (records / "other.py").write_text("changed = True")
    assert fingerprint(path, library) == before
    (records / own.name).write_text("changed = True")
    assert fingerprint(path, library) != before
