"""Seeded random problems on which J is nearly flat in some directions."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse


class Problem(NamedTuple):
    X: Any
    y: np.ndarray
    weights: np.ndarray | None
    l2: float
    l1: float


def awkward(seed, n=None, levels=None, K=None, penalty=None, dense=None):
    """Correlated numbers in mixed units, categories with rare levels, and often a rare class."""
    rng = np.random.default_rng(seed)
    n = n or rng.choice([400, 4000, 30_000, 60_000])
    K, penalty = K or rng.choice([2, 2, 3, 4]), penalty or rng.choice(["l2", "l2", "l1", "both"])
    levels = levels or rng.choice([2, 5, 12, 40, 150], size=rng.integers(1, 4))
    numbers = rng.standard_t(rng.choice([3, 30]), size=(n, 4))
    numbers += rng.choice([0, 3]) * rng.normal(size=(n, 1))
    parts = [sparse.csr_array(numbers / numbers.std())]
    for m in levels:
        shares = np.arange(1.0, m + 1) ** -rng.choice([1, 2, 3])
        codes = rng.choice(m, n, p=shares / shares.sum())
        codes[rng.choice(n, m, replace=False)] = np.arange(m)
        one_hot = sparse.csr_array((np.ones(n), (np.arange(n), codes)))
        parts.append(one_hot[:, : m - rng.integers(2)])  # every level, or all but the rarest
    X = sparse.hstack(parts, "csr")
    Z = X @ rng.normal(size=(X.shape[1], K)) * rng.choice([0.3, 1])
    Z -= Z.mean(axis=0) + rng.choice([0, 3, 7]) * (np.arange(K) == K - 1)
    y = (Z + rng.gumbel(size=Z.shape)).argmax(axis=1)
    y[: 3 * K] = np.arange(3 * K) % K
    units = np.r_[10 ** rng.uniform(-1, 3, 4) ** rng.integers(2), np.ones(X.shape[1] - 4)]
    X = X @ sparse.diags_array(units)
    # The default sort orders ties differently on different processors.
    order = np.argsort(y, kind="stable") if rng.integers(2) else np.arange(n)
    weights = rng.exponential(size=n) if rng.integers(4) == 0 else None
    l2, l1 = 10 ** rng.uniform([-2.5, -1.5], [1, 1.5]) / n * [penalty != "l1", penalty != "l2"]
    dense = rng.integers(2) and X.shape[1] * n < 5e6 if dense is None else dense
    return Problem(X[order].toarray() if dense else X[order], y[order], weights, l2, l1)
