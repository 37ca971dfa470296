"""A workbook's cells as text, each remembering its value and format so that it can be saved."""

import re
from collections.abc import Generator, Iterator
from contextlib import closing
from datetime import timedelta
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
import pandas as pd

from logreg_lib.tables import limits
from logreg_lib.tables.cells import POINT, TableError, objects, some
from logreg_lib.tables.grid import Formula, Grid
from logreg_lib.tables.headers import TOP, find_header, reach


class Typed(str):
    """A number, date, time or truth value, spelt so that it has only one reading."""

    __slots__ = ("value", "number_format")
    value: Any
    number_format: str


def read_workbook(path: Path, names: list[str], sheet: str | None) -> Grid:
    """Read the sheet whose header holds `names`."""
    if path.suffix.lower() in (".xls", ".ods"):  # pandas gives their values, but no formats
        frames = pd.read_excel(path, None, header=None, dtype=object, keep_default_na=False)
        return _chosen(path, {title: _values(frames[title]) for title in frames}, names, sheet)
    with closing(_open(path, results=False)) as book:
        return _chosen(path, {s.title: _rows(path, s) for s in book.worksheets}, names, sheet)


def _chosen(
    path: Path, sheets: dict[str, Iterator[list[str]]], names: list[str], sheet: str | None
) -> Grid:
    if sheet is not None and sheet not in sheets:
        raise TableError(f"{path.name} has no sheet {sheet!r}, only {some(sheets, 20)}.")
    tops = {title: list(islice(sheets[title], TOP)) for title in sheets if sheet in (None, title)}
    found = find_header(path, tops, names)
    (title, at), *others = found.items()
    if others:
        raise TableError(f"Sheets {some(found)} could each be the table. Pass sheet={title!r}.")
    rows, width = [], 0
    for row in limits.progress(chain(tops[title][at + 1 :], sheets[title]), "Reading"):
        rows.append(row[: reach(row)])
        width = max(width, len(rows[-1]))
        limits.check_size(path, len(rows) * width, limits.MAX_CELLS, "cells")
    columns = map(objects, zip_longest(*rows, fillvalue=""))
    lines, lengths = range(at + 1, at + len(rows) + 2), np.fromiter(map(len, rows), int)
    return Grid(tops[title][at], columns, lines, lengths)


def _open(path: Path, results: bool) -> Any:
    from openpyxl import load_workbook

    with ZipFile(path) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
    limits.check_size(path, unpacked, limits.MAX_BYTES, "bytes unpacked")
    return load_workbook(path, read_only=True, data_only=results, keep_links=False)


def _rows(path: Path, sheet: Any) -> Iterator[list[str]]:
    """Each row as text. openpyxl gives formulas or their results, so results take a second pass."""
    sheet.reset_dimensions()  # which some programs record wrongly
    with closing(_results(path, sheet.title)) as results:
        for i, cells in enumerate(sheet.iter_rows()):
            worked = cells
            if any(cell.data_type == "f" for cell in cells):
                worked = next(row for k, row in results if k == i)
            yield list(map(_cell_text, cells, worked))


def _results(path: Path, title: str) -> Generator[tuple[int, Any], None, None]:
    with closing(_open(path, results=True)) as book:
        book[title].reset_dimensions()
        yield from enumerate(book[title].iter_rows())


def _cell_text(cell: Any, result: Any) -> str:
    if cell.data_type == "f" and result.value is None and result.data_type == "n":
        return Formula(getattr(cell.value, "text", cell.value))
    if result.value is None or result.data_type == "s":
        return result.value or ""
    return _typed(result.value, result.number_format or "")


def _values(frame: pd.DataFrame) -> Iterator[list[str]]:
    for row in frame.to_numpy(object, na_value=""):
        yield [value if isinstance(value, str) else _typed(value, "") for value in row]


def _typed(value: Any, number_format: str) -> Typed:
    if isinstance(value, timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        text = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    elif not isinstance(value, int | float):  # a date, a time, or an error such as #N/A
        text = str(value).removesuffix(" 00:00:00")
    elif re.search("[0#] ?%", number_format):
        text = f"{100 * value:.15g}%".replace(".", POINT)
    else:
        digits = len(number_format) if re.fullmatch("000+", number_format) else 0  # a padded code
        text = str(value).removesuffix(".0").zfill(digits).replace(".", POINT)
    typed = Typed(text)
    typed.value, typed.number_format = value, number_format
    return typed
