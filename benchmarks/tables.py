"""Time `read_table` against `pd.read_csv`, and weigh both: `python benchmarks/tables.py [NAME...]`.

Each reading runs in a new process, so that its peak memory is its own. Linux and macOS only.
"""

import multiprocessing
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from timing import header, row

from logreg_lib import tables

ROUNDS = 3
TOWNS = ["Bath", "Lyon", "New York", "Porto", "Zürich"]


def times(rng, n):
    return pd.Timestamp("2015-01-01") + pd.to_timedelta(rng.integers(0, 3e8, n), unit="s")


KINDS = {
    "float": lambda rng, n: rng.normal(50, 20, n).round(6),
    "count": lambda rng, n: rng.integers(0, 90, n),
    "category": lambda rng, n: rng.choice(TOWNS, n),
    "date": lambda rng, n: times(rng, n).strftime("%d/%m/%Y"),
    "time": times,
    "us-time": lambda rng, n: times(rng, n).strftime("%m/%d/%Y %H:%M:%S"),
    "id": lambda rng, n: [f"C{i:08}" for i in rng.permutation(n)],
    "money": lambda rng, n: [f"${amount:,.2f}" for amount in rng.lognormal(6, 1.5, n)],
}
MIXED = ["float", "float", "count", "category", "category", "date", "id", "money"]
WORKLOADS = {
    "tall-mixed": (1_000_000, MIXED),
    "tall-floats": (1_000_000, ["float"] * 5),
    "tall-times": (1_000_000, ["time", "float", "category"]),
    "tall-us-times": (1_000_000, [*MIXED, "us-time"]),
    "wide-mixed": (1_000, MIXED * 250),
    "wide-floats": (1_000, ["float"] * 2_000),
    "wide-short": (200, MIXED * 625),
}


def write(path, n, kinds):
    rng = np.random.default_rng(0)
    columns = {f"{kind} {j}": KINDS[kind](rng, n) for j, kind in enumerate(kinds)}
    pd.DataFrame(columns | {"left": rng.choice(["no", "yes"], n)}).to_csv(path, index=False)


def measure(read, *arguments):
    """CPU seconds, and the megabytes by which the process's peak memory grew."""
    before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    read(*arguments)
    grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return time.process_time() - start, grown / (1e6 if sys.platform == "darwin" else 1e3)


def alone(function, *arguments):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(function, arguments)


def main(names):
    header("File", "Rows × columns", "`read_csv`", "`read_table`", "Ratio")
    for name in names:
        n, kinds = WORKLOADS[name]
        with tempfile.TemporaryDirectory() as folder:
            alone(write, path := Path(folder, "table.csv"), n, kinds)
            calls = [(pd.read_csv, path), (tables.read_table, path, "left")]
            rounds = [[alone(measure, *call) for call in calls] for _ in range(ROUNDS)]
        theirs, ours = ([statistics.median(x) for x in zip(*runs)] for runs in zip(*rounds))
        shown = [f"{seconds:.2f} s, {megabytes:,.0f} MB" for seconds, megabytes in (theirs, ours)]
        row(name, f"{n:,} × {len(kinds) + 1:,}", *shown, f"{ours[0] / theirs[0]:.1f}")


if __name__ == "__main__":
    main(sys.argv[1:] or list(WORKLOADS))
