"""Repair a model's probabilities with a second, tiny logistic regression on its scores.

Fit on held-out rows: on its own training rows a model already looks as sure as it should be.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from logreg_lib.arrays import Array, require_same_index
from logreg_lib.linear import Linear
from logreg_lib.links import shift_to_zero, sigmoid, softmax
from logreg_lib.losses import binary_cross_entropy, categorical_cross_entropy
from logreg_lib.metrics import checks
from logreg_lib.objective import Objective
from logreg_lib.optim.decrement import SmallDecrement
from logreg_lib.optim.lbfgs import LBFGS
from logreg_lib.optim.loop import Optimiser, minimize
from logreg_lib.optim.newton import Newton


@dataclass(frozen=True)
class Platt:
    """The map p = sigmoid(slope · score + intercept). Call it on scores to get probabilities."""

    slope: float
    intercept: float

    def __call__(self, scores: ArrayLike) -> Array:
        scores = checks.finite(scores, "scores", np.size(scores))
        return sigmoid(self.slope * scores + self.intercept)


@dataclass(frozen=True)
class Temperature:
    """The map P = softmax(Z / temperature). Call it on rows of scores to get probabilities."""

    temperature: float

    def __call__(self, Z: ArrayLike) -> Array:
        with np.errstate(over="ignore"):  # a score that overflows to -inf is rightly ruled out
            return softmax(_shifted(Z) / self.temperature)


def fit_platt(y: ArrayLike, scores: ArrayLike, *, sample_weight: ArrayLike | None = None) -> Platt:
    """Fit Platt scaling to held-out labels (0 or 1) and scores, such as logits, in any units.

    As Platt did, aim at (n₁ + 1) / (n₁ + 2) and 1 / (n₀ + 2) rather than at 1 and 0, so that
    scores which separate the classes still get a finite slope. Weights count as rows.

    >>> fit_platt([0, 0, 1, 1], [-3e12, -3e12, 3e12, 3e12])([-3e12, 0, 3e12]).round(3)
    array([0.25, 0.5 , 0.75])
    """
    y, scores, w = checks.scored(y, scores, sample_weight)
    positives, negatives = w[y].sum(), w[~y].sum()
    checks.require_both_classes(positives, negatives, "Platt scaling")
    targets = np.where(y, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    centre, spread = np.median(scores), np.ptp(scores) or 1.0
    X = ((scores - centre) / spread)[:, None]
    a, b = _solve(Objective(Linear(1), binary_cross_entropy, X, targets, w), [0, 0], Newton())
    return Platt(float(a / spread), float(b - a * centre / spread))


def fit_temperature(
    y: ArrayLike, Z: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> Temperature:
    """Fit one temperature to held-out class numbers and rows of scores; -inf rules a class out.

    If no row is wrong, the best temperature is zero. Then, in the spirit of Platt's targets, one
    imaginary row's weight goes to the runners-up, which keeps the probabilities short of 1.

    >>> round(fit_temperature([0, 0, 0, 1], [[np.log(9), 0]] * 4).temperature, 6)
    2.0
    """
    require_same_index(y=y, Z=Z, sample_weight=sample_weight)
    Z = _shifted(Z, len(checks.rows_of(y, "y")))
    y = checks.class_numbers(y, Z.shape[1])
    own = np.where(checks.weights(sample_weight, len(y)) > 0, Z[np.arange(len(y)), y], 0)
    checks.require(own > -np.inf, own, "Z", "that rules out the row's true class")
    y, Z, own, w = checks.weighted(sample_weight, y, Z, own)
    below = np.where(Z < 0, Z, -np.inf)
    gaps = -below.max(axis=1)  # from each row's top score down to its next
    open_rows = np.isfinite(gaps)
    if not open_rows.any():
        return Temperature(1.0)  # every temperature gives the same probabilities
    if not own.any():
        doubt = w[open_rows] / (w.sum() + 1)
        y, w = np.append(y, below.argmax(axis=1)[open_rows]), np.append(w, doubt)
        Z = np.vstack([Z, Z[open_rows]])
    unit = np.quantile(gaps[open_rows], 0.5, method="lower")
    with np.errstate(over="ignore"):
        J = Objective(_Sharpened(), categorical_cross_entropy, Z / unit, y, w)
    if J.at([0]).gradient[0] >= 0:
        raise ValueError(
            "These scores are no better than guessing, so no temperature can calibrate them. "
            "Check that y holds the column numbers of Z."
        )
    return Temperature(float(unit / _solve(J, [1], LBFGS())[0]))


class _Sharpened:
    """The model β Z. Its loss is convex in β = 1 / temperature."""

    penalised = np.array([False])

    def forward(self, params: Array, X: Array) -> tuple[Array, Callable[[Array], Array]]:
        allowed = X > -1e30  # the most negative float is a common stand-in for -inf
        Z = np.where(allowed, X, 0)
        return np.where(allowed, params[0] * Z, -np.inf), lambda dZ: np.array([np.sum(dZ * Z)])


def _shifted(Z: ArrayLike, n: int | None = None) -> Array:
    Z = checks.numbers(Z, "Z", n, ndim=2)
    checks.require(~np.isnan(Z) & ~np.isposinf(Z), Z, "Z", "a score must be finite or -inf")
    return shift_to_zero(Z)


def _solve(J: Objective, start: ArrayLike, optimiser: Optimiser) -> Array:
    result = minimize(J, start, optimiser, steps=200, stop=[SmallDecrement(1e-13)])
    if not result.converged:
        raise RuntimeError(f"Calibration did not converge: {result.reason}.")
    return result.params
