"""The objective J: a model, a loss and some data, joined into one number to make small."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from logreg_lib.arrays import Array, as_floats, pick
from logreg_lib.curvature import Curvature
from logreg_lib.linear import Linear
from logreg_lib.links import sigmoid, softmax
from logreg_lib.losses import Loss, binary_cross_entropy, categorical_cross_entropy, squared_error


class Model(Protocol):
    """Anything that turns parameters and rows into scores, and can carry a derivative back."""

    def forward(self, params: Array, X: Array) -> tuple[Array, Callable[[Array], Array]]: ...

    @property
    def penalised(self) -> Array: ...


@dataclass(frozen=True, eq=False)
class Objective:
    """The weighted mean loss + l2/2 ‖w‖² + l1 ‖w‖₁, as a function of the parameters.

    >>> from logreg_lib import Linear, squared_error
    >>> J = Objective(Linear(1), squared_error, np.array([[1.0], [2.0]]), np.array([2.0, 4.0]))
    >>> point = J.at([0, 0])
    >>> point.value, point.gradient
    (5.0, array([-5., -3.]))
    """

    model: Model
    loss: Loss
    X: Array
    y: Array
    weights: Array | None = None
    l2: float = 0.0
    l1: float = 0.0
    total: float | None = field(default=None, kw_only=True)  # replaces the sum of the weights

    def __post_init__(self) -> None:
        if self.X.shape[0] != len(self.y):
            raise ValueError(f"X has {self.X.shape[0]} rows but y has {len(self.y)}.")
        if len(self.y) == 0:
            raise ValueError("There are no rows to average over.")
        if self.weights is not None:
            shape, labels = np.shape(self.weights), np.shape(self.y)
            if shape not in (labels[:1], labels):
                raise ValueError(f"Weights of shape {shape} do not match labels of shape {labels}.")

    def at(self, params: ArrayLike) -> "Point":
        """Stand at `params`. The point returned has a `value` and a `gradient`."""
        return Point(self, as_floats(params))

    def on(self, rows: Array | slice, total: float | None = None) -> "Objective":
        """The same objective on some of its rows: a mini-batch."""
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, X=pick(self.X, rows), y=self.y[rows], weights=weights, total=total)

    def mean_loss(self, params: Array) -> tuple[Array, float, Callable[[], Array]]:
        """Return the scores, the mean loss, and a function that computes its gradient."""
        z, backward = self.model.forward(params, self.X)  # the model makes scores
        losses, dz = self.loss(z, self.y)  # the loss answers with prediction minus truth
        total = self.total_weight
        value = float(self.weigh(losses).sum() / total)
        return z, value, lambda: backward(self.weigh(dz)) / total  # and the answer is carried back

    def weigh(self, rows: Array) -> Array:
        """Multiply each row by its weight, if there are weights."""
        return rows if self.weights is None else (rows.T * self.weights.T).T

    @cached_property
    def total_weight(self) -> float:
        """What the mean divides by: the number of labels, each counted with its weight."""
        typical = 1 if self.weights is None else float(self.weights.mean())
        return self.total or np.size(self.y) * typical

    @property
    def linear(self) -> Linear:
        """The model, for methods that work only on a linear one."""
        if not isinstance(self.model, Linear):
            raise TypeError(f"This needs a Linear model, not a {type(self.model).__name__}.")
        return self.model

    def curvature(self, z: Array, caution: float = 0.0) -> Curvature:
        """The second derivatives of the mean loss, at the scores `z`.

        With `caution`, each prediction is first moved that share of the way to its label.
        """
        model, shares = self.linear, self.weigh(np.full(len(z), 1 / self.total_weight))
        if self.loss is squared_error:
            return Curvature(model, self.X, shares)
        if self.loss is binary_cross_entropy:
            p = sigmoid(z)
            if caution:
                p += caution * (self.y - p)
            return Curvature(model, self.X, shares * p * (1 - p))
        if self.loss is categorical_cross_entropy:
            P = softmax(z)
            if caution:
                P *= 1 - caution
                P[np.arange(len(P)), self.y] += caution
            return Curvature(model, self.X, shares, P)
        raise TypeError("Second derivatives are known only for the library's own three losses.")


class Point:
    """An objective at one setting of the parameters. Nothing is computed until it is asked for."""

    def __init__(self, objective: Objective, params: Array) -> None:
        self.objective = objective
        self.params = params

    def moved(self, step: Array) -> "Point":
        """The point one `step` away."""
        return self.objective.at(self.params + step)

    @cached_property
    def _mean_loss(self) -> tuple[Array, float, Callable[[], Array]]:
        return self.objective.mean_loss(self.params)

    @property
    def scores(self) -> Array:
        """The model's scores for every row."""
        return self._mean_loss[0]

    @cached_property
    def value(self) -> float:
        """J at this point, penalties included."""
        J, value = self.objective, self._mean_loss[1]
        if J.l2 or J.l1:
            w = self.params[J.model.penalised]
            value += float(J.l2 and J.l2 / 2 * (w @ w)) + float(J.l1 and J.l1 * np.abs(w).sum())
        return value

    @cached_property
    def gradient(self) -> Array:
        """The gradient of J, leaving out the L1 penalty, which has none at zero."""
        J, gradient = self.objective, self._mean_loss[2]()
        return gradient + J.l2 * J.model.penalised * self.params if J.l2 else gradient

    @cached_property
    def curvature(self) -> Curvature:
        """The second derivatives of the mean loss, row by row."""
        return self.objective.curvature(self.scores)

    @cached_property
    def hessian(self) -> Array:
        """The matrix of J's second derivatives. The model must be linear."""
        J, H = self.objective, self.curvature.matrix()
        if J.l2:
            H.flat[:: len(H) + 1] += J.l2 * J.model.penalised  # along the diagonal
        return H
