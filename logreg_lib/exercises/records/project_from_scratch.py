"""Project 1: logistic regression from an empty editor."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.random import Generator

from logreg_lib import datasets
from logreg_lib.arrays import Array
from logreg_lib.exercises.overflow import NAIVE_SIGMOID, naive_sigmoid
from logreg_lib.exercises.record import exercise

stage = partial(exercise, from_scratch=True)

COLUMNS = ["population_thousands", "tv_news_per_week", "self_left_right", "clinton_left_right"]
COLUMNS += ["dole_left_right", "age", "education", "income"]
SOUND = "nothing is amiss"


@cache
def _voters() -> tuple[Array, Array, Array, Array]:
    """The voters that the page hands out, and then every fourth voter, whom it keeps back."""
    survey = datasets.columns("anes")
    X, y = np.column_stack([survey[name] for name in COLUMNS]).astype(float), survey["dole"]
    kept = np.arange(len(y)) % 4 == 3
    return X[~kept], y[~kept], X[kept], y[kept]


def _tables(rng: Generator) -> list[tuple]:
    small = (np.arange(12.0).reshape(6, 2), np.array([0, 0, 0, 0, 1, 1]), 2, 0)
    shapes = [(20, 3, 5, 1), (51, 4, 30, 7)]
    drawn = [(rng.normal(size=(n, d)), np.arange(n) * 2 // n, *rest) for n, d, *rest in shapes]
    return [small, *drawn]


def _dealing(split: Callable, X: Array, y: Array, n_valid: int, seed: int) -> str:
    """Your function deals with twelve seeds, and this is the first thing found amiss."""
    label_of = {tuple(row): label for row, label in zip(X, y)}
    held_out = set()
    for k in range(seed, seed + 12):
        X_train, y_train, X_valid, y_valid = map(np.asarray, split(X, y, n_valid, k))
        rows = [tuple(row) for row in np.vstack([X_train, X_valid])]
        if not set(rows) <= set(label_of):
            return "values have moved from one row or column to another"
        if sorted(rows) != sorted(label_of):
            return "a row is lost or repeated"
        if (len(X_valid), len(y_valid)) != (n_valid, n_valid):
            return "the heaps have the wrong sizes"
        if [label_of[row] for row in rows] != np.concatenate([y_train, y_valid]).tolist():
            return "a row has another row's label"
        if not np.array_equal(X_valid, split(X, y, n_valid, k)[2]):
            return "the same seed gives another split"
        held_out.add(frozenset(map(tuple, X_valid)))
    return SOUND if len(held_out) > 1 else "every seed holds out the same rows"


def _misdealt(slip: str, X: Array, y: Array, n_valid: int, seed: int) -> tuple[Array, ...]:
    rng, n = np.random.default_rng(None if slip == "no seed" else seed), len(y)
    rows = {"in order": np.arange(n), "replaced": rng.choice(n, n)}.get(slip, rng.permutation(n))
    X, y = X[rows], rng.permutation(y) if slip == "apart" else y[rows]
    cut = n_valid if slip == "sizes" else n - n_valid
    return X[:cut], y[:cut], X[cut:], y[cut:]


@stage(
    "scratch_split",
    returns=("X_train", "y_train", "X_valid", "y_valid"),
    cases=_tables,
    probe=_dealing,
    hints=[
        "Shuffle the row *numbers*, once, and use them to pick from both `X` and `y`.",
        "`np.random.default_rng(seed).permutation(n)` gives the numbers below `n`, shuffled.",
        "Cut the shuffled numbers in two with `[:n_valid]` and `[n_valid:]`. `X[rows]` picks rows.",
    ],
    mistakes={
        "You shuffle `X` and `y` separately, so voters get other people's votes. Shuffle once, "
        "and use that order for both.": partial(_misdealt, "apart"),
        "You hold out the same rows whatever the seed. The table is in order of income, so the "
        "rows must be shuffled, by a generator made from `seed`.": partial(_misdealt, "in order"),
        "Some rows are lost, or appear twice. Each must land in exactly one heap. Are you "
        "drawing with replacement?": partial(_misdealt, "replaced"),
        "The heaps have the wrong sizes. `n_valid` rows go in the validation heap, which comes "
        "second.": partial(_misdealt, "sizes"),
        "The same seed gives a different split each time, so nobody could repeat your result. "
        "Make the generator from `seed`.": partial(_misdealt, "no seed"),
    },
)
def split(X: Array, y: Array, n_valid: int, seed: int) -> tuple[Array, Array, Array, Array]:
    order = np.random.default_rng(seed).permutation(len(y))
    held, rest = order[:n_valid], order[n_valid:]
    return X[rest], y[rest], X[held], y[held]


def _unscaled(rng: Generator) -> list[tuple]:
    small = (np.array([[3.0, 0.0], [7.0, 5.0]]), np.array([[1.0, 10.0], [2.0, 40.0], [6.0, 10.0]]))
    constant = (np.array([[7.0, 1.0], [9.0, 4.0]]), np.array([[7.0, 0.0], [7.0, 2.0], [7.0, 7.0]]))
    X, _, _, _ = _voters()
    return [small, (rng.normal(6, 0.3, (4, 3)), rng.normal(5, 0.2, (9, 3))), (X[:5], X), constant]


def _scaled_like(reference: Array, X: Array, spread: Callable = np.std) -> Array:
    unit = spread(reference, axis=0)
    return (X - reference.mean(axis=0)) / np.where(unit == 0, 1, unit)


@stage(
    "scratch_scale",
    cases=_unscaled,
    hints=[
        "Every mean and deviation comes from `X_train`. `X` is only what you apply them to.",
        "`axis=0` gives one number for each column.",
        "`np.where(deviation == 0, 1, deviation)` replaces each zero with a one.",
    ],
    mistakes={
        "You scale `X` by its own statistics, so the same age would mean different things in "
        "different heaps. Measure the training rows.": lambda X, seen: _scaled_like(X, X),
        "Your statistics include the rows of `X`. If those are held-out rows, that is leakage.": (
            lambda X, seen: _scaled_like(np.vstack([X, seen]), X)
        ),
        "You use one mean and one deviation for the whole table. Each column needs its own.": (
            lambda X, seen: _scaled_like(seen.ravel(), X)
        ),
        "You divide by the variance, which is the square of the deviation.": (
            lambda X, seen: _scaled_like(seen, X, np.var)
        ),
        "Your deviation divides by n - 1. Use NumPy's default, n.": (
            lambda X, seen: _scaled_like(seen, X, partial(np.std, ddof=1))
        ),
        "A column that never varies has a deviation of zero, and you divide by it.": (
            lambda X, seen: (X - seen.mean(axis=0)) / seen.std(axis=0)
        ),
    },
)
def scale(X: Array, X_train: Array) -> Array:
    deviation = X_train.std(axis=0)
    return (X - X_train.mean(axis=0)) / np.where(deviation == 0, 1, deviation)


def _models(rng: Generator) -> list[tuple]:
    """Rows, labels, weights and a bias. The last has scores of about 1000 and -500."""
    small = (np.array([[1.0, 2], [0, -1], [3, 1]]), np.array([1, 0, 0]), np.array([0.5, -1]), 0.25)
    drawn = [
        (rng.normal(1, 1, (n, d)), rng.permutation(n) % 3 // 2, rng.normal(size=d), -0.7)
        for n, d in [(7, 3), (20, 4)]
    ]
    far = (np.array([[500.0], [-250.0], [1.0]]), np.array([0, 1, 0]), np.array([2.0]), 0.5)
    return [small, *drawn, far]


def _squash(z: Array) -> Array:
    return (1 + np.tanh(z / 2)) / 2


@stage(
    "scratch_model",
    cases=lambda rng: [(X, w, b) for X, _, w, b in _models(rng)],
    hints=[
        "There are two steps: a score for each row, and then the way back from log-odds.",
        "The scores are a matrix times a vector, plus the bias.",
        "The sigmoid of a score is one over one plus `np.exp` of minus the score.",
    ],
    mistakes={
        "Those are the scores. Turn them into probabilities.": lambda X, w, b: X @ w + b,
        "You leave out the bias.": lambda X, w, b: _squash(X @ w),
        "The bias belongs in the score, inside the sigmoid.": lambda X, w, b: _squash(X @ w) + b,
        "A sign is lost: a higher score should give a higher probability.": (
            lambda X, w, b: _squash(-X @ w - b)
        ),
        "Your minus sign reaches `X @ w` but not `b`. Put the score in brackets.": (
            lambda X, w, b: _squash(X @ w - b)
        ),
        NAIVE_SIGMOID: lambda X, w, b: naive_sigmoid(X @ w + b),
    },
)
def probabilities(X: Array, w: Array, b: float) -> Array:
    return 1 / (1 + np.exp(-(X @ w + b)))


def _row_losses(z: Array, y: Array) -> Array:
    return np.logaddexp(0, z) - y * z


def _through_p(X: Array, y: Array, w: Array, b: float) -> np.floating:
    p = _squash(X @ w + b)
    return -np.mean(np.log(np.where(y, p, 1 - p)))


@stage(
    "scratch_loss",
    cases=_models,
    hints=[
        "A probability can round to exactly 0 or 1, so work from the scores, as in chapter 5.",
        "A row with score z and label y costs log(1 + exp(z)) - y z.",
        "`np.logaddexp(0, z)` is log(1 + exp(z)), and does not overflow.",
    ],
    mistakes={
        "You add the rows' losses up. The loss is their mean.": (
            lambda X, y, w, b: _row_losses(X @ w + b, y).sum()
        ),
        "That is the log-likelihood, which is negative. The loss is minus that.": (
            lambda X, y, w, b: -_row_losses(X @ w + b, y).mean()
        ),
        "You charge only the rows whose label is 1. The others have a loss too.": (
            lambda X, y, w, b: np.mean(y * _row_losses(X @ w + b, y))
        ),
        "The two classes have changed places.": (
            lambda X, y, w, b: _row_losses(X @ w + b, 1 - y).mean()
        ),
        "Right on paper, but an extreme score gives you an infinite loss: a probability rounds "
        "to 0 or 1, or `np.exp` overflows. Work from the scores, with `np.logaddexp`.": _through_p,
    },
)
def loss(X: Array, y: Array, w: Array, b: float) -> float:
    z = X @ w + b
    return np.mean(np.logaddexp(0, z) - y * z)


def _slopes(slip: str, X: Array, y: Array, w: Array, b: float) -> tuple[Array, float]:
    """The gradient, with one named mistake in it or with none."""
    z = X @ w + b
    p = naive_sigmoid(z) if slip == "overflow" else _squash(z)
    residual = {"uphill": y - p, "no sigmoid": z - y, "extra": (p - y) * p * (1 - p)}.get(
        slip, p - y
    )
    dw = X.T @ residual / (1 if slip in ("sum", "weights") else len(y))
    return dw, residual.sum() if slip in ("sum", "bias") else residual.mean()


def _claim(slip: str, description: str) -> Callable:
    claimed = partial(_slopes, slip)
    claimed.__doc__ = description
    return claimed


def _claims(rng: Generator) -> list[tuple]:
    small, medium, large, _ = _models(rng)
    X, y, w, b = small
    return [
        (_claim("bias", "a gradient with a fault in db"), *small),
        (_claim("bias", "a gradient with a fault in db"), X, 1 - y, w, b),
        (_claim("weights", "a gradient with a fault in dw"), *small),
        (_claim("weights", "a gradient with a fault in dw"), X, 1 - y, w, b),
        (_claim("", "the right gradient"), *medium),
        (_claim("", "the right gradient"), 10 * large[0], large[1], large[2] / 10, large[3]),
        (_claim("uphill", "minus the gradient"), *large),
    ]


def _misjudged(slip: str, claimed: Callable, X: Array, y: Array, w: Array, b: float) -> float:
    measured = np.append(*_slopes("", X, y, w, b)) * (2 if slip == "h" else 1)
    gaps = np.append(*claimed(X, y, w, b)) - measured
    slips = {"no bias": abs(gaps[:-1]).max(), "sign": gaps.max(), "mean": abs(gaps).mean()}
    return slips.get(slip, abs(gaps).max())


@stage(
    "scratch_gap",
    cases=_claims,
    atol=1e-4,
    hints=[
        "To measure one slope, move that parameter a little up and a little down, and see how "
        "much your `loss` changes. The bias is a parameter too.",
        "With `h = 1e-5`, the slope is (loss above - loss below) / (2 * h). Nudge a copy of `w`.",
        "`h * np.eye(len(w))` has one row for each weight: the nudge that moves it alone.",
    ],
    mistakes={
        "You check the weights, but not the bias.": partial(_misjudged, "no bias"),
        "A slope that is too low slips past you. Take absolute values before the largest.": (
            partial(_misjudged, "sign")
        ),
        "You average the gaps, which lets right slopes hide a wrong one. Take the largest.": (
            partial(_misjudged, "mean")
        ),
        "Your measured slopes are twice too steep. The two points are `2 * h` apart.": (
            partial(_misjudged, "h")
        ),
    },
)
def gradient_gap(claimed: Callable, X: Array, y: Array, w: Array, b: float) -> float:
    h = 1e-5
    rises = [loss(X, y, w + nudge, b) - loss(X, y, w - nudge, b) for nudge in h * np.eye(len(w))]
    rises.append(loss(X, y, w, b + h) - loss(X, y, w, b - h))
    dw, db = claimed(X, y, w, b)
    return np.max(np.abs(np.append(dw, db) - np.array(rises) / (2 * h)))


@stage(
    "scratch_gradient",
    returns=("dw", "db"),
    cases=_models,
    hints=[
        "Everything starts from the residuals: prediction minus truth, one for each row.",
        "A weight's slope is the mean of residual times feature. The bias's feature is always 1.",
        "`X.T @ residual` adds up residual times feature for every column at once.",
    ],
    mistakes={
        "Your slopes are sums over the rows, but the loss is a mean.": partial(_slopes, "sum"),
        "`dw` is a sum over the rows, but the loss is a mean.": partial(_slopes, "weights"),
        "`db` is a sum over the rows, but the loss is a mean.": partial(_slopes, "bias"),
        "Every sign is reversed. The residual is prediction minus truth.": (
            partial(_slopes, "uphill")
        ),
        "Your residual uses the score. It needs the probability.": partial(_slopes, "no sigmoid"),
        "You have an extra p(1 - p). It cancels against the slope of the loss.": (
            partial(_slopes, "extra")
        ),
        NAIVE_SIGMOID: partial(_slopes, "overflow"),
    },
)
def gradient(X: Array, y: Array, w: Array, b: float) -> tuple[Array, float]:
    residual = probabilities(X, w, b) - y
    return X.T @ residual / len(y), residual.mean()


def _training_rows(rng: Generator) -> list[tuple]:
    small = np.array([[-1.0], [-1], [-1], [-1], [1], [1], [1], [1]])
    X, y, _, _ = _voters()
    # Many rows and few columns, so that a descent which finishes the second sample finishes this.
    drawn = rng.permutation(len(y))[:300]
    samples = [(X[drawn][:, [2, 3, 7]], y[drawn]), (X[:120], y[:120])]
    return [(small, np.array([0, 0, 0, 1, 0, 1, 0, 1])), *((scale(X, X), y) for X, y in samples)]


def _descended(
    X: Array, y: Array, alpha: float = 1, steps: int = 300, bias_rate: float = 1
) -> tuple[Array, float]:
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        dw, db = _slopes("", X, y, w, b)
        w, b = w - alpha * dw, b - alpha * bias_rate * db
    return w, b


def _arrival(train: Callable, X: Array, y: Array) -> str:
    """It is where your parameters stand, on the way to the lowest loss."""
    w, b = train(X, y)
    assert np.shape(w) == X.shape[1:]
    reached = loss(X, y, w, float(b))
    if reached <= loss(X, y, *_descended(X, y, alpha=2)) + 0.001:
        return "within 0.001 of the bottom"
    if not reached <= np.log(2) + 1e-9:
        return "higher than at zero"
    return "short of the bottom" + ("" if b else ", with a bias of zero")


@stage(
    "scratch_train",
    cases=_training_rows,
    probe=_arrival,
    hints=[
        "Start from zeros. In each step, get the gradient and move against it.",
        "If the loss ends too high, print it every fifty steps. Is it still falling, or jumping?",
        "On standardised columns a rate of about 1 works, with a few hundred steps.",
    ],
    mistakes={
        "Your loss ends higher than it is with every parameter at zero. Either you step uphill, "
        "or the rate is so large that the steps overshoot.": partial(_descended, alpha=-1),
        "You stop short of the bottom. Try a larger rate or more steps. Check too that the "
        "gradient is computed afresh inside the loop, and that `return` is outside it.": (
            partial(_descended, alpha=0.01, steps=50)
        ),
        "The bias never moves. It is a parameter too.": partial(_descended, bias_rate=0),
    },
)
def train(X: Array, y: Array) -> tuple[Array, float]:
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(300):
        dw, db = gradient(X, y, w, b)
        w, b = w - dw, b - db  # a learning rate of 1
    return w, b


def _forecasts(rng: Generator) -> list[tuple]:
    small = (np.array([0.8, 0.4, 0.5, 0.1]), np.array([1, 1, 1, 0]), np.array([0, 1, 0, 0, 0]))
    close = (np.array([0.499, 0.7, 0.2]), np.array([0, 1, 0]), np.array([1, 1, 1, 0]))
    y = rng.permutation(20) % 3 // 2
    even = [(*small[:2], np.arange(n) % 2) for n in (4, 199)]  # baselines of 0.5, and just below
    return [small, close, *even, (rng.uniform(0.05, 0.95, 20), y, rng.permutation(30) % 5 // 3)]


def _marks(p: Array, y: Array, guess: float, strictly: bool = False) -> dict[str, float]:
    marks: dict[str, Any] = {}
    for prefix, q in [("", p), ("baseline_", np.full(len(y), guess))]:
        marks[f"{prefix}loss"] = -np.mean(np.log(np.where(y, q, 1 - q)))
        marks[f"{prefix}accuracy"] = np.mean((q > 0.5 if strictly else q >= 0.5) == y)
    return marks


@stage(
    "scratch_evaluate",
    cases=_forecasts,
    hints=[
        "The baseline is a model too: it gives every row the same probability, `y_train.mean()`.",
        "A row's loss is minus the log of the probability that was given to its true label.",
        "`(p >= 0.5) == y` is True for each right call, and its mean is the accuracy.",
    ],
    mistakes={
        "Your baseline has seen the labels that it is marked on. Like the model, it may learn "
        "only from the training rows.": lambda p, y, seen: _marks(p, y, y.mean()),
        "Your baseline tosses a coin. It should know how common each class is.": (
            lambda p, y, seen: _marks(p, y, 0.5)
        ),
        "You mark the baseline on the training rows. Mark both on the same held-out rows.": (
            lambda p, y, seen: (
                _marks(p, y, 0.5)
                | {k: v for k, v in _marks(seen, seen, seen.mean()).items() if "baseline" in k}
            )
        ),
        "A probability of exactly one half counts as a call of 1.": (
            lambda p, y, seen: _marks(p, y, seen.mean(), strictly=True)
        ),
    },
)
def evaluate(p: Array, y: Array, y_train: Array) -> dict[str, float]:
    guess = y_train.mean()  # the baseline's probability, for every row
    return {
        "loss": -np.mean(np.log(np.where(y == 1, p, 1 - p))),
        "accuracy": np.mean((p >= 0.5) == y),
        "baseline_loss": -np.mean(np.log(np.where(y == 1, guess, 1 - guess))),
        "baseline_accuracy": np.mean((guess >= 0.5) == y),
    }


def _polls(rng: Generator) -> list[tuple]:
    """All the kept-back voters, to be told from the page's voters, half of them, and most."""
    X, y, X_new, _ = _voters()
    most = rng.random(len(y)) < 0.9
    return [(X, y, X_new), (X[1::2], y[1::2], X_new), (X[most], y[most], X_new)]


