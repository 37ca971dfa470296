"""`explore`: one Matplotlib function, shown with sliders in Jupyter and on the static site."""

import itertools
import os
import uuid
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from logreg_lib.viz.controls import Control, as_control
from logreg_lib.viz.frames import Drawing
from logreg_lib.viz.markup import as_images
from logreg_lib.viz.static import static_html

STATIC_VARIABLE = "LOGREG_STATIC_FIGURES"  # the book's build sets this for its kernels
ABOUT = "figure"  # the key, in an output's metadata, of what the build needs to number it

_numbers = itertools.count(1)


def explore(
    draw: Callable[..., str | Iterator[str] | None],
    /,
    height: float | None = None,
    then: Mapping[str, Any] | None = None,
    caption: str = "",
    **specs: Any,
) -> None:
    """Show a figure, with a slider for each keyword.

    `draw` takes one Matplotlib Axes per panel and then the sliders' values. Its docstring is the
    figure's alt text, and a string that it returns is shown below the figure. If it yields
    strings instead, each is one step, showing what has been drawn so far. With no sliders or
    steps the figure is a still picture. `caption` is plain text, and `height` is the height of a
    panel in inches. On paper the figure is shown twice: at its start, and with the sliders moved
    to the values in `then`. ::

        def line(ax, w, b):
            "A straight line whose slope and height follow the sliders."
            ax.plot([0, 1], [b, w + b])
            ax.set(xlabel="x", ylabel="z", ylim=(-3, 3))

        explore(line, w=slider(-2, 2, 0.5, start=1), b=slider(-1, 1, 0.5))
    """
    from IPython.display import display

    controls = {name: as_control(name, spec) for name, spec in specs.items()}
    static = STATIC_VARIABLE in os.environ
    # Many figures share a page, and in JupyterLab many notebooks, where SVG ids must not collide.
    name = f"figure-{next(_numbers) if static else uuid.uuid4().hex}"
    drawing = Drawing(draw, controls, name, height)
    second = _second_still(drawing.controls, then)
    if static:
        about = {"name": draw.__name__, "caption": caption}
        display({"text/html": static_html(drawing, second)}, metadata={ABOUT: about}, raw=True)
        return
    still = {"text/html": as_images(drawing, caption), "text/plain": drawing.alt}
    if drawing.controls:
        from logreg_lib.viz.live import live_figure

        display(live_figure(drawing, caption, still))
    else:
        display(still, raw=True)


def _second_still(
    controls: Mapping[str, Control], then: Mapping[str, Any] | None
) -> dict[str, int]:
    """The positions asked for, or else the steps, or the first slider, moved to the far end."""
    if then is not None:
        return {name: controls[name].index(value) for name, value in then.items()}
    for name, control in sorted(controls.items(), key=lambda item: not item[1].stepped):
        last = len(control.values) - 1
        return {name: last if control.start <= last / 2 else 0}
    return {}
