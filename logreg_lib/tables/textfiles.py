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
from logreg_lib.tables.grid import Grid
from logreg_lib.tables.headers import TOP, find_header

SEPARATORS = ",;\t|"
BLOCK = 500  # rows


def read_text(path: Path, names: list[str], encoding: str) -> Grid:
    """Split the file at whichever separator brings out `names`."""
    with path.open(encoding=encoding, newline="") as file:
        top = list(islice(file, TOP))
        tops = {s: list(csv.reader(top, delimiter=s, skipinitialspace=True)) for s in SEPARATORS}
        separator, at = next(iter(find_header(path, tops, names).items()))
        limits.check_separators(path, separator)
        header = list(csv.reader(top, delimiter=separator))[at]
        padded = len(header) > 1 and all(name.startswith(" ") for name in header[1:] if name)
        megabytes = limits.progress(iter(lambda: file.readlines(10**6), []), "Reading", " MB")
        text = chain(top, chain.from_iterable(megabytes))
        reader = csv.reader(text, delimiter=separator, skipinitialspace=padded, strict=True)
        starts = [1]
        rows = _noting_lines(reader, starts)
        header = list(islice(rows, at + 1))[at]
        blocks, lengths = _packed(path, rows)
    width = lengths.max(initial=0)
    limits.check_size(path, len(lengths) * width, limits.MAX_CELLS, "cells")
    if width == len(header) + 1 and (lengths[lengths > 0] == width).all():
        first, last = (_column(blocks, j) for j in (0, len(header)))
        quoted = "".join(top[starts[at + 1] - 1 :]).startswith('"')
        if any(last) and _are_row_names(list(filter(None, first)), header[0], quoted):
            header.insert(0, "")
    columns = (_column(blocks, j) for j in range(width))
    return Grid(header, columns, starts[at:-1], lengths, separator)


def _noting_lines(reader: Any, starts: list[int]) -> Iterator[list[str]]:
    """The reader's rows. After each, the line on which the next starts is added to `starts`."""
    try:
        for row in reader:
            starts.append(reader.line_num + 1)
            yield row
    except csv.Error as error:
        raise TableError(
            f"Line {starts[-1]} has a quotation mark that does not close at the end of its "
            f"cell ({error}). Remove it, or save the file again from a spreadsheet."
        ) from None


def _packed(path: Path, rows: Iterator[list[str]]) -> tuple[list[list[str]], Array]:
    """Blocks of rows, and each row's length.

    A block's column is one string with NUL after each cell, in a tenth of the cells' memory.
    """
    blocks: list[list[str]] = []
    lengths: list[int] = []
    while block := list(islice(rows, BLOCK)):
        lengths += map(len, block)
        columns = [*zip_longest(*block, fillvalue=""), ("",) * len(block)]
        blocks.append(["\0".join(cells) + "\0" for cells in columns])
        if any(column.count("\0") > len(block) for column in blocks[-1]):
            raise TableError(f"{path.name} holds a NUL character. Remove it.")
    return blocks, np.array(lengths, int)


def _column(blocks: list[list[str]], j: int) -> Array:
    """Each block ends with an empty column, which stands for any that it lacks."""
    return objects("".join(block[min(j, len(block) - 1)] for block in blocks).split("\0"))[:-1]


def _are_row_names(cells: list[str], heading: str, quoted: bool) -> bool:
    """R's write.table starts each row with a name of its own, and gives that column no heading."""
    if quoted:  # as R writes them, even when they are numbers
        return len(set(cells)) == len(cells)
    return cells == [str(i + 1) for i in range(len(cells))] and not NAMED_LIKE_ID.search(heading)
