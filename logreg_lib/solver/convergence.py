"""The solver's one test of convergence: a Newton step, found accurately, has become short.

A small fall in J proves nothing, since J hardly notices a rare column or class. But Newton's step
is an estimate of the error itself, and taking it leaves about the square of that error.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from logreg_lib.arrays import Array
from logreg_lib.links import shift_to_zero, sigmoid, softmax
from logreg_lib.objective import Point
from logreg_lib.optim.decrement import Step
from logreg_lib.optim.history import History, Stop
from logreg_lib.solver.sketch import Sketch

# We promise 1e-4 in a probability and 1e-3 in a weight. A step can miss for two reasons, and each
# may use half of that: J is not quite a parabola, and the parabola's bottom is not quite found.
PROBABILITY = 5e-5
WEIGHT = 4e-4
LARGE_WEIGHT = 10  # beyond this, a weight's error is judged as a share of it
SHORT = 0.03  # a step of s in a score leaves at most 0.05 s² in its probability
STEADY = 0.2  # and after a longer step than this, the error is not yet about its square
CERTAIN = 750  # beyond this score a probability is exactly 0 or 1, so further moves change nothing


def settled(history: History) -> Stop | None:
    """Stop after an exact Newton step that moved no row's scores far."""
    step = history.memory
    if step is None:
        return None
    if step.exact and step.decrement < SHORT**2 and is_short(step, history.point):
        return Stop("Newton's step became short", converged=True)
    return None if step.alpha else Stop("no step lowered the objective")


def is_short(step: Step, point: Point) -> bool:
    """Whether a step that ended at `point` can have left only a negligible error."""
    whole = step.alpha == 1
    origin, target = step.origin, point if whole else step.origin.moved(step.direction)
    drift = score_change(origin, target)
    left = drift / 2 if whole else 1.0  # the share of the step that may still be needed
    if drift > STEADY or not negligible(left * step.direction, origin.params):
        return False
    if drift * left < SHORT**2 / 2:
        return True
    # A row that is all but certain can move further, since its probability hardly follows.
    before, after = origin.scores, target.scores
    link = sigmoid if after.ndim == 1 else softmax
    moves = abs(after - before) if after.ndim == 1 else np.ptp(after - before, axis=1)[:, None]
    return whole and bool((abs(link(after) - link(before)) * moves).max() / 2 < PROBABILITY)


def score_change(old: Point, new: Point) -> float:
    """The most that any row's log-odds differ between two points."""
    both = [old.scores, new.scores]
    if max(new.scores.max(), -new.scores.min()) > CERTAIN / 2:
        both = [(z if z.ndim == 1 else shift_to_zero(z)).clip(-CERTAIN, CERTAIN) for z in both]
    change = both[1] - both[0]
    return float((abs(change) if change.ndim == 1 else np.ptp(change, axis=1)).max())


def negligible(error: Array, params: Array) -> bool:
    """Whether every parameter's error is within what we promise."""
    return bool((abs(error) <= WEIGHT * np.maximum(1, abs(params) / LARGE_WEIGHT)).all())


def residual_test(point: Point, sketch: Sketch) -> Callable[[Array, Array], bool]:
    """A test of whether conjugate gradients have found Newton's step accurately.

    It is given the slope that is left, and the error that the sketch infers from it. But a sketch
    can miss a flat direction, such as raising every level of a category while the bias falls. So
    the less it knows, the smaller the slope itself must be.
    """
    J, n = point.objective, len(point.objective.y)
    allowed: Any = np.inf
    blind = sketch.is_diagonal or J.l1  # to correlations, or by the damping that L1 needs
    if blind:  # no more than one row would make by being off, or the penalty by moving a score
        sizes = np.sqrt((sketch.spread - J.l2).sum(axis=0) / sketch.totals.sum()) + 1e-100
        allowed = 2 * PROBABILITY * (sizes / n + 4 * J.l2 / np.linalg.norm(sizes))
    if (blind or J.linear.K) and (J.l2 or J.l1):  # no direction is flatter than the penalty
        allowed = np.minimum(allowed, WEIGHT * (J.l2 or J.l1))

    def solved(slope: Array, error: Array) -> bool:
        # One row that is off by Δp adds at least 4 Δp² / n to the decrement.
        if not sketch.is_diagonal and slope @ error > 4 * PROBABILITY**2 / n:
            return False
        return negligible(error, point.params) and (abs(sketch.centred(slope)[0]) <= allowed).all()

    return solved
