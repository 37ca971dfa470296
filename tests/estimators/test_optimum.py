"""The default fit finds the optimum of awkward data, silently, on every route it can take."""

import numpy as np
import pytest
from logistic_oracle import make, optimum, value
from scipy import sparse

from logreg_lib import LogisticRegression
from logreg_lib.estimators import CollinearityWarning

pytestmark = pytest.mark.filterwarnings("error")

classes = pytest.mark.parametrize("K", [2, 3])
penalties = pytest.mark.parametrize("l2, l1", [(0, 0), (0.01, 0), (0, 0.01), (0.01, 0.01)])
storage = pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
solvers = pytest.mark.parametrize("solver", ["auto", "lbfgs"])


def assert_optimal(model, X, y, best, weights=None):
    assert model.converged_
    assert -1e-4 < value(model, X, y, weights) / best - 1 < 1e-6  # the oracle may stop short


@classes
@penalties
@storage
@solvers
@pytest.mark.parametrize(
    "units, offsets", [([1e-9, 1, 1e9], 0), ([1e3, 1, 1], [1e6, -1e8, 50]), ([1e90, 1, 1e70], 5)]
)
def test_units_and_offsets(K, l2, l1, store, solver, units, offsets):
    Z, y = make(K=K)
    X = (Z + offsets) * units
    model = LogisticRegression(l2, l1, solver=solver).fit(store(X), y)
    assert_optimal(model, X, y, optimum(Z, y, l2, l1, np.array(units)))


@classes
@storage
def test_vanishing_units(K, store):
    Z, y = make(K=K)
    tiny = LogisticRegression().fit(store(Z * [1e-90, 1, 1]), y)
    np.testing.assert_allclose(tiny.summary().z, LogisticRegression().fit(Z, y).summary().z)


@pytest.mark.parametrize("dtype", ["f2", "f4", "i1", "u1", "i8", "?", object])
def test_dtypes(dtype):
    Z, y = make()
    X = (Z > 0 if dtype == "?" else (20 * Z + 64).clip(0, 127)).astype(dtype)
    exact = X.astype(float)
    best = optimum((exact - exact.mean(axis=0)) / exact.std(axis=0), y)
    assert_optimal(LogisticRegression().fit(X, y), exact, y, best)


@penalties
@classes
@solvers
@pytest.mark.parametrize("far", [1e12, -1e12])
def test_a_far_outlier_on_the_right_side_changes_nothing(K, l2, l1, solver, far):
    Z, y = make(K=K)
    outlier = np.array([[far, 0, 0]])
    X, y = np.r_[Z, outlier], np.r_[y, LogisticRegression(l2, l1).fit(Z, y).predict(outlier)]
    shrink = len(y) / len(Z)  # its loss is zero, but it counts in the mean
    best = optimum(Z, y[:-1], l2 * shrink, l1 * shrink) / shrink
    assert_optimal(LogisticRegression(l2, l1, solver=solver).fit(X, y), X, y, best)


@pytest.mark.parametrize("l2, l1", [(0.01, 0), (0, 0.002)])
@pytest.mark.parametrize("far", [1e6, -1e9])
def test_a_far_outlier_among_many_rows_and_columns(l2, l1, far):
    Z, y = make(3000, 150)
    plain = LogisticRegression(l2, l1).fit(Z, y)
    outlier = far * np.eye(150)[[abs(plain.coef_).argmax()]]
    X, y, shrink = np.r_[Z, outlier], np.r_[y, plain.predict(outlier)], 3001 / 3000
    best = optimum(Z, y[:-1], l2 * shrink, l1 * shrink) / shrink
    assert_optimal(LogisticRegression(l2, l1).fit(X, y), X, y, best)


@penalties
@solvers
@pytest.mark.parametrize("far", [1e10, -1e10])
def test_a_far_outlier_on_the_wrong_side_silences_its_column(l2, l1, solver, far):
    Z, y = make()
    outlier = np.array([[far, 0, 0]])
    X, y = np.r_[Z, outlier], np.r_[y, 1 - LogisticRegression().fit(Z, y).predict(outlier)]
    shrink = len(y) / len(Z)
    best = optimum(Z[:, 1:], y[:-1], l2 * shrink, l1 * shrink) / shrink
    assert_optimal(LogisticRegression(l2, l1, solver=solver).fit(X, y), X, y, best)


