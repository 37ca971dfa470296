"""Project 2: five faults to find. Each probe tests behaviour, so that any honest mend passes."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from numpy.random import Generator

from logreg_lib import datasets
from logreg_lib.arrays import Array
from logreg_lib.exercises.record import exercise
from logreg_lib.links import logit, sigmoid

Table = dict[str, Array]
Heaps = tuple[Array, Array, Array]

SOUND = "nothing is amiss"
WEATHER = ["temperature_f", "humidity_percent", "wind_mph", "precipitation_inches"]
WEATHER += ["visibility_miles"]


@cache
def _year() -> Table:
    return datasets.columns("flights")


def _stormy_days(rng: Generator) -> list[tuple]:
    date = _year()["date"]
    spells = [("02-07", "02-09"), ("03-05", "03-08"), ("12-08", "12-10")]
    chosen = [(date >= f"2013-{first}") & (date <= f"2013-{last}") for first, last in spells]
    chosen[-1] &= rng.random(len(date)) < 0.9
    return [({name: column[rows] for name, column in _year().items()},) for rows in chosen]


def _foresight(features: Callable, flights: Table) -> str:
    """Parts of the table are changed, to see what a flight's features depend on."""
    X, y = np.asarray(features(dict(flights)), dtype=float), flights["cancelled"]
    assert X.ndim == 2 and len(X) == len(y) and np.isfinite(X).all()

    def moves(rows: Array | int, **changed: Array) -> bool:
        other = np.asarray(features(flights | changed), dtype=float)
        return other.shape != X.shape or not np.allclose(other[rows], X[rows])

    day = np.unique(flights["date"], return_inverse=True)[1]
    hour = 24 * day + flights["hour"]
    if moves(day == 0, cancelled=np.where(day > 0, 1 - y, y)):
        return "they depend on what happened on later days"
    for i in range(10, len(y), 50):
        if moves(i, cancelled=np.where(np.arange(len(y)) == i, 1 - y, y)):
            return "they depend on the flight's own label"
    for now in hour[10::50]:
        if moves(hour <= now, cancelled=np.where(hour >= now, 1 - y, y)):
            return "they depend on flights that have not yet left"
    if not moves(day >= 0, **{name: flights[name][::-1] for name in WEATHER}):
        return "they ignore the weather"
    return SOUND


def _with_reliability(flights: Table, daily: bool = True, own: int = 1) -> Array:
    names = np.char.add(flights["date"], flights["carrier"]) if daily else flights["carrier"]
    group, flew = np.unique(names, return_inverse=True)[1], 1 - flights["cancelled"]
    total = np.bincount(group, flew)[group] - (1 - own) * flew
    return np.column_stack([my_features(flights), total / np.bincount(group)[group]])


@exercise(
    "faults_features",
    cases=_stormy_days,
    probe=_foresight,
    hints=[
        "It is seven in the morning, and you must fill in the row of the eight o'clock flight. "
        "Go through the columns. Where would you get each number?",
        "Which column of the table is `reliability` made from, and from which flights?",
        "Remove that feature. Or keep the idea, and build it from days that are already over.",
    ],
    mistakes={
        "We changed whether one flight was cancelled, and nothing else. That flight's features "
        "changed too. Could the firm have worked them out an hour before?": _with_reliability,
        "A flight's own label is out of its features now, but the labels of later flights on the "
        "same day are still in. Nobody knows those yet.": partial(_with_reliability, own=0),
        "A flight's features depend on what happened on later days. An average over the whole "
        "table holds the future, and the test labels too.": partial(_with_reliability, daily=False),
        "Nothing leaks, but the weather has gone too. It was measured before the flight was due, "
        "so the firm may use it.": lambda flights: flights["hour"][:, None],
    },
)
def my_features(flights: Table) -> Array:
    names = ["hour", "distance_miles", "temperature_f", "humidity_percent", "wind_mph"]
    names += ["precipitation_inches", "visibility_miles"]
    columns = [flights[name] for name in names]
    for airline in ["9E", "B6", "DL", "EV", "MQ", "UA"]:
        columns.append(flights["carrier"] == airline)
    return np.column_stack(columns)


def _years(rng: Generator) -> list[tuple]:
    days = [np.repeat(np.arange(365), each) for each in (3, 4, 6)]
    return [((rng.random(len(day)) < 0.1).astype(int), day, seed) for seed, day in enumerate(days)]


