"""Share blocks of rows among threads. NumPy and SciPy let other threads run while they work."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache, reduce
from importlib.util import find_spec
from operator import add
from typing import Any

_team: ContextVar[tuple[Any, int]] = ContextVar("team", default=(None, 1))


@cache
def _libraries() -> list[Any]:
    if not find_spec("threadpoolctl"):  # as in a browser, which has no threads either
        return []
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers


@contextmanager
def own_threads() -> Iterator[None]:
    """Take over as many threads as BLAS may use. It shares out products only; we, whole blocks.

    BLAS has one setting for the whole process, so only the main thread changes it.
    """
    main = threading.current_thread() is threading.main_thread()
    if _team.get()[0] or not (main and _libraries()):
        yield
        return
    before = {library: library.num_threads for library in _libraries()}
    count = min(before.values())
    token = _team.set((pool := ThreadPoolExecutor(count), count))
    try:
        for library in before:
            library.set_num_threads(1)
        yield
    finally:
        pool.shutdown()
        _team.reset(token)
        for library, threads in before.items():
            library.set_num_threads(threads)


def total(function: Callable[..., Any], *items: Sequence[Any]) -> Any:
    """Add up `map(function, *items)`, on several threads inside `own_threads`. Lists are joined."""
    (pool, count), jobs = _team.get(), list(zip(*items))
    if len(jobs) == 1:
        return function(*jobs[0])
    count = min(count, len(jobs))

    def share(i: int) -> Any:
        mine = jobs[len(jobs) * i // count : len(jobs) * (i + 1) // count]
        return reduce(add, (function(*job) for job in mine))

    others = [pool.submit(copy_context().run, share, i) for i in range(1, count)]  # with errstate
    return reduce(add, (other.result() for other in others), share(0))
