import numpy as np

from claiming import after_cell


@after_cell("978432e0")
def the_flights(flights, n, y):
    """one flight in forty-four
    We have 40,000 flights
    all 32,000 rows
    """
    assert (len(flights), n, round(1 / y.mean())) == (40_000, 32_000, 44)


@after_cell("d1f1a5c5")
def the_error_of_a_batch(each_measured, each_B, S):
    """A hundred times the work buys only ten times the accuracy"""
    for measured, B in zip(each_measured, each_B):
        assert np.isclose(measured, S / np.sqrt(B), rtol=0.1)


@after_cell("38f52ee8")
def the_library_takes_our_steps(theta, sgd):
    """Passing `batches=` to `minimize` does the same"""
    assert np.allclose(theta, sgd.params)


@after_cell("38f52ee8")
def one_epoch_is_ten_steps(sgd, bottom, descent_gaps):
    """about as low as ten steps of gradient descent did"""
    assert 0.5 < (sgd.value - bottom.value) / descent_gaps[10] < 2


@after_cell("e8a52dd1")
def the_noise_floor(each_measured, each_predicted):
    """The formula has the size right, and errs on the high side"""
    for measured, predicted in zip(each_measured, each_predicted):
        assert 0.5 < measured / predicted < 1


@after_cell("07d41c2d")
def constant_and_decaying_rates(rates, gaps_of):
    """ends more than thirty times lower
    The best constant rate is one between, 0.1
    decay does harm
    """
    late = {(a, k): gaps_of(a, k)[-10:].mean() for a in rates.values for k in (0, 0.01)}
    assert min(rates.values, key=lambda a: late[a, 0]) == 0.1 and min(late, key=late.get)[1] > 0
    assert late[3, 0] > 30 * late[3, 0.01] and late[0.1, 0] < late[0.1, 0.01]


@after_cell("2408920d")
def one_bottom(ends):
    """They all end in the same place"""
    assert np.ptp(ends, axis=0).max() < 5e-4


@after_cell("4aa6fdb1")
def order_matters(sgd, by_date, by_label):
    """SGD remembers best what it saw last"""
    assert sgd.value < by_date.value < by_label.value


@after_cell("b914f4f1")
def scikit_learn_agrees(ours, theirs):
    """it takes the same steps as we do"""
    assert np.allclose(ours, np.append(theirs.coef_, theirs.intercept_))


@after_cell("af8bbc4d")
def online_learning(bottom, total, n, J, base_rate):
    """the learner beats the baseline over the year"""
    assert bottom.value < total / n < J.at(base_rate).value


@after_cell("7709276d")
def a_stream_is_date_order(fit_file, path, by_date):
    """The result is exactly that of our run in date order"""
    assert np.allclose(fit_file(path).params, by_date.params)


@after_cell("ad2240c6")
def memory(whole, streamed):
    """Loading needs memory in proportion to the file. Streaming needs room for one chunk"""
    assert whole[1] > 2 * whole[0] and streamed[1] < 1.3 * streamed[0]


@after_cell("c246cc6f")
def partial_fit(J, streamed_fit, bottom):
    """lands close to the exact answer"""
    assert J.at(streamed_fit).value - bottom.value < 0.0002


@after_cell("db59381a")
def one_pass_is_enough(scores):
    """beats the baseline by as much as the exact minimum does"""
    assert abs(scores[1] - scores[2]) < 0.0005 and scores[0] - scores[1] > 0.01
