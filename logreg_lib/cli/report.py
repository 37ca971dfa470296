"""nbgrader's marks under the students' names, with the class's mistakes and what needs a look."""

import io
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, field, replace
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook, MissingEntry
from openpyxl import Workbook
from openpyxl.styles import Font

from logreg_lib.cli import mistakes
from logreg_lib.cli.collect import Entry, log
from logreg_lib.cli.released import Release, releases
from logreg_lib.cli.students import one_line
from logreg_lib.cli.submissions import TIMESTAMP


@dataclass(frozen=True)
class Mark:
    """One submission. It has no score unless nbgrader has marked it as it now stands."""

    name: str
    student: str
    assignment: str
    score: float | None = None
    out_of: float | None = None
    note: str = ""


@dataclass
class Report:
    """What a course's folder says of the class."""

    marks: list[Mark] = field(default_factory=list)
    common: list[mistakes.Mistake] = field(default_factory=list)
    files: list[Entry] = field(default_factory=list)

    def workbook(self) -> bytes:
        """A spreadsheet, in which no text is taken for a formula, a number or a date."""
        book = Workbook()
        book.remove(book.active)
        _sheet(book, "Marks", "Name|Student|Assignment|Score|Out of|Note", self.marks)
        _sheet(book, "Mistakes", "Assignment|Exercise|Diagnosis|Students", self.common)
        _sheet(book, "Files", "File|Outcome|Name|Student", self.files)
        book.save(file := io.BytesIO())
        return file.getvalue()


def report(course: Path) -> Report:
    """Look at every submission in a course."""
    if not (database := course / "gradebook.db").is_file():
        raise ValueError(f"{course} has no gradebook.db. Run nbgrader generate_assignment.")
    result, found, released = Report(files=log(course)), [], releases(course)
    names = {entry.student: entry.name for entry in result.files}
    with Gradebook(f"sqlite:///{database.resolve()}") as book:
        for folder in sorted(path for path in course.glob("submitted/*/*") if path.is_dir()):
            student, assignment = folder.parent.name, folder.name
            who = names.get(student, student), student, assignment
            marked = course / "autograded" / student / assignment
            wanted = [release for release in released if release.assignment == assignment]
            try:
                if fault := _not_marked(folder, marked, wanted):
                    raise MissingEntry(fault)
                submission = book.find_submission(assignment, student)
            except MissingEntry as fault:
                result.marks.append(Mark(*who, note=f"NOT MARKED. {fault}"))
                continue
            said = {e: d for p in marked.glob("*.ipynb") for e, d in mistakes.diagnoses(p).items()}
            found.append((assignment, said))
            score = max(0.0, submission.score - submission.late_submission_penalty)
            note = _note(said, wanted, submission.needs_manual_grade)
            result.marks.append(Mark(*who, score, submission.max_score, note))
    result.marks = _told_apart(result.marks, result.files)
    result.common = mistakes.commonest(found)
    return result


def _told_apart(marks: list[Mark], files: list[Entry]) -> list[Mark]:
    """Where an assignment has several submissions under one name, each note gives its file."""
    latest = {entry.student: entry.file for entry in files}
    sharing = Counter((mark.name.casefold(), mark.assignment) for mark in marks)

    def noted(mark: Mark) -> Mark:
        if (n := sharing[mark.name.casefold(), mark.assignment]) == 1:
            return mark
        source = latest.get(mark.student, f"submitted/{mark.student}")
        note = f"{n} submissions have this name. This one is from {source}. {mark.note}"
        return replace(mark, note=note.strip())

    return list(map(noted, marks))


def _not_marked(folder: Path, marked: Path, wanted: list[Release]) -> str:
    if wanted and not any((folder / release.path.name).exists() for release in wanted):
        return f"The folder has no {wanted[0].path.name}."
    if not marked.exists():
        return "nbgrader autograde has not run on it, or its code killed Python."
    newest = max((path.stat().st_mtime for path in folder.glob("*.ipynb")), default=0)
    times = [path.stat().st_mtime for path in marked.glob("*.ipynb")]
    if not (folder / TIMESTAMP).exists() and newest > min(times, default=0):
        return "It changed after it was marked. Run nbgrader autograde --force on it."
    return ""


def _note(said: dict[str, str], wanted: list[Release], needs_a_person: bool) -> str:
    notes = [f"{e} ran out of time." for e, text in said.items() if text == mistakes.OUT_OF_TIME]
    if lacking := max(0, sum(len(release.exercises) for release in wanted) - len(said)):
        notes.append(f"It lacks {lacking} of the assignment's tests. Is it the right notebook?")
    return " ".join(notes + ["Some of it is to be marked by hand."] * needs_a_person)


def _sheet(book: Workbook, title: str, header: str, records: Iterable[Any]) -> None:
    sheet = book.create_sheet(title)
    rows: Sequence[Sequence[Any]] = [header.split("|"), *map(astuple, records)]
    for row in rows:
        sheet.append([one_line(value) if isinstance(value, str) else value for value in row])
    for column in sheet.columns:
        for cell in column:
            if isinstance(cell.value, str):
                cell.data_type, cell.number_format = "s", "@"
        column[0].font = Font(bold=True)
        width = max(len(str(cell.value or "")) for cell in column)
        sheet.column_dimensions[column[0].column_letter].width = min(width, 90) + 2
    sheet.freeze_panes = "A2"
