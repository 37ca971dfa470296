"""Whatever pairs rows by position refuses pandas objects that hold them in other orders."""

import inspect

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_equal

from logreg_lib import calibration, metrics
from logreg_lib.arrays import require_same_index
from logreg_lib.viz import plots

rng = np.random.default_rng(0)
p = pd.Series(rng.uniform(0.05, 0.95, 40))
TABLE = pd.DataFrame({"no": 1 - p, "yes": p})
ROWS = {
    "y": (p > rng.random(40)).astype(int),
    "predicted": (p > 0.5).astype(int),
    "p": TABLE,
    "scores": p,
    "Z": np.log(TABLE),
    "sample_weight": pd.Series(rng.integers(1, 4, 40)),
}
ORDER = rng.permutation(40)


def rows_taken(function):
    return [name for name in inspect.signature(function).parameters if name in ROWS]


PAIRING = {
    name: function
    for module in (metrics, calibration, plots)
    for name, function in inspect.getmembers(module, inspect.isfunction)
    if name[0] != "_" and function.__module__.startswith(module.__name__)
    if len(rows_taken(function)) > 1
}


def call(name, rows):
    axes = [Figure().subplots()] if name.startswith("plot_") else []
    return PAIRING[name](*axes, **{key: rows[key] for key in rows_taken(PAIRING[name])})


def test_the_search_finds_every_family():
    assert {"f1", "roc_auc", "log_loss", "fit_platt", "fit_temperature", "plot_pr"} < set(PAIRING)


@pytest.mark.parametrize(
    ("name", "moved"), [(name, moved) for name, f in PAIRING.items() for moved in rows_taken(f)]
)
def test_any_reordered_argument_is_refused_by_name(name, moved):
    with pytest.raises(ValueError, match=rf"\b{moved} (and \w+ )?have the same pandas index in a"):
        call(name, ROWS | {moved: ROWS[moved].iloc[ORDER]})


@pytest.mark.parametrize("name", [name for name in PAIRING if not name.startswith("plot_")])
def test_rows_reordered_together_are_paired_as_arrays_are(name):
    shuffled = {key: rows.iloc[ORDER] for key, rows in ROWS.items()}
    arrays = {key: rows.to_numpy() for key, rows in shuffled.items()}
    assert_equal(call(name, shuffled), call(name, arrays))
    assert_equal(call(name, shuffled | {"y": arrays["y"].tolist()}), call(name, arrays))


def test_the_bootstrap_checks_its_columns_and_groups():
    y, days = ROWS["y"], pd.Series(np.arange(40) // 4)
    with pytest.raises(ValueError, match=r"columns\[1\] have the same"):
        metrics.bootstrap_interval(lambda y, a, b: 0.0, y, p, p.sort_values())
    with pytest.raises(ValueError, match="groups have the same"):
        metrics.bootstrap_interval(metrics.roc_auc, y, p, groups=days.iloc[ORDER])


def test_both_suggested_fixes_work():
    y = ROWS["y"].iloc[ORDER]
    right = metrics.roc_auc(ROWS["y"], p)
    assert metrics.roc_auc(y, p.loc[y.index]) == right
    assert metrics.roc_auc(y, p.iloc[ORDER].reset_index(drop=True).to_numpy()) == right


def test_indexes_are_compared_by_their_labels():
    require_same_index(a=p, b=[0] * 40, c=None, d=p.set_axis(list(range(40))))
    require_same_index(a=p, d=p.set_axis(range(1, 41)))  # as after a split and a reset
    with pytest.raises(ValueError, match="a and d have the same"):
        require_same_index(a=p, b=p.set_axis(range(1, 41)), d=p[::-1])
