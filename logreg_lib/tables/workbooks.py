"""A workbook's cells as text, each remembering its value and format so that it can be saved."""

import re
from collections.abc import Generator, Iterator
from contextlib import closing
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from logreg_lib.arrays import Array
from logreg_lib.tables import limits
from logreg_lib.tables.cells import POINT, TableError, objects, some
from logreg_lib.tables.sheets import TOP, Sheet, find_header, reach


class Typed(str):
    """A number, date, time or truth value, spelt so that it has only one reading."""

    __slots__ = ("value", "number_format")
    value: Any
    number_format: str


class Formula(str):
    """A formula that no spreadsheet has calculated, so that the file holds no result for it."""


def read_sheet(path: Path, names: list[str], sheet: str | None) -> Sheet:
    """The sheet whose header holds `names`."""
    with closing(_open(path, results=False)) as book:
        sheets = {each.title: each for each in book.worksheets}
        if sheet is not None and sheet not in sheets:
            raise TableError(f"{path.name} has no sheet {sheet!r}, only {some(sheets, 20)}.")
        titles = list(sheets) if sheet is None else [sheet]
        tops = {title: list(islice(_rows(path, sheets[title]), TOP)) for title in titles}
        found = find_header(path, tops, names)
        title, *others = found
        if others:
            raise TableError(f"Sheets {some(found)} could each be the table. Pass sheet={title!r}.")
        rows, width = [], 0
        for row in limits.progress(_rows(path, sheets[title]), "Reading"):
            rows.append(row[: reach(row)])
            width = max(width, len(rows[-1]))
            limits.check_size(path, len(rows) * width, limits.MAX_CELLS, "cells")
    header, *rows = rows[found[title] :]

    def column(j: int) -> Array:
        return objects(row[j] if j < len(row) else "" for row in rows)

    lines = np.arange(len(rows) + 1) + found[title] + 1
    return Sheet(header, lines[0], column, np.array(list(map(len, rows)), int), lines[1:], "")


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
            if any(cell.data_type == "f" for cell in cells):
                worked = next(row for k, row in results if k == i)
                cells = tuple(map(_worked_out, cells, worked))
            yield [_text(cell) for cell in cells]


def _results(path: Path, title: str) -> Generator[tuple[int, Any], None, None]:
    with closing(_open(path, results=True)) as book:
        book[title].reset_dimensions()
        yield from enumerate(book[title].iter_rows())


def _worked_out(cell: Any, result: Any) -> Any:
    return cell if result.value is None and result.data_type == "n" else result


def _text(cell: Any) -> str:
    if cell.data_type == "f":
        return Formula(getattr(cell.value, "text", cell.value))
    if cell.value is None or cell.data_type == "s":
        return cell.value or ""
    typed = Typed(_spelt(cell.value, cell.number_format or ""))
    typed.value, typed.number_format = cell.value, cell.number_format
    return typed


def _spelt(value: Any, number_format: str) -> str:
    if isinstance(value, timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    if not isinstance(value, int | float):  # a date, a time, or an error such as #N/A
        return str(value).removesuffix(" 00:00:00")
    if re.search("[0#] ?%", number_format):
        return f"{100 * value:.15g}%".replace(".", POINT)
    if re.fullmatch("000+", number_format):  # a code, shown with its zeros
        return str(value).zfill(len(number_format)).replace(".", POINT)
    return str(value).removesuffix(".0").replace(".", POINT)
