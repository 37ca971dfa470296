import numpy as np

from logreg_lib import softmax

from claiming import after_cell


@after_cell("b113418f")
def round_weights(mistakes, y):
    """15 mistakes in 342"""
    assert (mistakes, len(y)) == (15, 342)


@after_cell("11e71e5e")
def three_sigmoids(separate):
    """these add up to 1.5"""
    assert round(separate.sum(), 1) == 1.5


@after_cell("95eb70b7")
def our_bird(p):
    """a Gentoo with probability 0.55, an Adélie with 0.27 and a Chinstrap with 0.18"""
    assert p.round(2).tolist() == [0.27, 0.18, 0.55]


@after_cell("749290b6")
def the_largest_number():
    """lies between $e^{709}$ and $e^{710}$"""
    with np.errstate(over="ignore"):
        assert np.isfinite(np.exp(709)) and np.isinf(np.exp(710))


@after_cell("1e4cc71d")
def the_library_survives_shifts(z, p):
    """It agrees with `shares`, and survives the shifts"""
    assert all(np.allclose(softmax(z + shift), p) for shift in (0, 1000, -1000))


@after_cell("e9e3487b")
def temperature_changes_no_decision(temperatures, Z, y):
    """the same 15 birds are wrong at every temperature"""
    assert all(np.sum(softmax(Z / t).argmax(axis=1) != y) == 15 for t in temperatures.values)
