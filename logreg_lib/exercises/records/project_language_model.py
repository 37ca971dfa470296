"""Project 3: a language model from an empty editor."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations

import numpy as np
from numpy.random import Generator

from logreg_lib.arrays import Array
from logreg_lib.exercises.record import exercise

stage = partial(exercise, from_scratch=True)

Tables = dict[str, Array]
Batch = tuple[Array, Array]
SOUND = "nothing is amiss"


def _usable_ids(encode: Callable, text: str, alphabet: str) -> Array | str:
    """It is the ids, provided that they are an array of integers."""
    ids = encode(text, alphabet)
    if not isinstance(ids, np.ndarray):
        return "this is not an array"
    return "these are floats" if ids.dtype.kind == "f" else ids


def _places(text: str, alphabet: Sequence[str]) -> Array:
    return np.array(list(map(alphabet.index, text)))


@stage(
    "tiny_encode",
    cases=lambda rng: [
        ("a cab", " abc"),
        ("to be.", " .beot"),
        ("noon", "onyx"),
        ("".join(rng.choice(list("acts "), 8)), "stac "),
    ],
    probe=_usable_ids,
    hints=[
        "A `for` loop over a string gives its characters, one at a time.",
        "`alphabet.index(character)` is a character's place. Collect the places in a list, and "
        "give the list to `np.array`.",
    ],
    mistakes={
        "Your ids are floats, and a float cannot pick out a row. If you start from `np.zeros`, "
        "give it `dtype=int`.": lambda text, alphabet: 1.0 * _places(text, alphabet),
        "Return a NumPy array. If you have a list of ids, give it to `np.array`.": (
            lambda text, alphabet: _places(text, alphabet).tolist()
        ),
        "You count from 1. The first character of the alphabet has the id 0.": (
            lambda text, alphabet: _places(text, alphabet) + 1
        ),
        "You make a new alphabet out of `text`, so a short prompt would get other ids than the "
        "novel. Use the one given.": lambda text, alphabet: _places(text, sorted(set(text))),
        "Those are the computer's own codes for the characters. An id is a place in `alphabet`.": (
            lambda text, alphabet: np.array([ord(character) for character in text])
        ),
    },
)
def encode(text: str, alphabet: str) -> Array:
    return np.array([alphabet.index(character) for character in text])


def _texts(rng: Generator) -> list[tuple]:
    texts: list[tuple] = [
        ([5, 8, 2, 7, 4, 9], 3, 2),
        ([3, 1, 4, 0, 6], 2, 7),
        (rng.permutation(20)[:7], 4, 3),
    ]
    return [(np.array(ids), T, n, np.random.default_rng(1)) for ids, T, n in texts]


def _drawing(draw_batch: Callable, ids: Array, T: int, n: int, rng: Generator) -> str:
    """Your function draws thirty batches, and this is the first thing found amiss."""
    try:
        batches = [[np.array(part) for part in draw_batch(ids, T, n, rng)] for _ in range(30)]
    except (IndexError, ValueError):
        return "a window runs off the end"
    runs = [ids[start : start + T].tolist() for start in range(len(ids) - T + 1)]
    starts = []
    for inputs, labels in batches:
        if inputs.shape != (n, T) or labels.shape != (n, T):
            return "a shape is not (n, T)"
        if "f" in (inputs.dtype.kind, labels.dtype.kind):
            return "the ids have become floats"
        if any(row not in runs for row in inputs.tolist()):
            return "a row is not a run of the text"
        starts.append(tuple(runs.index(row) for row in inputs.tolist()))
        if labels.tolist() != [ids[start + 1 : start + T + 1].tolist() for start in starts[-1]]:
            return "a label is not the next token"
    if len(set(starts)) == 1:
        return "every batch is the same"
    if all(len(set(batch)) == 1 for batch in starts):
        return "a batch repeats one window"
    return SOUND if len(np.unique(starts)) == len(ids) - T else "some window is never drawn"


def _misdrawn(slip: str, ids: Array, T: int, n: int, rng: Generator) -> Batch:
    rng = np.random.default_rng(0) if slip == "own generator" else rng
    starts = rng.integers(len(ids) - T - (slip == "short"), size=n)
    places = starts[:, None] + np.arange(T)
    inputs, labels = ids[places], ids[places + (slip != "unmoved")]
    return 1.0 * inputs if slip == "floats" else inputs, labels[:, -1] if slip == "one" else labels


def _overrun(extra: int, ids: Array, T: int, n: int, rng: Generator) -> Batch:
    starts = rng.integers(len(ids) - T + extra, size=n)
    inputs, labels = (np.array([ids[s + on : s + on + T] for s in starts]) for on in (0, 1))
    return inputs, labels


@stage(
    "tiny_batch",
    cases=_texts,
    probe=_drawing,
    returns=("inputs", "labels"),
    hints=[
        "Draw `n` starting places. A window and its labels use `T + 1` tokens between them, so "
        "the last place that will do is `len(ids) - T - 1`.",
        "`rng.integers(high, size=n)` draws `n` whole numbers from 0 to `high - 1`.",
        "One window is `ids[start : start + T]`. For its labels, add 1 to both ends.",
    ],
    mistakes={
        "Your labels are not the tokens that follow the inputs. Each row of `labels` starts one "
        "place later than its row of `inputs`.": partial(_misdrawn, "unmoved"),
        "Both arrays must have the shape `(n, T)`: a row for each window, and a label for every "
        "token in it.": partial(_misdrawn, "one"),
        "Every call gives the same batch, so the model would never see the rest of the novel. "
        "Draw from the `rng` that you are given.": partial(_misdrawn, "own generator"),
        "Some window can never be drawn. Is it the last? `rng.integers(high)` already stops "
        "short of `high`.": partial(_misdrawn, "short"),
        "A window can start one place too late, so that its last token has no label. Leave room "
        "for `T + 1` tokens.": partial(_overrun, 1),
        "Your windows can start anywhere, so some run off the end of the text. Leave room for "
        "`T + 1` tokens.": lambda ids, T, n, rng: _overrun(T, ids, T, n, rng),
        "Your ids have become floats, which cannot pick out rows. If you start from `np.zeros`, "
        "give it `dtype=int`.": partial(_misdrawn, "floats"),
    },
)
def draw_batch(ids: Array, T: int, n: int, rng: Generator) -> Batch:
    inputs, labels = [], []
    for start in rng.integers(len(ids) - T, size=n):
        inputs.append(ids[start : start + T])
        labels.append(ids[start + 1 : start + T + 1])
    return np.array(inputs), np.array(labels)


def _sizes(rng: Generator) -> list[tuple]:
    sizes = [(5, 3, 8), (29, 16, 24), (int(rng.integers(6, 10)), int(rng.integers(15, 25)), 10)]
    return [(*each, np.random.default_rng(0)) for each in sizes]


def _survey(initial: Callable, vocab_size: int, T: int, width: int, rng: Generator) -> dict:
    """It is the shape of each table, and what the entries are like."""
    p = initial(vocab_size, T, width, rng)
    entries = np.concatenate([np.ravel(table) for table in p.values()])
    beginnings = [np.ravel(table)[:4] for table in p.values()]
    if not entries.std():
        found = "all equal"
    elif abs(entries.mean()) > entries.std() / 4:
        found = "not centred on 0"
    elif not 0.17 < entries.std() < 0.23 or not all(0.05 < np.std(t) < 0.5 for t in p.values()):
        found = "not of deviation 0.2"
    elif any(np.array_equal(a, b) for a, b in combinations(beginnings, 2)):
        found = "the same in two tables"
    else:
        found = SOUND
    return {name: str(np.shape(table)) for name, table in p.items()} | {"entries": found}


def _filled(fill: Callable, vocab_size: int, T: int, width: int, rng: Generator) -> Tables:
    return {name: fill(rng, t.shape) for name, t in initial(vocab_size, T, width, rng).items()}


@stage(
    "tiny_initial",
    cases=_sizes,
    probe=_survey,
    hints=[
        "`rng.normal(0, 0.2, shape)` makes one table. Its shape is a pair, such as `(T, width)`.",
        'Start from an empty dict, and add the tables one by one: `p["positions"] = ...`.',
    ],
    mistakes={
        "All your entries are equal, so all the hidden units would get the same gradient and "
        "stay alike. Draw them at random.": partial(_filled, lambda rng, shape: np.zeros(shape)),
        "Your entries are not centred on 0. `rng.normal` takes the mean first, and then the "
        "deviation.": partial(_filled, lambda rng, shape: 0.2 * rng.random(shape)),
        "Your entries are too large or too small. Every table needs a standard deviation of 0.2.": (
            partial(_filled, lambda rng, shape: rng.normal(size=shape))
        ),
        "Two of your tables hold the same numbers. Make a new draw for each, from the `rng` that "
        "you are given.": partial(
            _filled, lambda rng, shape: np.random.default_rng(0).normal(0, 0.2, shape)
        ),
    },
)
def initial(vocab_size: int, T: int, width: int, rng: Generator) -> Tables:
    shapes = {
        "tokens": (vocab_size, width),
        "positions": (T, width),
        "Wq": (width, width),
        "Wk": (width, width),
        "Wv": (width, width),
        "W1": (width, 4 * width),
        "W2": (4 * width, vocab_size),
    }
    return {name: rng.normal(0, 0.2, shape) for name, shape in shapes.items()}


def _score_rows(rng: Generator) -> list[tuple]:
    far = np.array([[-1000.0, 1000, 999], [-1001, -1000, -1002]])
    masked = np.array([[1, -np.inf, -np.inf], [0, 2, -np.inf], [3, 1, 2]])
    return [(np.array([[0.0, 1], [2, 2]]),), (rng.normal(size=(3, 5)),), (masked,), (far,)]


def _shares(E: Array, axis: int | None = 1, keepdims: bool = True) -> Array:
    return E / E.sum(axis=axis, keepdims=keepdims)


@stage(
    "tiny_softmax",
    cases=_score_rows,
    hints=[
        "Subtract each row's largest score, take `np.exp`, and divide by each row's total.",
        "`axis=1, keepdims=True` gives a column with one number for each row.",
    ],
    mistakes={
        "Your whole table adds up to 1. Each row should, by itself.": (
            lambda Z: _shares(np.exp(Z - Z.max()), axis=None)
        ),
        "Your columns add up to 1. The rows should, which is `axis=1`.": (
            lambda Z: _shares(np.exp(Z - Z.max(axis=0)), axis=0)
        ),
        "Your rows' totals are laid across the columns. Keep them upright, with `keepdims=True`.": (
            lambda Z: _shares(np.exp(Z - Z.max(axis=1, keepdims=True)), keepdims=False)
        ),
        "Very large or very small scores give you NaN. Before `np.exp`, subtract from each row "
        "its own largest score.": lambda Z: _shares(np.exp(Z)),
        "You subtract the largest score of the whole table, so a row far below it becomes 0 / 0. "
        "Use each row's own.": lambda Z: _shares(np.exp(Z - Z.max())),
    },
)
def softmax_rows(Z: Array) -> Array:
    E = np.exp(Z - Z.max(axis=1, keepdims=True))
    return E / E.sum(axis=1, keepdims=True)


def _searches(rng: Generator) -> list[tuple]:
    small = np.array([[[1.0, 0], [2, 1]], [[1, 1], [0, -1]], [[1, 2], [6, 0]]])
    return [tuple(small), tuple(rng.normal(size=(3, 5, 3))), tuple(rng.normal(size=(3, 3, 4)))]


def _misattended(slip: str, Q: Array, K: Array, V: Array) -> tuple[Array, Array]:
    T, width = Q.shape
    divisor = {"unscaled": 1, "length": np.sqrt(T)}.get(slip, np.sqrt(width))
    S = (K @ Q.T if slip == "swapped" else Q @ K.T) / divisor
    seen = {"no mask": np.ones((T, T)), "past": np.tri(T).T}.get(slip, np.tri(T))
    P = softmax_rows(np.where(seen, S, 0 if slip == "zero" else -np.inf))
    P = softmax_rows(S) * seen if slip == "late" else P
    return P @ V, P


@stage(
    "tiny_attend",
    cases=_searches,
    returns=("A", "P"),
    hints=[
        "There are four steps: scores, mask, your `softmax_rows`, and the weighted means.",
        "`np.tri(T)` has ones where a token may look, and zeros where it may not.",
        "`np.where(np.tri(T) == 1, S, -np.inf)` is the masked scores.",
    ],
    mistakes={
        "You have no mask, so a token can read the very label that it must predict.": (
            partial(_misattended, "no mask")
        ),
        "Your mask hides the past. Row t may look at columns 0 to t.": (
            partial(_misattended, "past")
        ),
        "You set the hidden scores to 0, which still earns some weight. Use `-np.inf`.": (
            partial(_misattended, "zero")
        ),
        "You mask after the softmax, so the rows no longer add up to 1. Mask the scores.": (
            partial(_misattended, "late")
        ),
        "You do not divide the scores by the square root of the width.": (
            partial(_misattended, "unscaled")
        ),
        "You divide by the root of the number of tokens. The width is `Q.shape[1]`.": (
            partial(_misattended, "length")
        ),
        "Queries and keys have changed places. Each row of scores belongs to one query.": (
            partial(_misattended, "swapped")
        ),
    },
)
def attend(Q: Array, K: Array, V: Array) -> tuple[Array, Array]:
    T, width = Q.shape
    S = Q @ K.T / np.sqrt(width)
    P = softmax_rows(np.where(np.tri(T), S, -np.inf))
    return P @ V, P


def _tables(vocab_size: int, T: int, width: int, seed: int) -> Tables:
    """A model with weights large enough for each part to matter, and short enough to read."""
    p = initial(vocab_size, T, width, np.random.default_rng(seed))
    return {name: (4 * table).round(2) for name, table in p.items()}


def _windows(rng: Generator) -> list[tuple]:
    """Each repeats a token. The last is shorter than its model's context."""
    return [
        (np.array([1, 0, 1]), _tables(3, 3, 2, seed=1)),
        (np.array([4, 2, 2, 0, 4]), _tables(6, 5, 3, seed=2)),
        (np.array([3, 3, 1]), _tables(5, 6, 4, seed=3)),
        (rng.integers(3, size=4), _tables(3, 4, 2, seed=int(rng.integers(1000)))),
    ]


