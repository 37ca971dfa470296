import numpy as np
import pytest
import statsmodels.api as sm

from logreg_lib import (
    Linear,
    Objective,
    binary_cross_entropy,
    categorical_cross_entropy,
    gradient_error,
    squared_error,
)
from logreg_lib.transformer import Transformer

PROBLEMS = [(squared_error, None), (binary_cross_entropy, None), (categorical_cross_entropy, 4)]


def problem(K, seed):
    rng = np.random.default_rng(seed)
    model = Linear(3, K)
    X, y = rng.normal(size=(11, 3)), rng.integers(K or 2, size=11)
    return model, X, y, rng.integers(4, size=11), rng.normal(size=model.size)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("loss", "K"), PROBLEMS)
def test_the_gradient_matches_finite_differences(loss, K, seed):
    model, X, y, weights, params = problem(K, seed)
    J = Objective(model, loss, X, y, weights, l2=0.3)
    gradient = J.at(params).gradient
    assert gradient_error(lambda p: J.at(p).value, gradient, params) < 1e-8
    assert gradient_error(lambda p: J.at(p).value, -gradient, params) > 0.99


@pytest.mark.parametrize(("loss", "K"), PROBLEMS)
def test_weights_are_repeated_rows(loss, K):
    model, X, y, weights, params = problem(K, 0)
    weighted = Objective(model, loss, X, y, weights).at(params)
    repeated = Objective(model, loss, X.repeat(weights, 0), y.repeat(weights)).at(params)
    assert weighted.value == pytest.approx(repeated.value)
    np.testing.assert_allclose(weighted.gradient, repeated.gradient)


def test_it_is_statsmodels_log_likelihood_over_minus_n():
    model, X, y, _, params = problem(None, 1)
    ours, theirs = Objective(model, binary_cross_entropy, X, y), sm.Logit(y, np.c_[X, np.ones(11)])
    assert ours.at(params).value == pytest.approx(-theirs.loglike(params) / 11)
    np.testing.assert_allclose(ours.at(params).gradient, -theirs.score(params) / 11)


def test_the_bias_is_never_penalised():
    X, y, params = np.ones((1, 2)), np.ones(1), [3, -4, 100]
    plain = Objective(Linear(2), squared_error, X, y).at(params).value
    penalised = Objective(Linear(2), squared_error, X, y, l2=2, l1=10).at(params).value
    assert penalised - plain == pytest.approx(25 + 70)


def test_wrong_sizes_are_named():
    with pytest.raises(ValueError, match="3 rows but y has 2"):
        Objective(Linear(1), squared_error, np.ones((3, 1)), np.ones(2))
    with pytest.raises(ValueError, match="has 2 parameters"):
        _ = Objective(Linear(1), squared_error, np.ones((3, 1)), np.ones(3)).at([1.0]).value


def test_a_sequence_s_weight_is_that_of_each_of_its_tokens():
    model, ids = Transformer(10, 8, 16, 1, 2), np.random.default_rng(0).integers(10, size=(8, 8))
    counts, params = np.arange(8) % 3, model.initial().astype(float)
    repeated = ids.repeat(counts, axis=0)
    expected = Objective(model, categorical_cross_entropy, repeated, repeated).at(params)
    for weights in counts, np.outer(counts, np.ones(8)):
        point = Objective(model, categorical_cross_entropy, ids, ids, weights).at(params)
        assert point.value == pytest.approx(expected.value)
        np.testing.assert_allclose(point.gradient, expected.gradient, atol=1e-9)


@pytest.mark.parametrize("shape", [(11, 1), (1,), (12,)])
def test_weights_of_another_shape_are_refused(shape):
    model, X, y, _, _ = problem(None, 0)
    with pytest.raises(ValueError, match="Weights of shape"):
        Objective(model, binary_cross_entropy, X, y, np.ones(shape))
