"""Importance sampling of rows, so that a sample does not miss rare columns or rare classes."""

from typing import NamedTuple

import numpy as np

from logreg_lib.arrays import Array

PROBE = 200  # rows that are looked at to find the rare columns
RARE = 5  # a column is rare if fewer of them use it


class Lottery(NamedTuple):
    """How much each row tells, and the random number that settles whether it is drawn."""

    rarity: Array
    tickets: Array

    @classmethod
    def of(cls, X: Array) -> "Lottery":
        """A row tells 1, plus its share of each rare column that it uses."""
        n, d = X.shape
        probe = X[:: max(n // PROBE, 1)] != 0
        used = X[:, np.flatnonzero(np.ravel(probe.sum(axis=0)) < RARE)] != 0
        shares = n / d / np.maximum(np.ravel(used.sum(axis=0)), 1)
        return cls(1 + used @ shares, np.random.default_rng(n).random((n,)))

    def draw(self, importance: Array, size: float) -> tuple[Array, Array]:
        """Pick at most about `size` rows, favouring important ones. Return them and their chances.

        Dividing a row's weight by its chance makes sums over the sample unbiased.
        """
        chance = importance * self.rarity
        chance *= size / (chance.sum() or 1)
        rows = np.flatnonzero(self.tickets < chance)
        return rows, np.minimum(chance[rows], 1)
