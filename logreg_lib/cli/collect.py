"""Turn a folder of files that students handed in into nbgrader's submissions."""

import filecmp
import json
import os
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from nbformat import NotebookNode

from logreg_lib.book.notebooks.stubs import read_stub
from logreg_lib.cli import handed_in
from logreg_lib.cli.handed_in import HandedIn
from logreg_lib.cli.namesakes import sender
from logreg_lib.cli.released import Release, releases
from logreg_lib.cli.students import name_in, one_line, student_id
from logreg_lib.cli.submissions import REPLACED, Submission, stamp

LOG = "collected.jsonl"
REFUSED = "NOT COLLECTED"
NAMELESS = "It has no name inside. Name the file after the student, or put it in their folder."
APART = "kept apart from another browser's work under this name"
TOO_OLD = "made by the first edition, which cannot mark the site's answers: see docs/marking.md"


@dataclass(frozen=True)
class Entry:
    """What became of one file."""

    file: str
    outcome: str
    name: str = ""
    student: str = ""

    @property
    def is_refused(self) -> bool:
        return self.outcome.startswith(REFUSED)


def log(course: Path) -> list[Entry]:
    """Every entry of every run so far."""
    lines = (course / LOG).read_bytes().splitlines() if (course / LOG).exists() else []
    return [Entry(**json.loads(line)) for line in lines]


def collect(
    inbox: Path, course: Path, only: Sequence[str] | None = None, trust_paths: bool = False
) -> list[Entry]:
    """Collect every file under `inbox`, oldest first, and give an entry for each."""
    released = _released(course, only)
    if not inbox.is_dir():
        raise ValueError(f"{inbox} is not a folder.")
    if course.resolve().is_relative_to(inbox.resolve()):
        raise ValueError(f"{inbox} holds the course itself. Give the files a folder of their own.")
    entries, files = [], {}

    def enter(path: Path, entry: Entry) -> None:
        entries.append(replace(entry, file=one_line(path.as_posix())))
        with (course / LOG).open("a") as lines:
            print(json.dumps(asdict(entries[-1])), file=lines)

    for path in _paths(inbox):
        try:
            if any(part.startswith(".") for part in path.parts):
                raise ValueError("It is hidden.")
            files[path] = handed_in.read(inbox / path)
        except (OSError, ValueError) as error:
            enter(path, Entry("", f"{REFUSED}. {one_line(str(error))}"))
    _keep_the_marks(course)
    for path, file in sorted(files.items(), key=lambda item: item[1].made):
        enter(path, _add(path, file, course, released, trust_paths))
    return entries


def _released(course: Path, only: Sequence[str] | None) -> list[Release]:
    released = releases(course)
    names = sorted({release.assignment for release in released})
    if not names:
        raise ValueError(f"{course} has no released assignment. Run nbgrader generate_assignment.")
    if unknown := [name for name in only or () if name not in names]:
        raise ValueError(f"{unknown[0]} is not released. Choose from {', '.join(names)}.")
    return [release for release in released if release.assignment in (only or names)]


def _paths(inbox: Path) -> Iterator[Path]:
    """Every file, and every folder that is not searched, relative to `inbox`."""
    unread: list[OSError] = []
    for folder, inner, names in os.walk(inbox, onerror=unread.append):
        inner.sort()
        links = [name for name in inner if Path(folder, name).is_symlink()]
        yield from (Path(folder, name).relative_to(inbox) for name in sorted(names + links))
    yield from (Path(error.filename).relative_to(inbox) for error in unread)


def _keep_the_marks(course: Path) -> None:
    """Copy the gradebook if it has changed, as marking a resubmission overwrites its scores."""
    book, copies = course / "gradebook.db", sorted(course.glob(f"{REPLACED}/gradebook_*.db"))
    is_kept = copies and book.exists() and filecmp.cmp(book, copies[-1], shallow=False)
    if book.exists() and (course / "autograded").exists() and not is_kept:
        (course / REPLACED).mkdir(exist_ok=True)
        shutil.copy(book, course / REPLACED / f"gradebook_{stamp(datetime.now(UTC))}.db")


def _add(
    path: Path, file: HandedIn, course: Path, released: list[Release], trust_paths: bool
) -> Entry:
    name = file.name
    try:
        chosen = _recognised(file.notebook, released) if file.notebook else _met(file, released)
        if trust_paths or not name:
            name = name_in(path, chosen[0].path.stem)
            file = replace(file, browsers=frozenset())  # the path says whose it is
        if not name:
            raise ValueError(NAMELESS)
        known = {folder.name for folder in course.glob("submitted/*")}  # such as a lecturer made
        first = name if name in known else student_id(name)
        student, outcomes = sender(file.browsers, first, known, course, chosen), []
        for release in chosen:
            submission = Submission(course, student, release)
            if file.notebook:
                outcome = submission.add_notebook(file, file.notebook)
            else:
                outcome = submission.add_answers(file) if release.takes_site_answers else TOO_OLD
            outcomes.append(f"{release.assignment}: {outcome}")
    except ValueError as error:
        return Entry("", f"{REFUSED}. {error}", name)
    return Entry("", "; ".join(outcomes + [APART] * (student != first)), name, student)


def _met(file: HandedIn, released: list[Release]) -> list[Release]:
    """The assignments for which a file from the site has an answer."""
    met = [release for release in released if release.exercises.keys() & file.answers.keys()]
    if not met:
        names = ", ".join(dict.fromkeys(release.assignment for release in released))
        raise ValueError(f"It has no answer to an exercise of {names}.")
    if not any(release.takes_site_answers for release in met):
        raise ValueError(f"{met[0].assignment} was {TOO_OLD}.")
    return met


def _recognised(notebook: NotebookNode, released: list[Release]) -> list[Release]:
    """The assignment that a notebook is a copy of."""
    best = max(released, key=lambda release: release.likeness(notebook))
    if best.likeness(notebook) > 0.25:  # two assignments may share a cell by chance
        return [best]
    if any(cell.cell_type == "code" and read_stub(cell.source) for cell in notebook.cells):
        raise ValueError("It is a chapter, and not the assignment that was handed out.")
    raise ValueError("It is not a copy of an assignment that is being collected.")
