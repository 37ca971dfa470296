"""The course's own files, to be copied or packed."""

from pathlib import Path

from logreg_lib.exercises.folders import COURSE


def course_files() -> dict[Path, bytes]:
    """The contents of all that the book is built from, by path within the course."""
    paths = [COURSE / "_config.yml", COURSE / "_toc.yml", *sorted(COURSE.glob("chapters/**/*"))]
    names = [path.relative_to(COURSE) for path in paths if path.is_file()]
    visible = [name for name in names if not any(part.startswith(".") for part in name.parts)]
    return {name: (COURSE / name).read_bytes() for name in visible}
