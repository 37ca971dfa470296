"""How much a metric would move if the test rows had been drawn again."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from logreg_lib.arrays import Array, require_same_index
from logreg_lib.metrics import checks


class Interval(NamedTuple):
    """A metric's value on all the rows, and the ends of an interval for it."""

    estimate: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        estimate, low, high = (format(value, spec or ".3f") for value in self)
        return f"{estimate} ({low} to {high})"


def bootstrap_interval(
    metric: Callable[..., float],
    y: ArrayLike,
    *columns: ArrayLike,
    groups: ArrayLike | None = None,
    level: float = 0.95,
    resamples: int = 1000,
    seed: int = 0,
) -> Interval:
    """The percentile interval of `metric(y, *columns)` over rows drawn again with replacement.

    The columns are drawn together, so they may be two models' forecasts to compare, or weights.
    Rows that share a value of `groups` (a day, a patient) are drawn as one. A draw on which the
    metric is undefined, because it missed a rare class, is left out.

    >>> from logreg_lib.metrics import accuracy
    >>> f"{bootstrap_interval(accuracy, [1] * 100, [1] * 80 + [0] * 20):.1f}"
    '0.8 (0.7 to 0.9)'
    """
    if not 0 < level < 1 or resamples < 2:
        raise ValueError(f"Need 0 < level < 1 and resamples > 1, not {level} and {resamples}.")
    require_same_index(y=y, **{f"columns[{i}]": c for i, c in enumerate(columns)}, groups=groups)
    n = len(checks.rows_of(y, "y"))
    arrays = [checks.rows_of(a, "another column", n, np.ndim(a) or 1) for a in (y, *columns)]
    estimate = float(metric(*arrays))
    if np.isnan(estimate):
        return Interval(np.nan, np.nan, np.nan)
    group = np.arange(n) if groups is None else _group_numbers(groups, n)
    rng, values = np.random.default_rng(seed), np.full(resamples, np.nan)
    for i in range(resamples):
        rows = _draw(rng, group)
        with suppress(checks.MissingClassError):
            values[i] = metric(*(array[rows] for array in arrays))
    values = values[~np.isnan(values)]
    if len(values) < resamples / 2:
        raise checks.MissingClassError(
            f"The metric is undefined on {resamples - len(values)} of {resamples} resamples: "
            "some class has too few rows for an interval."
        )
    low, high = np.quantile(values, [(1 - level) / 2, (1 + level) / 2], method="inverted_cdf")
    return Interval(estimate, float(low), float(high))


def _group_numbers(groups: ArrayLike, n: int) -> Array:
    names, numbers = np.unique(checks.rows_of(groups, "groups", n), return_inverse=True)
    if len(names) < 2:
        raise ValueError("All the rows are in one group, so every resample would be the same.")
    return numbers


def _draw(rng: np.random.Generator, group: Array) -> Array:
    """The rows of as many groups as there are, drawn with replacement."""
    count = group.max() + 1
    times = np.bincount(rng.integers(count, size=count, dtype=np.intp), minlength=count)
    return np.repeat(np.arange(len(group)), times[group])
