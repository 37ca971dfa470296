"""Inputs at the edges: far outliers, extreme weights, pandas' NA, and data too large to copy."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from logistic_oracle import make, optimum, value
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from logreg_lib import LinearRegression, LogisticRegression
from logreg_lib.estimators import SeparationWarning
from logreg_lib.inference import margins, separation

pytestmark = pytest.mark.filterwarnings("error")

classes = pytest.mark.parametrize("K", [2, 3])


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("l2, l1", [(0, 0), (0.01, 0), (0, 0.01)])
@pytest.mark.parametrize("far", [1e18, -1e30, 1e300])
def test_an_absurd_value_is_refused_by_its_column(store, l2, l1, far):
    X, y = make(K=3)
    X[7, 2] = far
    for fit in (model := LogisticRegression(l2, l1)).fit, model.partial_fit, LinearRegression().fit:
        with pytest.raises(ValueError, match="'x2' holds a value too large.* code for a gap"):
            fit(store(X), y)


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("unit, word", [(1e200, "large"), (1e-200, "small")])
@pytest.mark.parametrize("model", [LogisticRegression(), LinearRegression()], ids=repr)
def test_absurd_units_are_refused_by_their_column(store, unit, word, model):
    X, y = make()
    with pytest.raises(ValueError, match=f"'x1' is too {word} to fit"):
        model.fit(store(X * [1, unit, 1]), y)


def test_columns_that_span_many_powers_of_ten_are_not_absurd():
    Z, y = make()
    X = np.c_[Z, np.exp(-100 * Z[:, 0] ** 2), 1e-200 * Z[:, 1], 1.7e18 * (Z[:, 2] > 0)]
    assert LogisticRegression(l2=0.01).fit(X, y).converged_


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("n, l2", [(150, 0), (150, 0.01), (17_000, 0.01)])
@pytest.mark.parametrize("far", [1e9, -1e12])
def test_the_largest_outlier_allowed_cannot_make_a_stalled_fit_look_converged(store, n, l2, far):
    Z, y = make(n, K=3, seed=2)
    outlier, plain = [[0, 0, far]], LogisticRegression(l2 * (n + 1) / n).fit(Z, y)
    X, y = np.r_[Z, outlier], np.r_[y, plain.predict(outlier)]  # it adds no loss, only a row
    model = LogisticRegression(l2).fit(store(X), y)
    np.testing.assert_allclose(model.predict_proba(Z), plain.predict_proba(Z), atol=1e-4)


@pytest.mark.parametrize("scale", [1e-300, 1e300, 1e308])
def test_class_weights_and_sample_weights_may_both_be_extreme(scale):
    X, y = make()
    model = LogisticRegression(class_weight={0: scale / 4, 1: scale})
    model.fit(X, y, np.full(len(y), scale))
    weights = np.where(y, 4.0, 1.0)
    assert value(model, X, y, weights) == pytest.approx(optimum(X, y, weights=weights))


def test_balancing_undoes_any_difference_of_scale_between_classes():
    X, y = make()
    model = LogisticRegression(class_weight="balanced").fit(X, y, np.where(y, 1e-300, 1e308))
    weights = 1 / np.bincount(y)[y]
    assert value(model, X, y, weights) == pytest.approx(optimum(X, y, weights=weights))


def test_a_class_whose_weight_underflows_is_reported_as_erased():
    X, y = make(K=3)
    with pytest.warns(UserWarning, match=r"nothing of class \[1\]"):
        LogisticRegression().fit(X, y, np.where(y == 1, 1e-300, 1e300))


def test_standard_errors_survive_weights_whose_sum_overflows():
    X, y = make()
    heavy = LogisticRegression().fit(X, y, np.full(len(y), 1e308)).summary()
    plain = LogisticRegression().fit(X, y).summary()
    np.testing.assert_allclose(heavy.std_err * 1e154, plain.std_err)


def test_na_and_text_are_named_wherever_they_are():
    Z, y = make()
    X = pd.DataFrame(Z, columns=["age", "dose", "height"]).convert_dtypes()
    X.loc[7, "dose"] = pd.NA
    for holed, name in (X, "dose"), (X.astype(object), "dose"), (X.to_numpy(), "x1"):
        with pytest.raises(ValueError, match=f"missing value.* column '{name}', row 7"):
            LogisticRegression().fit(holed, y)
    with pytest.raises(ValueError, match="sample_weight is missing, NaN or infinite in row 149"):
        LogisticRegression().fit(Z, y, [1] * 149 + [pd.NA])
    with pytest.raises(ValueError, match="sample_weight must hold numbers"):
        LogisticRegression().fit(Z, y, ["heavy"] * 150)
    with pytest.raises(ValueError, match="y must hold numbers"):
        LinearRegression().fit(Z, ["tall"] * 150)


@pytest.mark.parametrize(
    "n, d, K, l2, l1, offset, drop",
    [
        (60_000, 50, 2, 0, 0, 1e6, False),
        (60_000, 50, 2, 0, 0, 0, True),
        (60_000, 50, 3, 0.01, 0, 1e6, True),
        (10_000, 300, 2, 0.01, 0, 1e6, True),
        (10_000, 300, 2, 0, 0.01, 1e6, True),
    ],
)
def test_offsets_and_zero_weights_cost_one_copy(n, d, K, l2, l1, offset, drop):
    Z, y = make(n, d, K)
    Z[50:, -1] = 0  # a rare column
    X, kept = Z + offset * (np.arange(d) < d - 1), np.arange(n) % 20 >= drop
    X.flags.writeable = False
    tracemalloc.start()
    try:
        model = LogisticRegression(l2, l1).fit(X, y, kept if drop else None)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2.2 * X.nbytes
    best = optimum(Z[kept], y[kept], l2, l1)
    assert value(model, X[kept], y[kept]) == pytest.approx(best, rel=1e-6)


def too_wide_for_a_hessian(K, separated):
    """Levels that each hold every class, a strong column, and two that differ on a few rows."""
    rng = np.random.default_rng(0)
    levels = 2100 // (K if K > 2 else 1)
    n = levels * K * 3
    y, strong, twin = np.arange(n) % K, np.zeros(n), rng.normal(size=n)
    strong[:600] = rng.normal(size=600) + (y[:600] == 1)
    strong[1] = 100  # fitted perfectly, though not separated
    differs = np.isin(np.arange(n), [1 + 300 * K, 1 + 400 * K, separated + 500 * K])
    one_hot = sparse.csr_array((np.ones(n), (np.arange(n), np.arange(n) // (3 * K))))
    return sparse.hstack([np.c_[twin, twin + differs, strong], one_hot], "csr"), y


@classes
def test_beyond_a_hessian_separation_is_settled_without_linear_programming(K, monkeypatch):
    monkeypatch.setattr(separation, "LARGEST_PROGRAMME", 0)
    with pytest.warns(SeparationWarning, match="by columns 'x[01]', 'x[01]':"):
        assert not LogisticRegression().fit(*too_wide_for_a_hessian(K, True)).converged_
    X, y = too_wide_for_a_hessian(2, False)
    assert LogisticRegression().fit(X[:, :-1], y).converged_


def test_one_separated_row_among_many_is_found_though_the_solver_overlooks_it():
    rng = np.random.default_rng(0)
    X = sparse.random_array((40_000, 2100), density=0.005, rng=rng, data_sampler=rng.normal)
    z = 2 * (X @ rng.normal(size=2100))
    y, twin = z + rng.logistic(size=len(z)) > 0, rng.normal(size=len(z))
    differs = np.arange(len(z)) == np.flatnonzero(y & (z > 3) & (z < 4))[0]
    assert LogisticRegression().fit(X, y).converged_
    with pytest.warns(SeparationWarning, match="by columns 'x[01]', 'x[01]':"):
        LogisticRegression().fit(sparse.hstack([np.c_[twin, twin + differs], X]), y)


@pytest.mark.parametrize("limit", ["LARGEST_PROGRAMME", "EFFORT"])
def test_a_separation_test_that_runs_out_of_work_says_so(limit, monkeypatch):
    monkeypatch.setattr(margins, "PASSES", 1)
    X, y = too_wide_for_a_hessian(2, True)
    with pytest.warns(SeparationWarning):  # linear programming takes over
        LogisticRegression().fit(X, y)
    monkeypatch.setattr(separation, limit, 0)
    with pytest.warns(ConvergenceWarning, match="too large to settle"):
        assert not LogisticRegression().fit(X, y).converged_


def test_weights_too_large_to_add_up_are_refused_where_they_cannot_be_rescaled():
    X, y, heavy = np.arange(4.0)[:, None], [0, 1, 0, 1], np.full(4, 1e308)
    for fit in LogisticRegression().partial_fit, LinearRegression().fit:
        with pytest.raises(ValueError, match="row 0 is too large"):
            fit(X, y, sample_weight=heavy)


@pytest.mark.parametrize("classes", [[3, 7], [pd.Interval(0, 1), pd.Interval(1, 2)]])
def test_score_takes_any_labels_that_fit_takes(classes):
    X, y = np.arange(4.0)[:, None], pd.Series(classes, dtype=object).iloc[[0, 0, 1, 1]].to_numpy()
    model = LogisticRegression(l2=0.01).fit(X, y)
    assert model.score(X, y[[0, 3, 3, 3]], sample_weight=[1, 2, 1, 1]) == pytest.approx(0.6)


@pytest.mark.parametrize("fill", [0, 1, np.nan])
def test_a_sparse_data_frame_may_have_any_fill_value(fill):
    Z, y = make()
    X = pd.DataFrame(1.0 * (Z > 0))
    model = LogisticRegression().fit(X.astype(pd.SparseDtype(float, fill)), y, np.array(2))
    np.testing.assert_allclose(model.coef_, LogisticRegression().fit(X, y).coef_)


def test_weights_that_cannot_be_used_are_named_however_they_arrive():
    X, y = make()
    with pytest.raises(ValueError, match="infinite in row 149"):
        LogisticRegression().fit(X, y, np.array([1] * 149 + [np.inf], object))
    with pytest.raises(ValueError, match="given to fit are too large"):
        LogisticRegression().fit(X, y, 1e308).partial_fit(X, y)
