"""Converged means: every training probability within 1e-4 of the optimum's, and weights 1e-3."""

import numpy as np
import pytest
from awkward_problems import awkward
from logistic_oracle import exact, make, probability_error
from scipy import sparse

from logreg_lib import LogisticRegression

pytestmark = pytest.mark.filterwarnings("error")

penalties = pytest.mark.parametrize("penalty", ["l2", "l1", "both"])


def assert_exact(X, y, weights, l2, l1):
    model = LogisticRegression(l2, l1).fit(X, y, weights)
    coef, intercept = exact(X, y, model, l2, l1, weights)
    assert model.converged_ and probability_error(X, model, coef, intercept) < 1e-4
    np.testing.assert_allclose(model.coef_, coef, rtol=0, atol=1e-3)
    np.testing.assert_allclose(model.intercept_, intercept, rtol=0, atol=1e-3)
    return model


@pytest.mark.parametrize("seed", range(20))
def test_any_awkward_problem(seed):
    assert_exact(*awkward(seed, n=[400, 4000][seed % 2]))


@penalties
@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize("dense", [True, False])
@pytest.mark.parametrize("seed", range(2))
def test_rows_enough_to_be_sampled(penalty, K, dense, seed):
    assert_exact(*awkward([seed, K, dense], 30_000, [5, 40], K, penalty, dense))


@penalties
@pytest.mark.parametrize("seed", range(2))
def test_too_many_levels_for_any_matrix(penalty, seed):
    assert_exact(*awkward(seed, 20_000, [12, 6000], 2, penalty, dense=False))


@pytest.mark.parametrize("l2", [1e-7, 1e-9])
@pytest.mark.parametrize("levels", [30, 3000])
def test_every_level_of_a_category_under_a_faint_penalty(l2, levels):
    X, y, weights, _, _ = awkward(1, 40_000, [levels], 2, "l2", dense=False)
    assert_exact(sparse.hstack([X, 1 - X[:, 4:].sum(axis=1)[:, None]], "csr"), y, weights, l2, 0)


@penalties
@pytest.mark.parametrize("K", [2, 4])
def test_the_order_of_the_rows_does_not_matter(penalty, K):
    X, y, _, l2, l1 = awkward(K, 30_000, [12], K, penalty)
    X, order = X[:, :-1], np.random.default_rng(0).permutation(len(y))  # so the optimum is unique
    one, other = (
        LogisticRegression(l2, l1).fit(X[rows], y[rows])
        for rows in (order, np.argsort(y, kind="stable"))
    )
    np.testing.assert_allclose(one.predict_proba(X), other.predict_proba(X), atol=1e-4)
    np.testing.assert_allclose(one.coef_, other.coef_, atol=1e-3)


@pytest.mark.parametrize("l2, l1", [(1e-3, 0), (0, 2e-3)])
@pytest.mark.parametrize("gap", [1e-4, 1e-7])
def test_a_signal_between_nearly_equal_columns_is_found_among_many(l2, l1, gap):
    Z, y = make(3000, 200)
    apart = Z * np.r_[1e12, 1e12 * gap, np.ones(198)]  # so large that no penalty feels them
    together = np.c_[apart[:, 0], apart[:, 0] + apart[:, 1], apart[:, 2:]]
    one, other = (LogisticRegression(l2, l1).fit(X, y).predict_proba(X) for X in (apart, together))
    np.testing.assert_allclose(one, other, atol=1e-4)


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize("shared", [0, 3, 30])
def test_many_correlated_columns_under_l1(K, shared):
    X, y = make(1000, 150, K)
    assert_exact(X + shared * X[:, :1], y, None, 0, 0.01)


@pytest.mark.parametrize("l2, l1", [(1e-3, 0), (0, 0.01)])
@pytest.mark.parametrize("unit", [1e-50, 1e50])
def test_units_beyond_the_range_of_single_precision(l2, l1, unit):
    X, y = make(2000, 400)
    plain = LogisticRegression(l2, l1).fit(X, y)
    scaled = LogisticRegression(l2 * unit**2, l1 * unit).fit(X * unit, y)
    np.testing.assert_allclose(scaled.predict_proba(X * unit), plain.predict_proba(X), atol=1e-4)


def test_the_oracle_sees_an_error_that_the_objective_hides():
    X, y, weights, l2, _ = awkward(0, 30_000, [40], 2, "l2")
    model = assert_exact(X, y, weights, l2, 0)
    right = model.coef_.copy()
    model.coef_[0, -1] += 0.05  # the rarest level
    np.testing.assert_allclose(exact(X, y, model, l2, 0, weights)[0], right, atol=1e-3)