def _miswired(slip: str, ids: Array, p: Tables) -> Tables:
    places = p["positions"] if slip == "all places" else p["positions"][: len(ids)]
    X = p["tokens"][ids] + (0 if slip == "no positions" else places)
    Q, K, V = X @ p["Wq"], X @ p["Wk"], X @ p["Wv"]
    A, P = attend(Q, K, V)
    H = A if slip == "no residual" else X + A
    F = {"straight": H @ p["W1"], "tanh": np.tanh(H @ p["W1"])}.get(slip, (H @ p["W1"]).clip(0))
    Z = softmax_rows(F @ p["W2"]) if slip == "softmax" else F @ p["W2"]
    return {"X": X, "Q": Q, "K": K, "V": V, "P": P, "H": H, "F": F, "Z": Z}


@stage(
    "tiny_forward",
    cases=_windows,
    hints=[
        "Write one line for each line of the equations, and then gather the names in a dict.",
        '`p["tokens"][ids]` picks a row for each token. `p["positions"][: len(ids)]` has as many.',
        "`np.maximum(U, 0)` bends each entry. `np.max` is something else: it finds the largest.",
    ],
    mistakes={
        "You leave out the position embedding, so no token knows where it stands.": (
            partial(_miswired, "no positions")
        ),
        "You add the whole table of positions. A short window needs only its first rows.": (
            partial(_miswired, "all places")
        ),
        "Your `H` is only what attention fetched. Add it to `X`, so that each token keeps what it "
        "knew.": partial(_miswired, "no residual"),
        "Your hidden layer has no bend. Set its negative sums to 0.": (
            partial(_miswired, "straight")
        ),
        "You bend with tanh. This model uses the rectifier.": partial(_miswired, "tanh"),
        "Your `Z` holds probabilities. Stop at the scores: the softmax comes later.": (
            partial(_miswired, "softmax")
        ),
    },
)
def forward(ids: Array, p: Tables) -> Tables:
    X = p["tokens"][ids] + p["positions"][: len(ids)]
    Q, K, V = X @ p["Wq"], X @ p["Wk"], X @ p["Wv"]
    A, P = attend(Q, K, V)
    H = X + A
    F = np.maximum(H @ p["W1"], 0)
    Z = F @ p["W2"]
    return {"X": X, "Q": Q, "K": K, "V": V, "P": P, "H": H, "F": F, "Z": Z}


