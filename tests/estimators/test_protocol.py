"""The estimators' protocol and their errors."""

import pickle

import numpy as np
import pandas as pd
import pytest
from logistic_oracle import make
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_selection import SelectFromModel
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from logreg_lib import LinearRegression, LogisticRegression
from logreg_lib.solver import default

X, y = make()
FRAME = pd.DataFrame(X, columns=["age", "dose", "height"])


def spoil(values, at, bad):
    values = np.array(values, dtype=float if isinstance(bad, float) else object)
    values[at] = bad
    return values


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "model", [LogisticRegression(), LogisticRegression(0.01, 0.01), LinearRegression()], ids=repr
)
def test_scikit_learns_checks(model):
    results = check_estimator(model, on_fail=None)
    assert [r["check_name"] for r in results if r["status"] == "failed"] == []


def test_pipeline_grid_search_and_pickle():
    pipeline = make_pipeline(StandardScaler(), LogisticRegression())
    grid = {"logisticregression__l2": [1e-3, 1e3]}
    search = GridSearchCV(pipeline, grid, scoring="neg_log_loss").fit(FRAME, y)
    assert search.best_params_ == {"logisticregression__l2": 1e-3}
    model = LogisticRegression().fit(*make(5000))
    saved = pickle.dumps(model)
    assert len(saved) < 5000  # so it holds no training rows
    pd.testing.assert_frame_equal(pickle.loads(saved).summary(), model.summary())


@pytest.mark.parametrize(
    "labels",
    [
        np.array(["no", "yes"])[y],
        2 * y - 1,
        y > 0,
        y + 2.0**40,
        y.astype(object),
        pd.Series(y, dtype="Int64"),
        pd.Series(y > 0, dtype="boolean"),
        pd.Categorical.from_codes(1 - y, ["b", "a", "unused"]),
    ],
)
def test_any_labels(labels):
    model, plain = LogisticRegression().fit(X, labels), LogisticRegression().fit(X, y)
    np.testing.assert_allclose(model.coef_, plain.coef_)
    np.testing.assert_array_equal(model.predict(X) == np.asarray(labels), plain.predict(X) == y)


BAD = [
    (spoil(X, (7, 1), np.nan), y, None, "NaN .* column 'x1', row 7"),
    (sparse.csc_array(spoil(X, (7, 1), -np.inf)), y, None, "infinity in column 'x1', row 7"),
    (np.ma.masked_equal(X, X[7, 1]), y, None, "NaN .* column 'x1', row 7"),
    (spoil(X, (7, 1), None), y, None, "NaN .* column 'x1', row 7"),
    (FRAME.astype("Float64").mask(X[7, 1] == FRAME), y, None, "column 'dose', row 7"),
    (FRAME.assign(town="Leeds"), y, None, "'town' of X holds text such as 'Leeds'"),
    (FRAME.assign(town=pd.Categorical(y)), y, None, "'town' of X holds categorical"),
    (FRAME.assign(day=pd.Timestamp("2020")), y, None, "'day' of X holds date"),
    (spoil(X, (7, 2), "tall"), y, None, "2 of X holds text such as 'tall'"),
    ([[1, "a"], [2, "b"]], [0, 1], None, "1 of X holds text such as 'a'"),
    (spoil(X, (7, 1), 1e300), y, None, "'x1' holds a value too large"),
    (X[:0], y[:0], None, "no rows"),
    (FRAME[:0], y[:0], None, "no rows"),
    (X, y[1:], None, "150 rows .* 149"),
    (X, spoil(y, 7, np.nan), None, "missing.* row 7"),
    (X, ["a", "b", np.nan] * 50, None, "missing.* row 2"),
    (X, spoil(y, 7, "a"), None, "mixes labels"),
    (X, X[:, 0], None, "continuous"),
    (X, 0 * y, None, "only one class"),
    (X, y, y, r"nothing of class \[0\].* only one class"),
    (X, y, 0 * y, "Every weight is zero"),
    (X, y, spoil(y + 1, 7, -1.0), "negative in row 7"),
    (X, y, spoil(y + 1, 7, np.nan), "NaN or infinite in row 7"),
    (X, y, y[1:], "150 rows .*149"),
    (FRAME[::-1], pd.Series(y).sample(frac=1, random_state=0), None, "different order"),
]


@pytest.mark.parametrize("features, labels, weights, message", BAD)
def test_bad_input_is_named_and_leaves_the_last_fit_whole(features, labels, weights, message):
    model = LogisticRegression().fit(FRAME[["age"]], y)
    before = model.summary()
    with pytest.raises(ValueError, match=message):
        model.fit(features, labels, weights)
    pd.testing.assert_frame_equal(model.summary(), before)


@pytest.mark.parametrize(
    "options",
    [
        {"l2": -1},
        {"l1": np.nan},
        {"solver": "saga"},
        {"class_weight": {"1": 2}},
        {"class_weight": {1: -2}},
    ],
)
def test_bad_settings_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        LogisticRegression(**options).fit(X, y)


@pytest.mark.parametrize("table", [FRAME, pd.DataFrame(X)])
def test_reordered_columns_and_gaps_are_refused_at_prediction(table):
    model = LogisticRegression().fit(table, y)
    with pytest.raises(ValueError, match="order"):
        model.predict(table.iloc[:, ::-1])
    with pytest.raises(ValueError, match="NaN .* row 7"):
        model.predict(table.mask(table == X[7, 1]))


@pytest.mark.parametrize("K", [2, 3])
def test_log_probabilities_survive_huge_scores(K):
    model = LogisticRegression().fit(*make(K=K))
    Z = 1e8 * X @ model.coef_.T + model.intercept_
    Z = np.c_[0 * Z, Z] if K == 2 else Z
    np.testing.assert_allclose(model.predict_log_proba(1e8 * X), Z - Z.max(axis=1)[:, None])
    np.testing.assert_array_equal(model.predict_proba(1e8 * X), np.eye(K)[Z.argmax(axis=1)])


@pytest.mark.parametrize("l2, l1", [(0, 0), (0.01, 0), (0, 0.01)])
def test_a_fit_cut_short_says_so(l2, l1, monkeypatch):
    monkeypatch.setattr(default, "STEPS", 0)
    with pytest.warns(ConvergenceWarning, match="did not converge"):
        assert not LogisticRegression(l2, l1).fit(X, y).converged_


@pytest.mark.parametrize("l1", [0, 0.01])
def test_newton_on_too_many_columns_is_refused(l1):
    wide = sparse.eye_array(150, 100_000)
    with pytest.raises(ValueError, match="80.0 GB .* L-BFGS"):
        LogisticRegression(l2=0.1, l1=l1, solver="newton").fit(wide, y)


@pytest.mark.parametrize("K", [2, 3])
def test_select_from_model_keeps_the_columns_that_l1_keeps(K):
    rows, labels = make(2000, 12, K)
    selector = SelectFromModel(LogisticRegression(l1=0.05)).fit(rows, labels)
    kept = selector.estimator_.coef_.any(axis=0)
    assert 0 < kept.sum() < 12
    np.testing.assert_array_equal(selector.get_support(), kept)


def test_an_index_that_was_reset_is_paired_by_position():
    labels = pd.Series(y, index=np.arange(1000, 1150)[::-1])
    np.testing.assert_allclose(
        LogisticRegression().fit(FRAME, labels).coef_, LogisticRegression().fit(X, y).coef_
    )
