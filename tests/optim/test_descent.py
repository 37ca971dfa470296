import numpy as np
import pytest
import statsmodels.api as sm

from logreg_lib import Linear, Objective, binary_cross_entropy, minimize, squared_error
from logreg_lib.optim import GradientDescent, LineSearchDescent, SmallGradient, inverse_decay

rng = np.random.default_rng(0)
X = rng.normal(size=(200, 2))
y = (X @ [1, -2] + rng.logistic(size=200) > 0.5).astype(int)
J = Objective(Linear(2), binary_cross_entropy, X, y)


@pytest.mark.parametrize(
    "optimiser",
    [GradientDescent(2.0), GradientDescent(inverse_decay(8.0, 0.01)), LineSearchDescent(1e4)],
)
def test_it_reaches_the_maximum_likelihood(optimiser):
    result = minimize(J, np.zeros(3), optimiser, stop=[SmallGradient(1e-7)])
    assert result.converged
    expected = sm.Logit(y, np.c_[X, np.ones(200)]).fit(disp=0).params
    np.testing.assert_allclose(result.params, expected, atol=1e-5)


def test_running_out_of_steps_is_not_convergence():
    start = np.ones(3)
    result = minimize(J, start, GradientDescent(0.1), steps=2, keep_path=True)
    assert (result.steps, result.converged, result.path.shape) == (2, False, (3, 3))
    np.testing.assert_allclose(result.path[1], start - 0.1 * J.at(start).gradient)
    assert start.tolist() == [1, 1, 1]


def test_line_search_never_goes_uphill():
    values = minimize(J, [30, 30, 30], LineSearchDescent(1e6), steps=40).values
    assert (np.diff(values) <= 0).all() and values[-1] < values[0] / 10


@pytest.mark.filterwarnings("error")
def test_an_explosion_ends_the_run_and_is_named():
    result = minimize(Objective(Linear(2), squared_error, X, y), np.zeros(3), GradientDescent(50))
    assert "not finite" in result.reason and not result.converged
