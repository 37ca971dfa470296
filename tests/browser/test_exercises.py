"""Exercises worked in the page itself, with Python running in the browser."""

import json
import re

import nbformat
import pytest
from playwright.sync_api import expect

from logreg_lib import exercises
from logreg_lib.book.browser import serve, visit
from logreg_lib.book.notebooks.structure import tasks

RIGHT = "def my_sigmoid(z):\n    return 1 / (1 + np.exp(-z))"
PATIENCE = 60_000  # for Python to start on a busy machine, in milliseconds
REFUSE_STORAGE = """for (const name of ['localStorage', 'indexedDB']) {
  Object.defineProperty(window, name, {get() { throw new DOMException('no', 'SecurityError'); }});
}"""


class Workspace:
    """One exercise, as a student handles it."""

    def __init__(self, page, id="sigmoid"):
        self.page = page
        self.box = page.locator(f".workspace[data-exercise={id}]")
        self.editor = self.box.get_by_role("textbox")
        self.verdict = self.box.locator(".workspace-verdict")

    def click(self, label):
        self.box.get_by_role("button", name=label, exact=True).click()

    def start(self):
        self.click("Write your answer")
        expect(self.editor).to_be_focused()
        return self

    def write(self, code):
        self.editor.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(code)
        self.expect_code(code)

    def check(self, status, code=None):
        if code is not None:
            self.write(code)
        self.editor.press("Shift+Enter")
        expect(self.verdict).to_be_visible(timeout=PATIENCE)
        assert self.verdict.get_attribute("data-status") == status, self.verdict.inner_text()
        return self.verdict.inner_text()

    def expect_code(self, code):
        expect(self.editor.locator(".cm-line")).to_have_text(code.split("\n"))

    def others(self):
        return self.box.locator("details pre").all_text_contents()


def chapter(page, site):
    visit(page, f"{site}/chapters/02_probability.html")
    return Workspace(page)


def progress(page, site):
    visit(page, f"{site}/chapters/progress.html")
    expect(page.locator(".workspace-total")).to_be_visible()
    return page


def export(page, label="Export answers"):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).first.click()
    return json.loads(download.value.path().read_text("utf-8"))


def import_file(page, contents):
    text = contents if isinstance(contents, str) else json.dumps(contents)
    file = {"name": "answers.json", "mimeType": "application/json", "buffer": text.encode()}
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Import answers").click()
    chooser.value.set_files(file)
    return page.locator("#saved-answers").get_by_role("status")


def file_of(version=1, **answers):
    blank = {"code": None, "solved": None, "others": []}
    answers = {id: blank | answer for id, answer in answers.items()}
    return {"format": "logreg-course-answers", "version": version, "answers": answers}


def test_every_solution_is_correct_in_the_browser(new_page, site, site_folder):
    """Each is judged by the site's own worker, after the stub whose imports it may need."""
    requests = [
        {"id": task.id, "name": task.name, "code": f"{task.stub}\n{exercises.get(task.id).source}"}
        for path in sorted(site_folder.glob("notebooks/*.ipynb"))
        for task in tasks(nbformat.read(path, as_version=4))
        if task.id
    ]
    page = progress(new_page(), site)
    assert len(requests) == page.locator(".workspace-chapters li").count() > 0
    failures = page.evaluate(
        """async (requests) => {
          const worker = new Worker('../_static/workspace/worker.js', {type: 'module'}), bad = [];
          for (const request of requests) {
            worker.postMessage(request);
            const reply = await new Promise((done) => {
              worker.onmessage = ({data}) => (data.verdict || data.failure) && done(data);
              setTimeout(done, 60000, 'no reply');
            });
            if (reply.verdict?.status !== 'correct') bad.push([request.id, reply]);
          }
          return bad;
        }""",
        requests,
    )
    assert failures == []


def test_a_mistake_an_endless_loop_the_answer_and_a_reload(new_page, site):
    page, loaded = new_page(), []
    page.context.on("request", lambda request: loaded.append(request.url))
    work = chapter(page, site)
    assert re.findall(r"/workspace/([\w.-]+)", " ".join(loaded)) == ["page.js"]

    work.start()
    expect(work.box.get_by_role("progressbar")).to_be_visible()
    page.keyboard.type("return 1 / (1 + np.exp(z))")
    assert "Check the sign in the exponent" in work.check("wrong")
    expect(work.box.get_by_role("progressbar")).to_be_hidden()

    work.editor.press("ControlOrMeta+a")
    page.keyboard.type("def my_sigmoid(z):\nprint('so far')\nwhile True:\npass")  # it indents
    stopped = work.check("stopped")
    assert "loop that never ends" in stopped and "so far" in stopped

    work.check("correct", RIGHT)
    page.reload()
    work.expect_code(RIGHT)
    expect(work.box.get_by_text("Solved")).to_be_visible()
    expect(work.editor.locator(".tok-keyword").first).to_have_text("def")
    row = progress(page, site).locator("li", has_text="Exercise 2.1")
    expect(row).to_contain_text("Solved")
    row.get_by_role("link").click()
    expect(work.editor).to_be_in_viewport()


