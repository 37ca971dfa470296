"""A reused axis must be the one that Matplotlib would have drawn."""

import re

import matplotlib
import numpy as np
import pytest
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.ticker import Formatter

from logreg_lib.viz import svg
from logreg_lib.viz.axis_cache import AxisCache
from logreg_lib.viz.style import STYLE

OUTSIDE = {"k": 0}


class ReadsAGlobal(Formatter):
    def __call__(self, x, pos=None):
        return f"{x + OUTSIDE['k']:g}"


def reads_a_global(x, pos):
    return f"{x + OUTSIDE['k']:g}"


def one_label(**styles):
    ((name, values),) = styles.items()
    return lambda ax, k: ax.get_xticklabels()[2].set(**{name: values[k]})


CHANGES = {
    "label size": lambda ax, k: ax.set_xlabel("x", size=8 + k),
    "label place": lambda ax, k: ax.set_xlabel("x", loc=["left", "right"][k]),
    "label pad": lambda ax, k: ax.set_ylabel("y", labelpad=9 * k),
    "label coordinates": lambda ax, k: (ax.set_xlabel("x"), ax.xaxis.set_label_coords(k, 0)),
    "label hidden": lambda ax, k: ax.set_xlabel("x", visible=bool(k)),
    "tick size": one_label(size=[8, 14]),
    "tick alignment": one_label(ha=["left", "right"]),
    "tick hidden": one_label(visible=[True, False]),
    "tick style": one_label(style=["normal", "italic"]),
    "tick alpha": one_label(alpha=[1, 0.5]),
    "tick box": one_label(backgroundcolor=["red", "blue"]),
    "tick effect": one_label(path_effects=[[], [withStroke(linewidth=3)]]),
    "tick mark": lambda ax, k: ax.xaxis.get_major_ticks()[2].tick1line.set_markersize(3 + k),
    "tick side": lambda ax, k: ax.yaxis.set_ticks_position(["left", "right"][k]),
    "minor ticks": lambda ax, k: (ax.minorticks_on(), ax.tick_params(which="minor", length=2 + k)),
    "grid": lambda ax, k: ax.grid(color=["red", "blue"][k]),
    "one gridline": lambda ax, k: ax.get_ygridlines()[2].set_visible(bool(k)),
    "offset text": lambda ax, k: (ax.set_ylim(0, 1e9), ax.yaxis.offsetText.set_size(8 + k)),
    "spine moved": lambda ax, k: ax.spines["left"].set_position(("outward", 9 * k)),
    "spine at data": lambda ax, k: ax.spines["bottom"].set_position(("data", 1 + k)),
    "aspect": lambda ax, k: ax.set_aspect(1 + k),
    "box aspect": lambda ax, k: ax.set_box_aspect(1 + k),
    "data under an aspect": lambda ax, k: (ax.plot([0, 5 + k]), ax.axis("equal")),
    "data sets the limits": lambda ax, k: ax.plot([0, 5 + k]),
    "categories": lambda ax, k: ax.twiny().bar([f"a{k}", "b"], [1, 2]),
    "inverted": lambda ax, k: ax.xaxis.set_inverted(bool(k)),
    "scale's setting": lambda ax, k: (ax.set_ylim(0, 99), ax.set_yscale("symlog", linscale=1 + k)),
    "scale's function": lambda ax, k: ax.set_yscale(
        "function", functions=(lambda y: y ** (1 + k), lambda y: y ** (1 / (1 + k)))
    ),
    "closure": lambda ax, k: ax.xaxis.set_major_formatter(lambda x, _: f"{x + k:g}"),
    "function": lambda ax, k: ax.xaxis.set_major_formatter(reads_a_global),
    "subclass": lambda ax, k: ax.xaxis.set_major_formatter(ReadsAGlobal()),
    "setting": lambda ax, k: (
        ax.set_xlim(-1, 1),
        matplotlib.rcParams.update({"axes.unicode_minus": bool(k)}),
    ),
    "colour bar": lambda ax, k: ax.figure.colorbar(ax.imshow(np.eye(2), vmax=1 + k), ax=ax),
}


def fragments(cache, change, k):
    OUTSIDE["k"] = k
    with matplotlib.rc_context(STYLE | {"svg.fonttype": "none", "svg.hashsalt": "test"}):
        ax = Figure((3, 2)).add_subplot()
        ax.plot([1, 2], [1, 3])
        change(ax, k)
        return cache.fragments(ax.figure)


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_no_change_leaves_a_stale_axis(change):
    fresh = [fragments(AxisCache(), change, k) for k in (0, 1)]
    assert fresh[0] != fresh[1]
    cache = AxisCache()
    for k in (0, 1, 0):
        assert fragments(cache, change, k) == fresh[k]


def test_axes_are_drawn_once_while_only_the_data_change(monkeypatch):
    def plot(ax, k):
        ax.bar(["a", "b"], [k, 1])
        ax.vlines([0, 1], 0, k / 2)
        ax.axhline(k / 3)
        ax.legend([f"line {k}"], loc="upper left")
        ax.set(ylim=(0, 5), title=str(k))

    drawn, draw, cache = [], Axis.draw, AxisCache()
    monkeypatch.setattr(Axis, "draw", lambda axis, pen: (drawn.append(axis), draw(axis, pen)))
    assert len({tuple(fragments(cache, plot, k)) for k in (1, 2, 3)}) == 3
    assert len(drawn) == 2


def test_a_reused_axis_brings_what_it_refers_to():
    def gridded(ax, k):
        ax.grid()
        ax.lines[0].set(clip_on=False, ydata=[1, 2 + k])
        ax.set_ylim(0, 5)

    cache = AxisCache()
    fragments(cache, gridded, 0)
    markup = "".join(fragments(cache, gridded, 1))
    clips = set(re.findall(r"url\(#(\w+)", markup))
    assert clips and clips <= set(re.findall(r'<clipPath id="(\w+)"', markup))


def test_splitting_does_not_depend_on_how_the_svg_is_indented():
    flat = (
        '<svg xmlns="http://www.w3.org/2000/svg"><g id="figure_1"><g id="axes_1">'
        '<g id="a"><path d="M 0.123 1.0"/></g><g id="b"><text>x &lt;\n   1.2345</text></g>'
        "</g></g></svg>"
    )
    for text in (flat, flat.replace("><", ">\n\t<")):
        assert [(name, fragment.markup) for name, fragment in svg.split(text)] == [
            ("a", '<path d="M 0.1 1.0"/>'),
            ("b", "<text>x &lt;\n   1.2345</text>"),
        ]
