"""Collinearity: columns that can stand in for one another, so their weights are not unique."""

from dataclasses import replace

import numpy as np

from logreg_lib.arrays import Array, row_blocks, squared
from logreg_lib.inference.margins import unseen_part
from logreg_lib.linear import Linear
from logreg_lib.objective import Objective, Point


def columns_along(point: Point, directions: Array) -> Array:
    """Which columns the given directions of parameter space move, the most involved first."""
    if not directions.size:
        return np.zeros(0, int)
    model, spread = point.objective.linear, np.sqrt(point.hessian.diagonal())
    parts = np.abs(directions) * np.where(spread > 0, spread, 1)[:, None]
    parts = (parts / parts.max(axis=0)).max(axis=1)
    return ranked(model.split(parts)[0].reshape(model.d, -1).max(axis=1))


def dependent_columns(J: Objective) -> Array:
    """The same columns, found without a Hessian.

    Take a random direction, and remove from it all that changes any score. What is left, if
    anything is, moves exactly the columns that can stand in for one another.
    """
    n, model = len(J.y), Linear(J.linear.d, intercept=J.linear.intercept)
    squares = sum(np.ravel(squared(J.X[rows]).sum(axis=0)) for rows in row_blocks(J.X))
    sizes = model.join(np.sqrt(np.where(squares, squares, 1)), np.sqrt(n))
    direction = np.random.default_rng(0).normal(size=model.size) / sizes
    plain = replace(J, model=model, y=np.ones(n), weights=None)
    left = unseen_part(plain, direction, held=np.tile([True, False], (n, 1)))
    if np.linalg.norm(model.forward(left, J.X)[0]) > 1e-7 * np.linalg.norm(left * sizes):
        return np.zeros(0, int)  # only the error of least squares is left
    parts = abs(left * sizes)[: model.d]
    return ranked(parts / (parts.max() or 1))


def ranked(parts: Array) -> Array:
    """The positions of the parts that are more than rounding error, largest first."""
    order = np.argsort(-parts.round(6), kind="stable")
    return order[parts[order] > 1e-6]
