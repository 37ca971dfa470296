"""L-BFGS: learn the curvature from how the gradient changed over the last few steps."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from logreg_lib.arrays import Array
from logreg_lib.objective import Point
from logreg_lib.optim.decrement import Step
from logreg_lib.optim.line_search import backtrack
from logreg_lib.optim.newton import require_smooth

Guess = Callable[[Array], Array]  # multiplies a vector by a first guess at H⁻¹


class Pair(NamedTuple):
    """A step `s`, the change `y` that it made in the gradient, and their product."""

    s: Array
    y: Array
    sy: float


def two_loop(gradient: Array, pairs: list[Pair], guess: Guess) -> Array:
    """Estimate H⁻¹ ∇J: the guess, corrected so that it maps each pair's y to its s."""
    q, shares = gradient.copy(), []
    for s, y, sy in reversed(pairs):
        shares.append(s @ q / sy)
        q -= shares[-1] * y
    q = guess(q)
    if pairs:
        _, y, sy = pairs[-1]
        q *= sy / (y @ guess(y))  # size the guess by the curvature seen last
    for (s, y, sy), share in zip(pairs, reversed(shares)):
        q += (share - y @ q / sy) * s
    return q


def remember(pairs: list[Pair], old: Point, new: Point, most: int) -> list[Pair]:
    """Add the step from `old` to `new` if J curved upwards along it, and forget the oldest."""
    s, y = new.params - old.params, new.gradient - old.gradient
    sy = float(s @ y)
    return [*pairs, Pair(s, y, sy)][-most:] if sy > 0 else pairs


@dataclass(frozen=True)
class LBFGS:
    """Newton's method without the Hessian. It remembers `pairs` steps, and fits any model.

    `guess` is a preconditioner: a function that multiplies a vector by a rough H⁻¹.

    >>> from logreg_lib import Linear, Objective, minimize, squared_error
    >>> J = Objective(Linear(1), squared_error, np.array([[1.0], [2.0]]), np.array([3.0, 5.0]))
    >>> minimize(J, [0, 0], LBFGS(), steps=20).params.round(6)
    array([2., 1.])
    """

    pairs: int = 10
    guess: Guess = np.copy

    def __post_init__(self) -> None:
        if self.pairs < 1:
            raise ValueError(f"L-BFGS must remember at least one pair, not {self.pairs}.")

    def step(self, point: Point, t: int, memory: Step | None) -> tuple[Point, Step]:
        require_smooth(point, "L-BFGS")
        pairs = memory.learned if memory else []
        direction = -two_loop(point.gradient, pairs, self.guess)
        new, alpha = backtrack(point, direction)
        pairs = remember(pairs, point, new, self.pairs)
        decrement = float(-point.gradient @ direction)
        return new, Step(point, direction, decrement, alpha, exact=False, learned=pairs)