def test_a_second_check_while_python_loads_judges_the_newer_code(new_page, site):
    work = chapter(new_page(), site).start()
    work.editor.press("Shift+Enter")
    work.check("correct", RIGHT)


def test_floods_crashes_and_markup_are_survived(new_page, site):
    work = chapter(new_page(), site).start()
    assert "printed more than" in work.check("stopped", "while True: print('again')")
    markup = "<img src=x><b>$x$</b>"
    said = work.check("crashed", f"def my_sigmoid(z):\n    print({markup!r})\n    int({markup!r})")
    assert said.count(markup) > 2 and "line 3, in my_sigmoid" in said and ".py" not in said
    expect(work.box.locator("img")).to_have_count(0)
    assert "RecursionError" in work.check("crashed", "def my_sigmoid(z): return my_sigmoid(z)")
    work.check("crashed", "input()")
    assert "brought Python down" in work.check("stopped", "import os; os._exit(1)")
    work.expect_code("import os; os._exit(1)")
    work.check("correct", RIGHT)


@pytest.mark.parametrize("lost", ["*.wasm", "numpy.zip"])
def test_a_failed_download_is_reported_and_can_be_tried_again(browser, site, lost):
    with browser.new_context() as context:
        context.route(lambda url: not url.startswith(site), lambda route: route.abort())
        context.route(f"**/{lost}", lambda route: route.abort())
        work = chapter(context.new_page(), site).start()
        assert "could not start" in work.check("stopped", RIGHT)
        context.unroute(f"**/{lost}")
        work.check("correct")


