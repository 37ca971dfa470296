"""Metrics for decisions: each row has been given a class, and it is right or wrong."""

import numpy as np
from numpy.typing import ArrayLike

from logreg_lib.arrays import Array, require_same_index
from logreg_lib.metrics import checks


def confusion_matrix(
    y: ArrayLike,
    predicted: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
) -> Array:
    """Count the rows of each true class (down) that were given each class (across).

    Classes come in the order of `labels`, or else sorted. Labels 0 and 1 always give the 2 × 2
    table [[TN, FP], [FN, TP]], even if only one of them occurs.

    >>> confusion_matrix([0, 0, 1, 1, 1], [0, 1, 1, 1, 0])
    array([[1, 1],
           [1, 2]])
    """
    y, predicted = _comparable(y, predicted, sample_weight)
    classes = classes_in(y, predicted) if labels is None else checks.labels(labels, "labels")
    K = len(classes)
    if len(np.unique(classes)) < K:
        raise ValueError(f"labels names a class twice: {classes.tolist()}.")
    cell = K * _positions(y, classes, "y") + _positions(predicted, classes, "predicted")
    w = None if sample_weight is None else checks.weights(sample_weight, len(y))
    return np.bincount(cell, w, minlength=K * K).reshape(K, K)


def classes_in(y: ArrayLike, predicted: ArrayLike) -> Array:
    """The classes of a confusion matrix: those that occur, sorted, or else 0 and 1."""
    both = np.concatenate(_comparable(y, predicted))
    return np.array([0, 1]) if ((both == 0) | (both == 1)).all() else np.unique(both)


def accuracy(
    y: ArrayLike, predicted: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """The share of rows that were given their true class.

    >>> accuracy(["cat", "dog", "dog", "dog"], ["cat", "dog", "dog", "cat"])
    0.75
    """
    y, predicted = _comparable(y, predicted, sample_weight)
    return _share(y == predicted, checks.weights(sample_weight, len(y)))


def precision(
    y: ArrayLike, predicted: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """TP / (TP + FP): the share of flagged rows that are positive. NaN if none was flagged.

    >>> precision([1, 0, 1, 1], [1, 1, 0, 0])
    0.5
    """
    y, flagged, w = _binary_decisions(y, predicted, sample_weight)
    return _share(y, w * flagged)


def recall(y: ArrayLike, predicted: ArrayLike, *, sample_weight: ArrayLike | None = None) -> float:
    """TP / (TP + FN): the share of positive rows that were flagged. NaN if there are none.

    >>> recall([1, 1, 1, 1, 0], [1, 0, 0, 0, 1])
    0.25
    """
    y, flagged, w = _binary_decisions(y, predicted, sample_weight)
    return _share(flagged, w * y)


def f1(y: ArrayLike, predicted: ArrayLike, *, sample_weight: ArrayLike | None = None) -> float:
    """2 TP / (2 TP + FP + FN): the harmonic mean of precision and recall.

    It is NaN only if no row is positive and none was flagged.

    >>> f1([1, 0, 1, 1], [1, 1, 0, 0])
    0.4
    """
    y, flagged, w = _binary_decisions(y, predicted, sample_weight)
    return _share(y & flagged, w * y + w * flagged)  # a true positive counts twice


def _share(chosen: Array, w: Array) -> float:
    """The share of the weight that is on the chosen rows, or NaN if there is no weight."""
    total = w.sum()
    return float((w * chosen).sum() / total) if total else np.nan


def _binary_decisions(
    y: ArrayLike, predicted: ArrayLike, sample_weight: ArrayLike | None
) -> tuple[Array, Array, Array]:
    require_same_index(y=y, predicted=predicted, sample_weight=sample_weight)
    y = checks.binary(y)
    return y, checks.binary(predicted, "predicted", len(y)), checks.weights(sample_weight, len(y))


def _comparable(
    y: ArrayLike, predicted: ArrayLike, sample_weight: ArrayLike | None = None
) -> tuple[Array, Array]:
    require_same_index(y=y, predicted=predicted, sample_weight=sample_weight)
    y = checks.labels(y, "y")
    predicted = checks.labels(predicted, "predicted", len(y))
    if (y.dtype.kind in "biuf") != (predicted.dtype.kind in "biuf"):
        raise ValueError(
            f"y holds labels like {y.item(0)!r} and predicted like {predicted.item(0)!r}, "
            "so no prediction could ever match."
        )
    return y, predicted


def _positions(values: Array, classes: Array, name: str) -> Array:
    """Where each value stands among `classes`."""
    if values.dtype.kind in "biu" and np.array_equal(classes, np.arange(len(classes))):
        positions = values.astype(np.intp).clip(0, len(classes) - 1)  # already class numbers
    else:
        order = np.argsort(classes)
        positions = order.take(np.searchsorted(classes[order], values), mode="clip")
    checks.require(classes[positions] == values, values, name, "that is not among the labels")
    return positions