def _prompts(rng: Generator) -> list[tuple]:
    return [
        ("ab", 12, _tables(3, 3, 2, seed=1), "abc", 2.0, np.random.default_rng(0)),
        ("a bad cab", 25, _tables(5, 4, 3, seed=4), " abcd", 0.5, np.random.default_rng(1)),
        ("t", 25, _tables(4, 6, 5, seed=5), "tone", 3.0, np.random.default_rng(2)),
        ("ab", 20, _tables(3, 3, 2, seed=1), "abc", 3.0, np.random.default_rng(rng.integers(1000))),
    ]


def _miswritten(
    slip: str, prompt: str, length: int, p: Tables, alphabet: str, tau: float, rng: Generator
) -> str:
    text, T = prompt, len(p["positions"])
    tau = {"times": 1 / tau, "no temperature": 1}.get(slip, tau)
    for _ in range(length - len(prompt) * (slip == "total")):
        views = {"start": text[:T], "prompt": prompt[-T:], "one": text[-1], "all": text}
        seen = views.get(slip, text[-T:])
        chances = softmax_rows(forward(encode(seen, alphabet), p)["Z"] / tau)
        row = chances[0 if slip == "first row" else -1]
        text += alphabet[row.argmax() if slip == "greedy" else rng.choice(len(row), p=row)]
    return text[len(prompt) :] if slip == "no prompt" else text


