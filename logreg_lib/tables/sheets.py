"""What files of either sort come to: rows of text, one of which is the header."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median_high

from logreg_lib.arrays import Array
from logreg_lib.tables.cells import TableError, key, some, tidy

TOP = 100  # the header is looked for in this many rows


@dataclass(frozen=True)
class Sheet:
    """A file's header, and the rows under it."""

    header: list[str]
    header_line: int
    column: Callable[[int], Array]  # from its place to its cells, with "" where a row is short
    lengths: Array  # (rows,): how many cells each row has
    lines: Array  # (rows,): where each row starts in the file
    separator: str  # "" for a workbook


def find_header(
    path: Path, readings: Mapping[str, list[list[str]]], names: list[str]
) -> dict[str, int]:
    """The readings of the file whose header holds the most of `names`, and its row in each."""
    wanted, held, places = set(map(key, names)), {}, {}
    for reading, rows in readings.items():
        full = median_high([reach(row) for row in rows if reach(row)] or [0])
        best = (0, 0)  # a title may hold a name too, but it falls short of the full width
        for i, row in enumerate(rows):
            merit = len(wanted & set(map(key, row))), min(reach(row), full)
            if merit > best:
                best, held[reading], places[reading] = merit, merit[0], i
            if best == (len(wanted), full):
                break
    if not any(held.values()):
        likely = max(
            (row for rows in readings.values() for row in rows[:20]), key=reach, default=[]
        )
        seen = f"its header seems to be {some(likely, 30)}" if reach(likely) else "it is empty"
        raise TableError(f"{path.name} has no column called {some(names)}: {seen}.")
    return {reading: places[reading] for reading in held if held[reading] == max(held.values())}


def reach(row: Sequence[str]) -> int:
    """A row's length, not counting empty cells at its end."""
    return next((j for j in range(len(row), 0, -1) if tidy(row[j - 1])), 0)
