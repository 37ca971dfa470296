"""Rough diagrams of the kinds that the book needs, for the tests of `viz.Diagram`."""

import numpy as np

from logreg_lib import softmax, viz


def wiring(ax):
    """Two features, each joined to three scores."""
    x, W = np.array([1.0, 2.0]), np.array([[1, -0.5, 0.2], [0.5, 1, -1]])
    d = viz.Diagram(ax, rows=4, columns=5)
    features = d.down(0, *[d.node(value) for value in x])
    scores = d.down(1.7, *[d.node(z, colour=c) for z, c in zip(x @ W, viz.CLASS_COLOURS)])
    wires = d.connect(features, scores, W)
    squash = d.box("softmax", (1.5, 2.9), rows=4)
    for score, p in zip(scores, d.down(4.1, *[d.node(p) for p in softmax(x @ W)])):
        d.chain(score, squash, p)
    for k in range(3):
        d.highlight(wires[:, k], scores[k])
        yield f"Score {k} uses column {k} of W."


def folds(ax, k):
    """Five rounds of cross-validation, each with a different fifth held out."""
    d = viz.Diagram(ax, rows=4)
    roles = np.where(np.eye(5), "test", "train")
    table = d.array(roles, at=(1.5, 0), rows=[f"round {i + 1}" for i in range(5)], shape="")
    d.tint(table[roles == "test"], viz.ORANGE)
    d.highlight(table[k])


def causes(ax):
    """Age causes both exercise and disease."""
    d = viz.Diagram(ax, rows=3, columns=3)
    places = {"age": (0, 1), "exercise": (2, 0), "disease": (2, 2)}
    graph = d.graph(places, [("age", "exercise"), ("age", "disease"), ("exercise", "disease")])
    graph["exercise", "disease"].name = "?"
    d.highlight(graph["age"], graph["age", "exercise"], graph["age", "disease"])


def attention(left, right):
    """Queries times keys give scores, whose softmax gives weights."""
    words, Q, K = ["the", "cat", "sat"], np.array([[1], [0], [2]]), np.array([[0], [0], [1]])
    d, e = viz.Diagram(left, rows=3), viz.Diagram(right, rows=3)
    q, k, s = d.array(Q, "Q", rows=words), d.array(K.T, "Kᵀ"), d.array(Q @ K.T, "S", hidden=True)
    d.across(1, q, "@", k, "=", s)
    weights = softmax(Q @ K.T)
    a = e.array(weights, "A", (1, 0), columns=words, shade=True, colour=viz.BLUE, hidden=True)
    for i, word in enumerate(words):
        d.reveal(s[i], a[i])
        d.highlight(q[i], k, s[i])
        yield f"The query of “{word}” meets every key."


def block(ax):
    """Half of a transformer block, with its residual connection."""
    d = viz.Diagram(ax, rows=7, columns=3)
    x = d.array(np.zeros((3, 8)), "x", numbers=False, shape="")
    norm, attend = d.box("layer norm"), d.box("attention", colour=viz.BLUE)
    x, norm, attend, add, out = d.down(1, x, norm, attend, d.node("+"), "out")
    for wire in d.chain(x, norm, attend, add, out):
        wire.name = "(T, d)"
    d.wire(x, add, "residual", via=[(0.2, 2), (4.9, 2)], colour=viz.GREEN)


def tape(ax):
    """The circuit (x + y) z, with values and gradients."""
    x, y, z = -2, 5, -4
    d = viz.Diagram(ax, rows=4, columns=6)
    add, times = d.box("+", (0.7, 2), rows=2), d.box("×", (1.9, 4), rows=3.2)
    d.wire(d.text("x", (0.1, 0)), add, value=x, gradient=z)
    d.wire(d.text("y", (1.3, 0)), add, value=y, gradient=z)
    d.wire(add, times, "q", value=x + y, gradient=z)
    d.wire(d.text("z", (2.8, 0)), times, value=z, gradient=x + y)
    d.wire(times, d.text("f", (1.9, 5.35)), value=(x + y) * z, gradient=1)


def context(ax):
    """A window of three characters slides along a text."""
    d, text = viz.Diagram(ax, rows=3.6, columns=3), list("she was")
    letters = d.array(text, at=(0, 1), across=True, shape="")
    model, guess = d.box("softmax", (2, 1)), d.node("?", (2, 2))
    d.chain(letters, model, guess)
    d.group(model, guess, name="model")
    for i in range(3, len(text)):
        d.highlight(letters[i - 3 : i])
        guess.text = text[i]
        yield f"After {''.join(text[i - 3 : i])!r} comes {text[i]!r}."


ALL = [(draw, {}) for draw in (wiring, causes, attention, block, tape, context)]
ALL.append((folds, {"k": viz.steps(range(5))}))
