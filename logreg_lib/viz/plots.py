"""Plots for judging a classifier. Each draws on the Axes it is given, and returns nothing.

Call a curve's function again on the same Axes, with another `label`, to compare models.
"""

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter
from numpy.typing import ArrayLike

from logreg_lib import metrics
from logreg_lib.arrays import Array
from logreg_lib.metrics.decisions import classes_in
from logreg_lib.metrics.probabilities import Strategy
from logreg_lib.optim import Result
from logreg_lib.viz.style import BLUE, GREY, INK, SKY

if TYPE_CHECKING:
    import pandas as pd

GUIDE: dict[str, Any] = {"color": GREY, "linewidth": 1, "linestyle": "--", "zorder": 1}
SHADES = LinearSegmentedColormap.from_list("shades", ["#F4F8FB", SKY])
UNIT = (-0.02, 1.02)


def plot_confusion_matrix(
    ax: Axes,
    y: ArrayLike,
    predicted: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    names: list[str] | None = None,
    sample_weight: ArrayLike | None = None,
) -> None:
    """The table of counts, each shaded by its share of its row, so that rare classes show.

    `labels` orders the classes as in `metrics.confusion_matrix`; `names` says what to call them.
    """
    counts = metrics.confusion_matrix(y, predicted, labels=labels, sample_weight=sample_weight)
    classes = classes_in(y, predicted) if labels is None else np.asarray(labels)
    ticks, K = [_plain(name, 16) for name in (classes if names is None else names)], len(counts)
    if len(ticks) != K:
        raise ValueError(f"There are {K} classes but {len(ticks)} names.")
    totals, edges = counts.sum(axis=1, keepdims=True), np.arange(K + 1) - 0.5
    shares = counts / np.where(totals > 0, totals, 1)
    ax.pcolormesh(edges, edges, shares, cmap=SHADES, vmin=0, vmax=1, edgecolors="white")
    size = min(11, 4 + 28 / K)
    for (true, given), count in np.ndenumerate(counts):
        if K <= 4 or (count and K <= 15):
            text = f"{count:,.0f}" if count >= 100 else f"{count:.3g}"
            ax.text(given, true, text, ha="center", va="center", size=size)
    crowded = K * max(map(len, ticks)) > 27
    slant: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(range(K), ticks, **(slant if crowded else {}))
    ax.set_yticks(range(K), ticks)
    ax.set(xlabel="predicted class", ylabel="true class", ylim=(K - 0.5, -0.5))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def plot_roc(
    ax: Axes,
    y: ArrayLike,
    scores: ArrayLike,
    *,
    label: str | None = None,
    threshold: float | None = None,
    sample_weight: ArrayLike | None = None,
    **style: Any,
) -> None:
    """The ROC curve and its area, with a dot at `threshold`. Guessing follows the diagonal."""
    fpr, tpr, thresholds = metrics.roc_curve(y, scores, sample_weight=sample_weight)
    area = metrics.roc_auc(y, scores, sample_weight=sample_weight)
    line = _curve(ax, fpr, tpr, _entry(label, f"AUC {area:.3f}"), style)
    _mark(ax, line, fpr, tpr, thresholds, threshold)
    ax.plot([0, 1], [0, 1], **GUIDE)
    ax.set(xlabel="false positive rate", ylabel="true positive rate", xlim=UNIT, ylim=UNIT)
    ax.legend(loc="lower right")


def plot_pr(
    ax: Axes,
    y: ArrayLike,
    scores: ArrayLike,
    *,
    label: str | None = None,
    threshold: float | None = None,
    sample_weight: ArrayLike | None = None,
    **style: Any,
) -> None:
    """The PR curve and its area, with a dot at `threshold`. Guessing follows the dashed line."""
    precision, recall, thresholds = metrics.pr_curve(y, scores, sample_weight=sample_weight)
    area = metrics.average_precision(y, scores, sample_weight=sample_weight)
    steps = np.append(0, recall).repeat(2)[1:-1], precision.repeat(2)  # the area that AP measures
    line = _curve(ax, *steps, _entry(label, f"AP {area:.3f}"), style)
    _mark(ax, line, recall, precision, thresholds, threshold)
    ax.axhline(precision[-1], **GUIDE)
    ax.set(xlabel="recall", ylabel="precision", xlim=UNIT, ylim=UNIT)
    ax.legend(loc="upper right" if area < 0.5 else "lower left")


