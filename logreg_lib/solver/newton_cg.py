"""Newton-CG, or truncated Newton: each step solves with the Hessian only as closely as it pays."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from logreg_lib.arrays import is_sparse
from logreg_lib.objective import Objective, Point
from logreg_lib.optim import Newton, ProximalNewton
from logreg_lib.optim.decrement import Step
from logreg_lib.optim.line_search import damped_step
from logreg_lib.optim.loop import Optimiser
from logreg_lib.solver import costs
from logreg_lib.solver.blocks import Sum
from logreg_lib.solver.convergence import SHORT, score_change
from logreg_lib.solver.sketch import Sketch, sketch
from logreg_lib.solver.subproblem import Subproblem

ALLOWANCE = 8  # products that a first sketch may cost
STALE = 2  # once a score has moved this far, its row's curvature may be seven times off
WILD = 4  # after a step that moved a score further, the next one could overshoot badly
CAUTION = 0.1  # which this guards against: it limits a rare column's step to about 1 / CAUTION
ROWS_PER_PARAMETER = 100  # with more, a fit takes too few products to repay a copy of X
DROWNED = 1e-8  # an L2 penalty of this share of the curvature hides single precision's errors


@dataclass(frozen=True)
class Account:
    """The sketch in use, how far the scores have moved since, and the products spent."""

    sketch: Sketch | None = None
    inverse: Any = None  # of the sketch. Under L1 it changes with the signs
    drift: float = 0.0
    spent: int = 0  # in all
    since: int = 0  # since the sketch was made
    last: int = 0  # in the last step


def exact_newton(J: Objective) -> Optimiser:
    """Newton's method with the Hessian itself."""
    return ProximalNewton() if J.l1 else Newton(stretch=True)


@dataclass(frozen=True)
class NewtonCG:
    """It buys a better sketch, and in the end the Hessian, once doing without has cost as much.

    With `diagonal` it buys neither. The objective must be `InBlocks`.
    """

    diagonal: bool = False

    def step(self, point: Point, t: int, memory: Step | None) -> tuple[Point, Step]:
        J: Any = point.objective
        account = memory.learned if memory else Account()
        if not self.diagonal and hessian_pays(J, account):
            new, step = exact_newton(J).step(point, t, None)
            return new, step._replace(learned=replace(account, sketch=None))
        moved = score_change(memory.origin, point) if memory else np.inf
        curvature = J.curvature(point.scores, CAUTION * (moved > WILD))
        account = self.review(J, curvature, replace(account, drift=account.drift + moved), moved)
        if single_precision_pays(J, account.sketch) and not self.diagonal:
            curvature = J.in_single_precision(curvature)
        # The last step shows how large a decrement goes with a step that is short enough to end on.
        short = memory.decrement * (SHORT / moved) ** 2 if memory and moved else 0.0
        problem = Subproblem(point, curvature.times, account.sketch, short)
        direction, exact = problem.with_l1() if J.l1 else problem.smooth(account.inverse)
        new, step = damped_step(point, direction, stretch=True)
        used = problem.products
        account = replace(
            account, spent=account.spent + used, since=account.since + used, last=used
        )
        exact = exact and moved <= WILD and account.drift <= STALE
        return new, step._replace(exact=exact, learned=account)

    def review(self, J: Objective, curvature: Sum, account: Account, moved: float) -> Any:
        """Sketch anew if a better kind is now affordable, or if the old one is stale.

        While the scores are still moving fast, a stale sketch must first have earned its price.
        """
        price, old = costs.matrix_sketch(J), account.sketch
        diagonal = self.diagonal or price > ALLOWANCE + account.spent
        price = 1 + (1 if diagonal else price)  # drawing the sample costs a product too
        earned = moved < STALE or account.since > price
        if old and old.is_diagonal == diagonal and not (account.drift > STALE and earned):
            return account
        new = sketch(J, curvature, diagonal)
        return Account(new, None if J.l1 else new.inverse(), spent=account.spent)


def hessian_pays(J: Objective, account: Account) -> bool:
    """Whether the exact Hessian costs less than the products that a step would take.

    The last step is a guide to that, discounted by half. So is a tenth of all that has been spent,
    which catches a run of many short steps. And a step takes one or two products at the least.
    """
    return costs.hessian(J) < max(account.last / 2, account.spent / 10, 1.5)


def single_precision_pays(J: Objective, guess: Any) -> bool:
    """Whether products should read a float32 copy of X. Gradients, which fix the answer, do not."""
    many_products = not is_sparse(J.X) and len(J.y) < ROWS_PER_PARAMETER * J.linear.size
    return many_products and DROWNED * guess.own.max() < J.l2 < 1 / DROWNED