def _marked(p: Array, y: Array, X_new: Array) -> dict[str, float] | None:
    """The marks on the kept-back voters, if `p` holds probabilities."""
    _, _, X_kept, y_kept = _voters()
    votes = y_kept[(X_new[:, None] == X_kept).all(axis=2).argmax(axis=1)]
    p = np.asarray(p, dtype=float)
    if p.shape != votes.shape:
        raise ValueError("There should be one probability for each new voter.")
    if not np.all((p >= 0) & (p <= 1)):
        return None
    with np.errstate(divide="ignore"):
        return evaluate(p, votes, y)


def _standing(predict_votes: Callable, X: Array, y: Array, X_new: Array) -> str:
    """It is how your loss on the new voters stands against the baseline's."""
    p = predict_votes(X, y, X_new)
    if not (marks := _marked(p, y, X_new)):
        return "these are not probabilities"
    if np.isin(p, [0, 1]).all():
        return "these are calls of 0 or 1"
    is_swayed = not np.allclose(p[:50], predict_votes(X, y, X_new[:50]), atol=0.01)
    if is_swayed and np.allclose(p, predict_votes(X, y, X_new)):  # and not by chance
        return "a voter's probability depends on the other new voters"
    if marks["loss"] <= 0.75 * marks["baseline_loss"]:
        return "at least a quarter lower"
    return "far higher" if marks["loss"] > 2 * marks["baseline_loss"] else "not a quarter lower"


