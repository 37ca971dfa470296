"""Curvature: the second derivatives of a linear model's mean loss."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from logreg_lib.arrays import CACHED, Array, dot, is_sparse, mostly_zeros, row_blocks, squared
from logreg_lib.linear import ByClass, Linear


def gram(X: Any, h: Array, intercept: bool = True) -> Array:
    """Compute Xᵀ diag(h) X, with a last column of ones on X if there is an intercept.

    >>> gram(np.array([[1.0], [2.0]]), np.array([1.0, 4.0]))
    array([[17.,  9.],
           [ 9.,  5.]])
    """
    d = X.shape[1]
    G = np.zeros((d + intercept, d + intercept))
    for rows in row_blocks(X, max(CACHED, 4 * d * d)):
        root = np.sqrt(h[rows])[:, None]
        if mostly_zeros(X):
            A = X.multiply(root).tocsr()
            G[:d, :d] += (A.T @ A).toarray()
        else:
            A = (X[rows].toarray() if is_sparse(X) else X[rows]) * root
            G[:d, :d] += dot(A.T, A)
        if intercept:
            G[d, :d] += dot(A.T, root[:, 0])
    if intercept:
        G[:d, d], G[d, d] = G[d, :d], h.sum()
    return G


@dataclass(frozen=True, eq=False)
class Curvature:
    """How sharply each row's loss bends, from which the Hessian follows.

    With one score a row, `h` is the row's share of the mean times its second derivative.
    With K scores, `h` is the share alone, and the probabilities `P` give the rest.
    """

    model: Linear
    X: Array
    h: Array
    P: Array | None = None

    def matrix(self) -> Array:
        """The Hessian. With K classes, each pair of them adds a Gram matrix weighted by pₖ pₗ."""
        if self.P is None:
            return gram(self.X, self.h, self.model.intercept)
        K, size = self.P.shape[1], self.model.size
        H = np.zeros((K, K, size // K, size // K))
        for k, m in combinations(range(K), 2):
            shared = self.h * self.P[:, k] * self.P[:, m]
            H[k, m] = H[m, k] = -gram(self.X, shared, self.model.intercept)
        H[range(K), range(K)] = -H.sum(axis=1)
        return H.transpose(2, 0, 3, 1).reshape(size, size)

    def by_score(self) -> Array:
        """Each row's curvature along each of its scores alone, as an (n, K or 1) array."""
        return self.h[:, None] if self.P is None else self.h[:, None] * self.P * (1 - self.P)

    def diagonal(self) -> Array:
        """The Hessian's diagonal."""
        h = self.by_score()
        return self.model.join(squared(self.X).T @ h, h.sum(axis=0))

    def times(self, V: Array) -> Array:
        """The Hessian times a vector, or times each column of a matrix, without forming it.

        Along a nearly flat direction this keeps the digits that `matrix` loses to rounding.
        """
        K, n, columns = self.model.K or 1, len(self.h), V.size // self.model.size
        if columns > 1 and n * K * columns > 10 * CACHED:
            return np.hstack([self.times(half) for half in np.array_split(V, 2, axis=1)])
        all_at_once = ByClass(self.model.d, K * columns, self.model.intercept)
        U, backward = all_at_once.forward(V.ravel().astype(self.h.dtype), self.X)
        moves = U.T.reshape(K, columns, n)  # a view: how each score changes along each column
        if self.P is not None:
            if V.ndim == 2:  # measured from the likeliest class, a common shift is exactly zero
                moves -= moves[self.P.argmax(axis=1), :, np.arange(n)].T
            moves -= np.einsum("kcn,kn->cn", moves, self.P.T)
            moves *= self.P.T[:, None]
        moves *= self.h
        return backward(U).reshape(V.shape)
