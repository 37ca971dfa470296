"""How large a file may be, and a sign of life while a large one is read or written."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tqdm import tqdm

from logreg_lib.tables.cells import TableError

MAX_BYTES = 1_000_000_000  # for a workbook, once it is unpacked
MAX_CELLS = 100_000_000
PATIENCE = 2  # seconds before a progress bar appears


def check_size(path: Path, size: int, limit: int, unit: str) -> None:
    """Refuse a file that would exhaust the memory."""
    if size > limit:
        raise TableError(
            f"{path.name} comes to {size:,} {unit} or more, and the limit is {limit:,}. "
            "Save fewer rows or columns in a new file."
        )


def check_separators(path: Path, separator: str) -> None:
    """Count a CSV file's cells by their separators, which is far quicker than reading them."""
    if path.stat().st_size > MAX_CELLS:
        cells = 0
        with path.open("rb") as file:
            while chunk := file.read(10**7):
                cells += chunk.count(separator.encode()) + chunk.count(b"\n")
                check_size(path, cells, MAX_CELLS, "cells")


def progress(items: Iterable[Any], doing: str, unit: str = " rows") -> Iterable[Any]:
    """The items, with a progress bar once they have proved slow."""
    return tqdm(items, doing, unit=unit, delay=PATIENCE, mininterval=1, leave=False)
