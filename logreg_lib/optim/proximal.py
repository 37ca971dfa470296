"""Optimisers for the L1 penalty. They put weights exactly at zero, not merely near it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from logreg_lib.arrays import Array
from logreg_lib.objective import Point
from logreg_lib.optim.decrement import Step
from logreg_lib.optim.inverse import pinned_hessian
from logreg_lib.optim.line_search import damped_step
from logreg_lib.optim.newton import require_room
from logreg_lib.optim.schedules import Schedule, rate_at
from logreg_lib.penalties import best_shift, l1_slope, orthant, soft_threshold

JITTER = 1e-14  # this share is added to the diagonal, so that dependent columns stay solvable


@dataclass(frozen=True)
class ProximalGradient:
    """A gradient step on the smooth part of J, then a soft threshold for the L1 penalty."""

    alpha: float | Schedule

    def step(self, point: Point, t: int, memory: None) -> tuple[Point, None]:
        J, alpha = point.objective, rate_at(self.alpha, t)
        stepped = point.params - alpha * point.gradient
        return J.at(soft_threshold(stepped, alpha * J.l1 * J.model.penalised)), None


@dataclass(frozen=True)
class ProximalNewton:
    """Newton's method with an L1 penalty: head for the lowest point of parabola plus penalty."""

    def step(self, point: Point, t: int, memory: Step | None) -> tuple[Point, Step]:
        require_room(point.params.size)
        J, w = point.objective, point.params
        H = pinned_hessian(point)
        jitter = JITTER * H.diagonal() + 1e-100
        lowest = lasso(H + np.diag(jitter), point.gradient, w, J.l1 * J.model.penalised)
        if J.linear.K:
            W, _ = J.linear.split(lowest)
            W -= best_shift(W, J.l1, J.l2)
        direction = lowest - w
        new, step = damped_step(point, direction, stretch=True)
        # Between nearly equal columns the jitter shortens the step, and more steps are needed.
        return new, step._replace(exact=jitter @ direction**2 < 1e-9 * step.decrement + 1e-16)


def lasso(H: Array, gradient: Array, start: Array, l1: Array) -> Array:
    """Minimise gradient·s + sᵀHs/2 + Σ l1 |start + s| over steps s, and return start + s.

    Once the sign of every weight is fixed, the penalty is linear and one solve finds the minimum.
    So guess the signs, solve, stop any weight that would cross zero, and guess again.
    """
    w, g = start.copy(), gradient
    for _ in range(100 + 2 * len(w)):
        slope = l1_slope(g, w, l1)
        signs = orthant(slope, w, l1)
        step = step_with_signs(H, slope, signs, w == 0, (signs != 0) | (l1 == 0))
        crossing = (w + step) * signs < 0
        if crossing.any():
            step, _ = stop_at_zero(H.dot, slope, w, step, crossing)
        w, g = w + step, g + H @ step
        if not crossing.any() and not (abs(g) > l1 * (1 + 1e-9))[(w == 0) & (l1 > 0)].any():
            break
        if not step.any():
            break
    return w


def step_with_signs(H: Array, slope: Array, signs: Array, new: Array, free: Array) -> Array:
    """Newton's step in the free weights, but for `new` ones that would set off the wrong way."""
    while True:
        step, moving = np.zeros(len(slope)), free.nonzero()[0]
        step[moving] = np.linalg.solve(H.take(moving, 0).take(moving, 1), -slope[moving])
        wrong = new & (step * signs < 0)
        if not wrong.any():
            return step
        free = free & ~wrong


def stop_at_zero(
    times: Callable[[Array], Array], slope: Array, w: Array, step: Array, crossing: Array
) -> tuple[Array, Array]:
    """Halt weights at zero, and shorten the step until the parabola falls.

    `times` multiplies by the Hessian. Return the step, and the Hessian times it.
    """
    reach = np.full(len(w), np.inf)  # the share of the step at which each weight reaches zero
    reach[crossing] = -w[crossing] / step[crossing]
    shares = np.append(np.sort(reach[crossing & (w != 0)]), 1)
    while True:
        trial = np.where(reach <= shares[-1], -w, shares[-1] * step)
        bend = times(trial)
        if trial @ (slope + bend / 2) <= 0:
            return trial, bend
        if len(shares) == 1:  # up to the first halt the path is straight, and its bottom is known
            share = min(-(trial @ slope) / (trial @ bend), 1)
            return share * trial, share * bend
        shares = shares[: len(shares) // 2]
