"""From a file of either sort to a grid of cells under a header."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from logreg_lib.arrays import Array
from logreg_lib.tables import limits
from logreg_lib.tables.cells import Cells, TableError, key, some, tidy
from logreg_lib.tables.sheets import Sheet, reach
from logreg_lib.tables.textfiles import read_text
from logreg_lib.tables.workbooks import Formula, read_sheet


@dataclass(frozen=True)
class Grid:
    """A sheet's columns under their names."""

    sheet: Sheet
    cells: dict[str, Cells]  # by the key of the name
    places: list[int]  # where the sheet has each of them
    filled: Array  # how many cells of each row hold something
    ragged: Array  # the rows with too many cells or too few

    def written(self, rows: Array) -> pd.DataFrame:
        """These rows exactly as the file has them, indexed by line."""
        lines = pd.Index(self.sheet.lines[rows], name="line")
        header = pd.Index([self.sheet.header[j] for j in self.places], dtype=object)
        columns = [  # a workbook's cells can differ in type though their texts are the same
            cells.texts[cells.text_of[rows]] if self.sheet.separator else self.sheet.column(j)[rows]
            for j, cells in zip(self.places, self.cells.values())
        ]
        return pd.DataFrame(np.column_stack(columns), lines, header, object)

    def check(self, rows: Array, needed: Iterable[str]) -> None:
        """Stop unless these rows have a cell for each column, and results in the `needed` ones."""
        sheet = self.sheet
        if not rows.any():
            raise TableError(f"There are no rows under the header on line {sheet.header_line}.")
        for i in np.flatnonzero(rows & self.ragged)[:1]:
            found = some([sheet.column(j)[i] for j in range(sheet.lengths[i])], 12)
            raise TableError(
                f"Line {sheet.lines[i]} has {sheet.lengths[i]} cells ({found}), but the header "
                f"names {reach(sheet.header)} columns. Give each column a name and each row a "
                "cell for it, with quotes round any cell that holds the separator."
            )
        for cells in [] if sheet.separator else [self.cells[name].take(rows) for name in needed]:
            cells.refuse(
                np.array([isinstance(text, Formula) for text in cells.texts]),
                "a formula with no result. Open the workbook in a spreadsheet, and save it again.",
            )


def read_grid(path: str | Path, names: list[str], sheet: str | None, encoding: str) -> Grid:
    """Read the table whose header holds `names`."""
    path = Path(path).expanduser()
    try:
        limits.check_size(path, path.stat().st_size, limits.MAX_BYTES, "bytes")
        workbook = path.suffix.lower() in {".xlsx", ".xlsm", ".xls", ".ods"}
        found = read_sheet(path, names, sheet) if workbook else read_text(path, names, encoding)
    except OSError as error:
        why = error.strerror or error
        raise TableError(f"Cannot open {path.resolve()}: {why}. Check the path.") from None
    except TableError:
        raise
    except UnicodeError as error:
        raise TableError(
            f"{path.name} is not {encoding} text ({error}). Save it as CSV UTF-8 or .xlsx, or name "
            "its encoding, such as encoding='cp1252' or encoding='utf-16'."
        ) from None
    except (BadZipFile, ImportError, LookupError, SyntaxError, ValueError, csv.Error) as error:
        raise TableError(f"Cannot read {path.name}: {error}. Save it as .xlsx or CSV.") from None
    return _in_columns(found)


def _in_columns(sheet: Sheet) -> Grid:
    """Name the columns, and leave out those with neither a name nor a value."""
    cells, places, width = {}, [], reach(sheet.header)
    filled = np.zeros(len(sheet.lines), int)
    ragged = (sheet.lengths < width) & bool(sheet.separator)
    for j in limits.progress(range(sheet.lengths.max(initial=width)), "Examining", " columns"):
        name = tidy(sheet.header[j]) if j < width else ""
        column = Cells.of(name or f"column {j + 1}", sheet.lines, sheet.column(j))
        used = ~column.among({""})
        filled += used
        if j >= width:
            ragged |= used
        elif key(column.name) in cells:
            raise TableError(f"Line {sheet.header_line} names two columns {name!r}. Rename one.")
        elif name or used.any():
            cells[key(column.name)] = column
            places.append(j)
    return Grid(sheet, cells, places, filled, ragged)
