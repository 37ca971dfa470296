"""What a file of any sort comes to: rows of text under a header."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from logreg_lib.arrays import Array
from logreg_lib.tables.cells import Cells, TableError, key, tidy
from logreg_lib.tables.headers import reach
from logreg_lib.tables.limits import progress


class Formula(str):
    """A formula that no spreadsheet has calculated, so that the file holds no result for it."""


class Grid:
    """A table's columns under their names, less any with neither a name nor a value.

    `lines` says where the header and each row start, and `lengths` how many cells each row has.
    A workbook has no `separator`.
    """

    def __init__(
        self,
        header: list[str],
        columns: Iterator[Array],
        lines: Sequence[int],
        lengths: Array,
        separator: str = "",
    ) -> None:
        self.header_line, self.lines, self.lengths = lines[0], np.fromiter(lines, int)[1:], lengths
        self.separator, self.width = separator, reach(header)
        self.cells: dict[str, Cells] = {}  # by the key of the column's name
        self.header: list[str] = []
        self.columns: list[Array] = []
        self.filled = np.zeros(len(lengths), int)  # how many cells of each row hold something
        self.ragged = (lengths < self.width) & bool(separator)  # too few cells, or many
        empty = np.full(len(lengths), "", object)
        for j in progress(range(lengths.max(initial=self.width)), "Examining", " columns"):
            self._add(j, header[j] if j < self.width else "", next(columns, empty))

    def _add(self, j: int, name: str, texts: Array) -> None:
        cells = Cells.of(tidy(name) or f"column {j + 1}", self.lines, texts)
        used = ~cells.among({""})
        self.filled += used
        if j >= self.width:
            self.ragged |= used
        elif key(cells.name) in self.cells:
            raise TableError(f"Line {self.header_line} names two columns {name!r}. Rename one.")
        elif tidy(name) or used.any():
            self.cells[key(cells.name)] = cells
            self.header.append(name)
            # Equal texts can share their memory, but not in a workbook, where types may differ.
            self.columns.append(cells.texts[cells.text_of] if self.separator else texts)

    def written(self, rows: Array) -> pd.DataFrame:
        """These rows exactly as the file has them, indexed by line."""
        texts = np.column_stack([column[rows] for column in self.columns])
        lines = pd.Index(self.lines[rows], name="line")
        return pd.DataFrame(texts, lines, pd.Index(self.header, dtype=object), object)

    def check(self, rows: Array, needed: Iterable[str]) -> None:
        """Stop unless these rows have a cell for each column, and results in the `needed` ones."""
        if not rows.any():
            raise TableError(f"There are no rows under the header on line {self.header_line}.")
        if (ragged := rows & self.ragged).any():
            i = ragged.argmax()
            raise TableError(
                f"Line {self.lines[i]} has {self.lengths[i]} cells, but the header names "
                f"{self.width} columns. Give each column a name and each row a cell for it, with "
                "quotes round any cell that holds the separator."
            )
        for cells in [] if self.separator else [self.cells[name].take(rows) for name in needed]:
            cells.refuse(
                np.array([isinstance(text, Formula) for text in cells.texts]),
                "a formula with no result. Open the workbook in a spreadsheet, and save it again.",
            )
