"""Dress a notebook for the site.

Chapters are written in the Markdown that plain JupyterLab understands. Here a quote that opens
with a bold label becomes a box, and an exercise becomes one box with its hints and solution.
"""

import re

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from logreg_lib import exercises
from logreg_lib.book.notebooks.structure import Task, tasks

QUOTE = re.compile(r"^> \*\*([^*\n]+?)[.:]?\*\*(.*(?:\n>.*)*)", re.MULTILINE)
LINK_TO_HEADING = re.compile(r"(\]\([\w.]*#)([^)]+)")


def dress(notebook: NotebookNode) -> None:
    """Rewrite the notebook's cells in place."""
    for task in reversed(tasks(notebook)):
        cells = slice(task.cell, task.cell + (2 if task.id else 1))
        notebook.cells[cells] = [new_markdown_cell(_exercise(task))]
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = dress_markdown(cell.source)
        elif cell.metadata.get("jupyter", {}).get("source_hidden"):
            cell.metadata["tags"] = [*cell.metadata.get("tags", []), "hide-input"]


def dress_markdown(text: str) -> str:
    """Make boxes of labelled quotes, and respell JupyterLab's heading links as the site's."""

    def box(quote: re.Match[str]) -> str:
        body = re.sub(r"^> ?", "", quote[2], flags=re.MULTILINE).strip()
        kind = re.sub(r"\W+", "-", quote[1].lower())
        return f":::{{admonition}} {quote[1]}\n:class: box box-{kind}\n\n{body}\n:::"

    def slug(link: re.Match[str]) -> str:
        return link[1] + re.sub(r"[^\w-]", "", link[2].lower())

    return LINK_TO_HEADING.sub(slug, QUOTE.sub(box, text))


def _exercise(task: Task) -> str:
    body = task.prompt
    if task.id:
        record = exercises.get(task.id)
        unfolding = _details("Solution", record.solution())
        for number, hint in reversed(list(enumerate(record.hints, 1))):
            unfolding = _details(f"Hint {number}", f"{hint}\n\n{unfolding}")
        body += (
            f'\n\n<div class="workspace" data-exercise="{task.id}" data-function="{task.name}">'
            f"\n\n```python\n{task.stub}\n```\n\n</div>\n\n{unfolding}"
        )
    return (
        f"::::{{admonition}} {task.title}\n:class: exercise\n:name: {task.anchor}\n\n{body}\n::::"
    )


def _details(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"
