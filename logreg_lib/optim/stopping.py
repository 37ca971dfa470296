"""Stopping rules. Each reads the history and either names its reason or returns None."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from logreg_lib.arrays import Array
from logreg_lib.objective import Objective, Point
from logreg_lib.optim.history import Checkpoint, History, Stop
from logreg_lib.optim.settings import require_count, require_non_negative
from logreg_lib.penalties import l1_slope

Rule = Callable[[History], Stop | None]


@dataclass(frozen=True)
class MaxSteps:
    """Stop after `steps` steps, wherever the run has got to."""

    steps: int

    def __post_init__(self) -> None:
        require_count(0, steps=self.steps)

    def __call__(self, history: History) -> Stop | None:
        return Stop(f"took {self.steps} steps") if history.steps >= self.steps else None


@dataclass(frozen=True)
class Threshold:
    """A rule that compares something with `tolerance`. On batches it looks once an epoch."""

    tolerance: float

    def __post_init__(self) -> None:
        require_non_negative(tolerance=self.tolerance)

    def due(self, history: History) -> bool:
        """Whether an epoch has just ended. One easy batch says nothing about the other rows."""
        if history.epoch is None:
            raise ValueError(
                f"{type(self).__name__} needs all the rows, and a stream has no such thing. "
                "Stop a stream with `steps` or EarlyStopping."
            )
        return history.steps % history.epoch == 0


class SmallLoss(Threshold):
    """Stop when J falls below `tolerance`. That may never happen, and need not be a minimum."""

    def __call__(self, history: History) -> Stop | None:
        if self.due(history) and history.on_all_rows().value < self.tolerance:
            return Stop(f"the objective fell below {self.tolerance:g}")
        return None


class SmallGradient(Threshold):
    """Stop when the gradient's norm falls below `tolerance`."""

    def __call__(self, history: History) -> Stop | None:
        if self.due(history) and steepest_slope(history.on_all_rows()) < self.tolerance:
            return Stop(f"gradient norm fell below {self.tolerance:g}", converged=True)
        return None


class SmallChange(Threshold):
    """Stop when the parameters move less than `tolerance`. That may only mean a small rate."""

    def __call__(self, history: History) -> Stop | None:
        if self.due(history) and history.steps > 0:
            before, after = history.epoch_params
            if np.linalg.norm(after - before) < self.tolerance:
                return Stop(f"the parameters moved less than {self.tolerance:g}")
        return None


@dataclass(frozen=True)
class EarlyStopping:
    """Check the `validation` loss `every` few steps; stop when `patience` checks bring no new best.

    However the run ends, its result holds the best parameters seen. Penalties are left out.
    """

    validation: Objective
    patience: int = 10
    every: int = 1

    def __post_init__(self) -> None:
        require_count(1, patience=self.patience, every=self.every)

    def __call__(self, history: History) -> Stop | None:
        if history.steps % self.every and not history.finished:
            return None
        params = history.point.params
        loss = replace(self.validation, l2=0.0, l1=0.0).at(params).value
        history.watched.setdefault("validation", {})[history.t] = loss
        if history.best is None and not math.isfinite(loss):
            raise ValueError(f"The validation loss is {loss} at the start. Check its rows.")
        if history.best is None or loss < history.best.loss:
            history.best = Checkpoint(loss, history.steps, params, history.memory)
        if history.steps - history.best.steps >= self.patience * self.every:
            return Stop(f"the validation loss did not improve in {self.patience} checks")
        return None


@dataclass(frozen=True)
class Watch:
    """Note `measure(params)` at the start, `every` few steps, and at the end. It never stops a run.

    The notes come back as `result.watched[name]`, a dictionary from step number to measurement.
    """

    name: str
    measure: Callable[[Array], Any]
    every: int = 1

    def __post_init__(self) -> None:
        require_count(1, every=self.every)

    def __call__(self, history: History) -> None:
        notes = history.watched.setdefault(self.name, {})
        if (history.finished or history.steps % self.every == 0) and history.t not in notes:
            notes[history.t] = self.measure(history.point.params)


def not_finite(history: History) -> Stop | None:
    """Stop when the objective has overflowed or become NaN. Every run obeys this rule."""
    return None if math.isfinite(history.values[-1]) else Stop("the objective is not finite")


def first_reason(rules: Sequence[Rule], history: History) -> Stop | None:
    """Ask each rule in turn. When one ends the run, those that keep notes take a last one."""
    for rule in rules:
        if verdict := rule(history):
            history.finished = True
            for other in rules:
                if other is not rule and isinstance(other, Watch | EarlyStopping):
                    other(history)
            return verdict
    return None


def steepest_slope(point: Point) -> float:
    """How fast J can fall from here: the gradient's norm, allowing for the corners of L1."""
    J, g = point.objective, point.gradient
    if J.l1:
        g = l1_slope(g, point.params, J.l1 * J.model.penalised)
    return math.sqrt(g @ g)
