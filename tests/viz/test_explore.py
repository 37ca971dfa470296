import asyncio
import base64
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from logreg_lib import explore, show, sigmoid, viz
from logreg_lib.viz.controls import as_control
from logreg_lib.viz.figures import STATIC_VARIABLE
from logreg_lib.viz.frames import Drawing
from logreg_lib.viz.static import pack


@pytest.fixture
def shown(monkeypatch):
    displayed = []
    monkeypatch.setattr("IPython.display.display", lambda item, **_: displayed.append(item))
    return displayed


@pytest.fixture
def building(monkeypatch):
    monkeypatch.setenv(STATIC_VARIABLE, "1")


def line(ax, w, b=0):
    """A line."""
    ax.plot([0, 1], [b, w + b])
    ax.set(ylim=(-3, 3))
    return f"w = {w}"


def restless(left, right, k):
    """A figure in which everything changes with the slider, the axes included."""
    left.bar([f"word {k}", "other"], [k + 1, 2])
    left.set(ylabel="odd" if k % 2 else "", yscale="log" if k == 2 else "linear")
    left.tick_params(labelrotation=45 * (k == 3))
    right.figure.colorbar(right.imshow(np.eye(3) * (k // 2 + 1)), ax=right)


def drawing(draw, **specs):
    return Drawing(draw, {name: as_control(name, spec) for name, spec in specs.items()}, "test")


def test_a_frame_does_not_depend_on_those_drawn_before():
    used = drawing(restless, k=range(5))
    for k in [4, 1, 3, 2, 0, 3]:
        assert used.frame([k]) == drawing(restless, k=range(5)).frame([k])


def test_fragments_are_whole_and_refer_only_to_their_own_panel():
    for fragments in drawing(restless, k=range(5)).frame([2]).panels:
        for fragment in fragments:
            ElementTree.fromstring(fragment)
        svg = "".join(fragments)
        assert set(re.findall(r'(?:url\(|href=")#([\w-]+)', svg)) <= set(
            re.findall(r' id="([\w-]+)"', svg)
        )


def test_packing_keeps_every_frame_and_stores_what_stays_still_once():
    figure = drawing(line, w=[1, 2, 3], b=[0, -1])
    packed = pack(figure)
    readout, numbers = packed["frames"][2 * 2 + 1]
    assert readout == "w = 3"
    assert [packed["fragments"][i] for i in numbers] == figure.frame([2, 1]).panels[0]
    assert len(packed["fragments"]) == len(numbers) + 5


def test_in_jupyter_a_slider_redraws_the_one_picture(shown):
    explore(line, w=viz.slider(0, 2, start=1))
    (box,) = shown
    picture, slider = box.children
    assert "w = 1" in picture.value
    slider.index = 2
    assert "w = 2" in picture.value and len(shown) == 1


def test_in_jupyter_a_figure_has_its_caption_and_a_picture_that_needs_no_trust(shown):
    explore(line, w=[1, 2], caption="A <b>line")
    explore(lambda ax: line(ax, 1), caption="A <b>line")
    live, still = shown
    assert "A &lt;b&gt;line" in live.children[-1].value
    for html in (live._repr_mimebundle_()["text/html"], still["text/html"]):
        (file,) = re.findall(r'<img src="data:image/svg\+xml;base64,([^"]*)"', html)
        assert "1.0" in ElementTree.fromstring(base64.b64decode(file)).itertext()
        assert "A &lt;b&gt;line" in html and "w = 1" in html and "<svg" not in html


def counting(ax, by=1):
    """Three numbers, one at a time."""
    for i in range(3):
        ax.text(0.5, i / 3, f"mark {i * by}")
        yield f"line {i}"


def test_each_yield_is_a_step_that_shows_what_has_been_drawn_so_far():
    figure = drawing(counting, by=[1, 2])
    assert figure.controls["step"].texts == ("1 of 3", "2 of 3", "3 of 3")
    frame = figure.frame([1, 1])
    assert frame.readout == "line 1"
    assert re.findall(r"mark \d", "".join(frame.panels[0])) == ["mark 0", "mark 2"]


def test_in_jupyter_back_and_next_stop_at_the_ends(shown):
    explore(counting)
    picture, row = shown[0].children
    _, back, forward = row.children
    seen = []
    for button in (back, forward, forward, forward, back):
        button.click()
        seen += re.findall(r"line (\d)", picture.value)
    assert "".join(seen) == "01221"


def test_in_jupyter_play_shows_every_position_from_the_first_and_can_pause(shown):
    explore(line, w=viz.play(range(5), seconds=0.001, start=2))
    picture, row = shown[0].children
    slider, button = row.children
    seen = []
    picture.observe(lambda change: seen.extend(re.findall(r"w = (\d)", change.new)), "value")

    async def watch():
        button.click()
        button.click()
        await asyncio.sleep(0.05)
        assert (slider.index, button.description) == (0, "Play")
        button.click()
        while button.description == "Pause":
            await asyncio.sleep(0.01)

    asyncio.run(asyncio.wait_for(watch(), 60))
    assert "".join(seen) == "01234"


def test_in_jupyter_an_error_replaces_the_picture(shown):
    explore(lambda ax, w: ax.plot([1 / w]), w=[1, 0])
    picture, slider = shown[0].children
    slider.index = 1
    assert "ZeroDivisionError" in picture.value


def test_an_error_at_any_position_fails_the_build(shown, building):
    with pytest.raises(ZeroDivisionError, match="'w': 0"):
        explore(lambda ax, w: ax.plot([1 / w]), w=[2, 1, 0])


def test_too_large_a_grid_is_refused_with_advice(building):
    with pytest.raises(ValueError, match="101 × 11 = 1111 positions.*larger steps"):
        explore(line, w=(0, 100), b=(0, 10))


def test_an_authors_text_stays_text(shown, building):
    def draw(ax, word):
        """ "><script>"""
        ax.set_title(word)
        return word

    explore(draw, word=viz.choice(["<script>", "b"], label="<script>"))
    assert "<script>" not in shown[0]["text/html"]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: explore(line, v=[1, 2]), "no parameter called v"),
        (lambda: explore(lambda w: None, w=[1, 2]), "one Axes per panel"),
        (lambda: explore(line, w=3), "not a control"),
        (lambda: viz.slider(0, 1, 0.5, start=0.7), "not one of the positions"),
        (lambda: viz.log_slider(0, 1, 5), "0 < low"),
        (lambda: viz.play([1, 2], seconds=0), "positive number of seconds"),
        (
            lambda: explore(lambda ax, step: (yield), step=[1, 2]),
            "cannot have a slider called step",
        ),
    ],
)
def test_misuse_is_explained(call, words):
    with pytest.raises((TypeError, ValueError), match=words):
        call()


def test_show_prints_source_that_runs(shown):
    show(sigmoid)
    namespace = dict(sigmoid.__globals__, sigmoid=None)
    exec(shown[0].data.strip("`").removeprefix("python"), namespace)
    assert namespace["sigmoid"](2.0) == sigmoid(2.0) and ">>>" not in shown[0].data
