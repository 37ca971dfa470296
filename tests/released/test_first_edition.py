"""Readers keep their copies of the notebooks and upgrade the library, so the old copies must run.

They are read from git's history, unchanged. Their assertions count; what they print may differ.
"""

import subprocess
from pathlib import Path

import pytest

from logreg_lib.book.notebooks.execution import execute

ROOT = Path(__file__).parents[2]
FIRST_EDITION = "0290d4f5490098dcb1784fd973b0a96f41e7a95a"


def git(*arguments):
    done = subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True)
    if done.returncode:
        raise RuntimeError(
            f"Cannot read the first edition, commit {FIRST_EDITION}: {done.stderr.decode()}"
            "In a shallow clone, run `git fetch --unshallow`."
        )
    return done.stdout


def notebooks():
    names = git("ls-tree", "--name-only", f"{FIRST_EDITION}:chapters").decode().split()
    return [name for name in names if name.endswith(".ipynb")]


def test_every_notebook_is_found():
    assert len(notebooks()) == 23  # 22 chapters and the welcome


@pytest.mark.parametrize("name", notebooks())
def test_runs_to_its_end(name, tmp_path):
    (tmp_path / name).write_bytes(git("show", f"{FIRST_EDITION}:chapters/{name}"))
    cells = execute(tmp_path / name, PYTHONPATH=str(ROOT)).cells
    assert all(cell.execution_count for cell in cells if cell.cell_type == "code" and cell.source)
