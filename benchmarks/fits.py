"""Time the default fit against the fastest peer that is as close to the optimum.

python benchmarks/fits.py [WORKLOAD ...] [--seed N] [--cpu]
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
import warnings
import zlib
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np
import workloads
from glum import GeneralizedLinearRegressor
from scipy import sparse
from sklearn import linear_model
from threadpoolctl import threadpool_limits
from timing import header, ms, race, row

from logreg_lib import LogisticRegression

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from logistic_oracle import exact, probability_error

ERROR = 1e-4  # in any training probability
TOLERANCES = 10 ** -np.arange(1, 12, 0.5)
OUT_OF_THE_RUNNING = 2  # times the fastest peer's time


def peers(work):
    """The peers that can fit this workload, the likeliest to be quick first."""
    binary = bool(work.y.max() == 1)
    narrow = not sparse.issparse(work.X) or work.X.shape[1] < 2000  # enough for a Hessian
    glum = ["glum"] * (binary and narrow)
    # liblinear penalises the intercept, less so as intercept_scaling grows.
    liblinear = [f"liblinear/{scaling}" for scaling in (10_000, 1000, 100, 10, 1) if binary]
    if work.l1:
        return glum + liblinear + ["saga"]
    return ["newton-cholesky"] * narrow + ["newton-cg", "lbfgs"] + glum + liblinear


def fit_peer(work, name, tol):
    strength, ratio = work.l1 + work.l2, work.l1 / (work.l1 + work.l2)
    solver, _, scaling = name.partition("/")
    if solver == "glum":
        model = GeneralizedLinearRegressor(
            family="binomial", alpha=strength, l1_ratio=ratio, gradient_tol=tol
        )
    else:
        model = linear_model.LogisticRegression(
            C=1 / (strength * len(work.y)),
            l1_ratio=ratio,
            solver=solver,
            tol=tol,
            max_iter=100 if solver in ("liblinear", "newton-cholesky") else 5000,
            intercept_scaling=float(scaling or 1),
            random_state=0,
        )
    return model.fit(work.X, work.y)


def search(work, optimum):
    """Find the loosest tolerance at which each peer in the running is close enough."""
    found, fastest = {}, np.inf
    for name in peers(work):
        for tol in TOLERANCES:
            start = time.process_time()
            model = fit_peer(work, name, tol)
            taken = time.process_time() - start
            if probability_error(work.X, model, *optimum) <= ERROR:
                found[name], fastest = (tol, taken), min(fastest, taken)
                break
            if taken > OUT_OF_THE_RUNNING * fastest + 0.01:
                break
    limit = OUT_OF_THE_RUNNING * fastest + 0.01
    return {name: tol for name, (tol, taken) in found.items() if taken <= limit}


def cached_search(name, work, optimum):
    """The search is slow, so keep its result for as long as the data and the peers are the same."""
    key = (work.X.sum(), work.y.sum(), work.l2, work.l1, version("scikit-learn"), version("glum"))
    folder = Path(tempfile.gettempdir()) / "logreg-benchmarks"
    path = folder / f"{name}-{zlib.crc32(repr((key, ERROR)).encode())}.json"
    if not path.exists():
        folder.mkdir(exist_ok=True)
        with threadpool_limits(1):
            path.write_text(json.dumps(search(work, optimum)))
    return json.loads(path.read_text())


def compare(name, seed, cpu):
    """Print one row of the table. Return our speed-up with default threads and with one."""
    work = workloads.load(name, seed)
    ours = partial(LogisticRegression(l2=work.l2, l1=work.l1).fit, work.X, work.y)
    optimum = exact(work.X, work.y, ours(), work.l2, work.l1)
    error = probability_error(work.X, ours(), *optimum)
    if error > ERROR:
        raise SystemExit(f"{name}: one of our probabilities is off by {error:.1e}.")
    tolerances = cached_search(name, work, optimum)
    contenders = {peer: partial(fit_peer, work, peer, tol) for peer, tol in tolerances.items()}
    cells, ratios = [], []
    for threads in [1] if cpu else [None, 1]:
        with threadpool_limits(threads):
            clock = time.process_time if cpu else time.perf_counter
            times = race({"ours": ours} | contenders, seconds=2, clock=clock)
        best = min(contenders, key=times.get)
        ratios.append(times[best] / times["ours"])
        cells += [ms(times["ours"]), f"{best} {ms(times[best])}", f"**{ratios[-1]:.1f}×**"]
    row(name, "{:,}×{:,}".format(*work.X.shape), f"{error:.0e}", *cells)
    return ratios


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=", ".join(workloads.L2 | workloads.L1))
    parser.add_argument("--seed", type=int, default=0, help="draw other synthetic data")
    parser.add_argument("--cpu", action="store_true", help="one thread's CPU time, if busy")
    args = parser.parse_args()
    if unknown := set(args.names) - set(workloads.L2 | workloads.L1):
        parser.error(f"no such workload: {', '.join(unknown)}")
    warnings.simplefilter("ignore")  # the peers', at loose tolerances
    for group in workloads.L2, workloads.L1:
        if names := [name for name in group if name in args.names or not args.names]:
            default = [] if args.cpu else ["Ours", "Fastest peer", "Speed-up"]
            header(
                "Workload", "Size", "Error", *default, "Ours, 1 thread", "Fastest peer", "Speed-up"
            )
            ratios = [compare(name, args.seed, args.cpu) for name in names]
            means = [f"**{statistics.geometric_mean(r):.1f}×**" for r in zip(*ratios)]
            row("Geometric mean", "", "", *[cell for mean in means for cell in ("", "", mean)])


if __name__ == "__main__":
    main()
