"""Other right answers to chapter 21's exercises, each named after its exercise's id."""

import numpy as np
from scipy import special

from logreg_lib import layers, optim


def attention_weights(q, k):
    P = np.zeros((len(q), len(q)))
    for t, query in enumerate(q):
        P[t, : t + 1] = special.softmax(k[: t + 1] @ query * len(query) ** -0.5)
    return P


def layer_norm(x, gain, bias):
    return layers.layer_norm(x, gain, bias)[0]


def warm_cosine(t, alpha, warm, steps):
    return optim.warm_up(optim.cosine_decay(alpha, steps), warm)(t)


def clip_by_norm(g, max_norm):
    return g / max(1, np.sqrt(sum(g**2)) / max_norm)


def adamw(gradient, theta, alpha, decay, steps):
    seen = []
    for _ in range(steps):
        seen.insert(0, gradient(theta))
        age = np.arange(len(seen))
        mean = np.average(seen, axis=0, weights=0.9**age)
        square = np.average(np.square(seen), axis=0, weights=0.999**age)
        theta = (1 - alpha * decay) * theta - alpha * mean / (square**0.5 + 1e-8)
    return theta


def attention_weights__with_a_finite_mask(q, k):
    future = np.triu(np.ones((len(q), len(q))), 1)
    return special.softmax(q @ k.T / np.sqrt(k.shape[1]) - 1e9 * future, axis=1)


def clip_by_norm__guarding_zero(g, max_norm):
    return g * min(1, max_norm / (np.linalg.norm(g) + 1e-12))
