"""From cells to values. What the user states wins, then what the file shows, then training."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from logreg_lib.arrays import Array
from logreg_lib.tables.cells import NUMBER_GAPS, Cells, TableError, key, objects, tidy
from logreg_lib.tables.columns import Column
from logreg_lib.tables.dates import to_dates
from logreg_lib.tables.grid import Grid
from logreg_lib.tables.limits import progress
from logreg_lib.tables.numbers import showing, to_numbers


@dataclass(frozen=True)
class Stated:
    """What the user has said about how cells are written. The mappings go by a column's key."""

    gaps: frozenset[str]
    decimal: str | None
    dayfirst: bool | None
    units: Mapping[str, str]
    last_year: Mapping[str, int]

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise TableError(f"decimal must be '.' or ',', not {self.decimal!r}.")


def convert_all(
    grid: Grid, rows: Array, columns: list[Column], stated: Stated
) -> tuple[pd.DataFrame, list[Column], str | None]:
    """The values in these rows, the columns with the conventions found, and the decimal mark."""
    index = pd.Index(grid.lines[rows], name="line")
    present = {name: cells.take(rows) for name, cells in grid.cells.items()}
    numbers = [present[key(column.name)] for column in columns if column.kind == "number"]
    mark = stated.decimal or _decimal_mark(numbers, grid.separator)
    series, learned = {}, []
    for column in progress(columns, "Converting", " columns"):
        values = np.full(len(index), np.nan, object)  # new rows may lack a column that is not used
        if key(column.name) in present:
            values, column = _convert(column, present[key(column.name)], mark, stated)
        series[column.name] = pd.Series(values, index, values.dtype, copy=False)
        learned.append(column)
    return pd.DataFrame(series, index), learned, mark


def _decimal_mark(numbers: list[Cells], separator: str) -> str | None:
    """The one decimal mark that a file's columns of numbers show, if they show any."""
    point, comma = (next((c for c in numbers if showing(c, m).any()), None) for m in ".,")
    if point and comma:
        comma.refuse(
            showing(comma, ","),
            f"with a decimal comma, but {point.first(showing(point, '.'))}, with a decimal point. "
            "Write them the same way, or name a column that does not hold numbers in kinds=.",
        )
    commas = any("," in shape for cells in numbers for shape in cells.shapes)
    return "," if comma else "." if point or (separator == "," and not commas) else None


def _convert(
    column: Column, cells: Cells, mark: str | None, stated: Stated
) -> tuple[Array, Column]:
    """Each row's value, and the column with any convention that the cells revealed."""
    name, measured = key(column.name), column.kind in ("number", "date")
    rows = ~cells.among(stated.gaps | NUMBER_GAPS if measured else stated.gaps)
    filled = cells.take(rows)
    if column.kind == "number":
        mark, unit = mark or column.decimal, stated.units.get(name, column.unit)
        values, unit = to_numbers(filled, mark, unit, name in stated.units)
        column = replace(column, decimal=mark, unit=unit)
    elif column.kind == "date":
        last_year = stated.last_year.get(name)
        values, dayfirst = to_dates(filled, stated.dayfirst, column.dayfirst, last_year)
        column = replace(column, dayfirst=dayfirst)
    elif column.kind == "category":
        values = objects(column.spellings.get(key(text)) or tidy(text) for text in filled.texts)
    else:
        values, untidy = filled.texts.copy(), filled.by_shape(lambda shape: shape != tidy(shape))
        values[untidy] = objects(map(tidy, values[untidy]))
    result = np.full(len(rows), "NaT" if column.kind == "date" else np.nan, values.dtype)
    result[rows] = values[filled.text_of]
    return result, column
