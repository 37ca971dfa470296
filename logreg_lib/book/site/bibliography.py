"""The bibliography, gathered from each chapter's further reading."""

from pathlib import Path

import nbformat

from logreg_lib.book.notebooks.markdown import split_heading
from logreg_lib.book.notebooks.structure import FURTHER_READING, title

MARKER = "<!-- The further reading of every chapter is gathered here. -->"


def further_reading(chapters: list[Path]) -> str:
    """One Markdown section for each chapter."""
    sections = []
    for path in chapters:
        notebook = nbformat.read(path, as_version=4)
        for cell in notebook.cells:
            heading, reading = split_heading(cell.source)
            if cell.cell_type == "markdown" and heading == FURTHER_READING:
                sections.append(f"## {title(notebook)}\n\n{reading}")
    return "\n\n".join(sections)