def plot_reliability(
    ax: Axes,
    y: ArrayLike,
    p: ArrayLike,
    bins: int = 10,
    *,
    strategy: Strategy = "uniform",
    label: str | None = None,
    sample_weight: ArrayLike | None = None,
    **style: Any,
) -> None:
    """Outcomes against forecasts, bin by bin. Calibrated forecasts follow the diagonal.

    The bars are 95% Wilson intervals, with weights taken as counts. The axes stop just past the
    largest value, so that rare events fill the panel.
    """
    binning: dict[str, Any] = {"strategy": strategy, "sample_weight": sample_weight}
    predicted, observed, rows = metrics.reliability_bins(y, p, bins, **binning)
    error = metrics.expected_calibration_error(y, p, bins, **binning)
    entry = _entry(label, f"ECE {error:.3f}")
    (line,) = ax.plot(predicted, observed, label=entry, **{"marker": "o", **style})
    ax.vlines(predicted, *_wilson(observed, rows), color=line.get_color(), linewidth=1, alpha=0.5)
    top = min(1, max(ax.dataLim.x1, ax.dataLim.y1))
    ax.plot([0, top], [0, top], **GUIDE)
    limits = (UNIT[0] * top, UNIT[1] * top)
    ax.set(xlabel="predicted probability", ylabel="observed share", xlim=limits, ylim=limits)
    ax.legend(loc="upper left")


def plot_cost(
    ax: Axes,
    y: ArrayLike,
    scores: ArrayLike,
    *,
    fp_cost: float = 1.0,
    fn_cost: float = 1.0,
    label: str | None = None,
    sample_weight: ArrayLike | None = None,
    **style: Any,
) -> None:
    """Cost against threshold, with a dot at the cheapest. The dashed line is flagging nothing."""
    terms: dict[str, Any] = {"fp_cost": fp_cost, "fn_cost": fn_cost, "sample_weight": sample_weight}
    costs, thresholds = metrics.cost_curve(y, scores, **terms)
    best = metrics.cheapest_threshold(y, scores, **terms)
    verdict = f"cheapest at {best:.3g}" if np.isfinite(best) else "cheapest to flag nothing"
    steps = thresholds[1:].repeat(2)[1:], costs[1:].repeat(2)[:-1]
    line = _curve(ax, *steps, _entry(label, verdict), style)
    _mark(ax, line, thresholds[1:], costs[1:], thresholds[1:], best)
    ax.axhline(costs[0], **GUIDE)
    ax.update_datalim([(thresholds[1], 0)])
    ax.autoscale_view()
    ax.set(xlabel="threshold", ylabel="mean cost per row")
    ax.legend(loc="best")


def plot_coefficients(
    ax: Axes, table: "pd.DataFrame", *, odds_ratios: bool = False, most: int = 15
) -> None:
    """Each coefficient of a `summary()` table but the intercept, with its interval if it has one.

    A table longer than `most` is cut to its largest coefficients, and the axis says so.
    """
    terms = table[table.index.get_level_values(-1) != "intercept"]
    largest = np.sort(np.argsort(-np.abs(terms["coef"].to_numpy()), kind="stable")[:most])
    shown, rows = terms.iloc[largest], np.arange(len(largest))
    scale = np.exp if odds_ratios else np.asarray
    if "ci_low" in shown:
        ax.hlines(rows, scale(shown["ci_low"]), scale(shown["ci_high"]), color=BLUE, linewidth=1.5)
    ax.plot(scale(shown["coef"]), rows, "o", color=BLUE)
    ax.axvline(float(scale(0)), **GUIDE)
    names = (": ".join(map(str, t)) if isinstance(t, tuple) else t for t in shown.index)
    ax.set_yticks(rows, [_plain(name, 22) for name in names])
    ax.tick_params(axis="y", length=0)
    note = f"\n(largest {len(shown)} of {len(terms)})" if len(shown) < len(terms) else ""
    ax.set_xlabel(("odds ratio" if odds_ratios else "coefficient") + note)
    ax.set_ylim(len(shown) - 0.5, -0.5)
    if odds_ratios:
        ax.set_xscale("log")
        _plain_log_ticks(ax.xaxis)


