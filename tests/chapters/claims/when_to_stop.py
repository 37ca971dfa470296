import warnings

import numpy as np

from logreg_lib import LogisticRegression
from logreg_lib.optim import SmallLoss

from claiming import after_cell


@after_cell("121d256b")
def the_bottom(ours, theirs, bottom):
    """scikit-learn agrees with it
    The lowest loss is $J^* = 0.174$
    """
    assert np.allclose(ours.coef_, theirs.coef_, atol=1e-3) and round(bottom.value, 3) == 0.174


@after_cell("07bf065f")
def four_rules(each_gap, each_run, each_rule):
    """All four end near the bottom, but the rule on the loss never fired"""
    for gap, run, rule in zip(each_gap, each_run, each_rule):
        assert gap < 0.001 and (run.steps == 5000) == isinstance(rule, SmallLoss)


@after_cell("e476ab05")
def the_rule_on_change(firing_steps):
    """it is satisfied after a single step"""
    assert firing_steps(0.01, 0.01)["change below ε"][0] == 1


@after_cell("e476ab05")
def the_rule_on_the_gradient(descents, firing_steps):
    """it fires at about the same gap whatever the rate"""
    left_at = [descents[a][0][firing_steps(a, 0.001)["gradient below ε"][0]] for a in (1, 10)]
    assert np.ptp(left_at) < 1e-4


@after_cell("2836e281")
def the_gap_goes_as_the_square(each_gap):
    """a gap about a hundred times smaller"""
    gaps = each_gap
    assert np.allclose(np.divide(gaps[:-1], gaps[1:]), 100, rtol=0.2)


@after_cell("28922d67")
def units_fool_the_rule(run, bottom):
    """The run reports success with a large gap"""
    assert run.converged and run.value - bottom.value > 0.1


@after_cell("edf1e6c5")
def the_long_night(long):
    """the run says that it has converged
    some 20,000 steps
    """
    assert long.converged and round(long.steps, -3) == 20_000


@after_cell("3c516d48")
def patience_finds_the_bottom(patiences, stopped):
    """settles for step 9. With a patience of 10 or more
    finds step 44
    """
    assert [stopped(p).t for p in patiences.values] == [9] * 3 + [44] * 5


@after_cell("3c516d48")
def restoring_matters(curve, stopped):
    """more than twice the validation loss of the ones that it hands back"""
    assert curve[stopped(200).steps] > 2 * curve[44]


@after_cell("7dc13d9b")
def the_library_restores(early, long, curve):
    """restore it at the end"""
    assert np.array_equal(early.params, long.path[curve.argmin()]) and not early.converged


@after_cell("7dc13d9b")
def few_validation_rows(valid):
    """We have only 114 validation rows"""
    assert len(valid) == 114


@after_cell("45254959")
def the_weights_run_away(J_train, long, lengths):
    """By step 3,000 every training row is on the correct side
    more than double in length
    """
    assert np.array_equal(J_train.model.forward(long.path[3000], J_train.X)[0] > 0, J_train.y)
    assert lengths[-1] > 2 * lengths[3000]


@after_cell("0dbf2ada")
def doubling_helps(J_train, long):
    """twice those parameters are better"""
    assert J_train.at(2 * long.params).value < long.value / 2


@after_cell("96ccab65")
def the_tolerance_picks_the_weights(each_size):
    """It gives three different answers"""
    sizes = each_size
    assert sizes == sorted(sizes) and sizes[-1] > 2 * sizes[0]


@after_cell("26b2bc18")
def complete_separation(train, features):
    """This is **complete separation**"""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model = LogisticRegression().fit(train[features], train["malignant"])
    assert "separation" in str(caught[0].message) and not model.converged_


@after_cell("bb967c2b")
def hawaiian_airlines(flights):
    """Hawaiian Airlines has 35, and none was cancelled"""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model = LogisticRegression().fit(
            flights[["humidity_percent", "hawaiian"]], flights["cancelled"]
        )
    assert "separation" in str(caught[0].message) and not model.converged_
    assert flights.query("hawaiian == 1")["cancelled"].tolist() == [0] * 35


@after_cell("5ad8d561")
def the_test_result(each_name, each_loss, each_wrong, curve, lengths, usual):
    """makes twice as many mistakes as chapter 7's
    its loss is higher than that of the baseline
    It makes as many mistakes, its test loss is more than ten times its validation loss
    more than twice as long as chapter 7's
    """
    loss, wrong = dict(zip(each_name, each_loss)), dict(zip(each_name, each_wrong))
    assert sorted(loss, key=loss.get) == ["chapter 7", "stopped early", "baseline", "converged"]
    assert wrong["converged"] == wrong["stopped early"] == 2 * wrong["chapter 7"]
    assert loss["stopped early"] > 10 * curve[44]
    assert lengths[44] > 2 * np.linalg.norm(usual[:-1])
