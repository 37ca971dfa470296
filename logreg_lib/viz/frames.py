"""Draw an author's function at given slider positions."""

import inspect
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from logreg_lib.viz.controls import Control
from logreg_lib.viz.style import STYLE
from logreg_lib.viz.svg import Splitter

ALONE, BESIDE = (4.8, 3.0), (3.6, 3.1)  # the size of a panel in inches
NO_MATHS = "mathjax_ignore tex2jax_ignore"  # so that a name such as $0-$50k is shown as it is
PIXELS_PER_INCH = 115  # on a wide screen; panels shrink and stack on a narrow one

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
        draw: Callable[..., str | None],
        controls: Mapping[str, Control],
        name: str,
        height: float | None = None,
    ) -> None:
        self.draw, self.controls, self.name = draw, controls, name
        self.alt = " ".join((draw.__doc__ or f"A figure drawn by {draw.__name__}").split())
        self.start = tuple(control.start for control in controls.values())
        self.panels = _count_panels(draw, controls)
        width, usual_height = ALONE if self.panels == 1 else BESIDE
        self.size = (width, height or usual_height)
        self._layouts: dict[tuple[int, int], list[Any]] = {}
        self._splitters = [Splitter() for _ in range(self.panels)]
        self.first = self.frame(self.start)

    def frame(self, position: Sequence[int]) -> Frame:
        """Draw the figure with control number i at its value number position[i]."""
        values = {name: c.values[i] for (name, c), i in zip(self.controls.items(), position)}
        settings: Any = STYLE | {"svg.fonttype": "none", "svg.hashsalt": self.name}
        with _ONE_AT_A_TIME, matplotlib.rc_context(settings):
            figures = [Figure(self.size, frameon=False) for _ in range(self.panels)]
            try:
                readout = self.draw(*(figure.add_subplot() for figure in figures), **values)
                panels = [self._render(*numbered) for numbered in enumerate(figures)]
            except Exception as error:
                error.add_note(f"While drawing {self.draw.__name__} at {values}")
                raise
        return Frame(panels, readout if isinstance(readout, str) else "")

    def _render(self, panel: int, figure: Figure) -> list[str]:
        key = (panel, len(figure.axes))
        if key not in self._layouts:
            figure.tight_layout(pad=0.6)
            figure.set_layout_engine(None)
            self._layouts[key] = [ax.get_position(original=True) for ax in figure.axes]
        for ax, box in zip(figure.axes, self._layouts[key]):
            ax.set_position(box)
        return self._splitters[panel].fragments(figure)

    def html(self, frame: Frame) -> str:
        """A frame as HTML that needs no script and no style sheet."""
        width, height = self.size
        svgs = "".join(
            f'<svg viewBox="0 0 {72 * width:g} {72 * height:g}" aria-hidden="true" '
            f'style="flex:1 1 270px;min-width:0;max-width:{PIXELS_PER_INCH * width:.0f}px;'
            f"overflow:visible;stroke-linejoin:round;font-family:'DejaVu Sans',Verdana,sans-serif"
            f'">{"".join(fragments)}</svg>'
            for fragments in frame.panels
        )
        return (
            f'<div class="explore-panels {NO_MATHS}" role="img" aria-label="{escape(self.alt)}" '
            'style="display:flex;flex-wrap:wrap;justify-content:center;align-items:start;'
            f'background:white">{svgs}</div>'
            f'<div class="explore-readout {NO_MATHS}" aria-live="polite" '
            'style="white-space:pre-wrap;'
            'overflow-wrap:anywhere;text-align:center;line-height:1.4;background:white;color:#222">'
            f"{escape(frame.readout)}</div>"
        )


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
