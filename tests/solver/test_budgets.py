"""Each mechanism that exists for speed keeps a fit within a budget that it would miss without it.

Work is counted in gradient evaluations on all of X. A product with the Hessian reads X as a
gradient does, and counts as one: or as less, if it is on fewer rows, fewer columns or float32.
The Hessian itself counts as three.
"""

import numpy as np
import pytest
from awkward_problems import awkward
from logistic_oracle import make
from sklearn.datasets import load_breast_cancer, load_digits

from logreg_lib import LogisticRegression
from logreg_lib.curvature import Curvature
from logreg_lib.objective import Objective
from logreg_lib.optim import line_search
from logreg_lib.solver import costs, default, newton_cg, sampling, subproblem

COSTS = (Objective, "mean_loss", 1), (Curvature, "times", 1), (Curvature, "matrix", 3)


def evaluations(X, y, weights=None, l2=0.0, l1=0.0):
    read = []
    with pytest.MonkeyPatch.context() as patch:
        for owner, name, cost in COSTS:
            method = getattr(owner, name)

            def counted(part, *given, method=method, cost=cost):
                read.append(cost * part.X.size * part.X.dtype.itemsize)
                return method(part, *given)

            patch.setattr(owner, name, counted)
        assert LogisticRegression(l2, l1).fit(X, y, weights).converged_
    return sum(read) / (8 * X.size)


def tall():
    return *make(200_000, 20), None, 1e-5


def correlated():
    X, y = make(5000, 80)
    return X.cumsum(axis=1), y, None, 1e-4


def rare_columns():
    X, y = make(60_000, 40)
    X[:, 10:] = np.random.default_rng(0).random((60_000, 30)) < 3e-4
    return X, y, None, 1e-6


def digits():
    return *load_digits(return_X_y=True), None, 1e-3


def rare_class_in_rare_columns():
    rng = np.random.default_rng(0)
    X = 1.0 * (rng.random((10_000, 200)) < 0.002)
    return X, rng.random(10_000) < np.where(X[:, :5].any(axis=1), 0.4, 0.002), None, 1e-6


def wide():
    return *make(3000, 600), None, 1e-3


def wide_lasso():
    return *make(3000, 600), None, 0, 0.005


def few_useful_columns():
    return *make(2000, 1500), None, 0, 0.025


def dependent_levels():
    return awkward(18, 10_000, [12, 40, 40], 3, "l1")


def hard_and_narrow():
    return awkward(3, 10_000, [5, 12], 4, "l1")


def nearly_separated():
    return *load_breast_cancer(return_X_y=True), None, 1e-3


MECHANISMS = {  # a problem, its budget, and a setting that turns the mechanism off
    "rehearsal": (tall, 8, default, "ROWS_PER_PARAMETER", np.inf),
    "matrix sketch": (correlated, 13, costs, "MOST_NUMBERS", 0),
    "sketching again": (digits, 38, newton_cg, "STALE", np.inf),
    "rare rows first": (rare_columns, 9, sampling, "RARE", 0),
    "single precision": (wide, 20, newton_cg, "DROWNED", 1),
    "single precision under L1": (wide_lasso, 22, newton_cg, "DROWNED", 1),
    "rough solves": (wide, 20, subproblem, "ROUGH", 0),
    "foreseeing the last step": (tall, 8, newton_cg, "SHORT", 0),
    "caution": (rare_class_in_rare_columns, 26, newton_cg, "CAUTION", 0),
    "working set": (few_useful_columns, 4, default, "FIRST_COLUMNS", np.inf),
    "damping": (dependent_levels, 72, subproblem, "DAMPING", (1e-16, 1e-16)),
    "stopping early at zero": (dependent_levels, 72, subproblem, "GLIMPSE", 0),
    "buying the Hessian": (hard_and_narrow, 55, costs, "MOST_PARAMETERS", 0),
    "longer steps": (nearly_separated, 31, line_search, "further", lambda old, new: new),
}


@pytest.mark.parametrize("name", MECHANISMS)
def test_the_budget_is_kept_and_would_not_be_without(name, monkeypatch):
    make_problem, budget, *switch = MECHANISMS[name]
    problem = make_problem()
    with_it = evaluations(*problem)
    monkeypatch.setattr(*switch)
    assert with_it <= budget < evaluations(*problem)
