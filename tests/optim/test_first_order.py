"""Batches, the optimisers with memory, schedules and clipping."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer

from logreg_lib import Linear, Objective, binary_cross_entropy, minimize, optim, sigmoid
from logreg_lib.optim import Adam, AdamW, Clipped, GradientDescent, Minibatches, Momentum, RMSprop

rng = np.random.default_rng(0)
X = rng.normal(size=(50, 3))
y = (rng.random(50) < sigmoid(X @ [1, -2, 0.5] + 0.7)).astype(float)
J = Objective(Linear(3), binary_cross_entropy, X, y)
START = np.array([0.3, -0.2, 0.1, 0.4])
DECAY = optim.cosine_decay(0.1, 600)
OPTIMISERS = [
    GradientDescent(1.0),
    optim.LineSearchDescent(),
    Momentum(0.3),
    RMSprop(DECAY),
    Adam(DECAY),
    AdamW(DECAY, weight_decay=0),
    Clipped(Momentum(0.3), 0.05),
    Clipped(optim.LineSearchDescent(), 0.05),
]
each_optimiser = pytest.mark.parametrize("optimiser", OPTIMISERS, ids=lambda o: type(o).__name__)


@each_optimiser
def test_reaches_the_optimum_that_scikit_learn_finds(optimiser):
    peer = LogisticRegression(C=1 / (0.1 * 50), tol=1e-12).fit(X, y)
    rule = optim.SmallGradient(1e-7)
    result = minimize(replace(J, l2=0.1), START, optimiser, steps=600, stop=[rule])
    assert_allclose(result.params, [*peer.coef_[0], *peer.intercept_], atol=1e-5)


@each_optimiser
def test_refuses_l1(optimiser):
    with pytest.raises(ValueError, match="L1"):
        minimize(replace(J, l1=0.1), START, optimiser)


@each_optimiser
def test_a_resumed_run_equals_an_unbroken_one(optimiser):
    whole = minimize(J, START, optimiser, batches=Minibatches(16, epochs=3))
    first = minimize(J, START, optimiser, batches=Minibatches(16, epochs=1))
    for saved in (first, first, pickle.loads(pickle.dumps(first))):
        rest = minimize(J, saved, optimiser, batches=Minibatches(16, epochs=2))
        assert_array_equal(rest.params, whole.params)
        assert (rest.steps, rest.t) == (8, 12)


@each_optimiser
def test_keeps_float32(optimiser):
    single = replace(J, X=X.astype("f4"), y=y.astype("f4"))
    assert minimize(single, START.astype("f4"), optimiser, steps=3).params.dtype == np.float32


@pytest.mark.parametrize(
    ("ours", "peer"),
    [
        (Momentum(0.2, 0.8), SGDOptimizer([START], 0.2, momentum=0.8, nesterov=False)),
        (Adam(0.2, 0.8, 0.95, 1e-14), AdamOptimizer([START], 0.2, 0.8, 0.95, 1e-14)),
    ],
)
def test_steps_match_scikit_learn(ours, peer):
    params = START.copy()
    for _ in range(7):
        peer.update_params([params], [J.at(params).gradient])
    assert_allclose(minimize(J, START, ours, steps=7).params, params, rtol=1e-9)


def test_rmsprop_is_adam_without_momentum_or_correction():
    adam = Adam(lambda t: 0.1 / np.sqrt(1 - 0.8 ** (t + 1)), beta1=0, beta2=0.8, epsilon=1e-14)
    ours, expected = (minimize(J, START, o, steps=7) for o in (RMSprop(0.1, 0.8, 1e-14), adam))
    assert_allclose(ours.params, expected.params)


def test_adamw_decays_weights_and_not_the_bias():
    plain = minimize(J, START, Adam(0.1), steps=1).params
    decayed = minimize(J, START, AdamW(0.1, weight_decay=0.5), steps=1).params
    assert_allclose(plain - decayed, 0.05 * START * [1, 1, 1, 0])


@pytest.mark.parametrize("weighted", [False, True])
def test_single_row_sgd_matches_scikit_learn(weighted):
    weights = np.arange(50) % 5 / 2 if weighted else None  # mean 1, with zeros
    peer = SGDClassifier("log_loss", penalty=None, learning_rate="constant", eta0=0.1)
    peer.set_params(shuffle=False, max_iter=2, tol=None).fit(X, y, sample_weight=weights)
    objective = replace(J, weights=1e6 * weights) if weighted else J
    columns = (X, y, weights) if weighted else (X, y)
    stream = (tuple(c[i : i + 1] for c in columns) for i in 2 * list(range(50)))
    for batches in (Minibatches(1, epochs=2, shuffle=False), stream):
        ours = minimize(objective, np.zeros(4), GradientDescent(0.1), batches=batches)
        assert_allclose(ours.params, [*peer.coef_[0], *peer.intercept_])
        assert ours.value == objective.at(ours.params).value


def test_each_epoch_is_a_new_seeded_shuffle_of_every_row():
    def epochs(seed):
        return np.concatenate(list(Minibatches(16, 2, seed).rows(50))).reshape(2, 50)

    assert_array_equal(np.sort(epochs(0)), [range(50)] * 2)
    assert_array_equal(epochs(0), epochs(0))
    assert (epochs(0)[0] != epochs(0)[1]).any() and (epochs(0) != epochs(1)).any()


def test_no_batch_is_lost_or_cut_off():
    stream = iter([(X, y)] * 1105)
    first = minimize(J, START, GradientDescent(0.1), batches=stream, steps=5)
    rest = minimize(J, first, GradientDescent(0.1), batches=stream)
    assert (rest.t, rest.reason, rest.converged) == (1105, "the batches ran out", False)
    assert minimize(J, START, GradientDescent(0.1), batches=Minibatches(1, 21)).steps == 1050
    assert minimize(J, START, GradientDescent(0.1), batches=[]).steps == 0


@pytest.mark.parametrize("scale", [1, 1e30])
def test_clipping_keeps_direction_and_dtype(scale):
    g = np.array([[3, 0], [0, -4]], "f4") * scale
    clipped = optim.clip_by_norm(g, np.float64(1))
    assert_allclose(clipped, [[0.6, 0], [0, -0.8]], rtol=1e-6)
    assert clipped.dtype == np.float32
    assert_array_equal(optim.clip_by_norm(np.zeros(2), 1), [0, 0])


def test_clipping_caps_the_step_and_leaves_the_record_true():
    result = minimize(J, START, Clipped(GradientDescent(1.0), 0.01), steps=1)
    assert np.linalg.norm(result.params - START) == pytest.approx(0.01)
    assert result.gradient_norms[0] == pytest.approx(np.linalg.norm(J.at(START).gradient))


def test_warm_up_then_decay():
    schedule = optim.warm_up(optim.cosine_decay(1.0, 100, final=0.1), 10)
    rates = np.array([schedule(t) for t in range(120)])
    assert rates.argmax() == 9 and (np.diff(rates[9:]) <= 0).all()
    assert_allclose(rates[[0, 50, 119]], [0.1, 0.55, 0.1])


@pytest.mark.parametrize(
    ("name", "attempt"),
    [
        ("alpha", lambda: minimize(J, START, GradientDescent(-1))),
        ("alpha", lambda: minimize(J, START, Adam(lambda t: 1 - t))),
        ("alpha", lambda: minimize(J, START, Momentum(np.nan))),
        ("steps", lambda: minimize(J, START, Adam(), steps=2.5)),
        ("Minibatches", lambda: minimize(J, START, Adam(), batches=32)),
        ("tuple", lambda: minimize(J, START, Adam(), batches=(X, y))),
        ("resume", lambda: minimize(J, minimize(J, START, Momentum(0.1), steps=1), RMSprop())),
        ("size", lambda: Minibatches(0)),
        ("epochs", lambda: Minibatches(1, epochs=0)),
        ("beta2", lambda: AdamW(beta2=1)),
        ("weight_decay", lambda: AdamW(weight_decay=-1)),
        ("max_norm", lambda: optim.clip_by_norm([1], 0)),
        ("steps", lambda: optim.cosine_decay(1, 0)),
        ("tolerance", lambda: optim.SmallLoss(-1)),
        ("patience", lambda: optim.EarlyStopping(J, patience=0)),
    ],
)
def test_a_bad_setting_is_named(name, attempt):
    with pytest.raises(ValueError, match=name):
        attempt()
