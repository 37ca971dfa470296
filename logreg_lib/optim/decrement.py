"""What a second-order step leaves behind, and a stopping rule for it that has no units."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from logreg_lib.arrays import Array
from logreg_lib.objective import Point
from logreg_lib.optim.history import History, Stop


class Step(NamedTuple):
    """A step towards the bottom of a local parabola. It is the optimiser's memory."""

    origin: Point
    direction: Array
    decrement: float  # -∇J · direction: twice the fall in J that the parabola promises
    alpha: float = 1.0  # the share of it that was taken: 0 if no share lowered J
    exact: bool = True  # whether it leads to the bottom of J's own parabola, or only near it
    learned: Any = None  # whatever else the optimiser needs next time


@dataclass(frozen=True)
class SmallDecrement:
    """Stop when the optimiser's own parabola promises less than `tolerance` times J.

    That shows J to be near its least. Where J is nearly flat, the parameters may still be far off.
    """

    tolerance: float = 1e-9

    def __call__(self, history: History) -> Stop | None:
        step = history.memory
        if step is None:
            return None
        if not isinstance(step, Step):
            raise TypeError("Only Newton and L-BFGS have a decrement to stop on.")
        if abs(step.decrement) <= self.tolerance * history.point.value:
            return Stop(f"the decrement fell below {self.tolerance:g} of J", converged=True)
        return None if step.alpha else Stop("no step lowered the objective")
