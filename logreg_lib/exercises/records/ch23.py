"""Chapter 23: inside GPT-2."""

from functools import partial

import numpy as np
from numpy.random import Generator

from logreg_lib.arrays import Array
from logreg_lib.exercises.overflow import NAIVE_SOFTMAX, naive_softmax
from logreg_lib.exercises.record import exercise
from logreg_lib.links import softmax
from logreg_lib.transformer import activations


def _heads(rng: Generator) -> list[tuple]:
    X, y = np.array([[1.0], [2.0]]), np.array([2, 0])
    Z = np.array([[1.0, 0.0, -1.0], [0.5, 2.0, 0.0]])
    drawn = [
        (rng.normal(1, 2, (n, d)), rng.normal(-60, 2, (n, V)), rng.integers(V, size=n))
        for n, d, V in [(3, 4, 7), (6, 2, 5)]
    ]
    return [(X, Z, y), *drawn, (X, Z + [[-1000], [1000]], np.array([1, 1]))]


def _truth(Z: Array, y: Array) -> Array:
    return np.eye(Z.shape[1])[y]


def _residuals(Z: Array, y: Array) -> Array:
    return softmax(Z) - _truth(Z, y)


@exercise(
    "table_gradient",
    cases=_heads,
    hints=[
        "The scores are given, so start at the softmax. The residuals have shape `(n, V)`.",
        "Subtract 1 at each row's label. You want the transpose of chapter 6's formula.",
    ],
    mistakes={
        "The sign is flipped. The residual is prediction minus truth.": (
            lambda X, Z, y: -_residuals(Z, y).T @ X / len(y)
        ),
        "This is a sum over the rows, but J is a mean.": lambda X, Z, y: _residuals(Z, y).T @ X,
        "You use the scores as the prediction. Turn them into probabilities first.": (
            lambda X, Z, y: (Z - _truth(Z, y)).T @ X / len(y)
        ),
        "Only the true tokens get a gradient here. Every other token has a residual too.": (
            lambda X, Z, y: (_residuals(Z, y) * _truth(Z, y)).T @ X / len(y)
        ),
        NAIVE_SOFTMAX: lambda X, Z, y: (naive_softmax(Z) - _truth(Z, y)).T @ X / len(y),
    },
)
def table_gradient(X: Array, Z: Array, y: Array) -> Array:
    R = softmax(Z)
    R[np.arange(len(y)), y] -= 1
    return R.T @ X / len(y)


@exercise(
    "scores_after_step",
    cases=lambda rng: [(*case, alpha) for case, alpha in zip(_heads(rng), (0.5, 0.1, 0.02, 2.0))],
    hints=[
        "The new weights are W - α dW. Multiply by X, and recognise the first term.",
        "X (W - α dW) = Z - α X dW, and dW needs only X, Z and y.",
    ],
    mistakes={
        "This step goes uphill.": lambda X, Z, y, a: Z + a * X @ X.T @ _residuals(Z, y) / len(y),
        "Your gradient is a sum over the rows, but J is a mean.": (
            lambda X, Z, y, a: Z - a * X @ X.T @ _residuals(Z, y)
        ),
        "You step the scores directly. It is the weights that move, and the rows share them.": (
            lambda X, Z, y, a: Z - a * _residuals(Z, y) / len(y)
        ),
        "This is the change in the scores. Add the old ones.": (
            lambda X, Z, y, a: -a * X @ X.T @ _residuals(Z, y) / len(y)
        ),
        NAIVE_SOFTMAX: lambda X, Z, y, a: (
            Z - a * X @ X.T @ (naive_softmax(Z) - _truth(Z, y)) / len(y)
        ),
    },
)
def scores_after_step(X: Array, Z: Array, y: Array, alpha: float) -> Array:
    R = softmax(Z)
    R[np.arange(len(y)), y] -= 1
    return Z - alpha * (X @ X.T) @ R / len(y)


def _layers(rng: Generator) -> list[tuple]:
    Z = np.array([[1.0, 5.0, 3.0, 4.0], [2.0, 0.0, 6.0, 1.0]])
    tied = np.array([[2.0, 2.0, 2.0, 7.0], [7.0, 2.0, 7.0, 1.0]])
    extreme = np.array([[-900.0, -950.0, -1000.0], [0.0, -1000.0, -900.0]])
    drawn = [(rng.normal(-60, 3, (7, 30)), 11), (rng.normal(size=(3, 9)), 0)]
    return [(Z, 2), *drawn, (tied, 1), (extreme, 1)]


