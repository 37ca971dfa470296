"""The problems that fits are timed on. All but breast cancer and digits are synthetic."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import OneHotEncoder


class Workload(NamedTuple):
    X: Any
    y: np.ndarray
    l2: float = 0.0
    l1: float = 0.0


def small(rng, standardised):
    X, y = load_breast_cancer(return_X_y=True)
    return (X - X.mean(axis=0)) / X.std(axis=0) if standardised else X, y


def digits(rng):
    return load_digits(return_X_y=True)


def correlated(rng, n, d, rho):
    """Standard normal columns, where those k apart have correlation rho^k."""
    X = rng.normal(size=(d, n))
    for j in range(1, d):
        X[j] = rho * X[j - 1] + np.sqrt(1 - rho**2) * X[j]
    return np.ascontiguousarray(X.T)


def labels(rng, z):
    """Draw labels from a logistic model whose scores have a standard deviation of 2."""
    return (2 * (z - z.mean()) / z.std() - 0.5 + rng.logistic(size=len(z)) > 0).astype(int)


def tall(rng, n=300_000, d=50, rho=0.9):
    X = correlated(rng, n, d, rho)
    return X, labels(rng, X @ (rng.normal(size=d) * (rng.random(d) < max(0.1, 25 / d))))


def wild_units(rng):
    X, y = tall(rng)
    return (X + 5 * rng.normal(size=50)) * 10 ** rng.uniform(-3, 4, size=50), y


def sorted_with_rare_column(rng):
    X, y = tall(rng)
    X[:, -1] = rng.random(len(y)) < np.where(y, 4e-4, 5e-5)
    order = np.argsort(y, kind="stable")
    return X[order], y[order]


def ten_classes(rng):
    X = correlated(rng, 30_000, 100, 0.7)
    Z = X @ rng.normal(size=(100, 10))
    return X, (2 * Z / Z.std() + rng.gumbel(size=Z.shape)).argmax(axis=1)


def text(rng, n=30_000, d=50_000, length=100):
    """TF-IDF rows whose words follow Zipf's law."""
    frequency = 1 / (np.arange(d) + 10)
    words = rng.choice(d, size=n * length, p=frequency / frequency.sum()).astype(np.int32)
    rows = np.arange(n, dtype=np.int32).repeat(length)
    X = TfidfTransformer().fit_transform(sparse.csr_matrix((np.ones(len(rows)), (rows, words))))
    return X, labels(rng, X @ (rng.normal(size=X.shape[1]) * (rng.random(X.shape[1]) < 0.1)))


def one_hot(rng, n=200_000, levels=(3, 12, 50, 200)):
    """Five numbers and every level of four categories. Some levels have only a few rows."""
    codes = [rng.choice(m, n, p=(p := 1 / np.arange(1, m + 1) ** 2) / p.sum()) for m in levels]
    indicators = OneHotEncoder().fit_transform(np.transpose(codes))
    X = sparse.hstack([rng.normal(size=(n, 5)), indicators], "csr")
    return X, labels(rng, X @ rng.normal(size=X.shape[1]))


def four_classes(rng):
    X = one_hot(rng, 100_000, levels=(3, 7, 12))[0]
    Z = X @ rng.normal(size=(X.shape[1], 4))
    return X, (Z / Z.std() + rng.gumbel(size=Z.shape)).argmax(axis=1)


wide = partial(tall, n=10_000, d=1_000, rho=0.5)
L2 = {
    "small-raw": partial(small, standardised=False),
    "small": partial(small, standardised=True),
    "digits": digits,
    "tall": tall,
    "wild-units": wild_units,
    "sorted-rare": sorted_with_rare_column,
    "wide": wide,
    "ten-classes": ten_classes,
    "text": text,
    "one-hot": one_hot,
}
L1 = {f"{name}-l1": L2[name] for name in ("small", "tall", "wide", "text")}
L1["four-classes-net"] = four_classes


def load(name, seed=0):
    """L2 is scikit-learn's default, C = 1. L1 is 1/20 of the strength that zeroes every weight.

    An elastic net has that L1 penalty, and as much L2.
    """
    X, y = (L2 | L1)[name](np.random.default_rng(seed))
    if name in L2:
        return Workload(X, y, l2=1 / len(y))
    Y = np.eye(y.max() + 1)[y]
    l1 = float(np.abs(X.T @ (Y - Y.mean(axis=0))).max() / len(y) / 20)
    return Workload(X, y, l2=l1 * name.endswith("net"), l1=l1)
