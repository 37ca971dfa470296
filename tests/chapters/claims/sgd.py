import numpy as np
from sklearn import linear_model

from logreg_lib import LogisticRegression, minimize
from logreg_lib.exercises.records.ch08 import averaged_sgd
from logreg_lib.optim import GradientDescent, LineSearchDescent, Minibatches

from claiming import after_cell


@after_cell("978432e0")
def the_flights(features, n, y):
    """one flight in forty-four
    We have 40,000 flights
    all 32,000 rows
    """
    assert (len(features), n, round(1 / y.mean())) == (40_000, 32_000, 44)


@after_cell("3547945e")
def the_bottom(X, y, bottom):
    """finds it exactly"""
    exact = linear_model.LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10).fit(X, y)
    assert np.allclose(bottom.params, np.append(exact.coef_, exact.intercept_), atol=1e-6)


@after_cell("3547945e")
def descent_is_tuned(J, bottom, descent_gaps):
    """at a well-chosen rate"""
    for alpha in (3, 6, 8, 12, 15, 20):
        run = minimize(J, np.zeros(7), GradientDescent(alpha), steps=12)
        assert run.value - bottom.value > descent_gaps[12] / 2


@after_cell("d1f1a5c5")
def the_error_of_a_batch(each_measured, each_B, S, true_gradient):
    """A hundred times the work buys only ten times the accuracy
    A batch of 100 already has an error much smaller than the gradient
    """
    assert np.allclose(each_measured, S / np.sqrt(each_B), rtol=0.1)
    assert each_measured[2] < np.linalg.norm(true_gradient) / 4


@after_cell("5e1f0a08")
def the_library_takes_our_steps(theta, shuffles):
    """Passing `batches=` to `minimize` does the same"""
    assert np.allclose(theta, shuffles[0].params)


@after_cell("5e1f0a08")
def one_epoch_is_twelve_steps(shuffles, bottom, descent_gaps):
    """about as low as twelve readings took gradient descent"""
    assert all(0.5 < (run.value - bottom.value) / descent_gaps[12] < 2 for run in shuffles)


@after_cell("01715fa6")
def small_steps_and_large_jumps(walk):
    """Down in many small steps, and up in a few large jumps"""
    moves = np.diff(walk(1)[0][:, 1])
    assert np.mean(moves > 0) < 0.1 and np.median(moves) > -0.05 and min(moves[moves > 0]) > 0.5


@after_cell("e8a52dd1")
def the_noise_floor(each_measured, each_predicted):
    """The formula has the size right
    A quarter of the rate does about as much for the floor as four times the batch
    """
    assert np.allclose(each_measured, each_predicted, rtol=0.4)
    assert np.isclose(each_measured[1], each_measured[2], rtol=0.3)


@after_cell("07d41c2d")
def constant_and_decaying_rates(gaps_of):
    """The decaying run ends more than twenty times lower
    the run ends more than ten times higher than the constant one
    """
    for seed in range(3):
        late = {(a, k): gaps_of(a, k, seed)[-10:].mean() for a in (0.1, 3) for k in (0, 0.01)}
        assert late[3, 0] > 20 * late[3, 0.01] and late[0.1, 0.01] > 10 * late[0.1, 0]


@after_cell("07d41c2d")
def best_against_best(gaps_of, rates, curves):
    """decay is still ahead, by a factor of about three"""
    best = {k: min(rates, key=lambda alpha: curves[alpha, k][-10:].mean()) for k in (0, 0.01)}
    for seed in range(3):
        constant, decaying = (gaps_of(best[k], k, seed)[-10:].mean() for k in (0, 0.01))
        assert 2 < constant / decaying < 4


@after_cell("07d41c2d")
def one_bottom(J):
    """gradient descent ends in the same place from every start"""
    tenth, starts = J.on(slice(None, None, 10)), np.random.default_rng(1).normal(0, 3, (20, 7))
    ends = [minimize(tenth, start, LineSearchDescent(), steps=150).params for start in starts]
    assert np.ptp(ends, axis=0).max() < 5e-4


@after_cell("4aa6fdb1")
def order_matters(expected, passes, shuffles, bottom):
    """expects 36% of flights to be cancelled
    date order leaves a gap several times that of a shuffled run
    """
    assert round(expected["by label"][-1], 2) == 0.36
    for run in [*shuffles, passes["shuffled"]]:
        assert passes["by date"].value - bottom.value > 4 * (run.value - bottom.value)


@after_cell("af8bbc4d")
def online_learning(bottom, total, n, J, base_rate, dates):
    """the learner beats the baseline over the year
    Change 0.3 to 1, and it overreacts to each day and loses to the baseline
    """
    theta, hasty = np.append(np.zeros(6), -4), 0
    for date in np.unique(dates):
        today = J.on(np.flatnonzero(dates == date)).at(theta)
        theta, hasty = theta - today.gradient, hasty + today.value * np.mean(dates == date)
    assert bottom.value < total / n < J.at(base_rate).value < hasty


@after_cell("7709276d")
def a_stream_is_date_order(streamed, passes):
    """The result is exactly that of our run in date order"""
    assert np.allclose(streamed, passes["by date"].params)


@after_cell("7709276d")
def scikit_learn_agrees(J, n):
    """With its penalty and schedule turned off, it takes the same steps as we do"""
    some = J.on(np.random.default_rng(2).permutation(n)[:2000])
    row_by_row = Minibatches(1, epochs=1, shuffle=False)
    ours = minimize(some, np.zeros(7), GradientDescent(0.05), batches=row_by_row).params
    plain = {"loss": "log_loss", "penalty": None, "learning_rate": "constant", "shuffle": False}
    theirs = linear_model.SGDClassifier(eta0=0.05, max_iter=1, tol=None, **plain)
    theirs.fit(some.X, some.y)
    assert np.allclose(ours, np.append(theirs.coef_, theirs.intercept_))


@after_cell("7709276d")
def partial_fit(J, X, y, n, bottom):
    """learns from one chunk at a time with `partial_fit`"""
    model = LogisticRegression()
    for rows in np.split(np.arange(n), 20):
        model.partial_fit(X[rows], y[rows], classes=[0, 1])
    assert J.at(np.append(model.coef_, model.intercept_)).value - bottom.value < 0.0002


@after_cell("db59381a")
def one_pass_is_enough(scores, J_test, bottom, base_rate):
    """beats the baseline by about as much as the exact minimum does"""
    assert np.allclose(scores, J_test.at(bottom.params).value, atol=0.0005)
    assert J_test.at(base_rate).value - max(scores) > 0.01


@after_cell("db59381a")
def averaging(A, y, n, J, bottom):
    """the mean's gap is typically ten or more times smaller than the last step's
    At 0.1 averaging does harm
    """
    gains = []
    for seed in range(7):
        order, gaps = np.random.default_rng(seed).permutation(n), {}
        for alpha in (0.1, 1, 3):
            results = averaged_sgd(A[order], y[order], 32, alpha, 500)
            gaps[alpha] = [J.at(theta).value - bottom.value for theta in results]
        assert min(gaps, key=lambda alpha: gaps[alpha][1]) == 1 and gaps[0.1][1] > gaps[0.1][0]
        gains.append(gaps[1][0] / gaps[1][1])
    assert np.median(gains) > 10
