"""What the L1 penalty needs in place of a gradient, since it has none at zero."""

import numpy as np
from numpy.typing import ArrayLike

from logreg_lib.arrays import Array, as_floats


def soft_threshold(w: ArrayLike, t: float | Array) -> Array:
    """Move each weight towards zero by `t`, stopping at zero.

    >>> soft_threshold([-3, -0.5, 0.5, 3], 1)
    array([-2.,  0.,  0.,  2.])
    """
    w = as_floats(w)
    return np.maximum(w - t, 0) + np.minimum(w + t, 0)


def l1_slope(gradient: Array, params: Array, l1: Array) -> Array:
    """The slope of a loss plus Σ l1 |params|, given the loss's gradient. It is 0 at the minimum.

    A weight at zero feels only the part of its gradient that beats the penalty.

    >>> l1_slope(np.array([0.5, 0.5, 3.0]), np.array([2.0, 0.0, 0.0]), np.ones(3))
    array([1.5, 0. , 2. ])
    """
    return np.where(params == 0, soft_threshold(gradient, l1), gradient + l1 * np.sign(params))


def orthant(slope: Array, params: Array, l1: Array) -> Array:
    """The sign that each penalised weight has, or would take on leaving zero downhill.

    While no weight changes sign, the penalty is a straight line and smooth methods apply.

    >>> orthant(np.array([1.5, 0.0, 2.0]), np.array([2.0, 0.0, 0.0]), np.ones(3))
    array([ 1.,  0., -1.])
    """
    return np.sign(np.where(params == 0, -slope, params)) * (l1 > 0)


def best_shift(W: Array, l1: float, l2: float) -> Array:
    """What to subtract from each row of class weights so that the penalty is least.

    Softmax ignores such a shift. L2 asks for the mean and L1 for the median, or where any number
    between the two middle weights would do, the one nearest the mean.

    >>> best_shift(np.array([[0.0, 1.0, 8.0]]), l1=0, l2=1), best_shift(np.array([[0, 1, 8]]), 1, 0)
    (array([[3.]]), array([[1.]]))
    """
    K, ratio = W.shape[1], l1 / l2 if l2 else l1 and 1e300
    # With k weights below the shift, the penalty would be level at the kth of these.
    level = W.mean(axis=1, keepdims=True) + ratio * ((K - 2 * np.arange(K + 1)) / K)
    return np.sort(np.hstack([W, level]))[:, K, None]
