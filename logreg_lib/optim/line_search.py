"""Line search: given a direction, find how far to go."""

import numpy as np

from logreg_lib.arrays import Array
from logreg_lib.objective import Point
from logreg_lib.optim.decrement import Step

SUFFICIENT = 1e-4  # Armijo's condition: the share of the promised fall that a step must deliver
HALVINGS = 60  # by then a step is lost in the rounding of the parameters
NOISE = 1e-7  # with nearly equal columns, rounding can change J by this share of it
WILD = 1e6  # J cannot fall below zero, so halving from a promise of this many J would be slow


def backtrack(
    point: Point, direction: Array, alpha: float = 1.0, slope: float | None = None
) -> tuple[Point, float]:
    """Halve `alpha` until the step lowers J enough. Return the new point and the alpha used.

    If no step does, the point comes back unmoved, with alpha 0.
    """
    if slope is None:
        slope = float(point.gradient @ direction)  # negative: J falls along the direction
    for _ in range(HALVINGS):
        trial = point.moved(alpha * direction)
        if trial.value <= point.value + SUFFICIENT * alpha * slope:
            return trial, alpha
        alpha /= 2
    return point, 0.0


def damped_step(point: Point, direction: Array, stretch: bool = False) -> tuple[Point, Step]:
    """Take Newton's step, or as much of it as lowers J. With `stretch`, perhaps take more."""
    J, w = point.objective, point.params
    decrement = float(-point.gradient @ direction)
    if J.l1:
        decrement += J.l1 * float(J.model.penalised @ (abs(w) - abs(w + direction)))
    size = abs(point.value)
    # A fall as small as the noise cannot be checked, so such a step need only bring no rise.
    fall = -NOISE * size / SUFFICIENT if abs(decrement) < NOISE * size else abs(decrement)
    first = size / decrement if decrement > WILD * size else 1.0
    new, alpha = backtrack(point, direction, first, slope=-fall)
    if stretch and alpha == 1 and decrement > 1e-16 * size:
        new = further(point, new)
    return new, Step(point, direction, decrement, alpha)


def further(old: Point, new: Point) -> Point:
    """If a fifth of the slope is left at the end of a step, try carrying on."""
    J, step = old.objective, new.params - old.params
    before, after = old.gradient @ step, new.gradient @ step
    if J.l1:
        penalty = J.l1 * J.model.penalised * np.sign(new.params) @ step
        before, after = before + penalty, after + penalty
    if not after < before / 5 < 0:
        return new
    left = min(after / before, 0.9999)
    # Go to where the slope would reach zero (the secant method), or further, since it tails off.
    params = new.params + step * max(left / (1 - left), min(3 * left, 2))
    if J.l1:  # weights halt at zero
        params[J.model.penalised & (params * new.params <= 0)] = 0
    trial = J.at(params)
    return trial if trial.value < new.value else new
