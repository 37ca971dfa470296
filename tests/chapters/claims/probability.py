import numpy as np
from matplotlib.figure import Figure

from logreg_lib import exercises, logit, sigmoid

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
    """To turn a score into a probability, set the log-odds equal to $z$, and solve for $p$"""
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


@after_cell("e7a3c519")
def four_degrees_at_a_time(one_flight):
    r"""four degrees, which is worth exactly 1 on the score
    At 66 °F the score is 0, the odds are 1, and the probability is one half
    multiplies the odds by $e \approx 2.72$
    The probability goes to 0.73, then 0.88, then 0.95
    """
    lines = [one_flight(Figure().add_subplot(), degrees) for degrees in (66, 62, 58, 54)]
    assert [line.partition(" are ")[2] for line in lines] == [
        "1.00, and p = 0.50.",
        "2.72, and p = 0.73.",
        "7.39, and p = 0.88.",
        "20.09, and p = 0.95.",
    ]


@after_cell("a59b087a")
def the_bins(mass, gentoo, centres, shares):
    """from 4.0 to 4.25 kg, 5 of the 28 birds are Gentoos, which is a share of 0.18
    only the five mixed bins
    Each 250 g adds about 1.5 to the log-odds
    """
    inside = gentoo[(mass >= 4) & (mass < 4.25)]
    assert (inside.sum(), len(inside), round(inside.mean(), 2)) == (5, 28, 0.18)
    mixed = (shares > 0) & (shares < 1)
    assert mixed.sum() == 5
    assert round(np.polyfit(centres[mixed], logit(shares[mixed]), 1)[0] / 4, 1) == 1.5


@after_cell("97238872")
def a_degree_at_two_probabilities(w):
    """from 0.5 to 0.56, and the second from 0.02 to 0.026"""
    assert [float(f"{sigmoid(logit(p) - w):.2g}") for p in (0.5, 0.02)] == [0.56, 0.026]


@after_cell("6da42296")
def fitting_by_bins(flipper, gentoo, temperature, damaged):
    """207.5 ± 0.6
    within a millimetre of each other, and the weights between 0.46 and 0.50
    Start the 5 mm bins at 168 in place of 170, and the weight jumps to 0.62
    the four flights colder than 65 °F
    All four were damaged
    """
    fit = exercises.get("fit_by_bins").key.solution
    w, b = np.transpose([fit(flipper, gentoo, np.arange(170, 240, k)) for k in (2, 3, 4, 5)])
    assert np.abs(-b / w - 207.5).max() < 0.5
    assert (w.min().round(2), w.max().round(2)) == (0.46, 0.5)
    assert round(fit(flipper, gentoo, np.arange(168, 240, 5))[0], 2) == 0.62
    assert damaged[temperature < 65].tolist() == [1] * 4