@stage(
    "tiny_write",
    cases=_prompts,
    hints=[
        "Keep the text so far in a string. Each turn of the loop adds one character to it.",
        '`T` is `len(p["positions"])`. `text[-T:]` is the last `T` characters, or all of them if '
        "there are fewer.",
        "Your `softmax_rows` wants a table. Give it all of `Z / temperature`, and take row `-1` "
        "of the result.",
    ],
    mistakes={
        "You always take the likeliest token. Draw one at random, by its probability.": (
            partial(_miswritten, "greedy")
        ),
        "You use the first row of scores. The last row is the one about what comes next.": (
            partial(_miswritten, "first row")
        ),
        "You show the model the first `T` characters. It needs the last `T`.": (
            partial(_miswritten, "start")
        ),
        "You show the model the whole text, but it has positions for only `T` characters. Give "
        "it the last `T`.": partial(_miswritten, "all"),
        "The model only ever sees the prompt. It must read what it has written, too.": (
            partial(_miswritten, "prompt")
        ),
        "You show the model only one character, which makes it a bigram. Give it the last `T`.": (
            partial(_miswritten, "one")
        ),
        "You multiply the scores by the temperature. Divide them.": partial(_miswritten, "times"),
        "The temperature has no effect. Divide the scores by it, before the softmax.": (
            partial(_miswritten, "no temperature")
        ),
        "The new characters are right. Return them with the prompt in front.": (
            partial(_miswritten, "no prompt")
        ),
        "You stop too soon. `length` counts only the new characters.": (
            partial(_miswritten, "total")
        ),
    },
)
def write(
    prompt: str, length: int, p: Tables, alphabet: str, temperature: float, rng: Generator
) -> str:
    text, T = prompt, len(p["positions"])
    for _ in range(length):
        Z = forward(encode(text[-T:], alphabet), p)["Z"]
        chances = softmax_rows(Z / temperature)[-1]
        text += alphabet[rng.choice(len(alphabet), p=chances)]
    return text


def _labelled(rng: Generator) -> list[tuple]:
    small = (np.log([[0.2, 0.5, 0.3], [0.1, 0.1, 0.8]]).round(1) + 1, np.array([1, 0]))
    return [small, *((rng.normal(size=(T, 4)), np.arange(T) % 3) for T in (5, 7))]


def _misscored(slip: str, Z: Array, y: Array) -> tuple[float, Array]:
    loss, dZ = loss_backward(Z, y)
    T, chances = len(y), softmax_rows(Z)
    columns = chances.copy()
    columns[:, y] -= 1
    losses = {"sum": T * loss, "sign": -loss, "all labels": -np.log(chances[:, y]).mean()}
    slopes = {"sum": T * dZ, "undivided": T * dZ, "uphill": -dZ, "columns": columns / T}
    return losses.get(slip, loss), slopes.get(slip, dZ)


