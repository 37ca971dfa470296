"""Find the exercises in a chapter. A checked one is a prompt cell followed by a stub cell."""

import re
from dataclasses import dataclass

from nbformat import NotebookNode

HEADING = re.compile(r"### (Exercise (\d+\.\d+)[^\n]*)\n+(.*)", re.DOTALL)
CHECK = re.compile(r'\s*^exercises\.check\("(\w+)", (\w+)\)\s*\Z', re.MULTILINE)


@dataclass(frozen=True)
class Task:
    """An exercise as a notebook poses it. A pencil exercise has no id, name or stub."""

    cell: int  # the index of its prompt; the stub is the next cell
    number: str
    title: str
    prompt: str
    id: str = ""
    name: str = ""  # of the function that the student writes
    stub: str = ""  # the stub cell without its last line, the call to `check`

    @property
    def anchor(self) -> str:
        """Its name in links and in nbgrader, such as "exercise-2-1"."""
        return f"exercise-{self.number.replace('.', '-')}"


def tasks(notebook: NotebookNode) -> list[Task]:
    """Every exercise in a notebook, in order."""
    found = []
    for i, (cell, after) in enumerate(zip(notebook.cells, [*notebook.cells[1:], None])):
        if cell.cell_type == "markdown" and (heading := HEADING.fullmatch(cell.source)):
            title, number, prompt = heading.groups()
            check = CHECK.search(after.source) if after and after.cell_type == "code" else None
            checked = (check[1], check[2], check.string[: check.start()]) if check else ()
            found.append(Task(i, number, title, prompt, *checked))
    return found
