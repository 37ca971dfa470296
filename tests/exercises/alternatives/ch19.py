"""Other right answers to chapter 19's exercises, each named after its exercise's id."""

import numpy as np

from logreg_lib import numerical_gradient


def layer_backward(x, W, dout):
    return np.einsum("nm,dm->nd", dout, W), sum(map(np.outer, x, dout)), sum(dout)


def relu_backward(u, dh):
    return np.where(u < 0, 0, dh)


def collapse_layers(W1, b1, W2, b2):
    b = np.dot(b1, W2) + b2
    return (np.eye(len(W1)) @ W1 + b1) @ W2 + b2 - b, b


def shortcut_backward(x, W, dout):
    return numerical_gradient(lambda x: np.sum(dout * (x + np.tanh(x @ W))), x)
