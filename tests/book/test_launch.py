import subprocess
from pathlib import Path

import nbformat

from logreg_lib.book.site.launch import Repository

CHAPTER = Path(__file__).parents[2] / "chapters" / "01_linear_regression.ipynb"
PUBLISHED = Repository("https://github.com/OWNER/REPO", "main")


def test_colab_and_binder_appear_only_with_an_address():
    assert "https" not in Repository("", "main").links(CHAPTER.name)
    links = PUBLISHED.links(CHAPTER.name)
    assert f"github/OWNER/REPO/blob/gh-pages/notebooks/{CHAPTER.name}" in links
    assert f"gh/OWNER/REPO/main?labpath=chapters/{CHAPTER.name}" in links


def test_a_download_installs_the_library_only_if_it_is_missing(tmp_path, monkeypatch):
    PUBLISHED.write_download(CHAPTER, tmp_path)
    first_cell = nbformat.read(tmp_path / CHAPTER.name, 4).cells[0].source
    commands = []
    monkeypatch.setattr(subprocess, "run", lambda command, check: commands.append(command[-1]))
    exec(first_cell, {})
    assert commands == []
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    exec(first_cell, {})
    assert commands == ["logreg-lib[notebooks] @ git+https://github.com/OWNER/REPO@main"]
