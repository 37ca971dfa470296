"""`collect` and `report`, with the real nbgrader: every file is marked or reported."""

import csv
import io
import os
import random
import re
import shutil
import sys

import nbformat
import pytest
from classroom import cut_short_loops, latest_report, nbgrader, put, site_file

from logreg_lib import exercises
from logreg_lib.cli import main
from logreg_lib.cli.collect import collect
from logreg_lib.cli.students import student_id
from logreg_lib.exercises.folders import COURSE

NOTEBOOK = "ch02/ch02_assignment.ipynb"
RIGHT = exercises.get("sigmoid").source
FLIPPED = "def my_sigmoid(z):\n    return 1 / (1 + np.exp(z))"
DECIDE = exercises.get("decide").source
ENDLESS = "def my_sigmoid(z):\n    while True:\n        pass"
NOISY = f"import logging, sys\nlogging.basicConfig()\n{RIGHT}    \nsay = my_sigmoid\n" + (
    "def my_sigmoid(z):\n    print(z, file=sys.stderr)\n    logging.warning('z')\n    return say(z)"
)


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    course = tmp_path_factory.mktemp("class")
    main(["assignments", str(course), "--chapters", "2"])
    nbgrader(course, "generate_assignment", "ch02")
    return course


@pytest.fixture
def course(released, tmp_path):
    return shutil.copytree(released, tmp_path / "class")


@pytest.fixture
def hand_in(course, tmp_path):
    """Add files to the inbox and collect it, for the outcome of each by its name."""

    def hand_in(files, **options):
        entries = collect(put(tmp_path / "inbox", files), course, **options)
        return {entry.file: entry.outcome for entry in entries}

    return hand_in


def answered(course, **edits):
    notebook = nbformat.read(course / "release" / NOTEBOOK, 4)
    for cell in notebook.cells:
        cell.source = edits.get(cell.id.replace("-", "_"), cell.source)
    return nbformat.writes(notebook).encode()


def submitted(course, name):
    return (course / "submitted" / student_id(name) / NOTEBOOK).read_text("utf-8")


