import numpy as np
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss

from logreg_lib import logit, metrics

from claiming import after_cell


@after_cell("9b872956")
def two_promises(each_share):
    """by a margin that luck could explain
    out by a factor of more than ten
    """
    shares = each_share
    assert shares[0].low < 0.1 < shares[0].estimate and shares[1].estimate < 0.01


@after_cell("79553382")
def the_libraries_agree(y_valid, p, observed, predicted):
    """The library and scikit-learn call these quantile bins"""
    ours = metrics.reliability_bins(y_valid, p, bins=10, strategy="quantile")
    theirs = calibration_curve(y_valid, p, n_bins=10, strategy="quantile")
    assert np.allclose(theirs, [observed, predicted])
    assert np.allclose(ours[:2], [predicted, observed], atol=2e-3)  # edge rows may change bins


@after_cell("df210972")
def more_bins(y_valid, p):
    """it rises more than tenfold"""
    errors = [
        metrics.expected_calibration_error(y_valid, p, k, strategy="quantile") for k in (1, 100)
    ]
    assert errors[1] > 10 * errors[0]


@after_cell("d6c62005")
def within_luck(low, ece, y_valid, p, high, observed, predicted):
    """just within the range that holds 95% of perfect ones
    about three times as often as forecast
    """
    assert low < ece(y_valid, p) < high and round(observed[:2].sum() / predicted[:2].sum()) == 3


@after_cell("017bfbf4")
def the_identity(brier, uncertainty, miscalibration, resolution, y_valid, predicted, bins):
    """To check the identity"""
    assert np.isclose(brier, uncertainty + miscalibration - resolution)
    assert np.isclose(brier, brier_score_loss(y_valid, predicted[bins]))


@after_cell("017bfbf4")
def the_brier_score(brier, resolution, uncertainty):
    """A Brier score of 0.02
    removes about 4% of the uncertainty
    """
    assert round(brier, 2) == 0.02 and round(resolution / uncertainty, 2) == 0.04


@after_cell("123b7c8e")
def rain_alone(by_rain, y, train, bands):
    """The totals agree
    Wet hours have more than twice the cancellations that the model expects
    """
    assert abs(by_rain.sum() - y[train].sum()) < 0.5
    assert y[train][bands == 1].sum() > 2 * by_rain[bands == 1].sum()


@after_cell("2cd60a48")
def training_rows_see_nothing(slope_and_intercept, scores, train):
    """the best answer is exactly $a = 1$ and $c = 0$"""
    assert np.allclose(slope_and_intercept(scores["plain"], train), [1, 0], atol=5e-3)


@after_cell("d4f5f597")
def platts_precaution(each_a, each_name, slope_and_intercept, scores, valid):
    """With this many rows the difference is slight"""
    for a, name in zip(each_a, each_name):
        assert np.isclose(a, slope_and_intercept(scores[name], valid)[0], rtol=0.02)


@after_cell("d4f5f597")
def the_diagnoses(repairs, y, train):
    r"""its intercept of −3.6 takes away the $\log m$
    shrinking to about a third of their size
    """
    assert abs(repairs["weighted"].intercept - logit(y[train].mean())) < 0.1
    assert round(repairs["weighted"].intercept, 1) == -3.6
    assert round(repairs["overfitted"].slope, 1) == 0.3


@after_cell("6137d198")
def scikit_learn_agrees(theirs, X, valid, ours):
    """In scikit-learn the method is called `"sigmoid"`"""
    assert np.allclose(theirs.predict_proba(X[valid])[:, 1], ours, atol=1e-3)


@after_cell("ee8cd447")
def the_lowest_ece(scores, ece, y, test, repairs):
    """the ECE is lowest for the overfitted model"""
    assert (
        min(scores, key=lambda name: ece(y[test], repairs[name](scores[name][test])))
        == "overfitted"
    )


@after_cell("da331cd9")
def the_repairs_hold(each_before, each_name, each_after):
    """Two of the models were worse than having no model
    all four beat the baseline
    """
    for before, name, after in zip(each_before, each_name, each_after):
        assert (before < 0) == (name in ("weighted", "overfitted")) and after.low > 0


@after_cell("da331cd9")
def no_new_resolution(each_name, each_after):
    """only about half as well as the plain one"""
    after = dict(zip(each_name, each_after))
    assert 0.4 < after["overfitted"].estimate / after["plain"].estimate < 0.6


@after_cell("43306dbe")
def the_autumn(excess, p_test, y, test):
    """nearly half as high again as they should have been. The interval only just excludes zero"""
    assert 0 < excess.low < 0.2 and 1.4 < p_test.mean() / y[test].mean() < 1.5


@after_cell("befbd8b3")
def the_best_temperature(P, Y, Z, held_out, theirs, coded):
    """the derivative vanishes there, and that scikit-learn agrees"""
    assert abs(np.mean(np.sum((P - Y) * Z[held_out], axis=1))) < 1e-4
    assert np.allclose(theirs.predict_proba(coded[held_out]), P, atol=1e-3)


@after_cell("9dbca13c")
def softening(each_excess):
    """One number has closed most of the gap"""
    gaps = each_excess
    assert gaps[0].low > 0.1 and abs(gaps[1].estimate) < 0.04
