"""Tell a table's rows from what people put among them: footnotes, totals, the header again."""

import re

import numpy as np

from logreg_lib.arrays import Array
from logreg_lib.tables.cells import key, some
from logreg_lib.tables.columns import Column
from logreg_lib.tables.dates import layout
from logreg_lib.tables.numbers import form
from logreg_lib.tables.reading import Grid

SUMMARIES = ["total", "totals", "grand total", "subtotal", "sub-total", "sum", "average", "mean"]
TOTALS = frozenset(word + colon for word in SUMMARIES for colon in ("", ":"))
FOOTNOTE = re.compile(r"(?i)\W*(data )?(sources?|notes?|n\.?b)\W*:|\s*[*#©†]+ ?[^\W\d]+ ")
FOOT = 20  # in a table of one or two columns, only this many last rows can be footnotes


def repeated_headers(grid: Grid) -> Array:
    """The rows that repeat the header, as when two files were joined."""
    again = grid.filled > 0
    for j, cells in zip(grid.places, grid.cells.values()):
        again = again & cells.among({key(grid.sheet.header[j])}) if again.any() else again
    return again


def table_rows(grid: Grid, columns: list[Column], doubtful: Array, notes: list[str]) -> Array:
    """Which rows belong to the table. Only the `doubtful` can be footnotes or totals."""
    by_name = {key(column.name): column for column in columns}
    known = [by_name.get(name, Column(name, "ignore", "")) for name in grid.cells]
    doubtful = doubtful & (grid.filled > 0)
    totals = [
        cells.among(TOTALS - set(c.spellings)) for cells, c in zip(grid.cells.values(), known)
    ]
    footer = np.arange(len(doubtful)) >= len(doubtful) - FOOT
    sparse = grid.ragged | (grid.filled <= 2) & footer | (grid.filled == 1) & (len(known) > 2)
    aside, suspects = (
        repeated_headers(grid),
        np.flatnonzero(doubtful & np.any([sparse, *totals], 0)),
    )
    for i, row in zip(suspects.tolist(), grid.written(suspects).to_numpy()):
        words = [(text, c) for text, c in zip(row, known) if _is_unexpected(text, c)]
        aside[i] |= bool(words) and _is_aside(*words[0], len(words), grid, i)
    if aside.any():
        lines = some(grid.sheet.lines[aside].tolist())
        notes.append(f"Skipped footnotes, totals or repeats of the header, on lines {lines}.")
    return (grid.filled > 0) & ~aside


def _is_unexpected(text: str, column: Column) -> bool:
    """Whether a cell holds words, other than one of its column's categories."""
    shape = re.sub(r"\d", "0", text)
    if (form(shape).marks and not form(shape).prefixed) or layout(shape) or text.startswith("="):
        return False
    return any(map(str.isalpha, text)) and key(text) not in column.spellings


def _is_aside(text: str, column: Column, wordy_cells: int, grid: Grid, i: int) -> bool:
    """Whether row i, whose first unexpected cell is `text`, is about the table."""
    if key(text) in TOTALS:
        once = grid.cells[key(column.name)].counts[text] == 1  # or else it may be an answer
        measured = column.kind in ("number", "date", "identifier")
        return wordy_cells == 1 and (measured or (once and "total" in key(text)))
    short, apart = grid.ragged[i], i > 0 and grid.filled[i - 1] == 0
    if column.kind == "text" and not (short or apart):
        return False
    if FOOTNOTE.match(text):
        return bool(short or grid.filled[i] <= 2)
    alone = grid.filled[i] == 1 and len(grid.cells) > 2
    return bool(alone and (short or apart or len(text.split()) >= 3 or text.endswith(":")))
