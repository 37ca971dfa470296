"""Find the header: the row that holds the names which the user gave."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median_high

from logreg_lib.tables.cells import TableError, key, some

TOP = 100  # the header is looked for in this many rows
LONGEST_NAME = 10_000  # with the wrong separator, a whole line is one cell
VISIBLE = re.compile(r"[^\s\u200b\ufeff]")


def find_header(
    path: Path, readings: Mapping[str, list[list[str]]], names: list[str]
) -> dict[str, int]:
    """Of the file's readings, by separator or by sheet, those with the most names, and where."""
    wanted = set(map(key, names))
    found = {reading: _best_row(rows, wanted) for reading, rows in readings.items()}
    most = max(held for held, _ in found.values())
    if most == 0:
        first_rows = [row for rows in readings.values() for row in rows[:20]]
        likely = max(first_rows, key=reach, default=[])
        seen = f"its header seems to be {some(likely, 30)}" if reach(likely) else "it is empty"
        raise TableError(f"{path.name} has no column called {some(names)}: {seen}.")
    return {reading: at for reading, (held, at) in found.items() if held == most}


def _best_row(rows: list[list[str]], wanted: set[str]) -> tuple[int, int]:
    """How many names it holds, and its place. A title may hold one too, but is not as wide."""
    full = median_high([reach(row) for row in rows if reach(row)] or [0])
    merits = []
    for row in rows or [[]]:
        held = wanted & {key(cell) for cell in row if len(cell) < LONGEST_NAME}
        merits.append((len(held), min(reach(row), full)))
        if merits[-1] == (len(wanted), full):
            break
    return max(merits)[0], merits.index(max(merits))


def reach(row: Sequence[str]) -> int:
    """A row's length, not counting empty cells at its end."""
    return next((j for j in range(len(row), 0, -1) if VISIBLE.search(row[j - 1])), 0)