def _scoreboard(p: Array, X: Array, y: Array, X_new: Array) -> str:
    if not (marks := _marked(p, y, X_new)):
        return ""
    return (
        f"On the {len(X_new)} voters kept back:\n"
        "           loss  accuracy\n"
        f"yours    {marks['loss']:6.3f} {marks['accuracy']:9.1%}\n"
        f"baseline {marks['baseline_loss']:6.3f} {marks['baseline_accuracy']:9.1%}"
    )


def _misjoined(slip: str, X: Array, y: Array, X_new: Array) -> Array:
    X_train = X if slip == "raw" else scale(X, X)
    X_new = {"raw": X_new, "own": scale(X_new, X_new)}.get(slip, scale(X_new, X))
    w, b = _descended(X_train, y, alpha={"slow": 0.0005, "raw": 0.01}.get(slip, 1), steps=100)
    z = X_new @ w + b
    return {"scores": z, "calls": z >= 0}.get(slip, _squash(z))


@stage(
    "scratch_predict",
    cases=_polls,
    probe=_standing,
    remark=_scoreboard,
    hints=[
        "Three of your functions are enough: `scale`, `train` and `probabilities`.",
        "The weights are learnt on scaled rows, so they fit only rows that are scaled in the same "
        "way. Scale `X_new` by the raw `X`, and do not overwrite `X` before you have.",
        "To do better, think about what columns 2, 3 and 4 mean together. A weighted sum cannot "
        "work out how far a voter stands from a candidate, but you can, as a new column.",
    ],
    mistakes={
        "Some of your numbers are not between 0 and 1. Are they scores, or NaN?": (
            partial(_misjoined, "scores")
        ),
        "Every answer is exactly 0 or 1, so one wrong call makes the loss infinite. Return "
        "probabilities. If you do, look for rows that reach the model unscaled.": (
            partial(_misjoined, "calls")
        ),
        "Your model is sure of itself and often wrong. That happens when raw units reach it. Are "
        "both tables scaled, and both by the raw `X`?": partial(_misjoined, "raw"),
        "A new voter's probability changes with who else is in `X_new`. Do those rows go into "
        "your means and deviations? They are test rows, so measure `X` alone.": (
            partial(_misjoined, "own")
        ),
        "Your loss is not yet a quarter below the baseline's. Has the descent reached the bottom, "
        "and does the model have the columns about politics?": partial(_misjoined, "slow"),
    },
)
def predict_votes(X: Array, y: Array, X_new: Array) -> Array:
    w, b = train(scale(X, X), y)
    return probabilities(scale(X_new, X), w, b)
