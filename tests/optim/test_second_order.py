"""The Hessian, and the optimisers that use or imitate it."""

from dataclasses import replace

import numpy as np
import pytest
from logistic_oracle import make, optimum
from scipy import sparse
from sklearn import linear_model

from logreg_lib import (
    Linear,
    Objective,
    binary_cross_entropy,
    categorical_cross_entropy,
    minimize,
    numerical_gradient,
    soft_threshold,
    squared_error,
)
from logreg_lib.linear import ByClass
from logreg_lib.optim import (
    LBFGS,
    MaxSteps,
    Minibatches,
    Newton,
    ProximalGradient,
    ProximalNewton,
    SmallDecrement,
    Watch,
    solve,
)
from logreg_lib.solver.blocks import InBlocks

LOSSES = [(squared_error, None), (binary_cross_entropy, None), (categorical_cross_entropy, 3)]


def objective(K, l2=0.0, l1=0.0, n=150, d=6):
    X, y = make(n, d, K)
    if K == 2:
        return Objective(Linear(d), binary_cross_entropy, X, y, l2=l2, l1=l1)
    return Objective(Linear(d, K), categorical_cross_entropy, X, y, l2=l2, l1=l1)


@pytest.mark.parametrize("loss, K", LOSSES)
@pytest.mark.parametrize("store", [np.asarray, sparse.csr_matrix, sparse.csc_array])
@pytest.mark.parametrize("intercept", [True, False])
def test_the_hessian_is_the_derivative_of_the_gradient(loss, K, store, intercept):
    rng, (X, y) = np.random.default_rng(0), make(20, 2, K or 2)
    J = Objective(Linear(2, K, intercept), loss, store(X), y, rng.random(20), l2=0.3)
    point = J.at(rng.normal(size=J.model.size))
    basis = np.eye(J.model.size)
    H = [numerical_gradient(lambda v, e=e: J.at(v).gradient @ e, point.params) for e in basis]
    np.testing.assert_allclose(point.hessian, H, atol=1e-8)
    np.testing.assert_allclose(point.curvature.times(basis), point.curvature.matrix(), atol=1e-12)


def test_blocks_and_storage_by_class_change_nothing():
    rng, (X, y) = np.random.default_rng(0), make(19_000, 100, 3)
    params, rest = rng.normal(size=303), (categorical_cross_entropy, X, y, rng.random(19_000))
    plain, quick = Objective(Linear(100, 3), *rest), InBlocks(ByClass(100, 3), *rest)
    assert quick.at(params).value == pytest.approx(plain.at(params).value, rel=1e-12)
    np.testing.assert_allclose(quick.at(params).gradient, plain.at(params).gradient)


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize("l2", [0, 0.1])
@pytest.mark.parametrize("optimiser, steps", [(Newton(), 15), (LBFGS(), 60)])
@pytest.mark.parametrize("spread", [0, 3])
def test_smooth_optimisers_reach_the_optimum(K, l2, optimiser, steps, spread):
    J = objective(K, l2)
    start = spread * np.random.default_rng(0).normal(size=J.model.size)
    result = minimize(J, start, optimiser, steps=steps, stop=[SmallDecrement(1e-12)])
    assert result.converged and (np.diff(result.values) < 1e-15).all()
    assert result.value == pytest.approx(optimum(J.X, J.y, l2), rel=1e-9)


@pytest.mark.parametrize("start", [2.5, 50, -1000])
def test_only_damping_saves_newton_from_a_far_start(start):
    J = Objective(Linear(1, intercept=False), binary_cross_entropy, np.ones((2, 1)), np.arange(2))
    wild, damped = (
        minimize(J, [start], Newton(d), stop=[SmallDecrement()], steps=40) for d in (False, True)
    )
    assert not wild.converged
    assert damped.converged and damped.params == pytest.approx([0], abs=1e-8)


def test_undamped_steps_follow_the_formula():
    J = Objective(Linear(1, intercept=False), binary_cross_entropy, np.ones((2, 1)), np.arange(2))
    w = minimize(J, [2.5], Newton(damped=False), steps=3, keep_path=True).path.ravel()
    np.testing.assert_allclose(w[1:], w[:-1] - np.sinh(w[:-1]))


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize("optimiser, steps", [(ProximalGradient(2), 200), (ProximalNewton(), 8)])
def test_l1_optimisers_find_the_same_exact_zeros_as_scikit_learn(K, optimiser, steps):
    J = objective(K, l2=0.08, l1=0.08)
    w, _ = J.model.split(minimize(J, J.model.zeros(), optimiser, steps=steps).params)
    theirs = linear_model.LogisticRegression(
        C=1 / 24, l1_ratio=0.5, solver="saga", tol=1e-10, max_iter=1000
    )
    expected = theirs.fit(J.X, J.y).coef_.T.ravel()
    assert 0 < np.count_nonzero(expected) < w.size
    np.testing.assert_allclose(w.ravel(), expected, rtol=1e-4)


@pytest.mark.parametrize("optimiser", [Newton(), LBFGS()])
def test_smooth_optimisers_refuse_l1(optimiser):
    with pytest.raises(ValueError, match="L1"):
        minimize(objective(2, l1=0.1), np.zeros(7), optimiser)


@pytest.mark.parametrize(
    "n, d, l2, l1", [(40_000, 5, 0, 0.01), (3000, 700, 0.01, 0), (900, 300, 0, 0.01)]
)
def test_the_default_solver_on_large_problems(n, d, l2, l1):
    J = objective(2, l2, l1, n, d)
    result = solve(J)
    assert result.converged and result.value == pytest.approx(optimum(J.X, J.y, l2, l1), rel=1e-6)


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize("optimiser, l1", [(Newton(), 0), (ProximalNewton(), 0.01)])
def test_newton_on_one_weighted_batch_of_all_rows_is_newton(K, optimiser, l1):
    J = replace(objective(K, 0.01, l1), weights=np.random.default_rng(0).exponential(size=150))
    whole = minimize(J, J.model.zeros(), optimiser, steps=2).params
    for batches in Minibatches(150), [(J.X, J.y, J.weights / J.weights.mean())] * 2:
        batched = minimize(J, J.model.zeros(), optimiser, steps=2, batches=batches).params
        np.testing.assert_allclose(batched, whole, atol=1e-9)


@pytest.mark.parametrize("n, d", [(150, 6), (900, 300), (40_000, 5)])
@pytest.mark.parametrize("l2, l1", [(0, 0), (0.01, 0), (0, 0.01)])
def test_the_default_solver_obeys_rules_and_shows_them_every_parameter(n, d, l2, l1):
    result = solve(objective(2, l2, l1, n, d), stop=[Watch("params", np.copy), MaxSteps(1)])
    assert (result.steps, result.converged) == (1, False)
    np.testing.assert_array_equal(result.watched["params"][1], result.params)


def test_soft_threshold_minimises_distance_plus_penalty():
    w, grid = np.linspace(-2, 2, 41), np.linspace(-2, 2, 401)[:, None]
    best = grid[((grid - w) ** 2 / 2 + 0.7 * abs(grid)).argmin(axis=0), 0]
    np.testing.assert_allclose(soft_threshold(w, 0.7), best, atol=1e-12)