@stage(
    "tiny_loss",
    cases=_labelled,
    hints=[
        "Start from your `softmax_rows`. Both results are made from those probabilities.",
        "`chances[np.arange(len(y)), y]` picks from each row the probability of its label.",
        "`np.eye(Z.shape[1])[y]` is the truth, one-hot. Subtract it, and divide by `len(y)`.",
    ],
    mistakes={
        "You add up over the rows. The loss is their mean, and `dZ` is divided likewise.": (
            partial(_misscored, "sum")
        ),
        "The loss is right, but it is a mean, so `dZ` must be divided by the number of rows too.": (
            partial(_misscored, "undivided")
        ),
        "Your loss charges each row for every row's label, as `[:, y]` would. Pick one entry of "
        "each row, with `[np.arange(len(y)), y]`.": partial(_misscored, "all labels"),
        "Your loss is negative. It is minus the logarithm.": partial(_misscored, "sign"),
        "Every sign of `dZ` is reversed. It is prediction minus truth.": (
            partial(_misscored, "uphill")
        ),
        "`[:, y]` picks whole columns. For one entry of each row, use `[np.arange(len(y)), y]`.": (
            partial(_misscored, "columns")
        ),
    },
)
def loss_backward(Z: Array, y: Array) -> tuple[float, Array]:
    chances = softmax_rows(Z)
    truth = np.eye(Z.shape[1])[y]
    loss = -np.log(chances[np.arange(len(y)), y]).mean()
    dZ = (chances - truth) / len(y)
    return loss, dZ


def _returns(rng: Generator) -> list[tuple]:
    """A gradient on the scores, and the ids, wires and tables that gave those scores."""
    passes = [(ids, forward(ids, p), p) for ids, p in _windows(rng)]
    return [(rng.normal(size=wires["Z"].shape).round(2), ids, wires, p) for ids, wires, p in passes]


def _misbent(slip: str, dZ: Array, wires: Tables, p: Tables) -> tuple[Array, Array, Array]:
    F, dF = wires["F"], dZ @ p["W2"].T
    slopes = {"straight": 1, "own sign": dF > 0, "times F": F, "tanh": 1 - F**2}
    dU, rows = dF * slopes.get(slip, F > 0), len(dZ) if slip == "mean" else 1
    return dU @ p["W1"].T, wires["H"].T @ dU / rows, F.T @ dZ / rows


@stage(
    "tiny_top",
    cases=lambda rng: [(dZ, wires, p) for dZ, _, wires, p in _returns(rng)],
    hints=[
        "Go back through three boxes: the product `Z = F @ W2`, the bend, and the product "
        "`U = H @ W1`.",
        'The first gives `dW2 = wires["F"].T @ dZ` and `dF = dZ @ p["W2"].T`.',
        'A sum was positive exactly where `F` is, so `dU = dF * (wires["F"] > 0)`.',
    ],
    mistakes={
        "Your gradient passes through units that were switched off. It should get through only "
        "where `F > 0`. (`F >= 0` is true everywhere.)": partial(_misbent, "straight"),
        "You bend the gradient by its own sign. What decides is whether the unit was on in the "
        "forward pass.": partial(_misbent, "own sign"),
        "You multiply by `F` itself. The rectifier's slope is only ever 1 or 0.": (
            partial(_misbent, "times F")
        ),
        "That is the slope of tanh. This model bends with the rectifier.": (
            partial(_misbent, "tanh")
        ),
        "You divide by the number of rows again. That is already in `dZ`.": (
            partial(_misbent, "mean")
        ),
    },
)
def top_backward(dZ: Array, wires: Tables, p: Tables) -> tuple[Array, Array, Array]:
    dW2 = wires["F"].T @ dZ
    dU = (dZ @ p["W2"].T) * (wires["F"] > 0)
    dW1 = wires["H"].T @ dU
    dH = dU @ p["W1"].T
    return dH, dW1, dW2


def _fetches(rng: Generator) -> list[tuple]:
    return [
        (rng.normal(size=V.shape).round(1), Q, K, V, attend(Q, K, V)[1])
        for Q, K, V in _searches(rng)
    ]


def _misfetched(slip: str, dA: Array, Q: Array, K: Array, V: Array, P: Array) -> tuple[Array, ...]:
    dP = dA @ V.T
    means = {"plain mean": dP.mean(axis=1, keepdims=True), "across": (P * dP).sum(axis=1)}
    means["columns"] = (P * dP).sum(axis=0)
    dS = P * (dP - means.get(slip, (P * dP).sum(axis=1, keepdims=True)))
    dS = {"skipped": dP, "sigmoid": P * (1 - P) * dP}.get(slip, dS)
    dS = dS / (1 if slip == "unscaled" else np.sqrt(Q.shape[1]))
    return dS @ K, (dS if slip == "keys" else dS.T) @ Q, (P if slip == "values" else P.T) @ dA


