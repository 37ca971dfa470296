"""The working-set method. Under L1 most weights end at zero, so step in a few columns only."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from logreg_lib.arrays import Array, is_sparse
from logreg_lib.objective import Objective, Point
from logreg_lib.optim.decrement import Step
from logreg_lib.optim.loop import Optimiser

FIRST_COLUMNS = 100  # few enough for a Hessian
GROWTH = 3  # newcomers for each column that the set has
NEARLY = 0.8  # a column pulled by this share of l1 may soon leave zero, so it joins early


class Columns(NamedTuple):
    """The working set, the last point of the objective on it, and the optimiser's last step."""

    chosen: Array
    point: Point
    step: Step


@dataclass(frozen=True)
class WorkingSet:
    """Let `optimiser` step in the chosen columns, adding any that want to leave zero."""

    optimiser: Optimiser

    def step(self, point: Point, t: int, memory: Step | None) -> tuple[Point, Step]:
        J, model = point.objective, point.objective.linear
        w, b = model.split(point.params)
        chosen, part, last = memory.learned if memory else (by_column(w) > 0, None, None)
        pull = pulls(point, chosen)
        if part is None or pull.max() > J.l1:
            keenest = np.argsort(-pull)[: max(FIRST_COLUMNS, GROWTH * chosen.sum())]
            chosen = chosen.copy()
            chosen[keenest[pull[keenest] >= min(NEARLY * J.l1, pull.max())]] = True
            part, last = on_columns(J, chosen).at(model.join(w[chosen], b)), None
        part, last = self.optimiser.step(part, t, last)
        w = np.zeros_like(w)
        w[chosen], b = part.objective.linear.split(part.params)
        new = J.at(model.join(w, b))
        exact = last.exact and pulls(new, chosen).max() <= J.l1
        return new, last._replace(exact=exact, learned=Columns(chosen, part, last))


def by_column(w: Array) -> Array:
    """The largest size among each column's weights."""
    return abs(w).reshape(len(w), -1).max(axis=1)


def pulls(point: Point, chosen: Array) -> Array:
    """How hard the loss pulls on each column outside the set."""
    return by_column(point.objective.linear.split(point.gradient)[0]) * ~chosen


def on_columns(J: Any, chosen: Array) -> Objective:
    """The same objective on a copy of some columns."""
    X = J.X[:, chosen] if is_sparse(J.X) else J.X.compress(chosen, axis=1)
    return replace(J, model=replace(J.linear, d=X.shape[1]), X=X)
