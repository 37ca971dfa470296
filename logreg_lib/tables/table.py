"""A file read for training, and files of new rows read in the same way."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from logreg_lib.tables.asides import repeated_headers, table_rows
from logreg_lib.tables.cells import GAPS, Cells, TableError, key, some
from logreg_lib.tables.columns import KINDS, THIN, Column, decide, doubts
from logreg_lib.tables.converting import Stated, convert_all
from logreg_lib.tables.grid import Grid
from logreg_lib.tables.labels import labelled, read_labels
from logreg_lib.tables.limits import progress
from logreg_lib.tables.reading import read_grid
from logreg_lib.tables.rows import Rows, Source


@dataclass(frozen=True, eq=False)
class Table:
    """The rows `X` and their class numbers `y`, both indexed by line in the file.

    `classes[k]` names class k. `notes` lists what was skipped or changed, and what to check.
    `unlabelled` holds the rows whose label is a gap, ready to be predicted.
    """

    X: pd.DataFrame = field(repr=False)
    y: pd.Series = field(repr=False)
    classes: list[str]
    columns: list[Column] = field(repr=False)
    notes: list[str]
    stated: Stated = field(repr=False)
    unlabelled: pd.DataFrame = field(repr=False)

    def describe(self) -> pd.DataFrame:
        """Each column's kind, the reason for it, and how many gaps it has."""
        rows = {
            c.name: (c.kind, c.used, gaps, f"{c.reason}, in {c.unit}" if c.unit else c.reason)
            for c, gaps in zip(self.columns, self.X.isna().sum())
        }
        return pd.DataFrame.from_dict(rows, "index", columns=["kind", "used", "gaps", "why"])

    def read_new(
        self,
        path: str | Path,
        *,
        missing: Iterable[object] = (),
        sheet: str | None = None,
        encoding: str = "utf-8-sig",
        decimal: str | None = None,
        dayfirst: bool | None = None,
    ) -> pd.DataFrame:
        """Read rows to predict, with the columns and kinds of `X`. No label is needed.

        What `read_table` was told about cells holds here too, unless you say otherwise. Any lines
        that were skipped are added to `notes`.
        """
        needed = [column.name for column in self.columns if column.used]
        grid = read_grid(path, needed, sheet, encoding)
        if absent := [name for name in needed if key(name) not in grid.cells]:
            raise TableError(
                f"The new rows lack {some(absent)}, which the model needs. Add each, even if empty."
            )
        stated = replace(
            self.stated,
            gaps=self.stated.gaps | _keys(missing),
            decimal=decimal or self.stated.decimal,
            dayfirst=self.stated.dayfirst if dayfirst is None else dayfirst,
        )
        skipped: list[str] = []
        rows = table_rows(grid, self.columns, grid.filled > 0, skipped)
        grid.check(rows, map(key, needed))
        values, _, mark = convert_all(grid, rows, self.columns, stated)
        for note in skipped:
            if (note := f"{Path(path).name}: {note}") not in self.notes:
                self.notes.append(note)
        return _remembering(values, grid, mark)