@stage(
    "tiny_attend_backward",
    cases=_fetches,
    returns=("dQ", "dK", "dV"),
    hints=[
        "`A = P @ V` is a product, so the rule for products gives `dP` and `dV`.",
        "The weighted means are `(P * dP).sum(axis=1, keepdims=True)`. Subtract them from `dP`, "
        "and multiply by `P`, entry by entry.",
        "Divide `dS` by the root of the width. Then `dQ` is `dS @ K`, and `dK` is `dS.T @ Q`.",
    ],
    mistakes={
        "`dV` is right, but you skip the softmax. `dP` is the gradient on the weights, and the "
        "scores need their own.": partial(_misfetched, "skipped"),
        "P(1 - P) is the sigmoid's slope. In a softmax, raising one score also lowers the other "
        "weights of its row, which is why a mean is subtracted.": partial(_misfetched, "sigmoid"),
        "You subtract the plain mean of `dP`. Weight it by `P`.": (
            partial(_misfetched, "plain mean")
        ),
        "Your rows' weighted means are laid across the columns. Use `keepdims=True`.": (
            partial(_misfetched, "across")
        ),
        "You add down the columns. The softmax ran along each row, which is `axis=1`.": (
            partial(_misfetched, "columns")
        ),
        "The scores were divided by the root of the width, so their gradient must be too.": (
            partial(_misfetched, "unscaled")
        ),
        "Only `dK` is wrong. A key belongs to a column of the scores, so it needs `dS.T`.": (
            partial(_misfetched, "keys")
        ),
        "Only `dV` is wrong. `P` is square, so no shape warns you that its transpose is missing.": (
            partial(_misfetched, "values")
        ),
    },
)
def attend_backward(dA: Array, Q: Array, K: Array, V: Array, P: Array) -> tuple[Array, ...]:
    dP, dV = dA @ V.T, P.T @ dA
    dS = P * (dP - (P * dP).sum(axis=1, keepdims=True))
    dS = dS / np.sqrt(Q.shape[1])
    return dS @ K, dS.T @ Q, dV


def _misrouted(slip: str, dZ: Array, ids: Array, wires: Tables, p: Tables) -> Tables:
    g, dH = backward(dZ, ids, wires, p), top_backward(dZ, wires, p)[0]
    slopes = attend_backward(dH, wires["Q"], wires["K"], wires["V"], wires["P"])
    pairs = list(zip(slopes, (p["Wq"], p["Wk"], p["Wv"])))
    attended = sum(slope @ (W if slip == "transpose" else W.T) for slope, W in pairs)
    dX = {"no residual": attended, "only residual": dH}.get(slip, dH + attended)
    g["positions"][: len(ids)] = dX
    g["tokens"] = np.eye(len(p["tokens"]))[ids].T @ dX
    if slip == "overwritten":
        g["tokens"][ids] = dX
    if slip == "short":
        g["positions"] = dX
    return g | {name: g[name].T for name in ("Wq", "Wk", "Wv") if slip == "turned"}


@stage(
    "tiny_backward",
    cases=_returns,
    hints=[
        "`top_backward` gives `dH`. Since `H = X + A`, that is also `attend_backward`'s `dA`.",
        '`Q = X @ Wq` is a product. It gives `g["Wq"] = X.T @ dQ`, and sends `dQ @ Wq.T` to `X`. '
        "`dX` is the sum of three such terms and `dH`.",
        "Start both embeddings' gradients from `np.zeros`. For each place `t`, add `dX[t]` to row "
        "`ids[t]` of one, and to row `t` of the other.",
    ],
    mistakes={
        "Your `dX` misses the residual connection. `X` reaches `H` directly too, so add `dH`.": (
            partial(_misrouted, "no residual")
        ),
        "Your `dX` is only `dH`. `X` also made the queries, keys and values, and each sends a "
        "gradient back.": partial(_misrouted, "only residual"),
        "On the way back to `X`, the projections need their transposes. They are square, so no "
        "shape warns you.": partial(_misrouted, "transpose"),
        "The gradients of the three projections are transposed. `X.T` comes first.": (
            partial(_misrouted, "turned")
        ),
        "A token that appears twice keeps only one of its gradients. Even `table[ids] += dX` does "
        "that. Use a loop, or `np.add.at`.": partial(_misrouted, "overwritten"),
        "When the window is short, your gradient for `positions` is smaller than the table. The "
        "unused rows need zeros.": partial(_misrouted, "short"),
    },
)
def backward(dZ: Array, ids: Array, wires: Tables, p: Tables) -> Tables:
    dH, dW1, dW2 = top_backward(dZ, wires, p)
    dQ, dK, dV = attend_backward(dH, wires["Q"], wires["K"], wires["V"], wires["P"])
    X = wires["X"]
    g = {"Wq": X.T @ dQ, "Wk": X.T @ dK, "Wv": X.T @ dV, "W1": dW1, "W2": dW2}
    dX = dH + dQ @ p["Wq"].T + dK @ p["Wk"].T + dV @ p["Wv"].T  # four roads lead back to X
    g["tokens"], g["positions"] = np.zeros(p["tokens"].shape), np.zeros(p["positions"].shape)
    np.add.at(g["tokens"], ids, dX)
    g["positions"][: len(ids)] = dX
    return g


def _batches(rng: Generator) -> list[tuple]:
    rows = [np.array([[1, 0, 1, 2], [2, 2, 0, 1]]), rng.integers(5, size=(3, 6))]
    rows.append(rng.integers(5, size=(4, 4)))
    return [(each[:, :-1], each[:, 1:], p) for each, (_, p) in zip(rows, _windows(rng))]