def _fairness(deal: Callable, y: Array, day: Array, seed: int) -> str:
    """The heaps are held against the days that they come from."""
    train, valid, test = (np.arange(len(y))[heap] for heap in deal(y, day, seed))
    days = [np.unique(day[heap]) for heap in (train, valid, test)]
    if sum(map(len, days)) > len(np.unique(np.concatenate(days))):
        return "a day is in two heaps"
    if min(map(len, days)) < 30:
        return "a heap has fewer than 30 days"
    for name, heap in [("test", test), ("validation", valid)]:
        if len(np.unique(heap)) < len(heap):
            return f"the {name} heap repeats flights"
        if len(heap) < np.isin(day, day[heap]).sum():
            return f"the {name} heap lacks some flights of its days"
    return SOUND if len(np.unique(y[train])) == 2 else "the training heap has only one class"


def _copied(which: tuple[int, ...], y: Array, day: Array, seed: int) -> list[Array]:
    heaps = enumerate(my_deal(y, day, seed))
    return [np.repeat(rows, 1 + 39 * y[rows] * (k in which)) for k, rows in heaps]


def _thinned(y: Array, day: Array, seed: int) -> list[Array]:
    return [rows[(y[rows] == 1) | (rows % 2 == 0)] for rows in my_deal(y, day, seed)]


@exercise(
    "faults_deal",
    returns=("train", "valid", "test"),
    cases=_years,
    probe=_fairness,
    hints=[
        "Call `deal(y, day, 0)`, and look at the length of each heap. The table has 40,000 rows.",
        "Copies of a rare class may be shown to a model while it learns. Which heaps get them?",
        "The simplest mend is to make no copies. Keep each day's flights together.",
    ],
    mistakes={
        "Most of the cancellations in your test heap never happened. Compare `len(test)` with "
        "`len(set(test))`.": partial(_copied, (0, 1, 2)),
        "The test heap is right now, but the validation heap still holds copies. Whatever is "
        "chosen on it will suit a world where half of all flights are cancelled.": (
            partial(_copied, (0, 1))
        ),
        "Some flights of the test days are missing. Thinning out the flights that flew distorts "
        "the base rate just as copying the others does.": (_thinned),
        "One day's flights are now in several heaps, so the model is tested on storms that it "
        "has seen. Dealing whole days was right.": (
            lambda y, day, seed: np.array_split(np.random.default_rng(seed).permutation(len(y)), 3)
        ),
    },
)
def my_deal(y: Array, day: Array, seed: int) -> Heaps:
    rows = np.arange(len(y))
    lot = np.random.default_rng(seed).permutation(365)[day] % 4
    return rows[lot < 2], rows[lot == 2], rows[lot == 3]


def _fit(X: Array, y: Array, weights: Array | None = None) -> tuple[Array, float]:
    """logistic regression, which returns w and b"""
    A, theta = np.column_stack([X, np.ones(len(y))]), np.zeros(X.shape[1] + 1)
    counted = A.T * (1 if weights is None else np.asarray(weights))
    for _ in range(8):  # Newton's method
        p = sigmoid(A @ theta)
        theta -= np.linalg.solve(counted * p * (1 - p) @ A, counted @ (p - y))
    return theta[:-1], theta[-1]


