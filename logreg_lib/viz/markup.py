"""A frame as HTML that needs no script and no style sheet."""

import base64
from html import escape

from logreg_lib.viz.frames import Drawing, Frame
from logreg_lib.viz.style import INK

# Pixels for each point on a wide screen. Panels shrink and stack on a narrow one.
PLOT_SCALE, DIAGRAM_SCALE = 1.6, 1.45
NO_MATHS = "mathjax_ignore tex2jax_ignore"  # so that a name such as $0-$50k is shown as it is
# Text is laid out for DejaVu Sans. The site may put a narrower face in its place.
_LOOK = "stroke-linejoin:round;font-family:var(--figure-face,'DejaVu Sans'),Verdana,sans-serif"
_CARD = f"background:white;color:{INK};text-align:center;line-height:1.4"


def inline(drawing: Drawing, frame: Frame) -> str:
    """The panels as <svg> elements, whose fragments can be swapped, above the readout."""
    svgs = "".join(
        f'<svg viewBox="0 0 {width:g} {height:g}" aria-hidden="true" style="flex:1 1 270px;'
        f'min-width:0;max-width:{_pixels(drawing, width)}px;overflow:visible;{_LOOK}">'
        f"{''.join(fragments)}</svg>"
        for (width, height), fragments in zip(drawing.sizes, frame.panels)
    )
    # Room for two lines, so that Next stays under the pointer as the steps' lines change.
    room = "min-height:2.8em;" if any(c.stepped for c in drawing.controls.values()) else ""
    return (
        f'<div class="explore-panels {NO_MATHS}" role="img" aria-label="{escape(drawing.alt)}" '
        'style="display:flex;flex-wrap:wrap;justify-content:center;align-items:start;'
        f'background:white">{svgs}</div>'
        f'<div class="explore-readout {NO_MATHS}" aria-live="polite" style="white-space:pre-wrap;'
        f'overflow-wrap:anywhere;{room}{_CARD}">{escape(frame.readout)}</div>'
    )


def as_images(drawing: Drawing, caption: str) -> str:
    """The first frame as <img> elements, which Jupyter shows even in an untrusted notebook."""
    images: list[str] = []
    for (width, height), fragments in zip(drawing.sizes, drawing.first.panels):
        file = (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height:g}" '
            f'style="background:white;{_LOOK}">{"".join(fragments)}</svg>'
        )
        images.append(
            f'<img src="data:image/svg+xml;base64,{base64.b64encode(file.encode()).decode()}" '
            f'alt="{"" if images else escape(drawing.alt)}" width="{_pixels(drawing, width)}" '
            'style="max-width:100%;vertical-align:top">'
        )
    return (
        f'<div class="still {NO_MATHS}" style="max-width:840px;{_CARD}">{"".join(images)}'
        f'<div style="white-space:pre-wrap">{escape(drawing.first.readout)}</div></div>'
        f"{caption_below(caption)}"
    )


def caption_below(caption: str) -> str:
    """A caption for Jupyter. On the site the build writes it, with the figure's number."""
    style = "max-width:840px;margin-top:6px;line-height:1.4;font-style:italic"
    return caption and f'<div class="{NO_MATHS}" style="{style}">{escape(caption)}</div>'


def _pixels(drawing: Drawing, points: float) -> int:
    return round(points * (DIAGRAM_SCALE if drawing.is_diagram else PLOT_SCALE))
