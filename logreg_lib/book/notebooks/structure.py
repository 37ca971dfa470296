"""Find the exercises in a chapter. A checked one is a prompt cell followed by a stub cell."""

import ast
import inspect
import re
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from logreg_lib import exercises
from logreg_lib.book.notebooks.markdown import find, lines, parse, split_heading

HEADING = re.compile(r"### (Exercise (\d+\.\d+).*)")
FURTHER_READING = "## Further reading"
SOLUTION = re.compile(r"<details>\s*<summary>Solution</summary>")


@dataclass(frozen=True)
class Task:
    """An exercise as a notebook poses it. A pencil exercise has no id, name or stub."""

    cell: int  # the index of its prompt; the stub is the next cell
    number: str
    title: str
    prompt: str
    id: str = ""
    name: str = ""  # of the function that the student writes
    stub: str = ""  # the stub cell, up to its call to `check`

    @property
    def anchor(self) -> str:
        """Its name in links and in nbgrader, such as "exercise-2-1"."""
        return f"exercise-{self.number.replace('.', '-')}"

    def question_and_solution(self) -> tuple[str, str]:
        """The two halves of a pencil exercise's prompt."""
        source = self.prompt.split("\n")
        for block in find(parse(self.prompt), "html_block"):
            if SOLUTION.match(block.content):
                start = lines(block).start
                solution = SOLUTION.sub("", "\n".join(source[start:]), count=1)
                return "\n".join(source[:start]), solution.rpartition("</details>")[0].strip()
        raise ValueError(f"{self.title} has neither a check nor a solution.")


def title(notebook: NotebookNode) -> str:
    """The heading with which a notebook opens."""
    return split_heading(notebook.cells[0].source)[0].removeprefix("# ")


def tasks(notebook: NotebookNode) -> list[Task]:
    """Every exercise in a notebook, in order."""
    found = []
    for i, (cell, after) in enumerate(zip(notebook.cells, [*notebook.cells[1:], None])):
        if cell.cell_type == "markdown":
            heading, prompt = split_heading(cell.source)
            if match := HEADING.fullmatch(heading):
                checked = _check(after.source) if after and after.cell_type == "code" else ()
                found.append(Task(i, match[2], match[1], prompt, *checked))
    return found


def record_files(notebook: NotebookNode) -> set[Path]:
    """The modules that hold the records of a notebook's exercises."""
    records = (exercises.get(task.id) for task in tasks(notebook) if task.id)
    return {Path(inspect.getfile(record.key.solution)) for record in records}


def _check(code: str) -> tuple[str, ...]:
    """The id, the function's name and the stub, if the code ends in `exercises.check`."""
    try:
        statements = ast.parse(code).body
    except SyntaxError:  # a stub is plain Python, but other cells may use IPython's own commands
        return ()
    match statements:
        case [*_, ast.Expr(ast.Call(function, arguments, keywords)) as last]:
            given = dict(zip(["id", "function"], arguments)) | {k.arg: k.value for k in keywords}
            if ast.unparse(function) == "exercises.check":
                stub = "\n".join(code.split("\n")[: last.lineno - 1]).rstrip()
                return ast.literal_eval(given["id"]), ast.unparse(given["function"]), stub
    return ()
