"""Timing several contenders fairly, and printing the result as Markdown."""

import statistics
import time


def race(contenders, seconds=3.0, clock=time.perf_counter):
    """The median time of each function, taking turns for about `seconds`.

    There are five rounds at least, unless they would take over a minute.
    """
    times = {name: [] for name in contenders}
    began, rounds = time.perf_counter(), 0
    while rounds < 300 and time.perf_counter() - began < (seconds if rounds >= 5 else 60):
        for name, function in contenders.items():
            start = clock()
            function()
            times[name].append(clock() - start)
        rounds += 1
    return {name: statistics.median(taken) for name, taken in times.items()}


def ms(seconds):
    """Seconds as milliseconds, to three figures."""
    return f"{float(f'{seconds * 1e3:.3g}'):,g} ms"


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))
