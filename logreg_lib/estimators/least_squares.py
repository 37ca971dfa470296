"""Linear regression by least squares."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import RegressorMixin

from logreg_lib.arrays import Array, require_same_index
from logreg_lib.estimators import checks, diagnosis
from logreg_lib.estimators.base import Estimator
from logreg_lib.estimators.weights import check_weights, not_counts, require_summable
from logreg_lib.inference.collinearity import columns_along
from logreg_lib.inference.wald import wald_table
from logreg_lib.linear import Linear
from logreg_lib.losses import squared_error
from logreg_lib.objective import Objective
from logreg_lib.optim import Newton, minimize
from logreg_lib.optim.inverse import hessian_axes


class LinearRegression(RegressorMixin, Estimator):
    """Ordinary least squares, with standard errors. Sample weights are counts of rows.

    :ivar coef_: the weight of each column.
    :ivar intercept_: the bias.

    >>> model = LinearRegression().fit([[0], [1], [2], [3]], [1, 3, 4, 8])
    >>> model.summary()[["coef", "std_err"]].round(3)
               coef  std_err
    intercept   0.7    0.794
    x0          2.2    0.424
    """

    def __init__(self, fit_intercept: bool = True) -> None:
        self.fit_intercept = fit_intercept

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Minimise the squared error. One Newton step does it; two more remove rounding error."""
        with self._fitting():
            require_same_index(X=X, y=y, sample_weight=sample_weight)
            X = checks.check_features(self, X, reset=True)
            y = checks.check_vector(y, "y", X.shape[0], float)
            weights = check_weights(sample_weight, len(y))
            require_summable(weights)
            self._model = Linear(X.shape[1], intercept=bool(self.fit_intercept))
            self._refusal = not_counts(weights)
            J = Objective(self._model, squared_error, *self._rows(X, y, weights))
            result = minimize(J, self._model.zeros(), Newton(damped=False), steps=3)
            if not np.isfinite(result.value):
                raise ValueError("The squared error overflows. Give y in larger units.")
            self.coef_, bias = self._model.split(result.params)
            self.intercept_ = float(bias - self._origin @ self.coef_)
            self._assess(J, result.params)
        return self

    def _assess(self, J: Objective, params: Array) -> None:
        point = J.at(params)
        axes, self._degrees = hessian_axes(point), J.total_weight - J.linear.size
        if axes.flat.size:
            self._flag(diagnosis.collinear(J, columns_along(point, axes.flat), self._names()))
        elif self._degrees <= 0:
            self._refusal = self._refusal or "It has no more rows than parameters."
        else:
            self._root = axes.curved * np.sqrt(2 * point.value / self._degrees)

    def predict(self, X: Any) -> Array:
        """The fitted value of each row."""
        return self._new_rows(X) @ self.coef_ + self.intercept_

    def summary(self, level: float = 0.95) -> pd.DataFrame:
        """A row per term: coef, std_err, t, p_value, ci_low and ci_high."""
        self._require_standard_errors()
        coef = np.append([self.intercept_] * self._model.intercept, self.coef_)
        errors = self._standard_errors(self._root)
        return wald_table(coef, errors, pd.Index(self._terms()), level, self._degrees)
