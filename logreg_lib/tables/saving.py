"""Write results for a spreadsheet: all or nothing, and with no text turned into a formula."""

import csv
import os
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from logreg_lib.tables.cells import DASHES, POINT, SHAPE, PathError, TableError
from logreg_lib.tables.limits import progress
from logreg_lib.tables.numbers import form
from logreg_lib.tables.rows import as_written, source_of
from logreg_lib.tables.workbooks import Typed

SHEET_ROWS, SHEET_COLUMNS, CELL_LENGTH = 1_048_576, 16_384, 32_767  # Excel's limits
CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # which XML cannot hold


def save(frame: pd.DataFrame, path: str | Path, *, overwrite: bool = False) -> Path:
    """Write `frame` to a .csv or .xlsx file, and return the file's full path.

    Rows from `read_new` or `unlabelled` are written as their file had them, followed by the
    columns that you added. Any other frame is written with its index, unless that is 0, 1, 2...
    """
    path, source = Path(path).expanduser().resolve(), source_of(frame)
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise TableError(f"Can save a .csv or an .xlsx file, not {path.name}.")
    if path.exists() and not overwrite:
        raise FileExistsError(f"{path} exists. Choose another name, or pass overwrite=True.")
    if not path.parent.is_dir():
        raise PathError(f"There is no folder {path.parent}. Make it, or choose another.")
    if source:
        frame = as_written(frame, source)
    elif any(frame.index.names) or not frame.index.equals(pd.RangeIndex(len(frame))):
        frame = frame.reset_index(allow_duplicates=True)
    header = [name if isinstance(name, str) else str(name) for name in frame.columns]
    rows = [header, *frame.to_numpy(object, na_value=None).tolist()]
    with TemporaryDirectory(dir=path.parent) as folder:  # on the same disk, so that it can move
        draft = Path(folder, path.name)
        if path.suffix.lower() == ".xlsx":
            _write_workbook(rows, draft)
        else:
            semicolons = source is not None and source.separator == ";"
            _write_text(rows, draft, ";" if semicolons else ",", source and source.decimal or ".")
        if path.exists():
            shutil.copymode(path, draft)
        os.replace(draft, path)
    return path


def _write_text(rows: list[list[Any]], path: Path, separator: str, decimal: str) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter=separator)
        for row in progress(rows, f"Saving {path.name}"):
            writer.writerow([_for_text(cell, decimal) for cell in row])


def _for_text(cell: Any, decimal: str) -> Any:
    """A CSV file cannot mark text as text, so what a spreadsheet would run gets an apostrophe."""
    if isinstance(cell, float):
        return str(cell).replace(".", decimal)
    if isinstance(cell, Typed):
        return cell.replace(POINT, decimal)
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")):
        number = form(cell.translate(SHAPE)).marks and not re.match(r"\W*[A-Za-z]", cell)
        harmless = number or cell.strip() in DASHES or re.fullmatch(r"\s*\+[\d ]*", cell)
        return cell if harmless else f"'{cell}"
    return str(cell).removesuffix(" 00:00:00") if isinstance(cell, pd.Timestamp) else cell


def _write_workbook(rows: list[list[Any]], path: Path) -> None:
    from openpyxl import Workbook

    if len(rows) > SHEET_ROWS or len(rows[0]) > SHEET_COLUMNS:
        raise TableError("There are more rows or columns than a sheet holds. Save a .csv file.")
    book = Workbook()
    for i, row in enumerate(progress(rows, f"Saving {path.name}"), 1):
        for j, value in enumerate(row, 1):
            if isinstance(value, str) and (CONTROL.search(value) or len(value) > CELL_LENGTH):
                raise TableError(
                    f"A workbook cannot hold {value[:60]!r} (row {i}, column {rows[0][j - 1]!r}): "
                    "it is too long or has a control character. Save a .csv file."
                )
            if isinstance(value, Typed):
                cell = book.active.cell(i, j, value.value)
                cell.number_format = value.number_format or cell.number_format
            elif isinstance(value, str):
                book.active.cell(i, j, value or None).data_type = "s" if value else "n"
            else:
                book.active.cell(i, j, value)
    book.save(path)
