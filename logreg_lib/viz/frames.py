"""Draw an author's function at given slider positions."""

import inspect
import itertools
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from logreg_lib.viz.axis_cache import AxisCache
from logreg_lib.viz.controls import Control, steps
from logreg_lib.viz.diagrams import holds_diagram
from logreg_lib.viz.style import STYLE

ALONE, BESIDE = (4.8, 3.0), (3.6, 3.1)  # the size of a panel in inches
STEP = "step"  # the control that a function gets if it yields

# Matplotlib's settings are global, and Jupyter may answer a slider while a cell is running.
_ONE_AT_A_TIME = threading.RLock()


@dataclass(frozen=True)
class Frame:
    """One position of a figure: each panel's SVG fragments, and the line of text below."""

    panels: list[list[str]]
    readout: str


class Drawing:
    """A drawing function with its controls.

    Each panel is a figure of its own, so that panels can stack on a phone. It is made afresh for
    every frame, so nothing lingers, but laid out only once, so nothing jumps.
    """

    def __init__(
        self,
        draw: Callable[..., Any],
        controls: Mapping[str, Control],
        name: str,
        height: float | None = None,
    ) -> None:
        self.draw, self.controls, self.name = draw, dict(controls), name
        self.alt = " ".join((draw.__doc__ or f"A figure drawn by {draw.__name__}").split())
        self._panels = _count_panels(draw, controls)
        width, usual_height = ALONE if self._panels == 1 else BESIDE
        self._size = (width, height or usual_height)
        self._layouts: dict[tuple[int, int], list[Any]] = {}
        self._caches = [AxisCache() for _ in range(self._panels)]
        self._yields = inspect.isgeneratorfunction(draw)
        if self._yields:
            self._add_steps()
        self.start = tuple(control.start for control in self.controls.values())
        with self._drawn(self.start) as (figures, readout):
            self.first = self._frame(figures, readout)
        self.sizes = [tuple(72 * figure.get_size_inches()) for figure in figures]  # in points
        self.is_diagram = any(map(holds_diagram, figures))

    def frame(self, position: Sequence[int]) -> Frame:
        """Draw the figure with control number i at its value number position[i]."""
        with self._drawn(position) as (figures, readout):
            return self._frame(figures, readout)

    def _add_steps(self) -> None:
        """Run the function to its end, to count its steps."""
        if STEP in self.controls:
            raise TypeError(f"{self.draw.__name__} yields, so it cannot have a slider called step.")
        with self._panels_for([c.start for c in self.controls.values()]) as (figures, values):
            count = len(list(self.draw(*(figure.axes[0] for figure in figures), **values)))
        self.controls[STEP] = steps({f"{i} of {count}": i for i in range(1, count + 1)}, label=STEP)

    @contextmanager
    def _panels_for(self, position: Sequence[int]) -> Iterator[tuple[list[Figure], dict[str, Any]]]:
        """Blank panels in the book's style, and the controls' values."""
        values = {name: c.values[i] for (name, c), i in zip(self.controls.items(), position)}
        settings: Any = STYLE | {"svg.fonttype": "none", "svg.hashsalt": self.name}
        with _ONE_AT_A_TIME, matplotlib.rc_context(settings):
            figures = [Figure(self._size, frameon=False) for _ in range(self._panels)]
            for figure in figures:
                figure.add_subplot()
            try:
                yield figures, dict(values)
            except Exception as error:
                error.add_note(f"While drawing {self.draw.__name__} at {values}")
                raise

    @contextmanager
    def _drawn(self, position: Sequence[int]) -> Iterator[tuple[list[Figure], Any]]:
        """The panels as the function leaves them, and what it returned or last yielded."""
        with self._panels_for(position) as (figures, values):
            step = values.pop(STEP) if self._yields else None
            readout = self.draw(*(figure.axes[0] for figure in figures), **values)
            yield figures, list(itertools.islice(readout, step))[-1] if step else readout

    def _frame(self, figures: list[Figure], readout: Any) -> Frame:
        for panel, figure in enumerate(figures):
            if not holds_diagram(figure):
                self._lay_out(panel, figure)
        panels = [cache.fragments(figure) for cache, figure in zip(self._caches, figures)]
        return Frame(panels, readout if isinstance(readout, str) else "")

    def _lay_out(self, panel: int, figure: Figure) -> None:
        key = (panel, len(figure.axes))
        if key not in self._layouts:
            figure.tight_layout(pad=0.6)
            figure.set_layout_engine(None)
            self._layouts[key] = [ax.get_position(original=True) for ax in figure.axes]
        for ax, box in zip(figure.axes, self._layouts[key]):
            ax.set_position(box)


def _count_panels(draw: Callable[..., Any], controls: Mapping[str, Control]) -> int:
    parameters = inspect.signature(draw).parameters
    if unknown := [name for name in controls if name not in parameters]:
        raise TypeError(f"{draw.__name__} has no parameter called {unknown[0]}.")
    names = list(parameters)
    axes = [
        n for n in names if n not in controls and parameters[n].default is inspect.Parameter.empty
    ]
    if not axes or axes != names[: len(axes)]:
        raise TypeError(
            f"{draw.__name__} must take one Axes per panel and then its sliders' values, "
            "as in draw(ax, w, b), and every value needs a control."
        )
    return len(axes)
