"""Metrics that try every threshold. A row is flagged when its score is at least the threshold.

Only the order of the scores matters, so probabilities and logits give the same curves.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from logreg_lib.arrays import Array
from logreg_lib.metrics import checks


class RocCurve(NamedTuple):
    """The ROC curve, from (0, 0) at an infinite threshold to (1, 1)."""

    false_positive_rate: Array
    true_positive_rate: Array
    thresholds: Array


class PrCurve(NamedTuple):
    """Precision and recall at each distinct score, from the highest down."""

    precision: Array
    recall: Array
    thresholds: Array


class CostCurve(NamedTuple):
    """The mean cost per row at each threshold, from infinity (flag nothing) down."""

    costs: Array
    thresholds: Array


def sweep(
    y: ArrayLike, scores: ArrayLike, sample_weight: ArrayLike | None = None
) -> tuple[Array, Array, Array]:
    """Lower the threshold from infinity past each distinct score, counting FP and TP on the way.

    >>> sweep([1, 0, 1], [0.9, 0.4, 0.4])
    (array([0., 0., 1.]), array([0., 1., 2.]), array([inf, 0.9, 0.4]))
    """
    y, scores, w = checks.scored(y, scores, sample_weight)
    order = np.argsort(scores)[::-1]
    y, scores, w = y[order], scores[order], w[order]
    last = np.append(scores[1:] != scores[:-1], True)  # tied rows cross the threshold together
    fp, tp = np.cumsum(w * ~y)[last], np.cumsum(w * y)[last]
    checks.require_both_classes(tp[-1], fp[-1], "Comparing thresholds")
    return np.append(0, fp), np.append(0, tp), np.append(np.inf, scores[last])


def roc_curve(
    y: ArrayLike, scores: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> RocCurve:
    """The share of negatives flagged and the share of positives flagged, at every threshold."""
    fp, tp, thresholds = sweep(y, scores, sample_weight)
    return RocCurve(fp / fp[-1], tp / tp[-1], thresholds)


def roc_auc(y: ArrayLike, scores: ArrayLike, *, sample_weight: ArrayLike | None = None) -> float:
    """The area under the ROC curve: how often a positive outscores a negative, a tie being half.

    >>> roc_auc([0, 0, 1, 1], [0.1, 0.4, 0.4, 0.8])
    0.875
    """
    fpr, tpr, _ = roc_curve(y, scores, sample_weight=sample_weight)
    return float(np.trapezoid(tpr, fpr))


def pr_curve(y: ArrayLike, scores: ArrayLike, *, sample_weight: ArrayLike | None = None) -> PrCurve:
    """Precision and recall at every threshold that flags at least one row."""
    fp, tp, thresholds = (series[1:] for series in sweep(y, scores, sample_weight))
    return PrCurve(tp / (tp + fp), tp / tp[-1], thresholds)


def average_precision(
    y: ArrayLike, scores: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """The area under the PR curve, in steps: straight lines between its points would flatter it.

    >>> average_precision([1, 0, 0, 1], [0.9, 0.7, 0.5, 0.3])
    0.75
    """
    precision, recall, _ = pr_curve(y, scores, sample_weight=sample_weight)
    return float(np.sum(precision * np.diff(recall, prepend=0)))


def cost_curve(
    y: ArrayLike,
    scores: ArrayLike,
    *,
    fp_cost: float = 1.0,
    fn_cost: float = 1.0,
    sample_weight: ArrayLike | None = None,
) -> CostCurve:
    """The mean cost per row, when a false alarm costs `fp_cost` and a miss costs `fn_cost`."""
    if not (0 <= fp_cost < np.inf and 0 <= fn_cost < np.inf and fp_cost + fn_cost > 0):
        raise ValueError(
            "Costs must be finite, not negative and not both zero, "
            f"but fp_cost is {fp_cost} and fn_cost is {fn_cost}."
        )
    fp, tp, thresholds = sweep(y, scores, sample_weight)
    fn = tp[-1] - tp
    return CostCurve((fp_cost * fp + fn_cost * fn) / (fp[-1] + tp[-1]), thresholds)


def cheapest_threshold(
    y: ArrayLike,
    scores: ArrayLike,
    *,
    fp_cost: float = 1.0,
    fn_cost: float = 1.0,
    sample_weight: ArrayLike | None = None,
) -> float:
    """The t for which `scores >= t` costs least on these rows; the highest, if several tie.

    It is infinite when flagging nothing is cheapest. Choose it on validation rows, not test rows.

    >>> cheapest_threshold([0, 1, 0, 1], [0.1, 0.2, 0.6, 0.9], fn_cost=5)
    0.2
    """
    costs, thresholds = cost_curve(
        y, scores, fp_cost=fp_cost, fn_cost=fn_cost, sample_weight=sample_weight
    )
    cheapest = costs <= costs.min() * (1 + 1e-12)  # rounding must not break a tie
    return float(thresholds[cheapest.argmax()])
