import numpy as np

from logreg_lib import datasets

from claiming import after_cell


@after_cell("978432e0")
def two_birds_are_left_out(penguins):
    """measured 344 penguins of three species. Two of the birds have no measurements"""
    assert (len(datasets.penguins()), len(penguins)) == (344, 342)


@after_cell("ab6722a5")
def the_best_line_on_the_sliders(weights, biases, loss):
    """you can reach $J = 0.078$, at $w = 0.5$ and $b = 4.2$"""
    best = min((loss(w, b), w, b) for w in weights.values for b in biases.values)
    assert (round(best[0], 3), *best[1:]) == (0.078, 0.5, 4.2)


@after_cell("ab6722a5")
def the_slope_alone(weights, loss, biases):
    """Fixing the slope gets you less than half of the way"""
    best = min((loss(w, b), w, b) for w in weights.values for b in biases.values)
    assert 0.3 < (loss(0.1, 4.8) - loss(0.5, 4.8)) / (loss(0.1, 4.8) - best[0]) < 0.5


@after_cell("0a2b12fa")
def the_answer(mass, miss):
    """the bird weighs about 4.9 kg, and the line typically misses by 0.4 kg"""
    assert (round(mass, 1), round(miss, 1)) == (4.9, 0.4)


@after_cell("467e557e")
def the_library_agrees(start, derived, bottom):
    """The first slope is the one that we derived and measured
    at the bottom the gradient is zero
    """
    assert np.isclose(start.gradient[0], derived) and np.allclose(bottom.gradient, 0)