def _made_up(rng: Generator, n: int, b: float) -> tuple[Array, Array, Array, Heaps]:
    """Features, true probabilities, labels and heaps. The labels have next to no luck in them."""
    X = rng.normal(size=(n, 2))
    p, y = sigmoid(X @ [1.2, -0.5] + b), np.zeros(n, dtype=int)
    train, valid, test = np.split(rng.permutation(n), [n // 2, 3 * n // 4])
    for heap in (train, valid, test):
        rows = heap[np.argsort(p[heap])]
        y[rows] = np.diff(np.round(np.cumsum(p[rows])), prepend=0)
    return X, p, y, (train, valid, test)


def _rare_labels(rng: Generator) -> list[tuple]:
    tables = [_made_up(rng, 2000, b) for b in (-3.5, -3.0, -2.5)]
    return [(_fit, X, y, heaps) for X, _, y, heaps in tables]


def _turned(y: Array, rows: Array) -> Array:
    """The labels, with these rows' reversed."""
    return np.where(np.isin(np.arange(len(y)), rows), 1 - y, y)


def _honesty(chances: Callable, fit: Callable, X: Array, y: Array, heaps: Heaps) -> str:
    """Your probabilities are held against how often such flights are cancelled."""
    p = np.asarray(chances(fit, X, y, heaps), dtype=float)
    assert p.shape == y.shape
    if not np.all((p >= 0) & (p <= 1)):
        return "they are not all between 0 and 1"
    if not np.allclose(p, chances(fit, X, _turned(y, heaps[2]), heaps)):
        return "they depend on the test labels"
    if not 0.75 < p.mean() / y.mean() < 1.25:
        return "they are too high" if p.mean() > y.mean() else "they are too low"
    riskiest = np.argsort(X @ fit(X, y)[0])[-len(y) // 10 :]
    if not 0.75 < p[riskiest].mean() / y[riskiest].mean() < 1.25:
        return "they are right on average, but wrong for the riskiest tenth"
    return SOUND


def _weighted(mend: str, fit: Callable, X: Array, y: Array, heaps: Heaps) -> Array:
    train, _, test = heaps
    rate = y[train].mean()
    w, b = fit(X[train], y[train], np.where(y[train] == 1, 1 / rate, 1 / (1 - rate)))
    z = X @ w + b
    shift = {"twice": 2 * logit(rate), "test": logit(y[test].mean())}.get(mend, 0)
    p = sigmoid(z + shift)
    return p * rate / p.mean() if mend == "divided" else p


@exercise(
    "faults_chances",
    cases=_rare_labels,
    probe=_honesty,
    hints=[
        "A fitted model's mean probability equals the share of ones in the rows that it was "
        "fitted to. What does that share look like to this fit?",
        "The weights make the two classes count equally, so the model learns about a world in "
        "which half of all flights are cancelled.",
        "Fit without weights. Or undo them: shift the bias as in chapter 15, or use Platt "
        "scaling on the validation rows as in chapter 16.",
    ],
    mistakes={
        "Your probabilities are several times too high, even on the rows that the model was "
        "fitted to. What has it been told about how common cancellations are?": (
            partial(_weighted, "")
        ),
        "The mean is right now, but the riskiest flights get the wrong probability. Weights "
        "multiply the odds, so dividing the probabilities does not undo them.": (
            partial(_weighted, "divided")
        ),
        "Now the probabilities are too low. Have you corrected twice, say by removing the weights "
        "and shifting the bias too?": partial(_weighted, "twice"),
        "Your probabilities change when the test labels do. Fit and repair the model with the "
        "other two heaps.": partial(_weighted, "test"),
    },
)
def my_chances(fit: Callable, X: Array, y: Array, heaps: Heaps) -> Array:
    train = heaps[0]
    w, b = fit(X[train], y[train])
    return sigmoid(X @ w + b)


def _useful_alarms(rng: Generator) -> list[tuple]:
    """Alarms that catch most cancellations, with three to five false ones for each."""
    drawn = rng.integers([28, 16, 110, 1800], [33, 21, 131, 1900])
    counts = [(6, 4, 18, 372), (14, 6, 70, 910), tuple(drawn)]
    return [(np.repeat([1, 1, 0, 0], n), np.repeat([True, False, True, False], n)) for n in counts]


def _preference(score: Callable, y: Array, flagged: Array) -> str:
    """It is how your score ranks these useful alarms against some other ways to flag."""
    row, cancelled = np.arange(len(y)), y == 1
    rivals = {
        "flagging nothing": row < 0,
        "flagging everything": row >= 0,
        "flagging one sure flight": row == cancelled.argmax(),
        "the same catch with far more false alarms": flagged | (~cancelled & (row % 2 == 0)),
    }
    useful, perfect = float(score(y, flagged)), float(score(y, cancelled))
    scores = {name: float(score(y, rival)) for name, rival in rivals.items()}
    if not np.isfinite([useful, perfect, *scores.values()]).all():
        return "a score is not a number"
    if perfect < useful:
        return "perfect alarms score lower"
    beaten_by = [name for name in rivals if scores[name] >= useful]
    if beaten_by:
        return f"{beaten_by[0]} scores as well or better"
    return SOUND if perfect > useful else "perfect alarms score no better"


@exercise(
    "faults_score",
    cases=_useful_alarms,
    probe=_preference,
    hints=[
        "Work out the score of a system that never raises an alarm. Is that system any use?",
        "This score charges the same for both kinds of mistake. The firm does not pay the same.",
        "Count the money: £190 saved for each cancellation that is flagged, and £10 lost for "
        "each false alarm.",
    ],
    mistakes={
        "By your score, a system that never raises an alarm does at least as well as one that "
        "catches most of the cancellations.": lambda y, flagged: np.mean(flagged == y),
        "By your score, nothing beats flagging every flight. Recall alone ignores false alarms.": (
            lambda y, flagged: flagged[y == 1].mean()
        ),
        "By your score, it is best to flag one sure flight and miss all the rest. Precision "
        "alone ignores misses.": lambda y, flagged: y[flagged].sum() / max(flagged.sum(), 1),
        "Your score is not a number when nothing is flagged, and the search tries that too.": (
            lambda y, flagged: y[flagged].mean()
        ),
        "Perfect alarms get a lower score than flawed ones. If yours is a cost, change its sign.": (
            lambda y, flagged: np.mean(np.where(flagged, 10 * (1 - y), 190 * y))
        ),
    },
)
def my_score(y: Array, flagged: Array) -> float:
    # What the alarms save, in pounds for each flight.
    return np.mean(flagged * np.where(y == 1, 190, -10))


def _pounds(y: Array, flagged: Array) -> float:
    """the pounds saved for each flight"""
    return my_score(y, flagged)


def _forecasts(rng: Generator) -> list[tuple]:
    tables = [_made_up(rng, 2000, b) for b in (-4.0, -3.9, -3.8)]
    return [(_pounds, p, y, rng.choice(["AA", "DL"], 2000), heaps) for _, p, y, heaps in tables]


def _blindness(
    alarms: Callable, score: Callable, p: Array, y: Array, airline: Array, heaps: Heaps
) -> str:
    """Labels are changed, to see which of them the alarms depend on."""
    train, valid, test = heaps
    flagged = np.asarray(alarms(score, p, y, airline, heaps))
    assert flagged.shape == y.shape and np.isin(flagged, [0, 1]).all()

    def heeds(rows: Array) -> bool:
        return not np.array_equal(flagged, alarms(score, p, _turned(y, rows), airline, heaps))

    if heeds(test):
        return "the test labels" + (", among others" if heeds(np.append(train, valid)) else "")
    gain = 190 * p - 10 * (1 - p)  # what an alarm is expected to save
    is_useful = gain[flagged == 1].sum() >= 0.5 * gain[gain > 0].sum()
    return SOUND if is_useful else "they are honest, but save too little"


def _tuned_on(
    which: list[int], score: Callable, p: Array, y: Array, airline: Array, heaps: Heaps
) -> Array:
    rows = np.concatenate([heaps[k] for k in which])
    return my_alarms(score, p, y, airline, (rows, rows, rows))


@exercise(
    "faults_alarms",
    cases=_forecasts,
    probe=_blindness,
    hints=[
        "The firm must raise its alarms before it knows what happens. Whose labels does this "
        "function read, and whose does the report use to mark it?",
        "The report deals three heaps. Find where each one is used.",
        "A threshold is a parameter like any other. Choose it on the validation rows.",
    ],
    mistakes={
        "We changed what happened to the flights that the report is marked on, and your alarms "
        "changed to suit. Next year's will not be so obliging.": partial(_tuned_on, [2]),
        "You choose on more rows now, but the test rows are still among them.": (
            partial(_tuned_on, [1, 2])
        ),
        "Your alarms are honest, but they save far less than they could. A threshold of one half "
        "misses nearly everything, and a very low one flags nearly everything.": (
            lambda score, p, y, airline, heaps: p >= 0.5
        ),
    },
)
def my_alarms(score: Callable, p: Array, y: Array, airline: Array, heaps: Heaps) -> Array:
    valid = heaps[1]
    flagged = np.zeros(len(y), dtype=bool)
    for name in np.unique(airline):
        own = airline == name
        trials = [np.where(own, p >= t, flagged) for t in np.geomspace(1, 0.01, 15)]
        scores = [score(y[valid], trial[valid]) for trial in trials]
        flagged = trials[np.argmax(scores)]
    return flagged
