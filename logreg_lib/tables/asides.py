"""Tell a table's rows from what people put among them: footnotes, totals, rules, the header."""

import re

import numpy as np

from logreg_lib.arrays import Array
from logreg_lib.tables.cells import SHAPE, TableError, key, some
from logreg_lib.tables.columns import Column
from logreg_lib.tables.dates import layout
from logreg_lib.tables.grid import Grid
from logreg_lib.tables.numbers import is_number

SUMMARIES = ["total", "totals", "grand total", "subtotal", "sub-total", "sum", "average", "mean"]
TOTALS = frozenset(word + colon for word in SUMMARIES for colon in ("", ":"))
FOOTNOTE = re.compile(r"(?i)\W*(data )?(sources?|notes?|n\.?b)\W*:|\s*[*#©†]+ ?[^\W\d]+ ")
RULE = re.compile(r"[-–—=_*:/()\[\]%$€£°#\s]*")  # a ruled line, or units with no letters
UNIT = re.compile(r"\s*([-–—]+|[(\[].*[)\]])\s*")  # as in a row of units: -, (kg), [years]
FOOT = 20  # in a table of one or two columns, only this many last rows can be footnotes


def repeated_headers(grid: Grid) -> Array:
    """The rows that repeat the header, as when two files were joined."""
    again = grid.filled > 0
    for name, cells in zip(grid.header, grid.cells.values()):
        if again.any():
            again &= cells.among({key(name)})
    return again


def table_rows(grid: Grid, columns: list[Column], doubtful: Array, notes: list[str]) -> Array:
    """Which rows belong to the table. Only the `doubtful` can be footnotes, totals or rules."""
    by_name = {key(column.name): column for column in columns}
    known = [by_name.get(name, Column(name, "ignore", "")) for name in grid.cells]
    aside = repeated_headers(grid)
    suspects = np.flatnonzero(doubtful & (grid.filled > 0) & _unusual(grid, known))
    for i, row in zip(suspects.tolist(), grid.written(suspects).to_numpy()):
        strange = [(text, c) for text, c in zip(row, known) if key(text) not in c.spellings]
        words = [(text, column) for text, column in strange if _is_wordy(text)]
        if not words:
            ruled = len(row) > 1 and all(map(RULE.fullmatch, row))
            aside[i] |= ruled and any(key(text) for text, _ in strange)
        elif key(words[0][0]) in TOTALS:
            aside[i] |= len(words) == 1 and _heads_a_total(*words[0], grid)
        else:
            aside[i] |= _is_footnote(*words[0], grid, i)
    if aside.any():
        lines = some(grid.lines[aside].tolist())
        notes.append(f"Skipped footnotes, totals, rules or the header again, on lines {lines}.")
    rows = (grid.filled > 0) & ~aside
    if rows[:1].any() and doubtful[0] and len(known) > 1:
        _refuse_units(grid, known)
    return rows


def _refuse_units(grid: Grid, columns: list[Column]) -> None:
    """Stop if the first row has a dash or brackets, and no cell that looks like data."""
    row = [texts[0] for texts in grid.columns]
    if any(map(UNIT.fullmatch, row)) and not any(map(_is_data, row, columns)):
        raise TableError(
            f"Line {grid.lines[0]} ({some(row)}) looks like a row of units. Delete it; or, if it "
            "is a row to predict, leave its gaps empty."
        )


def _is_data(text: str, column: Column) -> bool:
    prose = column.kind == "text" and _is_wordy(text)
    return prose or key(text) in column.spellings or any(map(str.isdigit, text))


def _unusual(grid: Grid, columns: list[Column]) -> Array:
    """The rows worth a closer look: nearly empty, or with a word for a total, or with no words."""
    footer = np.arange(len(grid.lines)) >= len(grid.lines) - FOOT
    unusual = grid.ragged | (grid.filled <= 2) & footer | (grid.filled == 1) & (len(columns) > 2)
    ruled = (grid.filled > 0) & (len(columns) > 1)
    for cells, column in zip(grid.cells.values(), columns):
        unusual |= cells.among(TOTALS - set(column.spellings))
        if ruled.any():
            ruled &= cells.by_shape(RULE.fullmatch)[cells.text_of]
    return unusual | ruled


def _is_wordy(text: str) -> bool:
    shape = text.translate(SHAPE)
    value = is_number(shape) or layout(shape) or text.startswith("=")
    return any(map(str.isalpha, text)) and not value


def _heads_a_total(text: str, column: Column, grid: Grid) -> bool:
    """Among categories, "average" or a repeated "total" may be an answer."""
    if column.kind in ("number", "date", "identifier"):
        return True
    return "total" in key(text) and grid.cells[key(column.name)].counts[text] == 1


def _is_footnote(text: str, column: Column, grid: Grid, i: int) -> bool:
    """Whether row i, whose first unexpected words are `text`, is a remark about the table."""
    short, after_a_gap = grid.ragged[i], i > 0 and grid.filled[i - 1] == 0
    if column.kind == "text" and not (short or after_a_gap):
        return False
    if FOOTNOTE.match(text):
        return bool(short or grid.filled[i] <= 2)
    alone = grid.filled[i] == 1 and len(grid.cells) > 2
    return bool(alone and (short or after_a_gap or len(text.split()) >= 3 or text.endswith(":")))
