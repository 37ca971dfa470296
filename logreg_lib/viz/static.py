"""A slider figure for a page with no kernel: every position drawn in advance."""

import base64
import gzip
import itertools
import json
import math
from collections.abc import Mapping
from html import escape

from logreg_lib.viz.controls import Control
from logreg_lib.viz.frames import Drawing
from logreg_lib.viz.markup import inline

MAX_FRAMES = 400


def pack(drawing: Drawing) -> dict[str, list]:
    """Draw every position, keeping each distinct fragment once.

    A frame is its readout followed by a list of fragment numbers for each panel. Frames are in
    the order of `itertools.product`: the last control changes fastest.
    """
    sizes = [len(control.values) for control in drawing.controls.values()]
    if math.prod(sizes) > MAX_FRAMES:
        raise ValueError(
            f"These sliders have {' × '.join(map(str, sizes))} = {math.prod(sizes)} positions, "
            f"and the site draws every one, so the limit is {MAX_FRAMES}. "
            "Use larger steps, hold one value fixed, or make two figures."
        )
    frames = [drawing.frame(position) for position in itertools.product(*map(range, sizes))]
    places: dict[str, tuple[int, int]] = {}
    for frame in frames:
        for panel, fragments in enumerate(frame.panels):
            for place, fragment in enumerate(fragments):
                places.setdefault(fragment, (panel, place))
    distinct = sorted(places, key=places.__getitem__)  # like beside like compresses far better
    number = {fragment: i for i, fragment in enumerate(distinct)}
    return {
        "fragments": distinct,
        "frames": [[f.readout, *([number[x] for x in p] for p in f.panels)] for f in frames],
        "texts": [control.texts for control in drawing.controls.values()],
    }


def static_html(drawing: Drawing, then: Mapping[str, int]) -> str:
    """The still picture, any sliders, and the frames for the site's script to swap in.

    `then` gives the positions, by control, of the second still that the PDF prints.
    """
    picture, kind = inline(drawing, drawing.first), " diagram" if drawing.is_diagram else ""
    if not drawing.controls:
        return f'<div class="still{kind}">{picture}</div>'
    packed = gzip.compress(json.dumps(pack(drawing), separators=(",", ":")).encode(), mtime=0)
    sliders = "".join(
        _slider(control, drawing.name, name, then.get(name, control.start))
        for name, control in drawing.controls.items()
    )
    return (
        f'<div class="explore{kind}" data-frames="{base64.b64encode(packed).decode()}">'
        f'{picture}<div class="explore-controls">{sliders}</div></div>'
    )


def _slider(control: Control, figure: str, name: str, then: int) -> str:
    label, text, name = escape(control.label), escape(control.texts[control.start]), escape(name)

    def button(word: str, data: str) -> str:
        return f'<button type="button" disabled {data} aria-label="{word}: {label}">{word}</button>'

    track = (
        f'<input type="range" id="{figure}-{name}" name="{name}" min="0" '
        f'max="{len(control.values) - 1}" value="{control.start}" data-then="{then}" '
        f'aria-valuetext="{text}" autocomplete="off" disabled>'
    )
    if control.seconds:
        track = button("Play", f'data-seconds="{control.seconds:g}"') + track
    if control.stepped:
        track = button("Back", 'data-move="-1"') + track + button("Next", 'data-move="1"')
    return (
        f'<label for="{figure}-{name}">{label}</label><span class="explore-track">{track}</span>'
        f'<span class="explore-value" style="width:{max(map(len, control.texts)) + 1}ch">'
        f"{text}</span>"
    )
