import numpy as np

from claiming import after_cell


@after_cell("0f8ec9c0")
def the_correlation(X):
    """is 0.97, where unrelated features would have 0"""
    assert round(np.corrcoef(X.T)[0, 1], 2) == 0.97


@after_cell("3547945e")
def gradient_descent_arrives(runs, arrival, bottom):
    """Now it takes 214, and raising the rate helps only until the run stops arriving"""
    assert [arrival(run, bottom) for run in runs.values()] == [714, 214, 68, "never"]


@after_cell("9a711014")
def the_geometric_series(steady, flickering):
    """a steady gradient is multiplied by ten and a flickering one is roughly halved"""
    assert np.allclose([steady, abs(flickering)], [1 / (1 - 0.9), 1 / (1 + 0.9)])


@after_cell("3d336029")
def momentum_arrives(arrival, rolls, bottom):
    """arrives in 58 steps where it took 714
    it takes 658
    """
    assert [arrival(rolls[beta], bottom) for beta in (0, 0.9, 0.99)] == [714, 58, 658]


@after_cell("464a7d38")
def a_large_weight(bottom_units):
    """its weight has to be large, about 86"""
    assert round(bottom_units.params[1]) == 86


@after_cell("195e9baa")
def how_far_each_gets(each_name, each_reached, theta):
    """Gradient descent has covered 3 of the 86, momentum 10, and RMSprop 49"""
    reached = dict(zip(each_name, each_reached))
    assert np.isclose(theta[1], reached["RMSprop"], rtol=0.01)  # our loop agrees
    assert [round(w) for w in reached.values()] == [3, 10, 49]


@after_cell("132f9ebf")
def a_cold_start(taken):
    """more than six times the length we asked for"""
    assert 6 < max((1 - 0.9**taken) / np.sqrt(1 - 0.999**taken)) < 7


@after_cell("1c476a0b")
def adam_on_unequal_units(run, arrival, bottom_units):
    """the first step should move every parameter by
    Adam arrives in 85 steps
    """
    assert np.allclose(abs(run.path[1]), 3) and arrival(run, bottom_units) == 85


@after_cell("1c476a0b")
def scikit_learn_agrees(run, bottom_units):
    """the run should end where scikit-learn did"""
    assert np.allclose(run.params, bottom_units.params, atol=1e-3)


@after_cell("8714ec02")
def turning_the_valley(racers, each_before, each_after):
    """Gradient descent and momentum do not notice at all
    Adam's time falls from 270 steps to 46
    """
    times = dict(zip(racers, zip(each_before, each_after)))
    assert [times[n] for n in racers if n != "RMSprop"] == [(714, 714), (58, 58), (270, 46)]
    assert times["RMSprop"][1] < times["RMSprop"][0]


@after_cell("eca8c74a")
def a_fair_trial(each_gap):
    """All of them beat gradient descent, and momentum now does best
    all the gaps are small
    """
    gaps = each_gap
    assert np.argmax(gaps) == 0 and np.argmin(gaps) == 2 and max(gaps) < 0.002
