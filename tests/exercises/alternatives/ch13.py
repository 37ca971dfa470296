"""Other right answers to chapter 13's exercises, each named after its exercise's id."""

import numpy as np
from scipy.special import expit


def standard_errors(X, p):
    root = np.c_[X, np.ones(len(X))] * np.sqrt(p - p**2)[:, None]
    return np.linalg.norm(np.linalg.pinv(root), axis=1)


def odds_ratio_for(w, se, change):
    return [np.exp(w + k * se) ** change for k in (0, -1.96, 1.96)]


def probability_interval(a, theta, C):
    return expit(a @ theta + np.array([-1.96, 1.96]) * np.sum(np.outer(a, a) * C) ** 0.5)


def average_change(X, w, b, j):
    raised = X.copy()
    raised[:, j] += 1
    return expit(raised @ w + b).mean() - expit(X @ w + b).mean()
