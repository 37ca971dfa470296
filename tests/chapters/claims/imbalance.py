import numpy as np
from sklearn import metrics as sk

from logreg_lib import metrics

from claiming import after_cell


@after_cell("978432e0")
def the_base_rate(y, train):
    """About one flight in forty"""
    assert round(1 / y[train].mean(), -1) == 40


@after_cell("0f462bba")
def accurate_and_useless(X, p, y_valid):
    """seven standardised measurements
    right 98 times in 100
    not once given a probability as high as one half
    """
    assert X.shape[1] == 7 + 9 + 2 and p.max() < 0.5 and round(np.mean(y_valid == 0), 2) == 0.98


@after_cell("31a93282")
def scikit_learn_agrees(each_ours, each_theirs, y_valid, flagged):
    """scikit-learn has the same functions"""
    for ours, theirs in zip(each_ours, each_theirs):
        assert np.isclose(ours(y_valid, flagged), theirs(y_valid, flagged))


@after_cell("31a93282")
def at_one_in_twenty(y_valid, flagged):
    """catches about half of them. Yet only one flag in nine is then right"""
    assert round(metrics.recall(y_valid, flagged), 1) == 0.5
    assert round(1 / metrics.precision(y_valid, flagged)) == 9


@after_cell("edb4cf91")
def the_areas(y_valid, p, auc, ap):
    """We check both areas against the library and scikit-learn
    has earned 0.81 and 0.11
    about five times that
    """
    areas = [metrics.roc_auc(y_valid, p), sk.roc_auc_score(y_valid, p)]
    assert np.allclose(areas, auc, atol=1e-4)
    areas = [metrics.average_precision(y_valid, p), sk.average_precision_score(y_valid, p)]
    assert np.allclose(areas, ap, atol=1e-3)  # our three lines took no care over ties
    assert (round(auc, 2), round(ap, 2), round(ap / y_valid.mean())) == (0.81, 0.11, 5)


@after_cell("00e5a869")
def the_cheapest_threshold(cheapest, bill, y_valid, flagged, cost):
    """The search lands beside the formula"""
    assert 0.04 < cheapest < 0.05 and bill(y_valid, flagged) < 1.05 * cost


@after_cell("5a35488d")
def weights_leave_the_ranking(weights, y_valid, weighted_scores, auc):
    """It gets no better"""
    assert all(abs(metrics.roc_auc(y_valid, weighted_scores(m)) - auc) < 0.005 for m in weights)


@after_cell("d3b3255d")
def three_cures(each_name, each_before, each_after, y_valid):
    r"""a third of all flights will be cancelled
    Subtracting $\log m$ repairs them
    """
    for name, before, after in zip(each_name, each_before, each_after):
        assert name == "as it comes" or (
            0.3 < before < 0.36 and abs(after - y_valid.mean()) < 0.003
        )


@after_cell("e2958326")
def scikit_learn_agrees_on_weights(theirs, rivals):
    """takes the same argument, and gives the same model"""
    assert np.allclose(theirs.coef_, rivals["balanced weights"].coef_, atol=0.01)


@after_cell("3215d880")
def one_snowstorm(daily, y, train, worst):
    """two days out of 181, accounts for a seventh of the cancellations"""
    assert len(daily) == 181 and round(y[train].sum() / worst["cancelled"].sum()) == 7


@after_cell("574a8ebd")
def the_interval(by_day, by_flight):
    """anything from a slight loss to a saving of £2"""
    assert -0.15 < by_day.low < 0 and round(by_day.high) == 2 and by_flight.low > 0.4


@after_cell("574a8ebd")
def single_flights_mislead(by_day, by_flight):
    """an interval less than half as wide"""
    assert by_day.high - by_day.low > 2 * (by_flight.high - by_flight.low)


@after_cell("574a8ebd")
def the_saving(by_day, bill, y, test):
    """about 90p a flight, over a quarter of the bill"""
    assert round(by_day.estimate, 1) == 0.9 and by_day.estimate > bill(y[test], False) / 4
