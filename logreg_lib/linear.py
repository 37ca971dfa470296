"""The linear model: scores are a weighted sum of the features, plus a bias."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from logreg_lib.arrays import Array, dot


@dataclass(frozen=True)
class Linear:
    """The model z = X w + b on `d` features: one score per row, or `K` of them.

    Optimisers see all parameters as one flat vector, the weights first and the bias last.

    >>> z, backward = Linear(2).forward(np.array([1.0, 2.0, 0.5]), np.array([[3.0, 4.0]]))
    >>> z, backward(np.array([1.0]))
    (array([11.5]), array([3., 4., 1.]))
    """

    d: int
    K: int | None = None
    intercept: bool = field(default=True, repr=False)  # without one, b is fixed at zero

    def forward(self, params: Array, X: Array) -> tuple[Array, Callable[[Array], Array]]:
        """Return the scores, and a function that carries their derivative back to `params`."""
        w, b = self.split(params)
        z = X @ w + b

        def backward(dz: Array) -> Array:
            return self.join(X.T @ dz, dz.sum(axis=0))

        return z, backward

    def split(self, params: Array) -> tuple[Array, Array]:
        """Unpack the flat vector: w is (d,) and b a number, or w is (d, K) and b is (K,)."""
        if params.shape != (self.size,):
            raise ValueError(f"{self} has {self.size} parameters, but got shape {params.shape}.")
        table = params if self.K is None else params.reshape(-1, self.K)
        return table[: self.d], table[-1] if self.intercept else np.zeros_like(table[-1])

    def join(self, w: Array, b: Array | float) -> Array:
        """Pack weights and bias into one flat vector."""
        return np.concatenate([w, b] if self.intercept else [w], axis=None)

    @property
    def size(self) -> int:
        """The number of parameters."""
        return (self.d + self.intercept) * (self.K or 1)

    def zeros(self) -> Array:
        """The usual starting point: every parameter zero."""
        return np.zeros(self.size)

    @cached_property
    def penalised(self) -> Array:
        """Which parameters a penalty applies to: the weights, never the bias."""
        return np.arange(self.size) < self.d * (self.K or 1)


class ByClass(Linear):
    """The same model, with each class's scores stored together rather than each row's.

    Sums and maxima across a few classes then run along whole arrays, which is much quicker.
    """

    def forward(self, params: Array, X: Array) -> tuple[Array, Callable[[Array], Array]]:
        w, b = self.split(params)
        z = np.add(dot(w.T, X.T).T, b, order="F")
        return z, lambda dz: self.join(dot(dz.T, X).T, dz.sum(axis=0))
