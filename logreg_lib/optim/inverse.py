"""Solving with a Hessian, in any units and even when some directions are flat."""

from typing import NamedTuple

import numpy as np

from logreg_lib.arrays import Array
from logreg_lib.curvature import Curvature
from logreg_lib.linear import Linear
from logreg_lib.objective import Point

# Curvatures, on a scale where each parameter's own is 1.
BLURRED = 1e-9  # below this, rounding in the Hessian matters
FLAT = 1e-20  # below this, columns agree to ten digits and count as dependent


class Axes(NamedTuple):
    """Directions in parameter space, as columns."""

    curved: Array  # each has curvature 1, so H⁻¹ = curved @ curved.T
    flat: Array  # moving along these changes no prediction


def solve_hessian(point: Point, vector: Array) -> Array:
    """Compute H⁻¹ vector. Along a flat direction, where there is no inverse, take it as 1."""
    H = pinned_hessian(point)
    floor = min(point.objective.l2, H.diagonal().min())  # a firm ridge needs no further check
    if floor > 10 * BLURRED * H.diagonal().max():
        return np.linalg.solve(H, vector)
    if well_conditioned(H):
        units = np.sqrt(H.diagonal())  # solving picks its pivots by size, so even the sizes out
        return np.linalg.solve(H / units / units[:, None], vector / units) / units
    axes = np.hstack(hessian_axes(point))
    return axes @ (axes.T @ vector)


def hessian_axes(point: Point) -> Axes:
    """The curved and the flat directions of a smooth J at a point."""
    J = point.objective
    return find_axes(J.linear, point.hessian, point.curvature, J.l2 * J.model.penalised)


def pinned_hessian(point: Point) -> Array:
    """The Hessian, made invertible along the shifts that softmax ignores and no penalty holds."""
    J, H = point.objective, point.hessian
    if J.linear.K is None:
        return H
    pins = pin_shifts(H.diagonal() * (~J.model.penalised if J.l2 or J.l1 else 1), J.linear.K)
    return H + pins @ pins.T


def pin_shifts(own: Array, K: int) -> Array:
    """Columns U such that U Uᵀ curves each shift of a term in all K classes, in its `own` units."""
    terms = np.eye(len(own) // K).repeat(K, axis=0) * own[:, None]
    return terms / np.sqrt(terms.sum(axis=0) + 1e-300)


def well_conditioned(H: Array) -> bool:
    """Whether every parameter has curvature of its own, beyond what the others explain."""
    try:
        own = np.linalg.cholesky(H).diagonal() ** 2
    except np.linalg.LinAlgError:
        return False
    return bool((own > 10 * BLURRED * H.diagonal()).all())


def centring(H: Array, model: Linear) -> Array:
    """The change of parameters that centres every column, read off the Hessian's last rows."""
    T, K = np.eye(len(H)), model.K or 1
    if model.intercept:
        sums = np.einsum("kjk->j", H[-K:].reshape(K, -1, K))  # Σ h x, and last Σ h
        T[-K:, :-K] = np.kron(-sums[:-1] / (sums[-1] + 1e-300), np.eye(K))
    return T


def find_axes(model: Linear, H: Array, curvature: Curvature, ridge: Array) -> Axes:
    """Split H = curvature + diag(ridge) into curved and flat directions.

    A Gram matrix squares the data, so it cannot tell columns that agree to eight digits from
    equal ones. Directions that look flat in H are therefore measured again on the rows.
    """
    T = centring(H, model)
    own, H = H.diagonal(), T.T @ H @ T
    own = np.maximum(H.diagonal(), 1e-4 * own)  # what centring leaves of a constant is noise
    pins = pin_shifts(own * (ridge == 0), model.K) if model.K else np.zeros((len(H), 0))
    scale = np.sqrt(np.where(own > 1e-300, own, 1))[:, None]
    values, V = np.linalg.eigh((H + pins @ pins.T) / scale / scale.T)
    clear = values > BLURRED
    curved, rest = V[:, clear] / scale / np.sqrt(values[clear]), V[:, ~clear] / scale
    if clear.all():
        return Axes(T @ curved, rest)

    def times(V: Array) -> Array:
        return T.T @ curvature.times(T @ V) + ridge[:, None] * V + pins @ (pins.T @ V)

    rest -= curved @ (curved.T @ times(rest))
    values, V = np.linalg.eigh(rest.T @ times(rest))
    rest = rest @ V
    real = (values - ridge @ rest**2 > FLAT) | (values > 1e-12)  # a fainter ridge steers by noise
    flat = rest[:, ~real]
    flat[np.abs(flat * scale) < 1e-12] = 0
    return Axes(T @ np.hstack([curved, rest[:, real] / np.sqrt(values[real])]), T @ flat)
