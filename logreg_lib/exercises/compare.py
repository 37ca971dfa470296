"""Compare two answers by value, whichever containers they come in, and write one out."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from logreg_lib.arrays import Array


def numbers(value: Any) -> Array | None:
    """`value` as an array of floats, or None if it is anything else."""
    try:
        array = np.real_if_close(np.asarray(value))  # eigenvalues may come with a complex type
    except ValueError:  # parts of different shapes
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


def is_sequence(value: Any) -> bool:
    """Whether `value` is a list, a tuple or an array with at least one axis."""
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def same(actual: Any, expected: Any, rtol: float = 0.0, atol: float = 0.0) -> bool:
    """Whether two answers agree. A list may stand for an array, and NaN equals NaN."""
    if isinstance(expected, Mapping):
        return (
            isinstance(actual, Mapping)
            and actual.keys() == expected.keys()
            and all(same(actual[name], expected[name], rtol, atol) for name in expected)
        )
    got, wanted = numbers(actual), numbers(expected)
    if got is not None and wanted is not None:
        fits = got.shape == wanted.shape or (wanted.ndim == 0 and got.size == 1)
        return fits and bool(np.allclose(got, wanted, rtol, atol, equal_nan=True))
    if is_sequence(actual) and is_sequence(expected):
        pairs = zip(actual, expected)
        return len(actual) == len(expected) and all(same(a, e, rtol, atol) for a, e in pairs)
    return (actual == expected) is True or (isinstance(expected, str) and str(actual) == expected)


def misshapen(actual: Any, expected: Any) -> str | None:
    """Say how an answer has the wrong form, whatever its values, or return None."""
    if actual is None:
        return "Your function returns nothing. Does it end with `return`?"
    if isinstance(expected, tuple):
        if not is_sequence(actual) or len(actual) != len(expected):
            return f"Your function should return {len(expected)} things, separated by commas."
        return next(filter(None, map(misshapen, actual, expected)), None)
    got, wanted = numbers(actual), numbers(expected)
    if got is None or wanted is None:
        return None
    if wanted.ndim == 0 and got.size != 1:
        return f"You return an array of shape {got.shape} where a single number is wanted."
    if wanted.ndim > 0 and got.shape != wanted.shape:
        return f"You return shape {got.shape} where shape {wanted.shape} is wanted."
    if np.isfinite(wanted).all() and not np.isfinite(got).all():
        return "Your answer holds NaN or infinity. Look for an overflow, log(0) or 0/0."
    return None


def write(value: Any) -> str:
    """A value as a student would like to read it: short, and without NumPy's wrappers."""
    if isinstance(value, tuple | list):
        parts = ", ".join([*map(write, value[:12]), *["..."] * (len(value) > 12)])
        return f"({parts})" if isinstance(value, tuple) else f"[{parts}]"
    if isinstance(value, np.ndarray):
        return np.array2string(value, precision=6, threshold=60, separator=", ")
    if isinstance(value, float | np.floating):
        return f"{value:.8g}"
    if callable(value):
        return f"<function: {value.__doc__ or getattr(value, '__name__', 'unnamed')}>"
    return repr(value.item() if isinstance(value, np.generic) else value)[:400]
