"""What the metrics ask of their inputs. Each error names the argument and the first bad row."""

import numpy as np
from numpy.typing import ArrayLike

from logreg_lib.arrays import Array, require_same_index


class MissingClassError(ValueError):
    """The question has no answer, because a class that it is about has no rows."""


def require(good: Array, values: Array, name: str, rule: str) -> None:
    """Refuse `values` unless `good` holds everywhere."""
    if not good.all():
        where = np.unravel_index(good.argmin(), good.shape)
        raise ValueError(f"{name} holds {values.item(where)!r} in row {where[0]}, but {rule}.")


def rows_of(values: ArrayLike, name: str, n: int | None = None, ndim: int = 1) -> Array:
    """An array with `ndim` axes and at least one row; `n` rows, if that is given."""
    array = np.asarray(values)
    if array.ndim != ndim:
        each = "one value" if ndim == 1 else "one value per class"
        raise ValueError(f"{name} must hold {each} for each row, but has shape {array.shape}.")
    if n is not None and len(array) != n:
        raise ValueError(f"y has {n} rows but {name} has {len(array)}.")
    if len(array) == 0:
        raise ValueError(f"{name} has no rows.")
    return array


def numbers(values: ArrayLike, name: str, n: int | None = None, ndim: int = 1) -> Array:
    """Rows of double-precision numbers."""
    array = rows_of(values, name, n, ndim)
    try:
        return array.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers, with no gaps: {error}.") from None


def finite(values: ArrayLike, name: str, n: int) -> Array:
    """One finite number for each of `n` rows."""
    array = numbers(values, name, n)
    require(np.isfinite(array), array, name, "every value must be finite")
    return array


def labels(values: ArrayLike, name: str, n: int | None = None) -> Array:
    """One label for each row: all text or all whole numbers, and none missing."""
    array = rows_of(values, name, n)
    if array.dtype == object:  # as pandas hands over text, and anything with gaps
        items = array.tolist()
        kind = str if str in set(map(type, items)) else (int, float, np.number, np.bool_, np.str_)
        good = np.array([isinstance(item, kind) for item in items])
        require(good, array, name, "labels must be all text or all numbers, with no gaps")
        array = np.array(items)
    if array.dtype.kind == "f":
        whole = np.isfinite(array) & (array == np.floor(array))
        require(whole, array, name, "a label is a whole number (apply a threshold to scores)")
    return array


def binary(values: ArrayLike, name: str = "y", n: int | None = None) -> Array:
    """Labels 0 and 1 as booleans."""
    array = labels(values, name, n)
    positive = array == 1
    rule = f"labels must be 0 or 1: pass `{name} == the_positive_class`"
    require(positive | (array == 0), array, name, rule)
    return positive


def class_numbers(y: ArrayLike, K: int) -> Array:
    """Labels that say which of `K` columns is each row's own."""
    y = labels(y, "y")
    rule = f"labels must be column numbers, 0 to {K - 1}: pass `np.searchsorted(classes, y)`"
    good = (y >= 0) & (y < K) if y.dtype.kind in "biuf" else np.zeros(len(y), bool)
    require(good, y, "y", rule)
    return y.astype(np.intp, copy=False)


def weights(sample_weight: ArrayLike | None, n: int) -> Array:
    """The weight of each of `n` rows: 1 unless given."""
    if sample_weight is None:
        return np.ones(n)
    w = finite(sample_weight, "sample_weight", n)
    require(w >= 0, w, "sample_weight", "a weight cannot be negative")
    if not w.any():
        raise ValueError("Every sample_weight is zero, so no rows are left.")
    return w


def weighted(sample_weight: ArrayLike | None, *columns: Array) -> tuple[Array, ...]:
    """The columns and then their weights, without the rows that weigh nothing."""
    w = weights(sample_weight, len(columns[0]))
    if sample_weight is None or w.all():
        return *columns, w
    return tuple(column[w > 0] for column in (*columns, w))


def scored(y: ArrayLike, scores: ArrayLike, sample_weight: ArrayLike | None) -> tuple[Array, ...]:
    """Labels 0 and 1 as booleans, finite scores, and weights."""
    require_same_index(y=y, scores=scores, sample_weight=sample_weight)
    y = binary(y)
    return weighted(sample_weight, y, finite(scores, "scores", len(y)))


def forecasts(y: ArrayLike, p: ArrayLike, sample_weight: ArrayLike | None) -> tuple[Array, ...]:
    """Labels, probabilities and weights. `p` is (n,) for class 1, or (n, K) for every class."""
    require_same_index(y=y, p=p, sample_weight=sample_weight)
    y, p = rows_of(y, "y"), np.asarray(p)
    p = numbers(p, "p", len(y), ndim=2 if p.ndim == 2 and p.shape[1] > 1 else 1)
    require((p >= 0) & (p <= 1), p, "p", "probabilities lie in [0, 1]")
    if p.ndim == 1:
        return weighted(sample_weight, binary(y), p)
    totals = p @ np.ones(p.shape[1])
    require(np.abs(totals - 1) < 1e-4, totals, "The sum of p", "each row must add up to 1")
    return weighted(sample_weight, class_numbers(y, p.shape[1]), p)


def require_both_classes(positives: float, negatives: float, purpose: str) -> None:
    """Refuse data in which one of the two classes has no weight."""
    if not (positives and negatives):
        raise MissingClassError(
            f"{purpose} needs both classes, but every row that counts has y = {int(positives > 0)}."
        )
