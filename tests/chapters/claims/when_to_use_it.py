import numpy as np

from logreg_lib import metrics

from claiming import after_cell


@after_cell("812fd668")
def a_poor_line(held_out, logistic, bill, male):
    """it does little better than a coin"""
    straight = held_out(logistic(), bill)
    assert np.mean((straight > 0.5) == male) < 0.62


@after_cell("f104bad4")
def the_residuals_swing(by_range):
    """too low at around 40 mm, and much too high at around 46 mm"""
    assert by_range.iloc[1:3].min() < -0.15 and by_range.iloc[3] > 0.25


@after_cell("3fe218d4")
def the_cubic_helps(losses):
    """A parabola turns only once and is no help. The cubic finds the dip"""
    assert losses[1][1] - losses[2][1] < 0.01 and losses[2][1] - losses[3][1] > 0.05


@after_cell("3fe218d4")
def high_powers_do_not(losses):
    """sometimes worse than the straight line's"""
    assert max(losses[degree][1] for degree in range(4, 10)) > losses[1][1]


@after_cell("87ec1ece")
def the_species_helps_more(held_out, logistic, with_species, train, male, losses):
    """a straight line beats every one of our curves"""
    informed = held_out(logistic(), with_species(train))
    assert metrics.log_loss(male, informed) < min(loss for _, loss in losses.values()) - 0.05


@after_cell("5decadcf")
def against_the_trees(held_out, trees, bill, logistic, train, sizes, male, straight):
    """beat our straight line. Given all four measurements, the two models are close"""
    boosted = held_out(trees, bill)
    all_straight, all_trees = held_out(logistic(), train[sizes]), held_out(trees, train[sizes])
    assert metrics.log_loss(male, boosted) < metrics.log_loss(male, straight) - 0.03
    assert abs(metrics.log_loss(male, all_straight) - metrics.log_loss(male, all_trees)) < 0.06


@after_cell("c938bfd9")
def a_tie_on_the_test_rows(gap, lead, truth, ours, baseline):
    """Both are far ahead of the baseline. The interval for our lead includes zero"""
    assert gap.low < 0 < gap.high and lead(truth, ours, baseline) > 0.3


@after_cell("77bcbe45")
def flipped_labels(X_clean, y_clean, noisy_fit):
    """loses less than half a point of accuracy
    shrink to under a third of their size
    Noise that favours one class is worse
    """
    clean, even, uneven = (noisy_fit(*how)[1] for how in [(0, False), (0.3, False), (0.3, True)])
    assert clean.score(X_clean, y_clean) - even.score(X_clean, y_clean) < 0.005
    assert clean.score(X_clean, y_clean) - uneven.score(X_clean, y_clean) > 0.03
    assert even.coef_[0, 0] < clean.coef_[0, 0] / 3


@after_cell("fb7e5563")
def a_rare_class(each_called):
    """the model hardly ever names the rare class"""
    called = each_called
    assert called[1] < called[0] / 5


@after_cell("b0057854")
def weak_margins(each_name, each_kept):
    """keeps most of its lead over a coin
    loses much of that
    """
    kept = dict(zip(each_name, each_kept))
    assert kept["strong margins"] > 0.85 and kept["weak margins"] < 0.65


@after_cell("1fa3dd14")
def san_york(answer):
    """together they name a city that never occurs"""
    assert answer == "San York"


@after_cell("45351daa")
def a_chain(whole):
    """The impossible cities have gone"""
    assert (whole["New York"], whole["San York"]) == (0.4, 0)