def test_the_keyboard_stays_in_the_editor_until_it_asks_to_leave(new_page, site):
    work = chapter(page := new_page(), site).start()
    work.write("x")
    for key in ("Tab", "/", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    assert work.editor.inner_text() == "    x/"
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(work.box.get_by_role("button", name="Check")).to_be_focused()


def test_reset_can_be_undone_even_after_a_reload(new_page, site):
    work = chapter(page := new_page(), site).start()
    work.write("mine = 1")
    work.click("Reset")
    expect(work.editor).to_contain_text("NotImplementedError")
    work.click("Undo reset")
    work.expect_code("mine = 1")
    work.click("Reset")
    page.reload()
    work.box.get_by_text("Other versions (1)").click()
    work.click("Use this version")
    work.expect_code("mine = 1")


def test_two_tabs_follow_each_other(new_page, site):
    first = chapter(new_page(), site).start()
    second = chapter(first.page.context.new_page(), site).start()
    first.write("one = 1")
    second.expect_code("one = 1")
    Workspace(second.page, "decide").start().write("two = 2")
    second.write("three = 3")
    first.page.reload()
    first.expect_code("three = 3")
    Workspace(first.page, "decide").expect_code("two = 2")
    assert first.others() == []


def test_a_tab_that_missed_the_news_keeps_what_it_displaces(new_page, site):
    page = new_page()
    page.add_init_script("addEventListener('storage', (e) => e.stopImmediatePropagation())")
    deaf = chapter(page, site).start()
    chapter(page.context.new_page(), site).start().write("theirs = 1")
    deaf.write("mine = 2")
    assert deaf.others() == ["theirs = 1"]


def test_another_site_on_the_origin_neither_shares_nor_destroys(new_page, site_folder, tmp_path):
    for name in ("a", "b"):
        (tmp_path / name).symlink_to(site_folder.resolve())
    with serve(tmp_path) as origin:
        ours = chapter(new_page(), f"{origin}/a").start()
        ours.write("ours = 1")
        theirs = chapter(ours.page.context.new_page(), f"{origin}/b").start()
        theirs.write("theirs = 2")
        ours.expect_code("ours = 1")
        theirs.page.evaluate("localStorage.clear()")
        ours.page.reload()
        ours.expect_code("ours = 1")


def test_a_new_edition_keeps_answers_and_shows_its_own_stubs(new_page, site):
    work = chapter(page := new_page(), site).start()
    work.write("mine = 1")
    Workspace(page, "decide").start().write("retired = 2")

    def next_edition(route):
        text = route.fetch().text().replace('"decide"', '"renamed"')
        route.fulfill(body=text.replace('data-edition="', 'data-edition="next'))

    page.route(re.compile(r"_probability\.html|chapters\.json"), next_edition)
    page.reload()
    work.expect_code("mine = 1")
    expect(Workspace(page, "renamed").start().editor).to_contain_text("NotImplementedError")
    retired = progress(page, site).locator(".workspace-chapters section").last
    expect(retired).to_contain_text(re.compile("From another edition.*retired = 2"))
    assert export(page)["answers"]["decide"]["code"] == "retired = 2"


def test_import_adds_to_what_is_there_and_export_round_trips(new_page, site):
    chapter(page := new_page(), site).start().write("here = 'σ'")
    file = file_of(sigmoid={"code": "there = 1"}, decide={"code": "d", "solved": "d"})
    for _ in range(2):
        expect(import_file(progress(page, site), file)).to_contain_text("Imported 2 answers. For 1")
    expect(page.locator(".workspace-total")).to_contain_text(re.compile(r"^1 of \d+ solved"))
    saved = export(page)
    assert saved == file_of(
        sigmoid={"code": "here = 'σ'", "others": ["there = 1"]}, decide={"code": "d", "solved": "d"}
    )
    elsewhere = progress(new_page(), site)
    expect(import_file(elsewhere, saved)).to_have_text("Imported 2 answers.")
    assert export(elsewhere) == saved


def test_a_bad_file_changes_nothing(new_page, site):
    page = progress(new_page(), site)
    good = file_of(sigmoid={"code": "mine"})
    expect(import_file(page, good)).to_have_text("Imported 1 answer.")
    for bad, reason in [
        (json.dumps(good)[:-9], "not JSON"),
        ("null", "not exported by this course"),
        (file_of(version=2, decide={"code": "x"}), "version 2"),
        (good | {"answers": []}, "no answers"),
        (file_of(decide={"code": "fine"}, sigmoid={"others": [3]}), "damaged"),
    ]:
        expect(import_file(page, bad)).to_contain_text(re.compile(f"Nothing was changed.*{reason}"))
    assert export(page) == good


def test_refused_storage_is_announced_and_answers_can_still_be_taken_away(new_page, site):
    page = new_page()
    page.context.add_init_script(REFUSE_STORAGE)
    expect(progress(page, site).get_by_text("not being saved")).to_be_visible()
    work = chapter(page, site).start()
    expect(work.box.get_by_role("alert")).to_contain_text("not being saved")
    work.check("correct", RIGHT)
    assert export(page, "Export now") == file_of(sigmoid={"code": RIGHT, "solved": RIGHT})


def test_storage_that_fills_up_is_announced_until_there_is_room(new_page, site):
    work = chapter(page := new_page(), site).start()
    page.evaluate("""() => {
      for (let size = 1 << 22, i = 0; size; i++) {
        try { localStorage.setItem(`filler${i}`, 'x'.repeat(size)); } catch { size >>= 1; }
      }
    }""")
    work.write("first = 1")
    expect(work.box.get_by_role("alert")).to_contain_text("not being saved")
    page.evaluate("localStorage.removeItem('filler0')")
    Workspace(page, "decide").start().write("second = 2")
    expect(work.box.get_by_role("alert")).to_be_empty()
    page.reload()
    work.expect_code("first = 1")


def test_a_page_opened_from_a_file_says_how_to_serve_it(new_page, site_folder):
    work = chapter(new_page(), site_folder.resolve().as_uri())
    expect(work.box).to_contain_text("make serve")
    expect(work.box.get_by_role("button", name="Check")).to_have_count(0)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_state_is_accessible_and_fits_a_phone(new_page, site, axe, scheme):
    def audit(selector):
        page.evaluate(axe)
        findings = page.evaluate("(selector) => axe.run(selector)", selector)["violations"]
        assert [(f["id"], f["nodes"][0]["html"][:200]) for f in findings] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 390

    page = new_page(color_scheme=scheme, viewport={"width": 390, "height": 844})
    work = chapter(page, site).start()
    work.check("correct", RIGHT)
    work.check("crashed", f"def my_sigmoid(z):  # a note\n    print('{'x' * 300}', 2)\n    z.nope")
    work.box.get_by_text("Other versions").click()
    audit(".workspace")
    progress(page, site)
    audit("#saved-answers")