@exercise(
    "rank_by_layer",
    cases=_layers,
    hints=[
        "You need neither a softmax nor a sort. Count the tokens that beat this one.",
        "`Z[:, [token]]` is a column, so it can be compared with the whole of `Z`.",
    ],
    mistakes={
        "The favourite should have rank 1. You count from 0.": (
            lambda Z, token: (Z[:, [token]] < Z).sum(axis=1)
        ),
        "You count from the bottom. The highest score has rank 1.": (
            lambda Z, token: 1 + (Z[:, [token]] > Z).sum(axis=1)
        ),
        "`argsort` says which token is in each place. You want the place of one token.": (
            lambda Z, token: 1 + np.argsort(-Z, kind="stable")[:, token]
        ),
        "A token with an equal score should not push this one down.": (
            lambda Z, token: (Z[:, [token]] <= Z).sum(axis=1)
        ),
        "Two tokens that tie above this one both beat it. You count them once.": (
            lambda Z, token: [1 + np.sum(np.unique(z) > z[token]) for z in Z]
        ),
        "The softmax rounds very low scores to the same probability, 0. Compare the scores.": (
            lambda Z, token: 1 + (softmax(Z)[:, [token]] < softmax(Z)).sum(axis=1)
        ),
    },
)
def rank_by_layer(Z: Array, token: int) -> Array:
    own = Z[:, [token]]
    return 1 + np.sum(own < Z, axis=1)


def _padded(rng: Generator) -> list[tuple]:
    states = np.array([[[1.0], [3.0], [9.0]], [[2.0], [4.0], [12.0]]])
    drawn = [
        (rng.normal(1, 2, (B, T, d)), rng.integers(1, T, size=B))
        for B, T, d in [(3, 5, 4), (6, 4, 2)]
    ]
    return [(states, np.array([2, 3])), *drawn]


def _totals(states: Array, lengths: Array) -> Array:
    return np.array([rows[:length].sum(axis=0) for rows, length in zip(states, lengths)])


@exercise(
    "pool_states",
    cases=_padded,
    hints=[
        "Text i owns `states[i, : lengths[i]]`. A loop over the texts is fine.",
        "Average each such slice down its rows, and stack the results.",
    ],
    mistakes={
        "The padding is in your averages.": lambda states, lengths: states.mean(axis=1),
        "You leave the padding out of the sum, but still divide by T.": (
            lambda states, lengths: _totals(states, lengths) / states.shape[1]
        ),
        "These are sums. Divide each by its text's length.": _totals,
        "This is each text's last real row. Average over all its real rows.": (
            lambda states, lengths: states[np.arange(len(states)), lengths - 1]
        ),
    },
)
def pool(states: Array, lengths: Array) -> Array:
    return np.array([rows[:length].mean(axis=0) for rows, length in zip(states, lengths)])


def _probed(rng: Generator) -> list[tuple]:
    X, y = np.array([[0.0, 3], [20, 4], [10, 1], [20, 0]]), np.array([0, 0, 1, 1])
    X_test, y_test = np.array([[0.0, 1], [2, 9], [1, 0], [3, 1.5]]), np.array([1, 0, 1, 0])
    _, features, sensible = activations.recorded_sentences()
    rare = np.flatnonzero(np.arange(200) % 6 != 1)  # so that the classes differ in size
    cases = [(X, y, X_test, y_test)]
    for start, rows in [
        (0, np.arange(40)),
        (100, rare),
        (300, rare[:30]),
        (500, rare[:60]),
        (int(rng.integers(700)), rare),
    ]:
        table = features[:, start : start + 60]
        cases.append((table[rows], sensible[rows], table[200:], sensible[200:]))
    return cases


def _one_feature(slip: str, X: Array, y: Array, X_test: Array, y_test: Array) -> np.floating:
    seen, labels = (X_test, y_test) if slip == "peek" else (X, y)
    gap = seen[labels == 1].mean(axis=0) - seen[labels == 0].mean(axis=0)
    gap = gap if slip == "units" else gap / seen.std(axis=0)
    j = np.argmax(gap if slip == "sign" else abs(gap))
    one, zero = X[y == 1, j].mean(), X[y == 0, j].mean()
    x, truth = (X[:, j], y) if slip == "training" else (X_test[:, j], y_test)
    return np.mean(((x > (one + zero) / 2) == (one > zero or slip == "high")) == truth)


@exercise(
    "one_feature_accuracy",
    cases=_probed,
    hints=[
        "`X[y == 1].mean(axis=0)` is every column's mean in class 1.",
        "Divide the absolute gaps by `X.std(axis=0)`, and `np.argmax` gives the column.",
        "Call a row 1 where `abs(value - mean in class 1) < abs(value - mean in class 0)`.",
    ],
    mistakes={
        "You choose the column in its raw units, so a column of large numbers wins. Divide each "
        "gap by its column's standard deviation.": partial(_one_feature, "units"),
        "You pass over the columns that are lower in class 1. They tell just as much.": (
            partial(_one_feature, "sign")
        ),
        "You take a high value to mean class 1. In this column it may mean class 0.": (
            partial(_one_feature, "high")
        ),
        "The test rows choose your column. Choose it on the training rows.": (
            partial(_one_feature, "peek")
        ),
        "This is the accuracy on the training rows.": partial(_one_feature, "training"),
    },
)
def one_feature_accuracy(X: Array, y: Array, X_test: Array, y_test: Array) -> float:
    ones, zeros = X[y == 1].mean(axis=0), X[y == 0].mean(axis=0)
    j = np.argmax(np.abs(ones - zeros) / X.std(axis=0))
    calls = np.abs(X_test[:, j] - ones[j]) < np.abs(X_test[:, j] - zeros[j])
    return np.mean(calls == y_test)
