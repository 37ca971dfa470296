"""Keep apart the work of students who type the same name."""

from itertools import chain, count
from pathlib import Path

from logreg_lib.cli.released import Release, releases
from logreg_lib.cli.submissions import Submission


def sender(
    browsers: frozenset[str], first: str, present: set[str], course: Path, chosen: list[Release]
) -> str:
    """Whose file this is, among the students `first`, `first-2` and so on, who share a name.

    `present` holds the ids that have a folder in `submitted/`.

    Work is never joined to another browser's work on the same assignment: the two might be two
    people's. A new browser is taken on trust only for an assignment that has no such work.
    """
    if not browsers:
        return first
    released = releases(course)  # also those that are not being collected

    def tags(student: str, among: list[Release]) -> list[set[str]]:
        return [Submission(course, student, release).browsers for release in among]

    def is_free(student: str) -> bool:
        return all(theirs & browsers for theirs in tags(student, chosen) if theirs)

    def is_known(student: str) -> bool:
        return any(theirs & browsers for theirs in tags(student, released))

    ids = chain([first], (f"{first}-{n}" for n in count(2)))
    known = sorted(id for id in present if first in (id, id.rpartition("-")[0]) and is_known(id))
    return next(filter(is_free, chain(known, ids)))
