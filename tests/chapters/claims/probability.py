import numpy as np

from logreg_lib import logit, sigmoid

from claiming import after_cell


@after_cell("978432e0")
def the_flights(damaged, temperature):
    """23 earlier flights
    the seven damaged flights
    The coldest earlier launch was at 53 °F
    """
    assert (len(damaged), damaged.sum(), temperature.min()) == (23, 7, 53)


@after_cell("978432e0")
def cold_flights_were_damaged(damaged, temperature):
    """every flight colder than 65 °F came back damaged
    spread from 53 °F to 75 °F
    """
    assert damaged[temperature < 65].all() and temperature[damaged == 1].max() == 75


@after_cell("978432e0")
def impossible_probabilities(line):
    """a probability of 1.75, and the warmest flight a probability of −0.12"""
    assert np.polyval(line, [31, 81]).round(2).tolist() == [1.75, -0.12]


@after_cell("f60e10b0")
def giants_drag_the_line(gentoo, line_with_giants):
    """climb from 9 to 123, which is every real Gentoo"""
    assert [line_with_giants(length)[2] for length in (220, 400)] == [9, gentoo.sum()] == [9, 123]


@after_cell("97238872")
def the_sigmoid_undoes_the_logit(z):
    """To turn a score into a probability, solve that equation for $p$"""
    assert np.isclose(logit(sigmoid(z)), z)  # the way back really is the way back


@after_cell("97238872")
def one_degree_colder(w):
    r"""multiplies* the odds by $e^{0.25} \approx 1.28$"""
    assert round(np.exp(-w), 2) == 1.28


@after_cell("5c0601d3")
def rounds_to_one():
    """at $z = 37$ the probability has rounded to exactly 1"""
    assert sigmoid(37) == 1 and sigmoid(-37) > 0


@after_cell("6da42296")
def a_perfect_boundary(X, gentoo):
    """With $w_1 = 1$ and $w_2 = -7.5$, every bird is on the right side"""
    assert np.array_equal(X @ [1, -7.5] > 0, gentoo)
