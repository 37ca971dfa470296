"""From the progress page to a mark."""

import json

import numpy as np
import pytest
from classroom import latest_report, nbgrader, put
from playwright.sync_api import expect

from logreg_lib.book.runner import values
from logreg_lib.book.runner.answers import Names
from logreg_lib.book.runner.chapter import Chapter
from logreg_lib.cli import main
from logreg_lib.cli.collect import collect
from logreg_lib.cli.run_all import RunAll
from logreg_lib.exercises.folders import COURSE

from student import Workspace, chapter, export, file_of, import_file, progress

NAME = "=Zoë <b>O'Neil</b>/李"
# The first calls a helper of a later answer, which uses the chapter's function and data.
FIRST = "def my_sigmoid(z):\n    return squash(z)"
SECOND = (
    "def squash(z):\n    return sigmoid(z) * len(temperature) / 23\n"
    "def decide(X, w, b, threshold):\n    return squash(X @ w + b) > threshold"
)


def test_a_file_from_the_site_is_marked_as_the_site_judged_it(new_page, site, tmp_path):
    first = chapter(page := new_page(), site)
    Workspace(page, "decide").start().check("correct", SECOND)
    first.start().check("correct", FIRST)
    first.click("Reset")

    progress(page, site).get_by_label("Your name").fill(NAME)
    with page.expect_download() as download:
        page.get_by_label("Your name").press("Enter")
    assert download.value.suggested_filename == "logreg-answers-Zoë-b-O-Neil-b-李.json"
    download.value.save_as(file := tmp_path / "inbox" / "upload.json")
    expect(progress(page, site).get_by_label("Your name")).to_have_value(NAME)

    main(["assignments", str(course := tmp_path / "class"), "--chapters", "2"])
    nbgrader(course, "generate_assignment", "ch02")
    main(["collect", str(file.parent), "--course", str(course)])
    nbgrader(course, "autograde", "ch02")
    main(["report", "--course", str(course)])
    assert [(row[0], row[3]) for row in latest_report(course)["Marks"]] == [(NAME, 2)]

    report = import_file(elsewhere := progress(new_page(), site), file.read_bytes())
    expect(report).to_have_text("Imported 2 answers.")
    assert export(elsewhere)["answers"] == json.loads(file.read_bytes())["answers"]


def test_a_namesake_is_told_from_a_student_who_changes_browser(new_page, site, tmp_path):
    def hand_in(page, upload, work):
        expect(import_file(progress(page, site), work)).to_contain_text("Imported")
        page.get_by_label("Your name").fill("Wei Li")
        file = export(page, "Download my file")
        put(tmp_path / "inbox", {upload: json.dumps(file).encode()})

    hand_in(laptop := new_page(), "first", file_of(sigmoid={"code": "mine = 1"}))
    hand_in(new_page(), "namesake", file_of(sigmoid={"code": "theirs = 1"}))
    hand_in(laptop, "again", file_of(decide={"code": "more = 1"}))
    hand_in(new_page(), "tablet", export(laptop))

    main(["assignments", str(course := tmp_path / "class"), "--chapters", "2"])
    nbgrader(course, "generate_assignment", "ch02")
    students = {entry.file: entry.student for entry in collect(tmp_path / "inbox", course)}
    assert students["first"] == students["again"] == students["tablet"] != students["namesake"]


def test_there_is_no_file_without_a_name_and_some_code(new_page, site):
    page, downloads = progress(new_page(), site), []
    page.on("download", lambda download: downloads.append(download))
    for name, reason in [(" / ", "Type your name"), ("Ana", "no code of yours")]:
        page.get_by_label("Your name").fill(name)
        page.get_by_role("button", name="Download my file").click()
        expect(page.locator(".progress-handin")).to_contain_text(reason)
    assert not downloads


@pytest.mark.parametrize("stem", ["02_probability", "07_gradient_descent", "project_five_faults"])
def test_an_assignment_has_the_values_that_the_site_stores(site_folder, stem):
    folder = site_folder / "_static" / "workspace" / "pages"
    page = Chapter(stem, lambda name: (folder / name).read_bytes())
    chapters = page, RunAll(COURSE / "chapters" / f"{stem}.ipynb")
    site, ours = (Names(chapter, []).for_answer("") for chapter in chapters)
    assert site.known - {values.SETTINGS} == ours.known
    stored = [name for name, it in page.before("", {}).items() if it.book.keys() & {"data", "file"}]
    loaded = {name: site.find(name, site) for name in stored}
    numbers = [n for n, v in loaded.items() if isinstance(v, np.ndarray | float | int)]
    assert numbers
    for name in (name for name in numbers if np.asarray(loaded[name]).dtype.kind in "bif"):
        np.testing.assert_allclose(ours.find(name, ours), loaded[name], rtol=1e-9, err_msg=name)
