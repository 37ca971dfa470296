"""Draw a figure as SVG fragments, without drawing the same axes twice.

Ticks and their labels are most of the cost of a Matplotlib figure, and they rarely move with a
slider. Their fragments are kept under a digest of the whole figure, less what is plotted on it.
No list says which properties matter, so none can be forgotten: any change means a fresh drawing.
"""

import hashlib
import io
import pickle
import sys
from functools import partial
from types import FunctionType
from typing import Any

import matplotlib
from matplotlib.artist import allow_rasterization
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.transforms import BboxBase, Transform

from logreg_lib.viz import svg

# Code from anywhere else, such as an author's formatter, may read what the figure does not hold.
_SELF_CONTAINED = {"matplotlib", "numpy", "cycler", *sys.stdlib_module_names}


class AxisCache:
    """The axes of the figures drawn so far."""

    def __init__(self) -> None:
        self._drawn: dict[bytes, dict[str, svg.Fragment]] = {}

    def fragments(self, figure: Figure) -> list[str]:
        """The figure's artists as SVG elements, in drawing order."""
        key = _digest(figure)
        known = self._drawn.setdefault(key, {}) if key else {}
        axes = {}
        for number, axis in enumerate(a for ax in figure.axes for a in (ax.xaxis, ax.yaxis)):
            axis.set_gid(gid := f"axis-{number}")
            axes[gid] = axis
            if gid in known:
                axis.draw = partial(_draw_placeholder, axis)  # type: ignore[method-assign]
        figure.savefig(text := io.StringIO(), format="svg", dpi=110, metadata={"Date": None})
        return svg.assemble(
            [
                known.setdefault(gid, fragment) if gid in axes else fragment
                for gid, fragment in svg.split(text.getvalue())
            ]
        )


@allow_rasterization  # ends the raster image of a colour bar, as a real axis would
def _draw_placeholder(axis: Axis, renderer: Any) -> None:
    renderer.open_group("axis", gid=axis.get_gid())
    renderer.close_group("axis")


def _digest(figure: Figure) -> bytes | None:
    """A digest of all that the axes could depend on, or None if that cannot be known."""
    plotted: list[object] = []
    for ax in figure.axes:
        ax.get_xlim()  # settles any limits that follow the data
        frame = [ax.xaxis, ax.yaxis, ax.patch, *ax.spines.values()]
        plotted += [*ax.containers, *(child for child in ax.get_children() if child not in frame)]
        if ax.get_adjustable() == "box":  # otherwise the data will move the limits again
            plotted.append(ax.dataLim)
    state = io.BytesIO()
    try:
        _StatePickler(state, plotted).dump((figure, dict.copy(matplotlib.rcParams)))
    except (pickle.PicklingError, AttributeError, TypeError):
        return None
    return hashlib.sha256(state.getvalue()).digest()


class _StatePickler(pickle.Pickler):
    """Writes down an object and all that it refers to, except for those `left_out`."""

    def __init__(self, file: io.BytesIO, left_out: list[object]) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._left_out = set(map(id, left_out))

    def reducer_override(self, item: Any) -> Any:
        if id(item) in self._left_out:
            return tuple, ()
        # Boxes and transforms also hold out-of-date results, and the addresses of their users.
        if isinstance(item, BboxBase):
            return bytes, (item.get_points().tobytes(),)
        if isinstance(item, Transform):
            if item.is_affine:
                return bytes, (item.get_matrix().tobytes(),)
            return type(item), (), vars(item) | {"_parents": None}
        is_code = isinstance(item, type | FunctionType)
        if is_code and item.__module__.partition(".")[0] not in _SELF_CONTAINED:
            raise pickle.PicklingError(f"{item} may depend on anything.")
        return NotImplemented
