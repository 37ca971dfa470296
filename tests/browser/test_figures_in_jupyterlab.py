"""Figures in a real JupyterLab, as they run and after the notebook is reopened untrusted."""

import nbformat
from lab_server import jupyterlab, open_and_run, run_command
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

CELLS = [
    """import time
from logreg_lib import explore, viz

def still(ax):
    "A rising line."
    ax.plot([0, 1])

explore(still, caption="From $1 to $2.")""",
    """def stepped(ax):
    "A box."
    box = viz.Diagram(ax, rows=1).box("one")
    yield "First."
    box.text = "two"
    yield "Second."

explore(stepped, caption="Two steps.")""",
    """def slow(ax, t):
    time.sleep(0.15)
    return f"t = {t}"

explore(slow, height=1, t=viz.play(range(5), seconds=0.1, start=2))""",
]
RECORD = """(cell) => {
  window.seen = new Set();
  const note = () => seen.add(cell.querySelector('.explore-readout').textContent);
  new MutationObserver(note).observe(cell.querySelector('.widget-html-content'), {childList: true});
}"""


def test_figures_step_play_and_survive_an_untrusted_notebook(new_page, tmp_path):
    notebook = new_notebook(cells=[new_code_cell(cell) for cell in CELLS])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "run.ipynb")
    with jupyterlab(tmp_path) as address:
        page = new_page(viewport={"width": 1300, "height": 1600})
        open_and_run(page, address("run.ipynb"))
        still, stepped, slow = (page.locator(".jp-Cell-outputArea").nth(i) for i in range(3))
        stepped.get_by_role("button", name="Next").click(timeout=60_000)
        expect(stepped.locator("svg text")).to_have_text("two", timeout=30_000)
        expect(stepped.get_by_text("Two steps.")).to_be_visible()

        slow.evaluate(RECORD)
        slow.get_by_role("button", name="Play").click()
        expect(slow.locator(".explore-readout")).to_have_text("t = 4", timeout=30_000)
        assert page.evaluate("[...seen]") == [f"t = {t}" for t in range(5)]

        # Jupyter trusts only a notebook that it has signed, and any change breaks the signature.
        run_command(page, "docmanager:save")
        saved = nbformat.read(tmp_path / "run.ipynb", as_version=4)
        saved.cells[-1].source += "\n# changed elsewhere"
        nbformat.write(saved, tmp_path / "reopened.ipynb")
        page.goto(address("reopened.ipynb"))
        for output, alt in [(still, "A rising line."), (stepped, "A box.")]:
            picture = output.get_by_role("img", name=alt)
            expect(picture).to_be_visible(timeout=60_000)
            assert picture.evaluate("async (img) => (await img.decode(), img.height)") > 40
        assert page.evaluate("jupyterapp.shell.currentWidget.model.cells.get(0).trusted") is False
        assert still.inner_text().strip() == "From $1 to $2."
        page.goto("about:blank")
