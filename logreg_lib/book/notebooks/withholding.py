"""Keep the solutions that `_config.yml` names out of what is published."""

import difflib
from collections.abc import Collection
from pathlib import Path

import nbformat
import yaml
from nbformat import NotebookNode

from logreg_lib.book.notebooks.contents import read_yaml
from logreg_lib.book.notebooks.structure import Task, questions, result_cells, tasks
from logreg_lib.exercises.record import WITHHELD

SETTING = "withhold_solutions"
TAG = "solution-withheld"


def withheld_names(root: Path) -> list[str]:
    """What the course in `root` withholds."""
    settings = read_yaml(root / "_config.yml", yaml.BaseLoader)  # as text: 2.10 is not 2.1
    for key in difflib.get_close_matches(SETTING, settings.keys() - {SETTING}):
        raise ValueError(f"_config.yml has `{key}`. The setting is called `{SETTING}`.")
    names = settings.get(SETTING) or []
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise ValueError(f"In _config.yml, `{SETTING}` must be a list, such as [2.1, 03_softmax].")
    return names


def names_of(task: Task, path: Path) -> set[str]:
    """Each way to name an exercise. A stage's number is not one, since every project has it."""
    return {path.stem, task.id, task.number if "." in task.number else ""} - {""}


def public(path: Path, withheld: Collection[str]) -> NotebookNode:
    """A notebook as students get it.

    A withheld exercise's prompt has `TAG`. Its written solution is gone, and so are the questions
    that take its result, which hold the answer.
    """
    notebook = nbformat.read(path, as_version=4)
    if not withheld:
        return notebook
    asked = questions(notebook)
    for task in reversed(tasks(notebook)):
        if names_of(task, path).isdisjoint(withheld):
            continue
        prompt = notebook.cells[task.cell]
        prompt.metadata["tags"] = sorted({*prompt.metadata.get("tags", []), TAG})
        if not task.id:
            fold = f"<details><summary>Solution</summary>\n\n{WITHHELD}\n\n</details>"
            prompt.source = f"### {task.title}\n\n{task.question_and_solution()[0]}\n{fold}"
        results = result_cells(task, asked)
        del notebook.cells[results.start : results.stop]
    return notebook


def is_withheld(task: Task, notebook: NotebookNode) -> bool:
    """Whether `public` took this exercise's solution away."""
    return TAG in notebook.cells[task.cell].metadata.get("tags", [])
