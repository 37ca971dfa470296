"""Keep one student's submission of one assignment up to date, and put aside what it replaces."""

import json
import shutil
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from logreg_lib.cli import site_answers
from logreg_lib.cli.handed_in import HandedIn
from logreg_lib.cli.released import Release
from logreg_lib.cli.site_answers import Saved

RECEIPT = "receipt.json"
TIMESTAMP = "timestamp.txt"  # nbgrader marks a submission again when this is later than before
REPLACED = "replaced"


def stamp(time: datetime) -> str:
    """A time as the name of a file."""
    return f"{time:%Y-%m-%d_%H-%M-%S.%f}"


def _json(path: Path, otherwise: Any) -> Any:
    return json.loads(path.read_bytes()) if path.exists() else otherwise


def _write(path: Path, text: str) -> None:
    partial = path.with_name(f"{path.name}.partial")
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)


def _merged(newer: Saved, older: Saved) -> Saved:
    """As in the site's import, a file adds to the work before it, and takes nothing away."""
    return {
        id: {
            part: newer.get(id, {}).get(part) or older.get(id, {}).get(part)
            for part in ("code", "solved")
        }
        for id in {**older, **newer}
    }


class Submission:
    """The folder `submitted/STUDENT/ASSIGNMENT`. Each `add_` method says what it did."""

    def __init__(self, course: Path, student: str, release: Release) -> None:
        self.course, self.release = course, release
        self.place = Path(student, release.assignment)
        self.folder = course / "submitted" / self.place
        self.notebook = self.folder / release.path.name
        # For each notebook, the files that were seen: their digests, browsers and latest time.
        self.receipts = _json(self.folder / RECEIPT, {})
        self.receipt = self.receipts.setdefault(release.path.name, {"files": [], "made": ""})

    @property
    def browsers(self) -> set[str]:
        """The tags of the browsers that its files came from."""
        return set(self.receipt.get("browsers", []))

    def add_answers(self, file: HandedIn) -> str:
        """Take what a file from the site has for this notebook."""
        if file.digest in self.receipt["files"]:
            return "duplicate"
        before = _json(self.folder / site_answers.FILE, {})
        theirs = {id: a for id, a in file.answers.items() if id in self.release.exercises}
        is_older, ours = self._is_older(file), self.receipt.get("site", False)
        if is_older and not ours:
            return self._note(file, "older than the notebook that is there, so not used")
        saved = _merged(before, theirs) if is_older else _merged(theirs, before)
        if ours and saved == before:
            return self._note(file, "older, and adds nothing" if is_older else "nothing new")
        outcome = self._put(self.release.filled(saved), saved)
        if lacking := len((before.keys() & self.release.exercises) - theirs.keys()):
            outcome += f", joined to {lacking} that it lacks (two students with one name?)"
        self.receipt["site"] = True
        return self._note(file, outcome)

    def add_notebook(self, file: HandedIn, notebook: NotebookNode) -> str:
        """Take a notebook as it is, under the name that nbgrader expects."""
        if file.digest in self.receipt["files"]:
            return "duplicate"
        if self._is_older(file):
            return self._note(file, "older than the work that is there, so not used")
        self.receipt["site"] = False
        return self._note(file, self._put(notebook))

    def _is_older(self, file: HandedIn) -> bool:
        latest = self.receipt["made"]
        return bool(latest) and file.made < datetime.fromisoformat(latest)

    def _note(self, file: HandedIn, outcome: str) -> str:
        self.receipt["files"].append(file.digest)
        self.receipt["browsers"] = sorted(self.browsers | file.browsers)
        if not self._is_older(file):
            self.receipt["made"] = file.made.isoformat()
        _write(self.folder / RECEIPT, json.dumps(self.receipts, indent=1))
        return outcome

    def _put(self, notebook: NotebookNode, saved: Saved | None = None) -> str:
        now, is_new = datetime.now(UTC), not self.notebook.exists()
        if self.folder.exists():
            self._put_aside(self.course / REPLACED / self.place / stamp(now))
        self.folder.mkdir(parents=True, exist_ok=True)
        _write(self.notebook, nbformat.writes(notebook))
        if saved is not None:
            _write(self.folder / site_answers.FILE, json.dumps(saved, indent=1))
        _write(self.folder / TIMESTAMP, f"{now:%Y-%m-%d %H:%M:%S.%f} UTC")
        return "new" if is_new else "resubmission"

    def _put_aside(self, aside: Path) -> None:
        """nbgrader would delete its marked copy, or else skip the new work. So that is moved."""
        shutil.copytree(self.folder, aside / "submitted")
        for step in ("autograded", "feedback"):
            if (made := self.course / step / self.place).exists():
                shutil.move(made, aside / step)
