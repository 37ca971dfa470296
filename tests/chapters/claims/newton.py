import numpy as np

from logreg_lib import sigmoid
from logreg_lib.optim import solve
from logreg_lib.optim.lbfgs import two_loop

from claiming import after_cell


@after_cell("5bd58136")
def the_curvature(x, parabola, y):
    """So $J''$ is the mean of"""
    change = np.mean((sigmoid(1.001 * x) - sigmoid(0.999 * x)) * x)  # in the slope, at w = 1
    assert np.isclose(parabola(x, y, 1)[2], change / 0.002)


@after_cell("86af9f38")
def every_jump_falls_short(visited, parabola, x, y):
    """It falls short
    After a few jumps there is nothing left to do
    """
    assert np.all(np.diff(visited) > 0) and abs(parabola(x, y, visited[-1])[1]) < 1e-8


@after_cell("a3998deb")
def the_hessian(H, nudged, J, theta):
    """we nudge each slope, at random parameters, and also ask the library"""
    assert np.allclose(H, nudged) and np.allclose(H, J.at(theta).hessian)


@after_cell("561d19c4")
def right_angles(angles, heading, bottom):
    """at 36 and 126 degrees"""
    by_angle = {angle: heading(angle) @ bottom.hessian @ heading(angle) for angle in angles.values}
    assert (max(by_angle, key=by_angle.get), min(by_angle, key=by_angle.get)) == (36, 126)


@after_cell("8d9d3f82")
def eigenvalues_are_curvatures(bottom, heading):
    """is the curvature along its eigenvector"""
    extremes = np.linalg.eigvalsh(bottom.hessian[:2, :2])
    by_angle = {angle: heading(angle) @ bottom.hessian @ heading(angle) for angle in (36, 126)}
    assert np.allclose(extremes, [by_angle[126], by_angle[36]], rtol=0.01)


@after_cell("8d9d3f82")
def no_saddles(bottom):
    """Our own loss has no saddles"""
    assert np.all(np.linalg.eigvalsh(bottom.hessian) > 0)


@after_cell("db9f41d8")
def newton_arrives(points, bottom, errors):
    """Seven steps, with nothing to tune"""
    assert np.allclose(points[-1].params, bottom.params, atol=1e-4) and errors[8] < 1e-11


@after_cell("db9f41d8")
def quadratic_convergence(errors):
    """each step *squares* the error, apart from a constant"""
    assert np.isclose(errors[7] / errors[6] ** 2, errors[6] / errors[5] ** 2, rtol=0.1)


@after_cell("1c90ec69")
def units_change_nothing(each_gap, each_t, bottom, points):
    """The losses are the same as before, step for step"""
    for gap, t in zip(each_gap, each_t):
        assert np.isclose(bottom.value + gap, points[t].value)


@after_cell("1c90ec69")
def the_decrement(promised, gap):
    """near the bottom the promise is accurate"""
    assert np.isclose(promised, gap, rtol=0.05)


@after_cell("f40fdb30")
def least_squares_takes_newtons_steps(each_line, points):
    """Each step fits a linear regression to the targets"""
    for t, line in enumerate(each_line, 1):
        assert np.allclose(np.append(line.coef_, line.intercept_), points[t].params)


@after_cell("ca299d4f")
def the_start_that_diverges(three_steps):
    """From 2.5 it goes to $-3.55$, then $13.85$, then about $-515{,}300$"""
    assert np.allclose(three_steps(2.5, False), [2.5, -3.55, 13.85, -515_300], rtol=0.001)


@after_cell("ca299d4f")
def where_it_begins_to_fail(three_steps):
    """From 2 it converges
    lands a little higher than the last
    """
    assert abs(three_steps(2, False)[-1]) < 0.1 and abs(three_steps(2.25, False)[-1]) > 2.25


@after_cell("ca299d4f")
def damping(three_steps):
    """hands the step to chapter 7's line search"""
    assert abs(three_steps(2.5, True)[-1]) < 0.001


@after_cell("d60ffe92")
def the_estimate_gives_back_the_step(change, pairs, step):
    """the estimate must turn the latest"""
    assert np.allclose(two_loop(change, pairs, guess=np.copy), step)


@after_cell("a546b559")
def newton_always_wins(races):
    """Newton's method is done within a dozen steps every time"""
    assert all(gaps[2, 12] < 1e-10 for gaps in races.values())


@after_cell("a546b559")
def lbfgs_needs_standard_features(races):
    """L-BFGS needs a few times as many
    On raw features it stalls
    """
    assert races["thirty, standardised"][1, -1] < 1e-8 and races["thirty, raw"][1, -1] > 0.01


@after_cell("9aab7918")
def better_starts(starts, tall):
    """a fit to an eighth of them is cheap and far better"""
    assert np.all(np.diff([tall.at(start).value for start in starts.values()]) < 0)


@after_cell("c88948da")
def the_sketch(each_name, each_gap):
    """a gap above $10^{-4}$, and the sketch one below $10^{-9}$"""
    for name, gap in zip(each_name, each_gap):
        assert gap < 1e-9 if name == "sketch" else gap > 1e-4


@after_cell("43015544")
def the_working_set(theta, objective, whole, l1, working):
    """Most of the columns were never fitted, and the answer is that of the full problem"""
    assert np.allclose(theta, solve(objective(whole.X, l1=l1)).params, atol=1e-3)
    assert working.sum() < 15


@after_cell("b3444145")
def a_flat_direction(values, doubled, bottom):
    """The Hessian has an eigenvalue of zero
    takes Newton's step in the others
    """
    assert abs(values[0]) < 1e-12 and np.isclose(solve(doubled).value, bottom.value)


@after_cell("1ee4ae31")
def the_bowl(both, alone):
    """The bowl stands in for the lost rows almost perfectly"""
    assert both < alone / 10


@after_cell("c96533e9")
def scikit_learn_agrees(ours, theirs):
    """beside scikit-learn's Newton solver"""
    assert np.allclose(ours.coef_, theirs.coef_, atol=1e-3)
