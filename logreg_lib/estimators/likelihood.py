"""A fit with no penalty, whose optimum may not exist or may not be unique."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from logreg_lib.arrays import Array
from logreg_lib.estimators import diagnosis
from logreg_lib.inference.collinearity import columns_along, dependent_columns
from logreg_lib.inference.separation import Undecided, find_separation, levelled_off
from logreg_lib.objective import Objective
from logreg_lib.optim import Result
from logreg_lib.optim.inverse import hessian_axes
from logreg_lib.solver.blocks import InBlocks
from logreg_lib.solver.costs import MOST_PARAMETERS
from logreg_lib.solver.default import by_newton


def maximum_likelihood(
    J: Objective, start: Array | None, solver: Callable[..., Result], names: list[Any]
) -> tuple[Result, Warning | None, Array | None]:
    """Return the fit, what is wrong with it, and a root of H⁻¹ if there is room for one."""
    exact = J.linear.size <= MOST_PARAMETERS or solver is by_newton
    result = solver(J, start, [levelled_off])
    if exact and not result.converged:
        result = by_newton(J, result.params, [levelled_off])
    point = InBlocks.of(J).at(result.params)
    axes = hessian_axes(point) if exact else None
    try:
        found = find_separation(point, axes)
    except Undecided:
        return replace(result, converged=False), diagnosis.undecided(), None
    if found:
        return replace(result, converged=False), diagnosis.separated(found, names, len(J.y)), None
    if not result.converged:  # there is an optimum after all, so go on to it
        result = (by_newton if exact else solver)(J, result.params)
        point = point.objective.at(result.params)
        axes = hessian_axes(point) if exact else None
    columns = columns_along(point, axes.flat) if axes else dependent_columns(J)
    trouble = diagnosis.collinear(J, columns, names) if len(columns) and result.converged else None
    return result, trouble, axes.curved if axes else None