def _misaveraged(slip: str, inputs: Array, labels: Array, p: Tables) -> tuple[float, Tables]:
    if slip == "first":
        return batch_gradient(inputs[:1], labels[:1], p)
    loss, g = batch_gradient(inputs, labels, p)
    n, last = len(inputs), batch_gradient(inputs[-1:], labels[-1:], p)[1]
    if slip == "last":
        return loss, last
    factor = 1 if slip == "loss" else n
    return loss if slip == "g" else n * loss, {name: factor * g[name] for name in g}


@stage(
    "tiny_batch_gradient",
    cases=_batches,
    hints=[
        "For each window, call `forward`, `loss_backward` and `backward`, in that order.",
        "Before the loop, make a dict with a table of zeros for each name in `p`. Add each "
        "window's gradients to it, name by name, divided by the number of windows.",
    ],
    mistakes={
        "You add the windows up. Take the mean, of the losses and of each gradient.": (
            partial(_misaveraged, "both")
        ),
        "The loss is a mean over the windows, but your gradients are sums.": (
            partial(_misaveraged, "g")
        ),
        "The gradients are right, but your loss is a sum over the windows.": (
            partial(_misaveraged, "loss")
        ),
        "Your gradients come from the last window alone. Keep a running total for each table.": (
            partial(_misaveraged, "last")
        ),
        "You use only the first window. Is your `return` inside the loop?": partial(
            _misaveraged, "first"
        ),
    },
)
def batch_gradient(inputs: Array, labels: Array, p: Tables) -> tuple[float, Tables]:
    loss, g = 0.0, {name: np.zeros_like(p[name]) for name in p}
    for ids, y in zip(inputs, labels):
        wires = forward(ids, p)
        own_loss, dZ = loss_backward(wires["Z"], y)
        own = backward(dZ, ids, wires, p)
        loss += own_loss / len(inputs)
        for name in p:
            g[name] += own[name] / len(inputs)
    return loss, g


def _courses(rng: Generator) -> list[tuple]:
    """The second model is never shown its last token, whose gradient is therefore zero."""
    return [
        (
            p,
            [(inputs[i : i + 1], labels[i : i + 1]) for i in range(steps)],
            [0.1, 0.05, 0.2][:steps],
        )
        for (inputs, labels, p), steps in zip(_batches(rng), (2, 3, 2))
    ]


def _mistrained(slip: str, p: Tables, batches: Sequence[Batch], rates: Sequence[float]) -> Tables:
    start, p = p, p if slip == "in place" else dict(p)
    m, s = (dict.fromkeys(p, np.zeros(1)) for _ in range(2))
    beta2, kept = 0.999 if slip == "beta" else 0.99, slip != "forgets"
    for t, (batch, alpha) in enumerate(zip(batches, rates), start=1):
        batch, alpha = (
            batches[0] if slip == "batch" else batch,
            rates[0] if slip == "rate" else alpha,
        )
        for name, g in batch_gradient(*batch, start if slip == "stale" else p)[1].items():
            m[name] = 0.9 * kept * m[name] + 0.1 * g
            s[name] = beta2 * kept * s[name] + (1 - beta2) * g**2
            power = {"uncorrected": np.inf, "t from 0": t - 1}.get(slip, t)
            m_hat, s_hat = m[name] / (1 - 0.9**power), s[name] / (1 - beta2**power)
            size = np.sqrt(s_hat + 1e-8) if slip == "inside" else np.sqrt(s_hat) + 1e-8
            step = m_hat / size
            p[name] = p[name] - alpha * {"plain": g, "uphill": -step}.get(slip, step)
    return p


@stage(
    "tiny_train",
    cases=_courses,
    hints=[
        "Before the loop, make three dicts: a copy of `p`, and tables of zeros for `m` and for "
        "`s`. `dict(p)` is copy enough, if you replace its tables and never use `-=` on them.",
        "The outer loop takes one batch and calls `batch_gradient` once. An inner loop, `for name "
        "in p`, applies Adam's lines to each table.",
        "If `i` counts the batches from 0, the rate is `rates[i]`, and Adam's `t` is `i + 1`.",
    ],
    mistakes={
        "That is plain gradient descent. Use Adam's step.": partial(_mistrained, "plain"),
        "You step uphill. Subtract the step.": partial(_mistrained, "uphill"),
        "You leave out the bias correction.": partial(_mistrained, "uncorrected"),
        "Your `t` starts at 0, so the first correction divides by zero. Count from 1.": (
            partial(_mistrained, "t from 0")
        ),
        "Your `m` and `s` start from zero at every step. Make them once, before the loop, and "
        "store their new values.": partial(_mistrained, "forgets"),
        "You use 0.999 for the average of the squares. Here it is 0.99.": (
            partial(_mistrained, "beta")
        ),
        "Your 1e-8 is inside the square root. Add it afterwards.": partial(_mistrained, "inside"),
        "You use the first rate at every step. Each step has its own.": partial(
            _mistrained, "rate"
        ),
        "You use the first batch at every step. Each step has its own.": (
            partial(_mistrained, "batch")
        ),
        "You take every gradient at the starting tables. Give `batch_gradient` your copy, which "
        "is the one that moves.": partial(_mistrained, "stale"),
        "The steps are right, but you change the caller's `p`. Begin by copying each of its "
        "tables into a new dict.": partial(_mistrained, "in place"),
    },
)
def train(p: Tables, batches: Sequence[Batch], rates: Sequence[float]) -> Tables:
    p = dict(p)
    m = {name: np.zeros_like(p[name]) for name in p}
    s = {name: np.zeros_like(p[name]) for name in p}
    for i, (inputs, labels) in enumerate(batches):
        _, g = batch_gradient(inputs, labels, p)
        for name in p:
            m[name] = 0.9 * m[name] + 0.1 * g[name]
            s[name] = 0.99 * s[name] + 0.01 * g[name] ** 2
            m_hat = m[name] / (1 - 0.9 ** (i + 1))
            s_hat = s[name] / (1 - 0.99 ** (i + 1))
            p[name] = p[name] - rates[i] * m_hat / (np.sqrt(s_hat) + 1e-8)
    return p


