"""A CSV file's cells, exactly as written. pandas would hide line numbers and short rows."""

import csv
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from logreg_lib.arrays import Array
from logreg_lib.tables import limits
from logreg_lib.tables.cells import TableError, objects
from logreg_lib.tables.columns import NAMED_LIKE_ID
from logreg_lib.tables.sheets import TOP, Sheet, find_header

SEPARATORS = ",;\t|"
BLOCK = 500  # rows


def read_text(path: Path, names: list[str], encoding: str) -> Sheet:
    """Split the file at whichever separator brings out `names`."""
    with path.open(encoding=encoding, newline="") as file:
        top = list(islice(file, TOP))
        tops = {s: list(csv.reader(top, delimiter=s, skipinitialspace=True)) for s in SEPARATORS}
        separator, at = next(iter(find_header(path, tops, names).items()))
        header = list(csv.reader(top, delimiter=separator))[at]
        padded = len(header) > 1 and all(name.startswith(" ") for name in header[1:] if name)
        rest = iter(lambda: file.readlines(10**6), [])
        lines = chain(top, chain.from_iterable(limits.progress(rest, "Reading", " MB")))
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=True)
        ends, width = [0], 0
        rows = _noting_lines(reader, ends)
        header, blocks = list(islice(rows, at + 1))[at], []
        lengths: list[int] = []
        # A block's column is kept as one string, in a tenth of the memory that its cells take.
        while block := list(islice(rows, BLOCK)):
            lengths += map(len, block)
            width = max(width, *map(len, block))
            limits.check_size(path, len(lengths) * width, limits.MAX_CELLS, "cells")
            blocks.append((len(block), ["\0".join(c) for c in zip_longest(*block, fillvalue="")]))

    def column(j: int) -> Array:
        parts = [joined[j] if j < len(joined) else "\0" * (n - 1) for n, joined in blocks]
        if len(cells := "\0".join([*parts, ""]).split("\0")[:-1]) > len(lengths):
            raise TableError(f"Column {j + 1} of {path.name} holds a NUL character. Remove it.")
        return objects(cells)

    starts = np.array(ends[at:-1]) + 1
    sheet = Sheet(header, starts[0], column, np.array(lengths, int), starts[1:], separator)
    if _has_row_names(sheet, quoted="".join(top[ends[at + 1] :]).startswith('"')):
        header.insert(0, "")
    return sheet


def _noting_lines(reader: Any, ends: list[int]) -> Iterator[list[str]]:
    """The reader's rows. The line on which each ends is added to `ends`."""
    try:
        for row in reader:
            ends.append(reader.line_num)
            yield row
    except csv.Error as error:
        raise TableError(
            f"Line {ends[-1] + 1} has a quotation mark that does not close at the end of its "
            f"cell ({error}). Remove it, or save the file again from a spreadsheet."
        ) from None


def _has_row_names(sheet: Sheet, quoted: bool) -> bool:
    """R's write.table starts each row with a name of its own, and gives that column no heading."""
    width, rows = len(sheet.header), sheet.lengths > 0
    if (sheet.lengths[rows] != width + 1).any():
        return False
    names, last = sheet.column(0)[rows], sheet.column(width)[rows]
    if quoted:  # as R writes them, even when they are numbers
        return any(last) and len(set(names)) == len(names)
    counted = list(names) == [str(i + 1) for i in range(len(names))]
    return any(last) and counted and not NAMED_LIKE_ID.search(sheet.header[0])
