"""Forms that are right on paper and fail on extreme scores. Many exercises name these mistakes."""

import numpy as np

from logreg_lib.arrays import Array

NAIVE_SIGMOID = (
    "Right on paper, but at a score of 1000 your sigmoid divides infinity by infinity. Use the "
    "form that survived exercise 2.1."
)
NAIVE_SOFTMAX = (
    "Your softmax overflows or underflows on extreme scores. Shift each row by its own largest "
    "score, as in exercise 3.1, or use the library's."
)


def naive_sigmoid(z: Array) -> Array:
    """The sigmoid, but NaN beyond z = 709."""
    return np.exp(z) / (1 + np.exp(z))


def naive_softmax(Z: Array) -> Array:
    """The softmax of each row, with no shift."""
    return np.exp(Z) / np.exp(Z).sum(axis=1, keepdims=True)
