"""Summaries and intervals, against published tables and statsmodels."""

import warnings

import numpy as np
import pytest
import statsmodels.api as sm
from logistic_oracle import make
from scipy import sparse
from scipy.special import expit, logit

from logreg_lib import LinearRegression, LogisticRegression, datasets
from logreg_lib.estimators import CollinearityWarning


def test_the_challenger_models_of_dalal_fowlkes_and_hoadley():
    flights = datasets.orings()
    X, damaged = flights[["temperature"]].to_numpy(), flights["distressed"].to_numpy()
    table = LogisticRegression().fit(X, damaged > 0).summary()
    assert table.coef.round(4).tolist() == [15.0429, -0.2322]
    assert table.std_err.round(4).tolist() == [7.3786, 0.1082]
    rings = LogisticRegression().fit(np.r_[X, X], np.arange(46) < 23, np.r_[damaged, 6 - damaged])
    assert (rings.intercept_.round(3), rings.coef_.round(4)) == (5.085, -0.1156)


def test_longley_to_the_values_certified_by_nist():
    data = datasets.longley()
    y = data.pop("employed_thousands")
    model = LinearRegression().fit(data, y)
    certified = [[-3482258.63459582, 890420.383607373], [1829.15146461355, 455.478499142212]]
    table = model.summary()
    np.testing.assert_allclose(table.loc[["intercept", "year"]].iloc[:, :2], certified, rtol=1e-11)
    assert model.score(data, y) == pytest.approx(0.995479004577296, rel=1e-12)
    theirs = sm.OLS(y, sm.add_constant(data)).fit().summary2().tables[1]
    np.testing.assert_allclose(table, theirs, rtol=1e-6)


def test_party_identification_against_the_first_class():
    voters = datasets.anes()
    X = voters[["log_population", "self_left_right", "age", "education", "income"]]
    table = LogisticRegression().fit(X, voters.party).summary()
    theirs = sm.MNLogit(voters.party, sm.add_constant(X)).fit(disp=0, tol=1e-12)
    for ours, expected in (
        ("coef", theirs.params),
        ("std_err", theirs.bse),
        ("p_value", theirs.pvalues),
    ):
        np.testing.assert_allclose(table[ours], expected.T.to_numpy().ravel(), rtol=1e-7)
    stata = [2.0700801, 0.1434089089]
    assert table.loc[(6, "self_left_right")].tolist()[:2] == pytest.approx(stata)


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("n, d", [(150, 3), (20_000, 45)])
def test_tables_and_intervals_agree_with_statsmodels(store, intercept, n, d):
    X, y = make(n, d)
    X, counts = X * 10 + 3, 1 + np.arange(n) % 3
    design = sm.add_constant(X) if intercept else X
    theirs = sm.GLM(y, design, sm.families.Binomial(), freq_weights=counts).fit(
        tol=1e-10, atol=1e-10
    )
    model = LogisticRegression(fit_intercept=intercept).fit(store(X), y, counts)
    columns = [theirs.params, theirs.bse, theirs.tvalues, theirs.pvalues, theirs.conf_int(0.1)]
    expected = np.column_stack([*columns, np.exp(theirs.params)])
    np.testing.assert_allclose(model.summary(0.9), expected, rtol=1e-5, atol=1e-9)
    low, high = model.predict_interval(store(X[:5]), 0.9)
    bounds = theirs.get_prediction(design[:5]).conf_int(alpha=0.1)
    np.testing.assert_allclose(np.c_[low[:, 1], high[:, 1]], bounds, rtol=1e-6)
    np.testing.assert_allclose(low[:, 0], 1 - high[:, 1])


def test_multinomial_intervals_in_a_saturated_model_are_those_of_a_proportion():
    counts = np.array([[10, 20, 30], [25, 5, 8]])
    X, y = np.repeat([[500.0], [501.0]], 3, axis=0), np.tile([0, 1, 2], 2)
    low, high = LogisticRegression().fit(X, y, counts.ravel()).predict_interval([[500], [501]])
    totals = counts.sum(axis=1, keepdims=True)
    reach = 1.959963984540054 * np.sqrt(1 / counts + 1 / (totals - counts))
    np.testing.assert_allclose(low, expit(logit(counts / totals) - reach))
    np.testing.assert_allclose(high, expit(logit(counts / totals) + reach))


@pytest.mark.parametrize(
    "options, reason",
    [({"l2": 0.1}, "penalty"), ({"l1": 0.1}, "penalty"), ({"class_weight": "balanced"}, "weights")],
)
def test_false_figures_are_refused(options, reason):
    X, y = make()
    model = LogisticRegression().fit(X, y).set_params(**options).fit(X, y)
    for method in model.summary, lambda: model.predict_interval(X):
        with pytest.raises(ValueError, match=reason):
            method()


def test_a_level_given_in_percent_is_refused():
    with pytest.raises(ValueError, match="between 0 and 1"):
        LogisticRegression().fit(*make()).summary(95)


@pytest.mark.parametrize("model", [LogisticRegression(), LinearRegression()], ids=repr)
@pytest.mark.parametrize("scale", [1 / 150, 1, 1750])
def test_weights_that_are_not_counts_give_no_standard_errors(model, scale):
    X, y = make()
    weights = scale * np.random.default_rng(0).uniform(0.5, 1.5, len(y))
    with pytest.raises(ValueError, match="counts of identical rows.* row 0"):
        model.fit(X, y, weights).summary()
    counts = 1 + np.arange(len(y)) % 7
    rounded = model.fit(X, y, counts / 49 * 49).summary()  # as from a share times its trials
    np.testing.assert_allclose(rounded, model.fit(X.repeat(counts, 0), y.repeat(counts)).summary())


@pytest.mark.parametrize("K, corner", [(2, "'low' against 'high'"), (3, "each against 'high'")])
def test_the_table_says_whose_odds_they_are(K, corner):
    X, y = make(K=K)
    table = LogisticRegression().fit(X, np.array(["low", "high", "middle"])[y]).summary()
    assert corner in str(table) and corner in table.round(2).to_html()


@pytest.mark.parametrize("K", [2, 3])
def test_dependent_columns_are_named_among_too_many_for_a_hessian(K):
    rng, n, levels = np.random.default_rng(0), 12_600, 2100
    y, Z = np.arange(n) % K, rng.normal(size=(n, 3)) * [1, 1e4, 1e-3]
    one_hot = sparse.csr_array((np.ones(n), (np.arange(n), np.arange(n) // 6)))
    for parts, named in [
        ([Z, Z[:, [0]] - 1e3 * Z[:, [2]], one_hot[:, 1:]], r"columns ('x[023]',? ){3}\("),
        ([Z, np.full((n, 1), 7.0), one_hot[:, 1:]], r"column 'x3' \("),
        ([Z, one_hot], f"and {levels - 12:,} more"),
    ]:
        with pytest.warns(CollinearityWarning, match=named):
            LogisticRegression().fit(sparse.hstack(parts), y)
    with warnings.catch_warnings(action="error"):
        assert LogisticRegression().fit(sparse.hstack([Z, one_hot[:, 1:]]), y).converged_
