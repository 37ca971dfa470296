"""What the plots draw, read back from the Axes and from the SVG."""

import io

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy.stats import binomtest
from sklearn import metrics as sk

from logreg_lib.viz import plots

rng = np.random.default_rng(0)
P = rng.beta(1, 4, 20_000)
Y = rng.random(20_000) < P
AWKWARD = r"_$5 \frac $10"


@pytest.fixture
def ax():
    return Figure(figsize=(3.6, 3.1)).subplots()


def svg(ax):
    with mpl.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(out := io.StringIO(), format="svg")
    return out.getvalue()


def test_roc_is_thin_but_keeps_its_area_and_marks_the_threshold(ax):
    plots.plot_roc(ax, Y, P, threshold=0.3)
    u, v = ax.lines[0].get_data()
    assert len(u) <= 480
    assert np.trapezoid(v, u) == pytest.approx(sk.roc_auc_score(Y, P), abs=1e-3)
    assert_allclose(ax.lines[1].get_xydata(), [[np.mean(P[~Y] >= 0.3), np.mean(P[Y] >= 0.3)]])


def test_the_area_under_the_pr_steps_is_average_precision(ax):
    plots.plot_pr(ax, Y[:50], P[:50])
    u, v = ax.lines[0].get_data()
    assert np.trapezoid(v, u) == pytest.approx(sk.average_precision_score(Y[:50], P[:50]))


def test_the_dot_is_at_the_bottom_of_the_cost_curve(ax):
    plots.plot_cost(ax, Y, P, fn_cost=4)
    ((threshold, cost),) = ax.lines[1].get_xydata()
    assert cost == ax.lines[0].get_ydata().min()
    assert threshold == pytest.approx(1 / 5, abs=0.03)


def test_cost_says_when_to_flag_nothing(ax):
    plots.plot_cost(ax, [1, 0, 0], [0.1, 0.5, 0.9])
    assert "flag nothing" in svg(ax)


def test_reliability_bars_are_wilson_intervals(ax):
    plots.plot_reliability(ax, [1] * 3 + [0] * 9, [0.2] * 12)
    (bar,) = ax.collections[0].get_segments()
    assert_allclose(bar[:, 1], binomtest(3, 12).proportion_ci(method="wilson"), rtol=1e-6)
    assert ax.get_ylim()[1] >= bar[1, 1]


def test_true_classes_run_down_the_confusion_matrix(ax):
    plots.plot_confusion_matrix(ax, ["b", "b", AWKWARD], [AWKWARD] * 3)
    cells = {text.get_position(): text.get_text() for text in ax.texts}
    assert cells == {(0, 0): "1", (1, 0): "0", (0, 1): "2", (1, 1): "0"}
    assert ax.yaxis_inverted() and AWKWARD in svg(ax)


def test_a_spike_survives_thinning_and_log_ticks_are_plain(ax):
    values = np.geomspace(1, 1e-6, 50_000)
    values[31_337] = 9
    plots.plot_loss(ax, values, log=True, label=AWKWARD)
    assert [31_337, 9] in ax.lines[0].get_xydata().tolist()
    assert AWKWARD in svg(ax)
    assert not any("$" in tick.get_text() for tick in ax.get_yticklabels(which="both"))


@pytest.mark.parametrize("name", ["plot_roc", "plot_pr", "plot_reliability", "plot_cost"])
def test_labels_are_shown_as_typed(ax, name):
    getattr(plots, name)(ax, Y[:99], P[:99], label=AWKWARD)
    assert AWKWARD in svg(ax)


def test_of_coefficients_that_tie_the_first_are_shown(ax):
    coef = np.where(np.arange(300) % 100 == 50, 1.0, 0.0)  # as a lasso leaves them
    plots.plot_coefficients(ax, pd.DataFrame({"coef": coef}, [f"x{j}" for j in range(300)]), most=6)
    shown = [label.get_text() for label in ax.get_yticklabels()]
    assert shown == ["x0", "x1", "x2", "x50", "x150", "x250"]


def test_coefficients_leave_out_the_intercept_and_say_what_was_cut(ax):
    index = pd.MultiIndex.from_product([["k"], ["intercept", AWKWARD, "small", "c"]])
    coef = np.array([9, 1, 0.1, -2])
    table = pd.DataFrame({"coef": coef, "ci_low": coef - 1, "ci_high": coef + 1}, index)
    plots.plot_coefficients(ax, table, odds_ratios=True, most=2)
    assert_allclose(ax.lines[0].get_xdata(), np.exp([1, -2]))
    assert_allclose(ax.collections[0].get_segments()[1][:, 0], np.exp([-3, -1]))
    assert "2 of 3" in ax.get_xlabel() and f"k: {AWKWARD}" in svg(ax)
