"""Run notebooks side by side, and cache what they show."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from importlib import metadata
from pathlib import Path
from typing import TypeVar

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from nbformat.v4 import new_output
from traitlets.config import Config

from logreg_lib import optional
from logreg_lib.book.notebooks import capture, runnable
from logreg_lib.book.notebooks.structure import question_call, record_files
from logreg_lib.exercises import own
from logreg_lib.exercises.folders import LIBRARY

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
WIDGET = "application/vnd.jupyter.widget-view+json"
STORED = '<p class="stored">A stored result: this copy of the book was built without {}.</p>'

T = TypeVar("T")


def execute(path: Path, **environment: str) -> NotebookNode:
    """Run a notebook in a fresh kernel and return it with its outputs. Any error is raised.

    A cell whose optional package is missing keeps the outputs that the file has for it.
    """
    notebook = nbformat.read(path, as_version=4)
    cells = [deepcopy(c) if optional.missing(c.source) else c for c in code_cells(notebook)]
    client = NotebookClient(
        NotebookNode({**notebook, "cells": cells}),  # which it fills in place
        config=Config(KernelManager={"transport_encryption": "auto"}),
        extra_arguments=[f"--ext={capture.__name__}"] * (capture.FOLDER_VARIABLE in environment),
        timeout=900,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(path.parent)}},
    )
    try:
        client.execute(env=os.environ | ONE_THREAD | environment)
    except Exception as error:
        raise RuntimeError(f"{path.name} failed to run.\n{error}") from None
    return notebook


def execute_and_survey(path: Path, folder: Path, **environment: str) -> NotebookNode:
    """Run a notebook, and fill `folder` with what its cells need to run in the browser."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    notebook = execute(path, **environment, **{capture.FOLDER_VARIABLE: str(folder.resolve())})
    runnable.survey(notebook, code_cells(notebook), folder.resolve(), os.environ | ONE_THREAD)
    return notebook


def for_each(work: Callable[[Path], T], paths: Iterable[Path]) -> list[T]:
    """Do `work` on every notebook, one for each core, the later and slower chapters first."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        return list(pool.map(work, sorted(paths, reverse=True)))


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """The cells of a notebook that compute. Questions are left out, so editing one runs nothing."""
    return [cell for cell in notebook.cells if cell.cell_type == "code" and not question_call(cell)]


def fingerprint(path: Path, library: Path = LIBRARY) -> str:
    """A digest of all that a notebook's outputs depend on: its code, the library, the packages."""
    digest = hashlib.sha256()
    notebook = nbformat.read(path, as_version=4)
    for cell in code_cells(notebook):
        digest.update(json.dumps([cell.id, cell.source, cell.metadata]).encode())
        if optional.missing(cell.source):
            digest.update(json.dumps(cell.outputs).encode())
        elif needed := optional.needed(cell.source):
            digest.update(metadata.version(needed.module).encode())
    records = record_files(notebook)
    own_records = {file.name for file in records}
    for file in records:
        if file.name == own.FILE.name:  # a lecturer's, which is not in the library
            digest.update(file.read_bytes())
    for file in sorted(library.rglob("*")):
        if file.is_file() and _can_affect(file.relative_to(library), own_records):
            digest.update(file.name.encode() + file.read_bytes())
    for package in ("matplotlib", "numpy", "pandas", "scikit-learn", "scipy"):
        digest.update(metadata.version(package).encode())
    return digest.hexdigest()


def _can_affect(file: Path, own_records: set[str]) -> bool:
    if "__pycache__" in file.parts:
        return False
    if file.parts[0] == "book":
        return file.parent.name == "runner" or file.stem in ("capture", "rehearsal", "runnable")
    return file.parent.name != "records" or file.name in own_records


def _shown(cell: NotebookNode) -> list[NotebookNode]:
    """A cell's outputs on the site: no widgets, and a note under any that this run did not make."""
    outputs = [output for output in cell.outputs if WIDGET not in output.get("data", {})]
    if outputs and (package := optional.missing(cell.source)):
        outputs.append(new_output("display_data", {"text/html": STORED.format(package.name)}))
    return outputs


class Cache:
    """The outputs of each notebook as the site shows them, one file for each."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def file(self, path: Path) -> Path:
        """Where the outputs of the notebook at `path` are kept."""
        return self.folder / f"{path.stem}.json"

    def values(self, path: Path) -> Path:
        """The folder of what the notebook's cells need to run in the browser."""
        return self.folder / path.stem

    def update(self, path: Path) -> bool:
        """Run the notebook unless nothing that it depends on has changed. Say whether it ran."""
        from logreg_lib.viz.figures import STATIC_VARIABLE

        key, file = fingerprint(path), self.file(path)
        if file.exists() and json.loads(file.read_bytes())["key"] == key:
            return False
        file.unlink(missing_ok=True)
        notebook = execute_and_survey(path, self.values(path), **{STATIC_VARIABLE: "1"})
        outputs = [_shown(cell) for cell in code_cells(notebook)]
        partial = file.with_suffix(".partial")
        partial.write_text(json.dumps({"key": key, "outputs": outputs}))
        partial.replace(file)
        return True

    def fill(self, notebook: NotebookNode, path: Path) -> None:
        """Put the cached outputs into a notebook's cells."""
        outputs = nbformat.from_dict(json.loads(self.file(path).read_bytes())["outputs"])
        for cell, its_outputs in zip(code_cells(notebook), outputs, strict=True):
            cell.outputs = its_outputs