@classes
@storage
@solvers
@pytest.mark.parametrize("gap", [1e-4, 1e-7, 1e-9])
def test_the_signal_may_lie_between_nearly_equal_columns(K, store, solver, gap):
    Z, y = make(K=K)
    X = np.c_[Z[:, 0], Z[:, 0] + gap * Z[:, 1], Z[:, 2]]
    model = LogisticRegression(solver=solver).fit(store(X), y)
    assert_optimal(model, X, y, optimum(Z, y))
    expected = LogisticRegression().fit(Z, y).summary().z.to_numpy()
    np.testing.assert_allclose(model.summary().z.to_numpy()[2::4], expected[2::4], rtol=1e-3)


@classes
@pytest.mark.parametrize("n", [150, 17_000])
@pytest.mark.parametrize("l2, l1", [(0.01, 0), (0, 0.001)])
def test_start_and_end_times_under_a_penalty(K, n, l2, l1):
    Z, y = make(n, K=K)
    start = 1.7e12 + 1e10 * Z[:, 0]
    X = np.c_[start, start + 1e3 * Z[:, 1], Z[:, 2]]
    model = LogisticRegression(l2, l1).fit(X, y)
    assert_optimal(model, X, y, optimum(Z, y, l2, l1, np.array([1e10, 500 if l1 else 707, 1])))


DEPENDENT = {
    "duplicate": (lambda Z: Z[:, 0], "'x0', 'x3'"),
    "other units": (lambda Z: 1e6 * Z[:, 1] + 32, "'x[13]', 'x[13]'"),
    "sum": (lambda Z: Z[:, 0] + Z[:, 2], "'x3', 'x[02]', 'x[02]'"),
    "constant": (lambda Z: np.full(len(Z), 0.1), "column 'x3' "),
    "zero": (lambda Z: np.zeros(len(Z)), "column 'x3' "),
}


@classes
@storage
@solvers
@pytest.mark.parametrize("kind", DEPENDENT)
def test_dependent_columns_are_named_and_the_fit_is_still_right(K, store, solver, kind):
    Z, y = make(K=K)
    extra, named = DEPENDENT[kind]
    X = np.c_[Z, extra(Z)]
    with pytest.warns(CollinearityWarning, match=named):
        model = LogisticRegression(solver=solver).fit(store(X), y)
    assert_optimal(model, X, y, optimum(Z, y))
    with pytest.raises(ValueError, match="Collinear"):
        model.summary()


@classes
@storage
@solvers
@pytest.mark.parametrize("l2, l1", [(0.01, 0), (0, 0.01), (0.01, 0.01)])
@pytest.mark.parametrize("unit", [1, 1e9])
def test_a_penalty_settles_dependent_columns(K, store, solver, l2, l1, unit):
    Z, y = make(K=K)
    Z, units = np.c_[Z, Z[:, 0], np.ones(len(y)), np.zeros(len(y))], np.array([unit, 1, 1] * 2)
    model = LogisticRegression(l2, l1, solver=solver).fit(store(Z * units), y)
    assert_optimal(model, Z * units, y, optimum(Z, y, l2, l1, units))


@classes
@storage
@pytest.mark.parametrize("l2, l1", [(1e-3, 0), (0, 0.01), (0.01, 0.01)])
def test_more_columns_than_rows(K, store, l2, l1):
    X, y = make(30, 150, K)
    assert_optimal(LogisticRegression(l2, l1).fit(store(X), y), X, y, optimum(X, y, l2, l1))


