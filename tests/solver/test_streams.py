"""One pass of partial_fit comes close to fit, or says that it has not."""

import pickle
import warnings

import numpy as np
import pytest
from logistic_oracle import make, optimum, value
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import log_loss

from logreg_lib import LogisticRegression

pytestmark = pytest.mark.filterwarnings("error")

X, y = make()


def streamed(model, X, y, chunk):
    for i in range(0, len(y), chunk):
        model.partial_fit(X[i : i + chunk], y[i : i + chunk], classes=np.unique(y))
    return model


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize("l2, l1", [(1e-4, 0), (0, 2e-4)])
@pytest.mark.parametrize(
    "levels, store", [(3, np.asarray), (60, np.asarray), (1100, sparse.csr_array)]
)
def test_a_category_first_seen_after_fit_is_learned(K, l2, l1, levels, store):
    rng, n, old = np.random.default_rng(0), 20_000, 18_000
    codes = np.where((np.arange(n) >= old) & (rng.random(n) < 0.5), 0, rng.integers(1, levels, n))
    rows = np.c_[codes[:, None] == np.arange(levels - 1), rng.normal(size=(n, 2))]
    effects = rng.normal(0, 0.3, (levels + 1, K))
    effects[0, -1] += 2
    labels, rows = (rows @ effects + rng.gumbel(size=(n, K))).argmax(axis=1), store(rows)
    whole = LogisticRegression(l2, l1).fit(rows, labels)
    model = LogisticRegression(l2, l1).fit(rows[:old], labels[:old])
    assert not model.coef_[:, 0].any() and whole.coef_[-1, 0] > 1
    streamed(model, rows[old:], labels[old:], 500)
    assert model.converged_
    np.testing.assert_allclose(model.coef_[:, 0], whole.coef_[:, 0], atol=0.05)
    assert value(model, rows, labels) < 1.002 * value(whole, rows, labels)


@pytest.mark.parametrize(
    "d, K, common, offset", [(1000, 2, 1, 5), (1000, 2, 10, 0), (260, 4, 2, 50)]
)
def test_a_wide_stream_of_correlated_columns_predicts_as_well_as_fit(d, K, common, offset):
    rows, labels = make(8000, d, K)
    rows += common * np.random.default_rng(1).normal(size=(8000, 1)) + offset
    old, (new, truth) = (rows[:6000], labels[:6000]), (rows[6000:], labels[6000:])
    whole, model = (
        LogisticRegression(0.01).fit(*old),
        streamed(LogisticRegression(0.01), *old, 1000),
    )
    assert log_loss(truth, model.predict_proba(new)) < 1.02 * log_loss(
        truth, whole.predict_proba(new)
    )


@pytest.mark.parametrize("K, d, fitted", [(2, 2, 0), (3, 20, 0), (2, 1001, 0), (2, 5, 2100)])
def test_a_stream_sorted_by_label_says_that_one_pass_cannot_fit_it(K, d, fitted):
    rows, labels = make(4000, d, K)
    rows, labels = rows[np.argsort(labels, kind="stable")], np.sort(labels)
    model = LogisticRegression(0.001)
    if fitted:
        model.fit(rows[:fitted], labels[:fitted])
    with pytest.warns(ConvergenceWarning, match="Shuffle the rows"):
        for i in range(fitted, 4000, 500):
            model.partial_fit(rows[i : i + 500], labels[i : i + 500], classes=range(K))
    assert not model.converged_


@pytest.mark.parametrize("seed", range(24))
def test_a_stream_that_claims_to_have_converged_is_close(seed):
    rng = np.random.default_rng(seed)
    K, d, n = rng.choice([2, 3]), rng.choice([2, 10, 40]), 3000
    rows = rng.normal(size=(n, d))
    scores = rows @ rng.normal(size=(d, K)) * rng.choice([1, 5]) / np.sqrt(d)
    labels = (scores - rng.choice([0, 3]) * np.arange(K) / K + rng.gumbel(size=(n, K))).argmax(1)
    disorder = rng.choice([0, 2, 5, 1000])  # from sorted by label to shuffled
    order = np.argsort(labels + disorder * rng.random(n), kind="stable")
    with warnings.catch_warnings(action="ignore"):
        model = streamed(LogisticRegression(1e-4), rows[order], labels[order], 200)
    close = value(model, rows, labels) < 1.05 * optimum(rows, labels, 1e-4)
    assert close or not model.converged_
    assert model.converged_ or disorder < 1000


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize("l2, l1", [(0, 0), (0.01, 0), (0, 0.02)])
@pytest.mark.parametrize("chunk, fitted", [(1, 0), (50, 0), (50, 300)])
def test_one_pass_over_a_stream_nearly_finds_the_optimum(K, l2, l1, chunk, fitted):
    Z, labels = make(100 if chunk == 1 else 1000, K=K)
    units, model, sizes = np.array([1e-3, 1, 1e5]), LogisticRegression(l2, l1), []
    rows = (Z + [0, 1e7, 3]) * units
    if fitted:
        model.fit(rows[:fitted], labels[:fitted])
    for i in range(fitted, len(rows), chunk):
        model.partial_fit(rows[i : i + chunk], labels[i : i + chunk], classes=range(K))
        sizes += [len(pickle.dumps(model))] if i % 50 == 0 else []
    assert value(model, rows, labels) < optimum(Z, labels, l2, l1, units) + 2 / len(rows)
    assert max(sizes) - min(sizes) < 20
    with pytest.raises(ValueError, match="partial_fit"):
        model.summary()


def test_a_sparse_stream_too_wide_for_a_matrix():
    rng = np.random.default_rng(0)
    rows = sparse.random_array((3000, 1500), density=0.01, rng=rng, format="csr")
    labels = (rows @ rng.normal(size=1500) + rng.logistic(size=3000) > 0).astype(int)
    model = LogisticRegression(l2=1e-3)
    for i in range(0, 3000, 300):
        model.partial_fit(rows[i : i + 300], labels[i : i + 300])
    assert value(model, rows, labels) < 1.02 * optimum(rows, labels, l2=1e-3)


def test_a_stream_must_know_its_classes():
    with pytest.raises(ValueError, match="classes="):
        LogisticRegression().partial_fit(X[:1], y[:1])
    with pytest.raises(ValueError, match=r"holds \[2\]"):
        LogisticRegression().partial_fit(X, y).partial_fit(X, y + 1)
