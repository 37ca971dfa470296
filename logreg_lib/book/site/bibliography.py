"""The bibliography, gathered from each chapter's further reading."""

from pathlib import Path

import nbformat

MARKER = "<!-- The further reading of every chapter is gathered here. -->"
HEADING = "## Further reading"


def further_reading(chapters: list[Path]) -> str:
    """One Markdown section for each chapter."""
    sections = []
    for path in chapters:
        cells = nbformat.read(path, as_version=4).cells
        title = cells[0].source.partition("\n")[0].removeprefix("# ")
        for cell in cells:
            if cell.source.startswith(HEADING):
                sections.append(f"## {title}{cell.source.removeprefix(HEADING)}")
    return "\n\n".join(sections)