def everything(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_class_is_marked_and_a_resubmission_is_marked_again(course, hand_in, capsys):
    formula = '=HYPERLINK("x"),Zoë/../..'
    files = {
        "1.json": site_file(formula, sigmoid={"code": FLIPPED, "solved": FLIPPED}),  # a false claim
        "2.json": site_file("Loop", sigmoid=ENDLESS, decide=DECIDE),
        "twin.json": site_file("loop", browsers=["another"], sigmoid=RIGHT, decide=DECIDE),
        "3.json": site_file("Exit", sigmoid="import os\nos._exit(1)"),
        "4.json": site_file("Cut", sigmoid=RIGHT)[:-9],
        "Old Hand/logreg-answers.json": site_file(None, sigmoid=FLIPPED, decide=DECIDE),
        "noisy.ipynb": answered(course, exercise_2_1_answer=NOISY),
    }
    hand_in(files)
    cut_short_loops(course, 2)
    nbgrader(course, "autograde", "ch02", fails=True)  # for the one who killed Python
    main(["report", "--course", str(course)])
    said, sheets = capsys.readouterr().out, latest_report(course)
    marks = {row[0]: row[3] for row in sheets["Marks"]}
    assert marks == {formula: 0, "Loop": 1, "loop": 2, "Exit": None, "Old Hand": 1, "noisy": 1}
    assert {row[0] for row in sheets["Files"]} == files.keys()
    assert re.search(r"2 in 2\.1: .*Check the sign", said)
    assert "Loop, ch02: 2 submissions have this name. This one is from 2.json. 2.1 ran out" in said
    for line in ["This one is from twin.json.", "Exit, ch02: NOT MARKED", "4.json: NOT COLL"]:
        assert line in said

    marked = everything(course / "autograded" / student_id(formula) / "ch02").values()
    gradebook = (course / "gradebook.db").read_bytes()
    outcomes = hand_in({"5.json": site_file(formula, day=2, sigmoid=RIGHT)})
    assert outcomes["5.json"] == "ch02: resubmission" and outcomes["1.json"] == "ch02: duplicate"
    assert {*marked, gradebook} <= set(everything(course / "replaced").values())
    shutil.rmtree(course / "submitted" / student_id("Exit"))
    nbgrader(course, "autograde", "ch02")
    nbgrader(course, "export")
    with (course / "grades.csv").open() as file:
        rows = {row["student_id"]: row for row in csv.DictReader(file)}
    assert float(rows[student_id(formula)]["score"]) == 1
    assert all(re.fullmatch("[a-z0-9][a-z0-9_-]+", id) for id in rows)


def test_each_bad_file_is_refused_with_its_reason(course, hand_in):
    good = site_file("Ana", sigmoid=RIGHT)
    bad = {
        "empty": (b"", "is empty"),
        "cut": (good[:50], "cut short"),
        "deep": (b"[" * 10**5, "not JSON"),
        "latin": (site_file("Zoë", sigmoid=RIGHT).decode().encode("latin-1"), "UTF-8"),
        "zip": (b"PK\x03\x04...", "Unpack it"),
        "list": (b"[]", "neither"),
        "later": (good.replace(b'"version": 2', b'"version": 3'), "version 3"),
        "record": (site_file("Ana", sigmoid={"code": 1}), "'sigmoid' is damaged"),
        "name": (good.replace(b'"Ana"', b"[]"), "name is not text"),
        "tags": (site_file("Ana", browsers=[1], sigmoid=RIGHT), "browsers is damaged"),
        "elsewhere": (site_file("Ana", gradient="x = 1"), "no answer to an exercise of ch02"),
        "logreg-answers (2).json": (site_file(None, sigmoid=RIGHT), "no name inside"),
        "ana.ipynb": ((COURSE / "chapters/02_probability.ipynb").read_bytes(), "is a chapter"),
        "blank.ipynb": (nbformat.writes(nbformat.v4.new_notebook()).encode(), "not a copy"),
        "broken.ipynb": (b'{"nbformat": 4, "cells": 3}', "damaged notebook"),
        ".ipynb_checkpoints/ana.ipynb": (answered(course), "hidden"),
    }
    outcomes = hand_in({name: contents for name, (contents, _) in bad.items()})
    for name, (_, reason) in bad.items():
        assert outcomes[name].startswith("NOT COLLECTED") and reason in outcomes[name]
    assert not (course / "submitted").exists()


def test_a_file_that_an_editor_saved_is_read(hand_in):
    text = site_file("Zoë", sigmoid=RIGHT + "# \ud83d").decode().replace("\n", "\r\n")
    outcomes = hand_in({"a.txt": text.encode("utf-8-sig"), "b.txt": text.encode("utf-16")})
    assert list(outcomes.values()) == ["ch02: new", "ch02: nothing new"]


def test_each_name_gets_one_folder_of_its_own(course, hand_in):
    names = ["../../x", "/a", "a", "C:\\a", "CON", "Zoë", "Zoe", "李", "王", "*", "é" * 200, "\0b"]
    same = ["zoe\u0308", " ZOË\n"]
    hand_in({f"{i}": site_file(name, sigmoid=RIGHT) for i, name in enumerate(names + same)})
    found = list(course.parent.rglob("site_answers.json"))
    assert len(found) == len(names) and {p.parents[2] for p in found} == {course / "submitted"}


def test_the_course_system_may_be_trusted_for_names(course, hand_in):
    file = site_file("Ana", sigmoid=RIGHT)
    hand_in(
        {"Ana_1/logreg-answers-Ana.json": file, "ana_2_logreg-answers-Ana.json": file},
        trust_paths=True,
    )
    assert RIGHT[:12] in submitted(course, "Ana_1") and RIGHT[:12] in submitted(course, "ana_2")


def test_a_later_file_adds_and_takes_nothing_away(course, hand_in):
    solved = {"code": RIGHT, "solved": RIGHT}
    hand_in({"b": site_file("Ana", day=2, sigmoid=solved, decide="second = 1")})
    outcomes = hand_in(
        {
            "a": site_file("Ana", day=1, decide="first = 1"),
            "c": site_file("Ana", day=3, sigmoid="from_another_browser = 1"),
        }
    )
    assert "adds nothing" in outcomes["a"] and "two students with one name?" in outcomes["c"]
    assert "second = 1" in submitted(course, "Ana") and "np.exp" in submitted(course, "Ana")
    before = everything(course / "submitted"), everything(course / "replaced")
    assert set(hand_in({}).values()) == {"ch02: duplicate"}
    assert (everything(course / "submitted"), everything(course / "replaced")) == before


def test_namesakes_keep_their_own_work_whatever_the_order(course, tmp_path):
    rng = random.Random(0)
    files = [(who, day) for who in "abcd" for day in (1, 2, 3)]
    rng.shuffle(files)
    students = {}
    for who, day in files:
        file = site_file("Wei Li", day, [who], sigmoid=f"by_{who} = {day}")
        [entry] = collect(put(tmp_path / f"{who}{day}", {"upload.json": file}), course)
        assert students.setdefault(who, entry.student) == entry.student
        assert ("kept apart" in entry.outcome) == (who != files[0][0])
    assert len(list(course.glob("submitted/*"))) == 4
    for who, student in students.items():
        notebook = (course / "submitted" / student / NOTEBOOK).read_text("utf-8")
        assert re.findall(r"by_[a-d] = \d", notebook) == [f"by_{who} = 3"]


def test_a_student_is_followed_from_one_assignment_and_browser_to_the_next(course, tmp_path):
    main(["assignments", str(course), "--chapters", "6"])
    shutil.copytree(course / "source" / "ch06", course / "release" / "ch06")

    def sender(name, day, browsers, *exercises, **options):
        file = site_file(name, day, browsers, **dict.fromkeys(exercises, f"day = {day}"))
        inbox = put(tmp_path / f"day{day}", {f"{name}/logreg-answers.json": file})
        [entry] = collect(inbox, course, **options)
        return entry.student.removeprefix(student_id(name))

    assert sender("Ana", 1, ["laptop"], "sigmoid") == ""
    assert sender("Ana", 2, ["namesake"], "sigmoid") == "-2"
    assert sender("Ana", 3, ["namesake"], "gradient") == "-2"
    assert sender("Ana", 4, ["tablet"], "gradient") == ""
    assert sender("Ana", 5, ["tablet", "laptop"], "sigmoid", "gradient") == ""  # after an import
    assert sender("Ana", 6, ["library"], "sigmoid", trust_paths=True) == ""


def test_work_that_was_filed_by_hand_is_put_aside(course, hand_in, tmp_path):
    put(course, {f"submitted/ana/{NOTEBOOK}": b"by hand", f"autograded/ana/{NOTEBOOK}": b"marked"})
    outcomes = hand_in({"ana_ch02_assignment (1).ipynb": answered(course, exercise_2_1_answer="n")})
    assert list(outcomes.values()) == ["ch02: resubmission"]
    assert {b"by hand", b"marked"} <= set(everything(course / "replaced").values())
    old = put(tmp_path / "inbox", {"ana.ipynb": answered(course)}) / "ana.ipynb"
    os.utime(old, (10**9, 10**9))
    assert "not used" in hand_in({})["ana.ipynb"]


def test_a_folder_with_the_wrong_notebook_is_reported(course, capsys):
    put(course, {"submitted/ana/ch02/02_probability.ipynb": b"{}"})
    main(["report", "--course", str(course)])
    assert "NOT MARKED. The folder has no ch02_assignment.ipynb" in capsys.readouterr().out


def test_a_name_is_printed_in_any_encoding(course, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    inbox = put(tmp_path / "inbox", {"a.json": site_file("李", sigmoid=RIGHT)})
    main(["collect", str(inbox), "--course", str(course)])
    sys.stdout.seek(0)
    assert "Collected: 1." in sys.stdout.read()


def test_bad_arguments_are_named(course, tmp_path):
    for arguments, reason in [
        (["collect", tmp_path / "absent", "--course", course], "not a folder"),
        (["collect", course, "--course", course], "holds the course itself"),
        (["collect", tmp_path, "--course", course, "--only", "ch03"], "ch03 is not released"),
        (["collect", course, "--course", tmp_path], "no released assignment"),
        (["report", "--course", tmp_path], "no gradebook.db"),
    ]:
        with pytest.raises(SystemExit, match=reason):
            main(list(map(str, arguments)))
