"""The metrics against scikit-learn, SciPy and brute force."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve

from logreg_lib import metrics as m

ON_DECISIONS = {
    m.confusion_matrix: sk.confusion_matrix,
    m.accuracy: sk.accuracy_score,
    m.precision: sk.precision_score,
    m.recall: sk.recall_score,
    m.f1: sk.f1_score,
}
ON_PROBABILITIES = {
    m.roc_auc: sk.roc_auc_score,
    m.roc_curve: partial(sk.roc_curve, drop_intermediate=False),
    m.average_precision: sk.average_precision_score,
    m.log_loss: sk.log_loss,
    m.brier_score: sk.brier_score_loss,
}
ALL = [
    *ON_DECISIONS,
    *ON_PROBABILITIES,
    m.pr_curve,
    m.cost_curve,
    m.cheapest_threshold,
    m.reliability_bins,
    m.expected_calibration_error,
    partial(m.expected_calibration_error, strategy="quantile"),
]


def sample(seed, metric=None, n=200):
    """Labels, forecasts with many ties (or decisions), and whole weights of which some are 0."""
    rng = np.random.default_rng(seed)
    p = rng.choice(rng.uniform(0.01, 0.99, 40), n)
    y = (rng.random(n) < p**2).astype(int)
    return y, (p > 0.6) if metric in ON_DECISIONS else p, rng.integers(0, 4, n)


@pytest.mark.parametrize(("ours", "theirs"), (ON_DECISIONS | ON_PROBABILITIES).items())
def test_agrees_with_scikit_learn(ours, theirs):
    for seed in range(5):
        y, p, w = sample(seed, ours)
        assert_allclose(ours(y, p), theirs(y, p))
        assert_allclose(ours(y, p, sample_weight=w / 7), theirs(y, p, sample_weight=w / 7))


@pytest.mark.parametrize("metric", ALL)
def test_a_weight_is_so_many_copies(metric):
    y, p, w = sample(0, metric)
    assert_allclose(metric(y, p, sample_weight=w), metric(y.repeat(w), p.repeat(w)))


@pytest.mark.parametrize("scale", [1e-200, 0.1, 1e200])
@pytest.mark.parametrize("metric", [f for f in ALL if f is not m.confusion_matrix])
def test_the_scale_of_the_weights_does_not_matter(metric, scale):
    y, p, w = sample(1, metric)
    scaled, plain = metric(y, p, sample_weight=w * scale), metric(y, p, sample_weight=w)
    if metric is m.reliability_bins:
        scaled = scaled._replace(rows=scaled.rows / scale)
    assert_allclose(scaled, plain)


def test_pr_curve_is_scikit_learns_without_its_made_up_point():
    y, p, _ = sample(0)
    precision, recall, thresholds = sk.precision_recall_curve(y, p)
    assert_allclose(m.pr_curve(y, p), [precision[-2::-1], recall[-2::-1], thresholds[::-1]])


def test_auc_counts_pairs_and_a_tie_as_half():
    y, p, _ = sample(2)
    pairs = np.sign(p[y == 1, None] - p[y == 0]) / 2 + 0.5
    assert m.roc_auc(y, p) == pytest.approx(pairs.mean())
    assert m.roc_auc(y, np.ones(len(y))) == 0.5


@pytest.mark.parametrize("fn_cost", [0.01, 1, 7])
def test_no_threshold_is_cheaper_than_the_cheapest(fn_cost):
    y, p, _ = sample(3)

    def cost(t):
        return np.mean((p >= t) * (1 - y) + fn_cost * (p < t) * y)

    costs, thresholds = m.cost_curve(y, p, fn_cost=fn_cost)
    assert_allclose(costs, [cost(t) for t in thresholds])
    best = m.cheapest_threshold(y, p, fn_cost=fn_cost)
    assert cost(best) == pytest.approx(min(map(cost, [*p, 2])))


def test_flagging_nothing_can_be_cheapest():
    assert m.cheapest_threshold([1, 0, 0], [0.1, 0.5, 0.9]) == np.inf


@pytest.mark.parametrize("strategy", ["uniform", "quantile"])
def test_reliability_bins_agree_with_scikit_learn(strategy):
    rng = np.random.default_rng(0)
    p = rng.beta(1, 9, 500)  # leaves the top uniform bins empty
    y = rng.random(500) < p
    observed, predicted = calibration_curve(y, p, n_bins=10, strategy=strategy)
    bins = m.reliability_bins(y, p, strategy=strategy)
    assert_allclose(bins[:2], [predicted, observed])
    assert bins.rows.sum() == 500


def test_ece_keeps_forecasts_of_exactly_zero_and_one():
    assert m.expected_calibration_error([1, 0, 1, 1], [0, 0, 0, 1]) == pytest.approx(0.5)
    assert m.expected_calibration_error([0, 1], [0.2, 0.2], strategy="quantile") == 0.3


@pytest.mark.parametrize("K", [2, 4])
def test_a_table_of_probabilities(K):
    rng = np.random.default_rng(K)
    P, y, w = rng.dirichlet(np.ones(K), 100), rng.integers(K, size=100), rng.random(100)
    for metric in (m.log_loss, m.brier_score):
        expected = ON_PROBABILITIES[metric](y, P, sample_weight=w)
        assert metric(y, P, sample_weight=w) == pytest.approx(expected)
    event = (y, P[:, 1]) if K == 2 else (P.argmax(axis=1) == y, P.max(axis=1))
    assert_allclose(m.reliability_bins(y, P), m.reliability_bins(*event))


def test_log_loss_is_not_clipped():
    assert m.log_loss([1, 0], [0, 0]) == np.inf
    assert m.log_loss([1, 0], [0, 0], sample_weight=[0, 1]) == 0
    assert m.log_loss([0], [[1e-300, 1]]) == pytest.approx(300 * np.log(10))


def test_confusion_matrix_takes_any_labels_in_any_order():
    y, predicted = np.random.default_rng(0).choice(["a", "bb", "c"], (2, 50))
    for order in (None, ["c", "unused", "a", "bb"]):
        ours = m.confusion_matrix(pd.Series(y), predicted, labels=order)
        assert_array_equal(ours, sk.confusion_matrix(y, predicted, labels=order))
    assert_array_equal(m.confusion_matrix([True], [1.0]), [[0, 0], [0, 1]])


def test_a_share_of_nothing_is_nan():
    assert np.isnan([m.precision([0, 1], [0, 0]), m.recall([0], [1]), m.f1([0], [0])]).all()
    assert m.f1([0, 1], [0, 0]) == 0


@pytest.mark.parametrize("metric", ALL)
@pytest.mark.parametrize(
    ("y", "p", "w", "message"),
    [
        ([0, 1], [0, np.nan], None, "nan in row 1"),
        ([0, np.nan], [0, 1], None, "y holds nan in row 1"),
        (pd.Series([True, None], dtype="boolean"), [0, 1], None, "y holds <NA> in row 1"),
        ([0, 1], [0, np.inf], None, "inf in row 1"),
        ([0, 1], [0, 1, 1], None, "y has 2 rows but .* has 3"),
        ([0, 1], [[0], [1]], None, r"shape \(2, 1\)"),
        ([], [], None, "no rows"),
        (["no", "yes"], [0, 1], None, "'no'"),
        ([0, 1], [0, 1], [1, -1], "cannot be negative"),
        ([0, 1], [0, 1], [0, 0], "Every sample_weight is zero"),
        ([0, 1], [0, 1], [1], "sample_weight has 1"),
    ],
)
def test_every_metric_refuses_bad_input(metric, y, p, w, message):
    with pytest.raises(ValueError, match=message):
        metric(y, p, sample_weight=w)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: m.roc_auc([1, 1], [0.2, 0.3]), "both classes"),
        (lambda: m.pr_curve([0, 1], [0.2, 0.3], sample_weight=[1, 0]), "both classes"),
        (lambda: m.roc_auc([1, 2], [0.2, 0.3]), "0 or 1"),
        (lambda: m.brier_score([0, 1], [0.5, 1.5]), r"1.5 in row 1.*\[0, 1\]"),
        (lambda: m.log_loss([0], [[0.5, 0.4]]), "add up to 1"),
        (lambda: m.log_loss([2], [[0.5, 0.5]]), "column numbers"),
        (lambda: m.accuracy([0, 1], [0.2, 0.9]), "apply a threshold"),
        (lambda: m.accuracy(pd.Series(["a", None]), ["a", "b"]), "row 1.*no gaps"),
        (lambda: m.confusion_matrix([0, 2], [0, 1], labels=[0, 1]), "not among the labels"),
        (lambda: m.confusion_matrix([0], [0], labels=[0, 0]), "twice"),
        (lambda: m.cost_curve([0, 1], [0, 1], fn_cost=-1), "fn_cost is -1"),
        (lambda: m.reliability_bins([0], [0], 0), "bins must"),
        (lambda: m.reliability_bins([0], [0], strategy="equal"), "strategy must"),
        (lambda: m.bootstrap_interval(m.accuracy, [0], [0], level=95), "level"),
        (lambda: m.bootstrap_interval(m.accuracy, [0, 1], [0, 1], groups=[1, 1]), "one group"),
    ],
)
def test_errors_name_the_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_bootstrap_agrees_with_scipy():
    y, p, _ = sample(0)
    options = {"paired": True, "method": "percentile", "n_resamples": 2000, "random_state": 1}
    theirs = stats.bootstrap((y, p), m.roc_auc, **options)
    ours = m.bootstrap_interval(m.roc_auc, y, p, resamples=2000)
    assert ours.estimate == m.roc_auc(y, p)
    assert_allclose(ours[1:], theirs.confidence_interval, atol=0.015)


def test_copies_of_a_row_in_one_group_add_no_certainty():
    y, p, _ = sample(0, n=60)
    rows = np.arange(60).repeat(9)
    grouped = m.bootstrap_interval(m.brier_score, y[rows], p[rows], groups=rows, resamples=200)
    assert_allclose(grouped, m.bootstrap_interval(m.brier_score, y, p, resamples=200))


def test_bootstrap_survives_rare_classes_and_infinite_losses():
    y, p = np.arange(50) == 30, np.arange(50) / 50
    estimate, low, high = m.bootstrap_interval(m.roc_auc, y, p, resamples=200)
    assert 0.4 < low < estimate < high < 0.8
    assert m.bootstrap_interval(m.log_loss, ~y, p, resamples=200).high == np.inf
    assert np.isnan(m.bootstrap_interval(m.precision, y, p > 1)).all()


def test_bootstrap_refuses_when_most_resamples_are_undefined():
    def needs_every_row(y):
        return 1.0 if len(set(y)) == 5 else np.nan

    with pytest.raises(m.MissingClassError, match="too few rows"):
        m.bootstrap_interval(needs_every_row, np.arange(5))