def plot_loss(
    ax: Axes,
    history: Result | ArrayLike,
    *,
    label: str | None = None,
    log: bool = False,
    **style: Any,
) -> None:
    """The loss at each step, from a run of `minimize` or from a list. Spikes survive thinning."""
    values = np.asarray(history.values if isinstance(history, Result) else history, dtype=float)
    _curve(ax, np.arange(len(values)), values, None if label is None else _plain(label), style)
    ax.set(xlabel="step", ylabel="loss")
    ax.xaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]))
    if log:
        ax.set_yscale("log")
        _plain_log_ticks(ax.yaxis)
    if label is not None:
        ax.legend(loc="upper right")


def thin(u: Array, v: Array, strips: int = 120) -> Array:
    """Which points of a curve to draw: the first, lowest, highest and last in each strip of u.

    `u` must only rise or only fall. No point is then further than one strip from the line drawn.

    >>> len(thin(np.arange(100_000), np.arange(100_000)))
    240
    """
    if len(u) <= 4 * strips:
        return np.arange(len(u))
    strip = np.digitize(u, np.linspace(u[0], u[-1], strips + 1)[1:-1])
    groups = np.split(np.arange(len(u)), np.flatnonzero(np.diff(strip)) + 1)
    return np.unique([g[np.r_[0, v[g].argmin(), v[g].argmax(), -1]] for g in groups])


def _curve(ax: Axes, u: Array, v: Array, label: str | None, style: dict[str, Any]) -> Line2D:
    kept = thin(u, v)
    return ax.plot(u[kept], v[kept], label=label, **style)[0]


def _mark(ax: Axes, line: Line2D, u: Array, v: Array, thresholds: Array, t: float | None) -> None:
    """Put a dot on the curve where the rows that score `t` or more are flagged, if it has one."""
    if t is not None and (reached := np.count_nonzero(thresholds >= t)):
        look: dict[str, Any] = {"color": line.get_color(), "mec": INK, "ms": 7, "zorder": 3}
        ax.plot(u[reached - 1], v[reached - 1], "o", **look)


def _wilson(share: Array, n: Array, z: float = 1.959964) -> tuple[Array, Array]:
    centre, half = n * share + z**2 / 2, z * np.sqrt(n * share * (1 - share) + z**2 / 4)
    return (centre - half) / (n + z**2), (centre + half) / (n + z**2)


def _entry(label: str | None, figure: str) -> str:
    return figure if label is None else f"{_plain(label)}, {figure}"


def _plain(label: object, width: int = 60) -> str:
    """Text that Matplotlib shows as typed: it reads $ as maths, and hides a leading underscore."""
    text = str(label)
    if len(text) > width:  # cut the middle: names that share a start differ at the end
        text = f"{text[: width // 2]}…{text[len(text) - width // 2 + 1 :]}"
    return "\N{ZERO WIDTH SPACE}" * text.startswith("_") + text.replace("$", r"\$")


def _plain_log_ticks(axis: Axis) -> None:
    """Label a logarithmic axis with ordinary numbers, at 1, 2 and 5 if it is short."""
    low, high = axis.get_view_interval()
    short = high < 40 * low
    axis.set_major_locator(LogLocator(subs=(1, 2, 5)) if short else LogLocator(numticks=6))
    if high < 8 * low:
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(NullFormatter())
