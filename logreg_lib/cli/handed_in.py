"""Read a file that a student handed in: the site's answers, or a notebook."""

import hashlib
import json
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from logreg_lib.cli.site_answers import Saved
from logreg_lib.cli.students import LONGEST, one_line

FORMAT = "logreg-course-answers"
VERSIONS = (1, 2)
LARGEST = 50_000_000  # bytes
SIGNATURES = {b"PK\x03\x04": "It is a zip archive. Unpack it here.", b"%PDF": "It is a PDF."}


@dataclass(frozen=True)
class HandedIn:
    """What a file holds. Nothing in it is taken as evidence that an answer is right."""

    digest: str
    made: datetime  # by its own account, or else by the file system's
    name: str = ""
    answers: Saved = field(default_factory=dict)
    browsers: frozenset[str] = frozenset()  # tags that one student's files share
    notebook: NotebookNode | None = None


def read(path: Path) -> HandedIn:
    """Read the whole of a file, or raise ValueError with the reason."""
    if not path.is_file():
        raise ValueError("It is not an ordinary file.")
    if (status := path.stat()).st_size > LARGEST:
        raise ValueError(f"It is larger than {LARGEST // 10**6} MB.")
    file = _parse(data := path.read_bytes())
    digest, changed = hashlib.sha256(data).hexdigest(), datetime.fromtimestamp(status.st_mtime, UTC)
    match file:
        case {"nbformat": _}:
            return HandedIn(digest, changed, notebook=_notebook(file))
        case {"format": str(kind)} if kind == FORMAT:
            answers, made = _answers(file), _time(file.get("exported")) or changed
            return HandedIn(digest, made, _name(file), answers, _browsers(file))
    raise ValueError("It is neither the site's answers nor a notebook.")


def _parse(data: bytes) -> Any:
    if not data.strip():
        raise ValueError("It is empty.")
    if reason := SIGNATURES.get(data[:4]):
        raise ValueError(reason)
    try:
        return json.loads(data)
    except UnicodeDecodeError:
        raise ValueError("It is not text in UTF-8, as the site and Jupyter write.") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"It is not JSON, or is cut short: {error}.") from None


def _notebook(file: dict[str, Any]) -> NotebookNode:
    try:
        notebook = nbformat.reads(json.dumps(file), as_version=4)
        nbformat.validate(notebook, relax_add_props=True)
        nbformat.writes(notebook).encode()
    except Exception as error:  # nbformat has no one error for a damaged notebook
        reason = str(error).partition("\n")[0][:100]
        raise ValueError(f"It is a damaged notebook: {reason}.") from None
    return notebook


def _answers(file: dict[str, Any]) -> Saved:
    if (version := file.get("version")) not in VERSIONS:
        raise ValueError(f"It has format version {version!r:.20}, and this edition reads 1 and 2.")
    if not isinstance(file.get("answers"), dict):
        raise ValueError("It holds no answers.")
    answers = {}
    for id, answer in file["answers"].items():
        match answer:
            case {"code": str() | None as code, "solved": str() | None as solved}:
                answers[id] = {"code": _code(code), "solved": _code(solved)}
            case _:
                raise ValueError(f"Its answer {id!r:.40} is damaged.")
    return {id: answer for id, answer in answers.items() if any(answer.values())}


def _code(code: str | None) -> str | None:
    """Code that can be written to a file. JavaScript allows half of a surrogate pair."""
    return code.encode(errors="replace").decode() if code and code.strip() else None


def _name(file: dict[str, Any]) -> str:
    if not isinstance(name := file.get("name"), str | None):
        raise ValueError("Its name is not text.")
    return one_line((name or "")[:LONGEST])


def _browsers(file: dict[str, Any]) -> frozenset[str]:
    tags = file.get("browsers") or []
    if not isinstance(tags, list) or not all(isinstance(tag, str) for tag in tags):
        raise ValueError("Its list of browsers is damaged.")
    return frozenset(tags)


def _time(text: Any) -> datetime | None:
    try:
        return datetime.fromisoformat(text).astimezone(UTC)
    except (TypeError, ValueError, OverflowError):
        return None
