"""Optimisers, schedules and stopping rules, and the loop that joins them."""

from importlib import import_module
from typing import Any

from logreg_lib.optim.adaptive import Adam, AdamW, Momentum, RMSprop
from logreg_lib.optim.batches import Minibatches
from logreg_lib.optim.clipping import Clipped, clip_by_norm
from logreg_lib.optim.decrement import SmallDecrement
from logreg_lib.optim.descent import GradientDescent, LineSearchDescent
from logreg_lib.optim.history import History, Result, Stop
from logreg_lib.optim.lbfgs import LBFGS
from logreg_lib.optim.line_search import backtrack
from logreg_lib.optim.loop import minimize
from logreg_lib.optim.newton import Newton
from logreg_lib.optim.proximal import ProximalGradient, ProximalNewton
from logreg_lib.optim.schedules import cosine_decay, inverse_decay, warm_up
from logreg_lib.optim.stopping import (
    EarlyStopping,
    MaxSteps,
    SmallChange,
    SmallGradient,
    SmallLoss,
    Watch,
)

__all__ = [
    "LBFGS",
    "Adam",
    "AdamW",
    "Clipped",
    "EarlyStopping",
    "GradientDescent",
    "History",
    "LineSearchDescent",
    "MaxSteps",
    "Minibatches",
    "Momentum",
    "Newton",
    "ProximalGradient",
    "ProximalNewton",
    "RMSprop",
    "Result",
    "SmallChange",
    "SmallDecrement",
    "SmallGradient",
    "SmallLoss",
    "Stop",
    "Watch",
    "backtrack",
    "clip_by_norm",
    "cosine_decay",
    "inverse_decay",
    "minimize",
    "solve",
    "warm_up",
]


def __getattr__(name: str) -> Any:
    if name != "solve":  # the default solver is built from this package, so it loads afterwards
        raise AttributeError(f"module 'logreg_lib.optim' has no attribute {name!r}")
    return import_module("logreg_lib.solver").solve
