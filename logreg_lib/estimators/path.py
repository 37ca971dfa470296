"""The fits along a range of penalties."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from logreg_lib.arrays import Array
from logreg_lib.objective import Objective
from logreg_lib.solver.default import base_rates


@dataclass(frozen=True, eq=False)
class Path:
    """One fitted model for each strength of a penalty, in the order that they were asked for."""

    strengths: Array
    models: list[Any] = field(repr=False)

    @property
    def coefs(self) -> Array:
        """The weights: (strengths, d) for two classes, and (strengths, K, d) for more."""
        coefs = np.array([model.coef_ for model in self.models])
        return coefs[:, 0] if coefs.shape[1] == 1 else coefs


def default_strengths(J: Objective, penalty: str) -> Array:
    """Thirty strengths, evenly spaced on a log scale."""
    if penalty == "l2":
        return np.geomspace(100, 1e-4, 30)
    strongest = np.abs(J.at(base_rates(J)).gradient[J.model.penalised]).max() * (1 + 1e-9)
    return (strongest or 1) * np.geomspace(1, 1e-3, 30)
