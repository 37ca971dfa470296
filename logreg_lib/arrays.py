"""The array type that the library's signatures use, and small helpers for arrays."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def as_floats(values: ArrayLike) -> Array:
    """Return `values` as an array of floats, copying only if they are of another type."""
    array = np.asarray(values)
    return array if array.dtype.kind == "f" else array.astype(float)


def is_sparse(X: Any) -> bool:
    """Whether `X` is a SciPy sparse matrix, found out without importing SciPy."""
    return hasattr(X, "tocsr")


def require_same_index(**named: object) -> None:
    """Refuse pandas objects whose rows are labelled differently, since rows pair by position.

    Anything without a pandas index is passed over. A list's `index` is a method, with no `equals`.
    """
    indexes: dict[str, Any] = {name: getattr(rows, "index", None) for name, rows in named.items()}
    labelled = [(name, index) for name, index in indexes.items() if hasattr(index, "equals")]
    for (first, wanted), (name, index) in pairwise(labelled):
        if len(index) != len(wanted):
            raise ValueError(f"{first} has {len(wanted)} rows but {name} has {len(index)}.")
        if not index.equals(wanted):
            raise ValueError(
                f"{first} and {name} have different pandas indexes, starting {wanted[:3].tolist()} "
                f"and {index[:3].tolist()}, so pairing their rows by position could mix them up. "
                f"To pair them by label, pass `{name}.loc[{first}.index]`. "
                f"If they are already in the same order, pass `{name}.to_numpy()`."
            )


def row_blocks(X: Array, entries: int = 800_000) -> list[slice]:
    """Cut a dense matrix into runs of rows with about `entries` numbers. A sparse one is whole."""
    n, d = X.shape
    rows = n if is_sparse(X) else max(entries // max(d, 1), 256)
    return [slice(start, start + rows) for start in range(0, n, rows)]


def squared(X: Any) -> Array:
    """Square every entry."""
    return X.power(2) if is_sparse(X) else X * X