@classes
@pytest.mark.parametrize("l2, l1", [(0, 0), (1e-5, 0), (0, 1e-5)])
def test_a_tall_sorted_file_with_a_rare_class_and_a_rare_column(K, l2, l1):
    Z, y = make(17_000, 4, K)
    y = np.where((y == K - 1) & (np.arange(len(y)) > 100), 0, y)
    Z[:, -1] = 0
    for k in range(K):
        Z[np.flatnonzero(y == k)[:3], -1] = 10
    Z, y = Z[np.argsort(y, kind="stable")], np.sort(y)
    units = np.geomspace(0.1, 1e4, 4)
    X = Z * units
    model = LogisticRegression(l2, l1, solver="lbfgs").fit(X, y)
    assert_optimal(model, X, y, optimum(Z, y, l2, l1, units))


@classes
@pytest.mark.parametrize("l2, l1", [(1e-3, 0), (0, 1e-3)])
def test_sparse_counts_are_never_made_dense(K, l2, l1, monkeypatch):
    rng = np.random.default_rng(1)
    X = sparse.csr_array(rng.poisson(3 / np.arange(2, 2102), size=(400, 2100)).astype(float))
    y = (X @ rng.normal(size=(2100, K)) / 3 + rng.gumbel(size=(400, K))).argmax(axis=1)
    shapes, toarray = [], sparse.csr_array.toarray
    monkeypatch.setattr(sparse.csr_array, "toarray", lambda A: shapes.append(A.shape) or toarray(A))
    model = LogisticRegression(l2, l1).fit(X, y)
    assert all(d <= 100 for n, d in shapes if n != d)  # a few columns may be, and a Gram matrix
    assert_optimal(model, X, y, optimum(X, y, l2, l1))


@classes
@penalties
@pytest.mark.parametrize("scale", [1, 1e-300, 1e300])
def test_weights_are_repeated_rows_at_any_scale(K, l2, l1, scale):
    X, y = make(K=K)
    counts = np.arange(len(y)) % 4
    X[0] = 1e300  # a row of zero weight may hold anything
    weighted = LogisticRegression(l2, l1).fit(X, y, sample_weight=scale * counts)
    repeated = LogisticRegression(l2, l1).fit(X.repeat(counts, axis=0), y.repeat(counts))
    np.testing.assert_allclose(weighted.coef_, repeated.coef_, atol=1e-7)


@classes
@pytest.mark.parametrize("class_weight", ["balanced", {1: 1e-6}])
def test_class_weights_multiply_sample_weights(K, class_weight):
    X, y = make(K=K)
    given = np.random.default_rng(0).exponential(size=len(y))
    factors = 1 / np.bincount(y, given) if class_weight == "balanced" else np.array([1, 1e-6, 1])
    model = LogisticRegression(1e-7, class_weight=class_weight).fit(X, y, sample_weight=given)
    weights = given * factors[y]
    assert value(model, X, y, weights) < optimum(X, y, 1e-7, weights=weights) * (1 + 1e-6)


@penalties
@pytest.mark.parametrize("K", [3, 4])
def test_a_class_without_weight_gets_no_probability(K, l2, l1):
    X, y = make(K=K)
    with pytest.warns(UserWarning, match=r"nothing of class \[1\]"):
        model = LogisticRegression(l2, l1).fit(X, y, sample_weight=y != 1)
    dropped = LogisticRegression(l2, l1).fit(X[y != 1], y[y != 1])
    expected = np.insert(dropped.predict_proba(X * 3), 1, 0, axis=1)
    np.testing.assert_allclose(model.predict_proba(X * 3), expected, rtol=1e-6)


@classes
@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_each_model_on_a_path_is_the_optimum(K, penalty):
    X, y = make(d=6, K=K)
    path = LogisticRegression().path(X, y, penalty, [0.001, 0.1, 0, 0.03])
    for strength, model in zip([0.001, 0.1, 0, 0.03], path.models):
        assert_optimal(model, X, y, optimum(X, y, **{penalty: strength}))


def test_the_default_path_starts_just_where_every_weight_is_zero():
    coefs = LogisticRegression().path(*make(d=6)).coefs
    assert coefs.shape == (30, 6)
    assert not coefs[0].any() and coefs[1].any() and coefs[-1].all()