def _commissions(rng: Generator) -> list[tuple]:
    """Only the first has steps enough to learn in. The others try other sizes."""
    sentence = ("the cat sat. " * 3, "the ", 40, 30, 5, 16)
    words = " ".join(rng.permutation(["to", "be", "or", "not"]))
    return [
        sentence,
        ("banana", "n", 30, 2, 3, 6),
        (words, "be", int(rng.integers(2, 6)), 1, 2, 22),
    ]


def _review(
    author: Callable, text: str, prompt: str, length: int, steps: int, T: int, width: int
) -> str:
    """It is the first thing found amiss with your model, or with what it wrote."""
    story, p = author(text, prompt, length, steps, T, width)
    alphabet = sorted(set(text))
    if (p["tokens"].shape, len(p["positions"])) != ((len(alphabet), width), T):
        return "the tables have the wrong sizes"
    if not story.startswith(prompt) or len(story) != len(prompt) + length:
        return "the story is not the prompt and `length` more characters"
    batch = draw_batch(encode(text, alphabet), T, 8, np.random.default_rng(0))
    has_learned = batch_gradient(*batch, p)[0] < 0.45 * np.log(len(alphabet))
    if steps < 10:
        return "the model has had too many steps" if has_learned else SOUND
    if not has_learned:
        return "the model has not learned the text"
    known = np.mean([story[i : i + 3] in text for i in range(2, length)])
    return SOUND if known > 0.35 else "the story is not like the text"


def _excerpt(returned: tuple[str, Tables], text: str, *_: object) -> str:
    return f"Your program read:\n{text}\nand wrote:\n{returned[0]}"


def _misjoined(
    slip: str, text: str, prompt: str, length: int, steps: int, T: int, width: int
) -> tuple[str, Tables]:
    rng, alphabet = np.random.default_rng(0), sorted(set(text))
    start = initial(len(alphabet), T, 24 if slip == "sizes" else width, rng)
    steps = {"old tables": steps, "steps": 40}.get(slip, 0)
    batches = [draw_batch(encode(text, alphabet), T, 4, rng) for _ in range(steps)]
    p = train(start, batches, np.linspace(0.04, 0, steps))
    story = write(prompt, length, start if slip == "old tables" else p, alphabet, 0.5, rng)
    return prompt + story if slip == "prompt" else story, p


@stage(
    "tiny_author",
    cases=_commissions,
    probe=_review,
    remark=_excerpt,
    returns=("story", "p"),
    hints=[
        "Five of your functions are enough: `encode`, `draw_batch`, `initial`, `train` and "
        "`write`. Make one generator, and hand it to all that need one.",
        '`"".join(sorted(set(text)))` is the alphabet. The batches are a list, with one call of '
        "`draw_batch` for each step.",
        "`np.linspace(0.02, 0, steps)` gives the rates. `train` returns new tables, so keep what "
        "it returns, and write with those.",
    ],
    mistakes={
        "Your tables have the wrong sizes. Use the `T` and `width` that you are given, and the "
        "alphabet of `text`, which may not be the novel's.": partial(_misjoined, "sizes"),
        "The story should be the prompt, once, and then `length` new characters. That is just "
        "what your `write` returns.": partial(_misjoined, "prompt"),
        "The tables that you return have not learned the text. Do you keep what `train` returns? "
        "Is the alphabet sorted, and do the rates start at 0.02?": partial(_misjoined, "untrained"),
        "Your model has learned, but its story does not show it. Give `write` the trained tables, "
        "and a temperature of 0.5.": partial(_misjoined, "old tables"),
        "You train for longer than you are asked to. Make `steps` batches, and as many rates.": (
            partial(_misjoined, "steps")
        ),
    },
)
def author(
    text: str, prompt: str, length: int, steps: int, T: int, width: int
) -> tuple[str, Tables]:
    rng = np.random.default_rng(0)
    alphabet = "".join(sorted(set(text)))
    ids = encode(text, alphabet)
    rates = np.linspace(0.02, 0, steps)
    batches = [draw_batch(ids, T, 8, rng) for _ in rates]
    p = train(initial(len(alphabet), T, width, rng), batches, rates)
    return write(prompt, length, p, alphabet, 0.5, rng), p
