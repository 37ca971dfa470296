"""Source notebooks for nbgrader, made from the chapters' prompts and the exercises' records."""

import ast
import os
import textwrap
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from logreg_lib import exercises
from logreg_lib.book.notebooks.contents import kind, pages, short_name
from logreg_lib.book.notebooks.faults import check_course
from logreg_lib.book.notebooks.markdown import without_book_links
from logreg_lib.book.notebooks.structure import Task, tasks, title
from logreg_lib.exercises.folders import COURSE, POINTER, course_folder

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
CONFIG = b"""c = get_config()
c.CourseDirectory.course_id = "logreg"
c.Execute.timeout = 180  # seconds for a cell; an answer may use a model that its chapter trains
"""
SETUP = """import numpy as np

from logreg_lib import exercises
from logreg_lib.cli.chapter_names import ChapterNames

# Your answers can use the chapter's imports, functions and data, as they can in the chapter.
the_chapter = ChapterNames("{}", globals())"""
REGION = "### BEGIN SOLUTION\n{}### END SOLUTION"
MEND = "# Mend the code above, and delete everything from this line on."
INSTRUCTIONS = (
    "Keep the chapter open beside this notebook, since the exercises refer to it. Write each "
    "answer where it is asked for, and run the cell below it to check it. Before you hand in, "
    "restart the kernel and run every cell. Hand in this file, and not the chapter."
)


def assignment_files(names: Sequence[str] | None, written: bool, folder: Path) -> dict[Path, bytes]:
    """An nbgrader course with an assignment for each of these lessons, or for all.

    A chapter is named by its number, and a primer or a project as its file is. `folder` is where
    the files will go, and may hold the results of an earlier run. The lessons are those of the
    copy of the course that it belongs to, or that the command is run in, if there is one.
    """
    folder = folder.resolve()
    if (course := course_folder(folder, Path())) == COURSE:
        return _files(COURSE, names, written, folder)
    with chdir(course):  # where the checker looks for the lecturer's records
        check_course(course)
        files = _files(course, names, written, folder)
    way = os.path.relpath(course, folder) if folder.is_relative_to(course) else str(course)
    return files | {POINTER: f"{way}\n".encode()}


def _files(
    course: Path, names: Sequence[str] | None, written: bool, folder: Path
) -> dict[Path, bytes]:
    lessons = [path for path in pages(course) if kind(path) and path.suffix == ".ipynb"]
    known = {short_name(path): path for path in lessons}
    if len(known) != len(lessons) or not known:
        raise ValueError("_toc.yml must list a chapter, and no two with the same number.")
    files = {}
    for given in names or known:
        name = f"ch{int(given):02}" if given.isdecimal() else given
        if name not in known:
            raise ValueError(f"There is no chapter {given}. Choose from {_choices(lessons)}.")
        for file, notebook in _sources(known[name], written, folder).items():
            files[file] = nbformat.writes(notebook).encode()
    return files | {Path("nbgrader_config.py"): CONFIG}


def _choices(lessons: list[Path]) -> str:
    numbers = [int(path.stem.partition("_")[0]) for path in lessons if kind(path) == "chapter"]
    is_run = len(numbers) > 2 and numbers == list(range(1, len(numbers) + 1))
    others = [path.stem for path in lessons if kind(path) != "chapter"]
    return ", ".join([*([f"1 to {len(numbers)}"] if is_run else map(str, numbers)), *others])


def _sources(path: Path, written: bool, folder: Path) -> dict[Path, NotebookNode]:
    """A lesson's source notebook, which is not named as the lesson is, lest it overwrite that.

    One that exists keeps its name and its cells, since it may have been handed out. If it lacks
    pencil exercises that are now wanted, they become an assignment of their own.
    """
    name, chapter = short_name(path), nbformat.read(path, as_version=4)
    file = Path("source", name, f"{name}_assignment.ipynb")
    existing = sorted((folder / file.parent).glob("*.ipynb"))
    if existing and folder / file not in existing:
        file = file.with_name(existing[0].name)
    pencil = [task for task in tasks(chapter) if not task.id]
    if written and existing and pencil and not any(map(_is_marked_by_hand, existing)):
        extra = Path("source", f"{name}_written", f"{name}_written.ipynb")
        alone = assignment(chapter, path.stem, written=True, checked=False)
        return {extra: alone, file: assignment(chapter, path.stem, written=False)}
    return {file: assignment(chapter, path.stem, written)}


def _is_marked_by_hand(path: Path) -> bool:
    """Whether any cell of a source notebook is."""
    try:
        cells = nbformat.read(path, as_version=4).cells
    except ValueError as error:
        raise ValueError(f"{path} is not a notebook: {error}") from None
    marks = [cell.metadata.get("nbgrader", {}) for cell in cells]
    return any(mark.get("grade") and mark.get("solution") for mark in marks)


def assignment(
    chapter: NotebookNode, stem: str, written: bool, checked: bool = True
) -> NotebookNode:
    """A chapter's exercises at one point each: the `checked` ones, and the `written` ones."""
    cells = [
        _mark(new_markdown_cell(f"# {title(chapter)}\n\n{INSTRUCTIONS}"), "title"),
        _mark(new_code_cell(SETUP.format(stem)), "imports"),
    ]
    for task in (task for task in tasks(chapter) if checked or not task.id):
        name, prompt = task.anchor, task.prompt
        if task.id:
            test = (
                f'verdict = the_chapter.check("{task.id}", "{task.name}")\nassert verdict, verdict'
            )
            answer = [
                _mark(new_code_cell(_solved_stub(task)), f"{name}-answer", solution=True),
                _mark(new_code_cell(f"{test}\nprint(verdict)"), f"{name}-test", grade=True),
            ]
        elif written:
            prompt, solution = task.question_and_solution()
            cell = new_markdown_cell(without_book_links(solution))
            answer = [_mark(cell, f"{name}-answer", solution=True, grade=True)]
        else:
            continue
        prompt = without_book_links(prompt).strip()
        cells += [_mark(new_markdown_cell(f"### {task.title}\n\n{prompt}"), name), *answer]
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def _solved_stub(task: Task) -> str:
    """The stub, with the solution between the markers at which nbgrader cuts it out."""
    record, lines = exercises.get(task.id), task.stub.splitlines()
    definitions = (node for node in ast.parse(task.stub).body if isinstance(node, ast.FunctionDef))
    last = next((node.body[-1] for node in definitions if node.name == task.name), None)
    if isinstance(last, ast.Raise):
        body = textwrap.dedent(record.definition.partition("\n")[2])
        region = textwrap.indent(REGION.format(record.preamble + body), "    ")
        lines[last.lineno - 1 : last.end_lineno] = [region]
    else:  # an empty editor, or code to be mended
        lines += ["", "", MEND] if last else []
        lines.append(REGION.format(record.source))
    return "\n".join(lines)


def _mark(
    cell: NotebookNode, name: str, solution: bool = False, grade: bool = False
) -> NotebookNode:
    """Tell nbgrader what a cell is for. All but the answers are locked."""
    cell.id = name
    cell.metadata["nbgrader"] = {
        "schema_version": 3,
        "grade_id": name,
        "solution": solution,
        "grade": grade,
        "locked": not solution,
        "task": False,
    } | ({"points": 1} if grade else {})
    return cell
