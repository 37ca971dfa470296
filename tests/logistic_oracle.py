"""Data for the estimator's tests, and its objective and optimum computed without the library."""

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import log_softmax


def make(n=150, d=3, K=2, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    return X, (X @ rng.normal(size=(d, K)) / np.sqrt(d) + rng.gumbel(size=(n, K))).argmax(axis=1)


def log_probabilities(X, W, b):
    Z = X @ W.T + b
    return log_softmax(np.c_[np.zeros(len(Z)), Z] if len(W) == 1 else Z, axis=1)


def value(model, X, y, weights=None):
    """The objective at a fitted model."""
    W = model.coef_
    losses = -log_probabilities(X, W, model.intercept_)[np.arange(len(y)), y]
    penalty = (model.l2 and model.l2 / 2 * (W**2).sum()) + model.l1 * abs(W).sum()
    return np.average(losses, weights=weights) + penalty


def optimum(X, y, l2=0.0, l1=0.0, units=1.0, weights=None):
    """The least objective on the columns X * units, by SciPy on the well-scaled X.

    Each weight is split into a positive and a negative part, which makes the L1 penalty smooth.
    """
    K, d = y.max() + 1, X.shape[1]
    rows = 1 if K == 2 else K
    shares = np.ones(len(y)) / len(y) if weights is None else weights / weights.sum()
    ridge, lasso = l2 and l2 / np.square(units), l1 and l1 / np.abs(units)
    step = np.ones(d) / np.sqrt(1 + ridge)

    def objective(v):
        plus, minus = v[:-rows].reshape(2, rows, d) * step
        W = plus - minus
        log_P = log_probabilities(X, W, v[-rows:])
        R = ((np.exp(log_P) - np.eye(K)[y]) * shares[:, None])[:, -rows:]
        G = (X.T @ R).T + ridge * W
        J = (
            -shares @ log_P[np.arange(len(y)), y]
            + (ridge / 2 * W**2 + lasso * (plus + minus)).sum()
        )
        return J, np.r_[((lasso + G) * step).ravel(), ((lasso - G) * step).ravel(), R.sum(axis=0)]

    bounds = [(0, None)] * (2 * rows * d) + [(None, None)] * rows
    options = {"ftol": 1e-14, "gtol": 1e-11, "maxiter": 5000}
    return minimize(objective, np.zeros(len(bounds)), jac=True, bounds=bounds, options=options).fun


def exact(X, y, model, l2=0.0, l1=0.0, weights=None):
    """The optimum's `coef_` and `intercept_`, by Newton steps from a fitted model's.

    The start does not matter to the answer: it is returned only once the conditions for a
    minimum hold to rounding error.
    """
    n, K, rows = len(y), y.max() + 1, len(np.atleast_2d(model.coef_))
    ones = np.ones((n, 1))
    few = sparse.issparse(X) or np.count_nonzero(X) < X.size / 5
    A = sparse.csr_array(sparse.hstack([sparse.csr_array(X), ones])) if few else np.c_[X, ones]
    shares = ones / n if weights is None else weights[:, None] / weights.sum()
    T = np.vstack([np.atleast_2d(model.coef_).T, model.intercept_])  # the bias in the last row
    penalised = np.arange(len(T))[:, None] < len(T) - 1
    noise = 1e-13 * np.maximum(abs(A).T @ shares, 1e-2)
    for _ in range(60):
        P = np.exp(log_probabilities(X, T[:-1].T, T[-1]))
        G = A.T @ (shares * (P - np.eye(K)[y]))[:, -rows:] + l2 * penalised * T
        signs, free = np.sign(T) * penalised * (l1 > 0), (T != 0) | ~penalised | (l1 == 0)
        if (abs(G + l1 * signs) < noise)[free].all():  # then free the zero that is pulled hardest
            excess = (abs(G) - l1 - noise) * ~free
            if excess.max() <= 0:
                return T[:-1].T, T[-1]
            at = np.unravel_index(excess.argmax(), G.shape)
            signs[at], free[at] = -np.sign(G[at]), True
        G = (G + l1 * signs) * free
        step = -newton_step(A, P[:, -rows:], shares, l2 * penalised, free, G)
        reach = np.divide(-T, step, np.full(T.shape, np.inf), where=step * signs < 0)
        T = np.where(reach <= min(reach.min(), 1), 0, T + min(reach.min(), 1) * step)
    raise AssertionError(f"no minimum near the fit: the slope is still {abs(G).max():.1e}")


def newton_step(A, P, shares, ridge, free, G):
    """Solve H step = G for the `free` parameters, with H damped just enough to be invertible."""
    if G.size < 3000:
        K, scaled = P.shape[1], [A * (shares * p[:, None]) for p in P.T]
        H = [
            [dense(B.T @ (A * ((k == m) - P[:, [m]]))) for m in range(K)]
            for k, B in enumerate(scaled)
        ]
        H, moving = np.block(H) + np.diag(np.tile(ridge[:, 0], K)), free.T.ravel()
        H, step = H[moving][:, moving], np.zeros(G.size)
        step[moving] = np.linalg.solve(
            H + np.diag(1e-9 * H.diagonal() + 1e-20), G.T.ravel()[moving]
        )
        return step.reshape(K, -1).T
    own = (A * A).T @ (shares * P * (1 - P)) + ridge

    def times(v):
        V = v.reshape(G.shape) * free
        U = P * (A @ V)
        U -= P * U.sum(axis=1, keepdims=True)
        return ((A.T @ (shares * U) + (ridge + 1e-11 * own) * V) * free).ravel()

    H = LinearOperator((G.size, G.size), times, dtype=float)
    jacobi = sparse.diags_array(1 / np.where(own > 0, own, 1).ravel())
    return cg(H, G.ravel(), rtol=1e-5, M=jacobi, maxiter=3000)[0].reshape(G.shape)


def dense(H):
    return H.toarray() if sparse.issparse(H) else H


def probability_error(X, model, coef, intercept):
    """The largest difference between a model's probabilities and those of other parameters."""
    theirs = log_probabilities(X, np.atleast_2d(model.coef_), model.intercept_)
    return float(abs(np.exp(theirs) - np.exp(log_probabilities(X, coef, intercept))).max())