def read_table(
    path: str | Path,
    label: str,
    *,
    positive: object = None,
    kinds: Mapping[str, str] | None = None,
    drop: Iterable[str] = (),
    missing: Iterable[object] = (),
    min_class_rows: int = 10,
    sheet: str | None = None,
    encoding: str = "utf-8-sig",
    decimal: str | None = None,
    dayfirst: bool | None = None,
    units: Mapping[str, str] | None = None,
    last_year: Mapping[str, int] | None = None,
) -> Table:
    """Read a CSV or Excel file whose column `label` is to be predicted from the others.

    `positive` sets one class against the rest. `kinds` overrules the kind chosen for a column,
    `drop` keeps columns from the model, and `missing` lists further spellings of a gap. The
    options from `sheet` on are needed only when an error asks for them.

    >>> from logreg_lib import datasets
    >>> table = read_table(datasets.path("penguins"), "species")
    >>> table.classes, table.describe().kind["island"]
    (['Adelie', 'Chinstrap', 'Gentoo'], 'category')
    """
    grid = read_grid(path, [label], sheet, encoding)
    labels = grid.cells[key(label)]
    features = {name: cells for name, cells in grid.cells.items() if cells is not labels}
    told = _by_key(kinds, features) | _by_key(dict.fromkeys(_listed(drop), "ignore"), features)
    gaps = GAPS | _keys(missing)
    stated = Stated(gaps, decimal, dayfirst, _by_key(units, features), _by_key(last_year, features))
    notes = [f"The header is on line {grid.header_line}; what is above it was skipped."]
    notes = notes if grid.header_line > 1 else []

    # A footnote or a total can land in the label's column, but it does so only once.
    known = labelled(labels, gaps) & ~repeated_headers(grid)
    sure = known & ~grid.ragged & (np.bincount(labels.text_of)[labels.text_of] > 1)
    columns = [
        _column(cells.take(sure), told.get(name), stated)
        for name, cells in progress(features.items(), "Choosing kinds", " columns")
    ]
    rows = table_rows(grid, columns, ~sure, notes)
    grid.check(rows, [name for name in grid.cells if told.get(name) != "ignore"])
    blank = rows & ~known
    if len(lost := labels.lines[blank].tolist()):
        notes.append(f"Left out rows with no label ({len(lost)}), on lines {some(lost)}.")
    y, classes = read_labels(labels.take(rows & known), positive, min_class_rows, notes)
    if not any(column.used for column in columns):
        reasons = some(f"{column.name}: {column.reason}" for column in columns) or "only the label"
        raise TableError(f"No column is left to predict from ({reasons}). kinds= overrules that.")

    training = np.isin(labels.lines, y.index)
    values, columns, mark = convert_all(grid, training | blank, columns, stated)
    waiting = blank[training | blank]
    X, unlabelled = values[~waiting], _remembering(values[waiting], grid, mark)
    for column, (_, found) in zip(columns, X.items()):
        notes += doubts(column, found)
    if copies := _repeats(X, y):
        notes.append(
            f"Some rows repeat an earlier one ({len(copies)}), on lines {some(copies)}. They were "
            "kept; if they are accidental copies, they will flatter the test figures."
        )
    return Table(X, y, classes, columns, notes, stated, unlabelled)


def _column(cells: Cells, kind: str | None, stated: Stated) -> Column:
    if kind not in (None, *KINDS):
        raise TableError(f"{kind!r} is not a kind of column. Choose from {some(KINDS, 9)}.")
    filled = cells.take(~cells.among(stated.gaps))
    kind = kind or ("number" if key(cells.name) in stated.units else None)
    kind, reason = (kind, "your choice") if kind else decide(filled, len(cells.lines))
    if kind != "category":
        return Column(cells.name, kind, reason)
    commonest = np.bincount(cells.text_of).max(initial=0)
    thin = min(commonest, len(cells.lines) - commonest) < THIN
    return Column(cells.name, kind, reason, spellings=filled.spellings(), thin=bool(thin))


def _remembering(values: pd.DataFrame, grid: Grid, mark: str | None) -> Rows:
    written = grid.written(np.isin(grid.lines, values.index))
    source = Source(written, values, list(grid.cells), grid.separator, mark)
    return Rows(values.copy(), source=source)


def _repeats(X: pd.DataFrame, y: pd.Series) -> list[int]:
    """The lines that repeat an earlier one. Equal rows have equal sums, which are quick to find."""
    alike = X.select_dtypes("number").sum(axis=1).duplicated(keep=False)
    rows = pd.concat([X[alike], y[alike]], axis=1)
    return rows.index[rows.duplicated()].tolist()


def _by_key(option: Mapping[str, Any] | None, features: dict[str, Cells]) -> dict[str, Any]:
    for name in option or {}:
        if key(name) not in features:
            names = some([cells.name for cells in features.values()], 30)
            raise TableError(f"An option names the column {name!r}, but the features are {names}.")
    return {key(name): value for name, value in (option or {}).items()}


def _listed(items: Iterable[Any]) -> list[Any]:
    return [items] if isinstance(items, str) else list(items)


def _keys(items: Iterable[object]) -> set[str]:
    return set(map(key, _listed(items)))
