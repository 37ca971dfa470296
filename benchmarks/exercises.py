"""Time exercises and cells on the built site, served on loopback: from Check or Run to the paint.

Usage: python benchmarks/exercises.py [the site's folder]
"""

import ast
import gzip
import os
import sys
from pathlib import Path

import nbformat
import numpy as np

from logreg_lib import exercises
from logreg_lib.book.browser import chromium, open_page, serve, visit
from logreg_lib.book.notebooks.structure import tasks

CHECK = """(workspace) => new Promise((done) => {
  const start = performance.now();
  const observer = new MutationObserver(() => {
    const verdict = workspace.querySelector('.workspace-verdict');
    if (!verdict) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => {
      done([performance.now() - start, verdict.dataset.status]);
    }));
  });
  observer.observe(workspace, {childList: true, subtree: true});
  [...workspace.querySelectorAll('button')].find((b) => b.textContent === 'Check').click();
})"""
RUN = """(cell) => new Promise((done) => {
  const start = performance.now(), result = cell.querySelector('.cell-result');
  const observer = new MutationObserver(() => {
    if (!result.dataset.status) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => {
      done([performance.now() - start, result.dataset.status, result.innerText]);
    }));
  });
  [...cell.querySelectorAll('button')].find((b) => b.textContent === 'Run').click();
  observer.observe(result, {attributes: true});
})"""


def processor_times(browser):
    session = browser.new_browser_cdp_session()
    processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
    session.detach()
    return {process["id"]: process["cpuTime"] for process in processes}


def check(page, id, *expected):
    """Milliseconds by the clock, and of processor time summed over the browser's processes."""
    workspace = page.locator(f"[data-exercise={id}]").element_handle()
    before = processor_times(page.context.browser)
    clock, status = workspace.evaluate(CHECK)
    after = processor_times(page.context.browser)
    assert status in expected, (id, status)
    return clock, 1000 * sum(seconds - before.get(pid, 0) for pid, seconds in after.items())


def report(title, times):
    for kind, column in zip(["clock", "processor"], np.transpose(times)):
        print(f"{title}, {kind}: median {np.median(column):.0f} ms, worst {column.max():.0f} ms")


def first_verdict(browser, site):
    """In a new profile, with neither the editor nor Python loaded, nor any time spent typing."""
    page = open_page(browser, [])
    visit(page, f"{site}/chapters/02_probability.html")
    milliseconds = check(page, "sigmoid", "unattempted")
    page.context.close()
    return milliseconds


def later_verdicts(browser, site, notebook):
    """Each exercise with an answer that runs every known mistake, and then with its solution."""
    page, times = open_page(browser, []), []
    visit(page, f"{site}/chapters/{notebook.stem}.html")
    for task in (task for task in tasks(nbformat.read(notebook, as_version=4)) if task.id):
        check(page, task.id, "unattempted", "wrong")  # a stub may be working code with a fault
        answers = {
            "wrong": f"def {task.name}(*arguments): return 'no'",
            "correct": f"{task.stub}\n{exercises.get(task.id).source}",
        }
        for status, code in answers.items():
            page.locator(f"[data-exercise={task.id}] .cm-content").press("ControlOrMeta+a")
            page.keyboard.insert_text(code)
            times.append(np.median([check(page, task.id, status) for _ in range(3)], axis=0))
    page.context.close()
    return times


def run(cell):
    """Milliseconds by the clock, and what the page then shows."""
    clock, status, text = cell.evaluate(RUN)
    assert status == "ran", text
    return clock, text


def first_run(browser, site):
    """Chapter 3's last runnable cell, in a new profile with Python not loaded."""
    page = open_page(browser, [])
    visit(page, f"{site}/chapters/03_softmax.html")
    clock, _ = run(page.locator(".runnable").last)
    page.context.close()
    return [clock]


def timing_itself(code):
    """The code, printing the time of its own work. Loading the names that it uses comes first."""
    names = sorted({node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)})
    loads = "".join(f"try: {name}\nexcept BaseException: pass\n" for name in names)
    start = "from time import perf_counter as _now\n_start = _now()"
    return f"{loads}{start}\n{code}\nprint('\\n', 1000 * (_now() - _start))"


def later_runs(browser, site, notebook):
    """For each runnable cell, edited, the time beyond its own work. Each is reset afterwards."""
    page, times = open_page(browser, []), []
    visit(page, f"{site}/chapters/{notebook.stem}.html")
    for cell in page.locator(".runnable").all():
        code = timing_itself(cell.locator(".cell_input pre").text_content())
        cell.get_by_role("button", name="Edit").click()
        cell.get_by_role("textbox").press("ControlOrMeta+a")
        page.keyboard.insert_text(code)
        if not times:
            run(cell)  # which waits for Python
        clock, text = run(cell)
        times.append([clock - float(text.split()[-1])])
        cell.get_by_role("button", name="Reset").click()
    page.context.close()
    return times


def main(folder):
    files = [file for file in (folder / "_static/workspace").rglob("*") if file.is_file()]
    files = [file for file in files if file.suffix not in (".bin", ".data")]  # fetched when used
    files = [file for file in files if file.parent.name != "pages"]
    sizes = {file.name: len(gzip.compress(file.read_bytes(), 6)) / 1000 for file in files}
    page, editor = sizes.pop("page.js"), sizes.pop("editor.js")
    print(f"gzipped kB: page {page:.0f}, editor {editor:.0f}, Python {sum(sizes.values()):.0f}")
    with serve(folder) as site, chromium() as browser:
        report("first verdict (target 5000)", [first_verdict(browser, site) for _ in range(5)])
        notebooks = sorted(folder.glob("notebooks/[0-9]*.ipynb"))
        later = [time for path in notebooks for time in later_verdicts(browser, site, path)]
        report("later verdicts (target 100)", later)
        report("first run (target 3000)", [first_run(browser, site) for _ in range(5)])
        later = [time for path in notebooks for time in later_runs(browser, site, path)]
        report("later runs, beyond their own work (target 100)", later)
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else Path(__file__).parent.parent / "_build/html"))
