import numpy as np

from claiming import after_cell


@after_cell("ee23b6e4")
def the_right_feature(plain, by_hand):
    """no better than a coin. With the right feature the problem is easy"""
    assert np.log(2) - plain.value < 0.01 and by_hand.value < 0.1


@after_cell("ee607005")
def the_gradient(error):
    """gets every weight's slope from one run forward and one back"""
    assert error < 1e-7


@after_cell("310c251e")
def a_slow_start(run):
    """For the first 40 steps the loss hardly moves
    a straight boundary now does the job
    """
    assert run.values[40] > 0.67 and run.value < 0.1


@after_cell("678cb4b7")
def three_fences(wrong):
    """must leave an end open. Three make a triangle"""
    assert wrong(2) > 15 and wrong(3) <= 2


@after_cell("035a66ed")
def stuck_starts(stuck):
    """Thirteen of the twenty finish far above the best"""
    assert len(stuck) == 13


@after_cell("a3998deb")
def a_local_minimum(flat, curves_up, point):
    """This is a real local minimum"""
    assert flat and curves_up and point.value > 0.25


@after_cell("161c43c3")
def noise_and_width(freed, solved):
    """Noise hardly helps
    The wider network succeeded from every start
    """
    assert freed <= 3 and solved == 20


@after_cell("4a0fd8cc")
def learned_features(linear, on_pixels, X_test, y_test, second, third):
    """about ten fewer mistakes
    to within a digit or two, the network's own answers
    """
    first = linear.forward(on_pixels, X_test)[0].argmax(axis=1)
    assert 7 <= np.sum(first != y_test) - np.sum(second != y_test) <= 13
    assert np.sum(second != third) <= 2
