"""Newton's step without the Hessian: the lowest point of J's parabola, plus any L1 penalty."""

from dataclasses import dataclass

import numpy as np

from logreg_lib.arrays import Array
from logreg_lib.objective import Point
from logreg_lib.optim.proximal import stop_at_zero
from logreg_lib.penalties import l1_slope, orthant
from logreg_lib.solver.conjugate import Estimate, Times, conjugate_gradients
from logreg_lib.solver.convergence import residual_test
from logreg_lib.solver.sketch import Sketch

ROUGH = 0.01  # the share of the decrement that the loosest solve leaves
GLIMPSE = 0.1  # and the share at which it is clear which weights are heading across zero
ROUNDS = 6  # of guessing the signs, in one step
DAMPING = 1e-10, 1e-2  # the least and the most that is added to the diagonal, as shares of it


@dataclass
class Subproblem:
    """Each method returns a step, and whether it is as good as exact. Products are counted."""

    point: Point
    curvature: Times
    sketch: Sketch
    short: float  # a step with a smaller decrement may be the last, so it is solved in full
    products: int = 0

    def times(self, v: Array) -> Array:
        """The Hessian of the loss and the L2 penalty, times v."""
        J = self.point.objective
        self.products += 1
        return self.curvature(v) + J.l2 * J.model.penalised * v

    def enough(self, decrement: float) -> float:
        """How much of a decrement may be left. Newton's convergence stays quadratic."""
        share = min(ROUGH, decrement / abs(self.point.value))
        return share * decrement if decrement > self.short else 0.0

    def smooth(self, inverse: Times) -> tuple[Array, bool]:
        """With no L1 penalty, one solve does it."""
        solved = residual_test(self.point, self.sketch)
        estimates = conjugate_gradients(self.times, inverse, -self.point.gradient)
        found = next(estimates)
        enough = self.enough(found.decrement)
        for found in estimates:
            if found.decrement <= enough or solved(found.residual, found.error):
                break
        return found.step, solved(found.residual, found.error)

    def with_l1(self) -> tuple[Array, bool]:
        """The orthant method: guess the signs, solve, halt weights at zero, and guess again.

        Levenberg and Marquardt's damping keeps steps finite where columns are dependent.
        """
        J, w, g, guess = self.point.objective, self.point.params, self.point.gradient, self.sketch
        l1, solved = J.l1 * J.model.penalised, residual_test(self.point, guess)
        slope, crossed, enough = l1_slope(g, w, l1), False, None
        steepness = (guess.centred(slope)[0] ** 2 / guess.spread).sum() / abs(self.point.value)
        damping = float(np.clip(steepness, *DAMPING))
        extra = J.linear.join(damping * guess.spread.T, 0 * guess.totals)
        for _ in range(ROUNDS):
            signs = np.sign(w) * (l1 > 0) if crossed else orthant(slope, w, l1)
            free = (signs != 0) | (l1 == 0)
            inverse = guess.inverse(free, damping)
            estimates = conjugate_gradients(lambda v: self.times(v) + extra * v, inverse, -slope)
            found = first = next(estimates)
            if enough is None:
                enough = self.enough(first.decrement)
            elif first.decrement <= enough and not crossed:
                break
            for found in estimates:
                early = (
                    found.decrement < GLIMPSE * first.decrement and crosses(w, found, signs).any()
                )
                if early or found.decrement <= enough or solved(found.residual * free, found.error):
                    break
            step, crossing = found.step, crosses(w, found, signs)
            bend = -slope - found.residual - extra * step
            if crossed := bool(crossing.any()):
                step, bend = stop_at_zero(self.times, slope, w, step, crossing)
            w, g = w + step, g + bend
            slope = l1_slope(g, w, l1)
            if exact := solved(slope, inverse(slope)):
                break
        return w - self.point.params, exact


def crosses(w: Array, found: Estimate, signs: Array) -> Array:
    """Which weights a step would take to the wrong side of zero."""
    return (w + found.step) * signs < 0
