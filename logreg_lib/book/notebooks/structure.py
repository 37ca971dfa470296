"""Find the exercises and the questions in a chapter.

A checked exercise is a prompt cell followed by a stub cell. A question is a code cell of one call.
"""

import ast
import inspect
import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from nbformat import NotebookNode

from logreg_lib import exercises
from logreg_lib.book.notebooks.markdown import find, lines, parse, split_heading
from logreg_lib.book.notebooks.stubs import read_stub, statements
from logreg_lib.questions import Question, read
from logreg_lib.questions.question import RESULT

# A chapter's "Exercise 2.1", a primer's "Exercise A.1", or a project's "Stage 1".
HEADING = re.compile(r"### ((?:Exercise|Stage) (\w+\.\d+|\d+).*)")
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
        return f"{self.title.split()[0]}-{self.number.replace('.', '-')}".lower()

    def question_and_solution(self) -> tuple[str, str]:
        """The two halves of a pencil exercise's prompt."""
        source = self.prompt.split("\n")
        for block in find(parse(self.prompt), "html_block"):
            if SOLUTION.match(block.content):
                start = lines(block).start
                solution = SOLUTION.sub("", "\n".join(source[start:]), count=1)
                return "\n".join(source[:start]), solution.rpartition("</details>")[0].strip()
        raise ValueError(f"{self.title} has neither a check nor a solution.")


@dataclass(frozen=True)
class Asked(Question):
    """A question as a notebook poses it."""

    cell: int

    @property
    def anchor(self) -> str:
        """Its name in links."""
        return f"question-{self.id}"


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
                stub = read_stub(after.source) if after and after.cell_type == "code" else None
                found.append(Task(i, match[2], match[1], prompt, *(stub or ())))
    return found


def questions(notebook: NotebookNode) -> list[Asked]:
    """Every question in a notebook, in order."""
    found = []
    for i, cell in enumerate(notebook.cells):
        if call := question_call(cell):
            assert isinstance(call.func, ast.Attribute)
            try:
                named = {str(word.arg): ast.literal_eval(word.value) for word in call.keywords}
                given = [ast.literal_eval(argument) for argument in call.args]
            except ValueError:
                raise ValueError(f"In cell {i + 1}, write out the question's arguments.") from None
            question = read(call.func.attr, *given, **named)
            found.append(Asked(**vars(question), cell=i))
    return found


def result_cells(task: Task, asked: list[Asked]) -> range:
    """The cells of the questions that follow an exercise and take its result."""
    results = {question.cell for question in asked if question.label == RESULT}
    start = task.cell + (2 if task.id else 1)
    return range(start, next(cell for cell in count(start) if cell not in results))


def question_call(cell: NotebookNode) -> ast.Call | None:
    """The call that asks a question, if that is all that a cell holds."""
    match statements(cell.source) if cell.cell_type == "code" else []:
        case [ast.Expr(ast.Call(ast.Attribute(ast.Name("questions"))) as call)]:
            return call
    return None


def prose(notebook: NotebookNode) -> list[str]:
    """All the Markdown that a reader may meet: each cell of it, then each part of a question."""
    texts = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    for asked in questions(notebook):
        options = [text for option in asked.options for text in (option.text, option.reply)]
        texts += [asked.prompt, *options, asked.explanation]
    return texts


def record_files(notebook: NotebookNode) -> set[Path]:
    """The modules that hold the records of a notebook's exercises."""
    records = (exercises.get(task.id) for task in tasks(notebook) if task.id)
    return {Path(inspect.getfile(record.key.solution)) for record in records}
