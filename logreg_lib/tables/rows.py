"""Rows that have been read for a model, and that remember how they were written."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from logreg_lib.tables.cells import key


@dataclass(frozen=True, eq=False)
class Source:
    """The same rows twice, both indexed by line: as the file has them, and as they were read."""

    written: pd.DataFrame
    read: pd.DataFrame
    keys: list[str]  # of the written columns' names
    separator: str
    decimal: str | None


class Rows(pd.DataFrame):
    """A DataFrame that hands its source on to whatever is made from it, for `save` to use."""

    _metadata = ["_source"]

    def __init__(self, *args: Any, source: Source, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._source = source

    @property
    def _constructor(self) -> Callable[..., "Rows"]:
        return partial(Rows, source=self._source)


def source_of(frame: pd.DataFrame) -> Source | None:
    """Where a frame's rows came from, for as long as its index holds their lines."""
    if isinstance(frame, Rows) and frame.index.name == "line" and frame.index.is_unique:
        return frame._source if frame.index.isin(frame._source.read.index).all() else None
    return None


def as_written(frame: pd.DataFrame, source: Source) -> pd.DataFrame:
    """The file's own cells for these rows, and after them the columns that were added or changed.

    If some of the columns that were read have been taken out, only those left are given.
    """
    written, read = source.written.loc[frame.index], source.read.loc[frame.index]
    if not read.columns.isin(frame.columns).all():
        written = written.loc[:, pd.Index(source.keys).isin(frame.columns.map(key))]
    result, taken = written.copy(), set(map(key, written))
    for name, values in [("line", frame.index.to_series()), *frame.items()]:
        if name not in read or not values.equals(read[name]):
            while key(name) in taken:
                name = f"{name} (added)"
            taken.add(key(name))
            result[name] = values
    return result
