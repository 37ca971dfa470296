"""Moving the origin, since a column far from zero, such as a timestamp, wastes its digits."""

from typing import Any

import numpy as np
from scipy import sparse

from logreg_lib.arrays import CACHED, Array, is_sparse

PROBE = 31  # rows that show where each column lies
FAR = 1000  # times its own range. Nearer than this, a column loses under half of its digits


def find_origin(X: Any, intercept: bool) -> Array:
    """The middle of each column. Moving costs a copy, so in a large X only far columns move."""
    n, d = X.shape
    origin, probe, columns = np.zeros(d), X[:: max(n // PROBE, 1)], np.arange(d)
    if is_sparse(X):
        columns = np.flatnonzero(np.bincount(probe.indices, minlength=d) > probe.shape[0] / 2)
        probe = probe[:, columns].toarray()
    m = len(probe)
    low, middle, high = np.sort(probe, axis=0)[[m // 10, m // 2, m - 1 - m // 10]]
    small = not is_sparse(X) and X.size < 2 * CACHED
    origin[columns] = middle * (small | (abs(middle) > FAR * (high - low) + 1))
    return origin * intercept  # only a bias can make up for the move


def from_origin(X: Any, origin: Array, overwrite: bool = False) -> Any:
    """X - origin, which is X itself if no column moves."""
    if not origin.any():
        return X
    if is_sparse(X):
        return X - sparse.csr_array(np.ones((X.shape[0], 1))) @ sparse.csr_array(origin[None])
    order: Any = "F" if X.size < 2 * CACHED else "K"  # short rows are quicker to scale by column
    return np.subtract(X, origin, out=X if overwrite else None, order=order)
