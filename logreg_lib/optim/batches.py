"""Batches: which rows each step of a run gets to see."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count, islice

import numpy as np

from logreg_lib.arrays import Array
from logreg_lib.objective import Objective, Point
from logreg_lib.optim.history import History, Stop
from logreg_lib.optim.settings import require_count

DEFAULT_STEPS = 1000

Stream = Iterable[tuple[Array, ...]]  # each batch is (X, y) or (X, y, weights)


@dataclass(frozen=True)
class Minibatches:
    """The objective's own rows, `size` at a time, shuffled afresh for each of `epochs` epochs.

    >>> [len(rows) for rows in Minibatches(2, epochs=2).rows(5)]
    [2, 2, 1, 2, 2, 1]
    """

    size: int
    epochs: int | None = None  # None goes on for as many steps as the run takes
    seed: int = 0
    shuffle: bool = True

    def __post_init__(self) -> None:
        require_count(1, size=self.size, epochs=1 if self.epochs is None else self.epochs)
        require_count(0, seed=self.seed)

    def per_epoch(self, n: int) -> int:
        """How many batches it takes to see all `n` rows."""
        return -(-n // self.size)

    def rows(self, n: int, t: int = 0) -> Iterator[Array]:
        """Yield each batch's row numbers, for a run that begins at step `t`."""
        for first_step in islice(count(t, self.per_epoch(n)), self.epochs):
            rng = np.random.default_rng([self.seed, first_step])  # the same if resumed here
            order = rng.permutation(n) if self.shuffle else np.arange(n)
            for i in range(0, n, self.size):
                yield order[i : i + self.size]


def minibatches_of(objective: Objective, batches: Minibatches, t: int) -> Iterator[Objective]:
    """Yield the objective on each mini-batch of its rows.

    Weights are measured against those of all the rows. Divided by its own total, a batch of one
    row would lose its weight altogether.
    """
    n = len(objective.y)
    per_row = objective.total_weight / n
    return (objective.on(rows, total=len(rows) * per_row) for rows in batches.rows(n, t))


def streamed(objective: Objective, stream: Stream) -> Iterator[Objective]:
    """Yield the objective's model, loss and penalties on each batch of a stream."""
    for batch in stream:
        if not isinstance(batch, tuple) or len(batch) not in (2, 3):
            raise ValueError("Each batch must be a tuple (X, y) or (X, y, weights).")
        X, y, *weights = batch
        yield replace(objective, X=X, y=y, weights=next(iter(weights), None), total=np.size(y))


class Feed:
    """Hands a run its batches. It is also the rule that ends the run when steps or data run out."""

    def __init__(
        self, history: History, batches: Minibatches | Stream | None, steps: int | None
    ) -> None:
        objective, n = history.objective, len(history.objective.y)
        self.parts: Iterator[Objective] | None = None
        self.ran_out = False
        self.limit = steps
        if steps is not None:
            require_count(0, steps=steps)
        if isinstance(batches, Minibatches):
            self.parts = minibatches_of(objective, batches, history.first_t)
            history.epoch = batches.per_epoch(n)
            if batches.epochs and (steps is None or steps > batches.epochs * history.epoch):
                self.limit = batches.epochs * history.epoch
        elif isinstance(batches, Iterable):
            self.parts = streamed(objective, batches)
            history.epoch = None
        elif batches is not None:
            raise ValueError(f"batches must be Minibatches(size) or an iterable, not {batches!r}.")
        if self.limit is None and history.epoch is not None:
            self.limit = DEFAULT_STEPS
        if self.parts is not None:
            self.parts = islice(self.parts, self.limit)  # never take a batch that no step will use

    def next(self, point: Point) -> Point:
        """The same parameters, standing on the next batch if there is one."""
        if self.parts is None:
            return point
        part = next(self.parts, None)
        self.ran_out = part is None
        return point if part is None else part.at(point.params)

    def __call__(self, history: History) -> Stop | None:
        if history.steps == self.limit:
            return Stop(f"took {self.limit} steps")
        return Stop("the batches ran out") if self.ran_out else None
