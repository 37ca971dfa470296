"""Dress a notebook for the site.

Chapters are written in the Markdown that plain JupyterLab understands. Here a quote that opens
with a bold label becomes a box, and an exercise becomes one box with its hints and solution.
"""

import re

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from logreg_lib import exercises
from logreg_lib.book.notebooks.markdown import boxes
from logreg_lib.book.notebooks.structure import Task, questions, result_cells, tasks
from logreg_lib.book.notebooks.withholding import is_withheld
from logreg_lib.book.site.questions import question_box
from logreg_lib.exercises.record import WITHHELD

JUPYTER_ONLY = "In Jupyter"  # the label of a box that the site leaves out


def dress(notebook: NotebookNode) -> None:
    """Rewrite the notebook's cells in place."""
    asked, posed = questions(notebook), tasks(notebook)
    for question in asked:
        notebook.cells[question.cell] = new_markdown_cell(question_box(question))
    for task in reversed(posed):
        cells = result_cells(task, asked)
        results = "".join(notebook.cells[cell].source for cell in cells)
        box = _exercise(task, results, is_withheld(task, notebook))
        notebook.cells[task.cell : cells.stop] = [new_markdown_cell(box)]
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = dress_markdown(cell.source)
        elif cell.metadata.get("jupyter", {}).get("source_hidden"):
            cell.metadata["tags"] = [*cell.metadata.get("tags", []), "hide-input"]


def dress_markdown(text: str) -> str:
    """Make boxes of labelled quotes."""
    source = text.split("\n")
    for box in reversed(list(boxes(text))):
        kind = re.sub(r"\W+", "-", box.label.lower())
        dressed = _admonition(box.label, box.body, {"class": f"box box-{kind}"})
        source[box.lines] = [] if box.label == JUPYTER_ONLY else [dressed]
    return "\n".join(source)


def _admonition(title: str, body: str, options: dict[str, str]) -> str:
    fence = ":" * (1 + max(map(len, re.findall(":+", f"::\n{body}"))))  # longer than any inside
    settings = "".join(f":{name}: {value}\n" for name, value in options.items())
    return f"{fence}{{admonition}} {title}\n{settings}\n{body}\n{fence}"


def _exercise(task: Task, results: str, withheld: bool) -> str:
    """An exercise's box. `results` are the questions that take its result, if it has any."""
    if task.id:
        record = exercises.get(task.id)
        unfolding = _details("Solution", WITHHELD if withheld else record.solution())
        for number, hint in reversed(list(enumerate(record.hints, 1))):
            unfolding = _details(f"Hint {number}", f"{hint}\n\n{unfolding}")
        body = (
            f"{task.prompt}\n\n"
            f'<div class="workspace" data-exercise="{task.id}" data-function="{task.name}">'
            f"\n\n```python\n{task.stub}\n```\n\n</div>\n\n{results}{unfolding}"
        )
    else:
        question, solution = task.question_and_solution()
        body = f"{question}\n\n{results}{_details('Solution', solution)}"
    body = dress_markdown(body)
    return _admonition(task.title, body, {"class": "exercise", "name": task.anchor})


def _details(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"
