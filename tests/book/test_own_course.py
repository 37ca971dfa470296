"""A lecturer's copy: its records in Jupyter, what it withholds, and its mistakes."""

import shutil

import nbformat
import own_course
import pytest
from own_course import CHAPTER

from logreg_lib import exercises
from logreg_lib.book.course import course_files
from logreg_lib.book.notebooks.execution import fingerprint
from logreg_lib.book.notebooks.faults import check_course
from logreg_lib.book.notebooks.structure import tasks
from logreg_lib.book.notebooks.withholding import is_withheld, public, withheld_names
from logreg_lib.exercises.folders import COURSE, VARIABLE, course_folder

RECORDS = "chapters/own_exercises.py"


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    return own_course.make(tmp_path_factory.mktemp("example"))


@pytest.fixture
def course(example, tmp_path, monkeypatch):
    shutil.copytree(example, tmp_path / "course")
    monkeypatch.chdir(tmp_path / "course/chapters")  # as Jupyter does
    return tmp_path / "course"


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def test_a_record_is_found_from_a_chapter_and_follows_edits(course, monkeypatch):
    check_course(course)
    assert exercises.check("bookmaker", lambda against: 1 / (1 + against))
    assert "losing" in exercises.check("bookmaker", lambda a: a / (1 + a)).message
    before = fingerprint(course / CHAPTER)
    edit(course / RECORDS, "return 1 /", "return 100 /")
    assert exercises.check("bookmaker", lambda against: 100 / (1 + against))
    assert "return 100 /" in exercises.solution("bookmaker")
    assert fingerprint(course / CHAPTER) != before
    monkeypatch.chdir(course.parent)
    with pytest.raises(KeyError, match="their course's site"):
        exercises.get("bookmaker")
    monkeypatch.setenv(VARIABLE, str(course))
    assert exercises.get("bookmaker")


def test_a_solution_of_one_line_is_printed_as_a_function(course):
    edit(course / RECORDS, "\n    races_for_each_win = against + 1\n    return", " return")
    edit(course / RECORDS, "races_for_each_win", "(against + 1)")
    exec(exercises.get("bookmaker").source, names := {})
    assert exercises.check("bookmaker", names["chance_of_winning"])


def test_another_book_is_not_taken_for_the_course(tmp_path, monkeypatch):
    (tmp_path / "_config.yml").write_text("title: Another")
    assert course_folder(tmp_path) == COURSE
    monkeypatch.setenv(VARIABLE, str(tmp_path))
    with pytest.raises(ValueError, match=f"{VARIABLE} .* no _toc.yml"):
        course_folder(tmp_path)


def test_a_number_is_read_as_it_is_written(course):
    edit(course / CHAPTER, "Exercise 2.8", "Exercise 2.10")
    edit(course / "_config.yml", "bookmaker, 2.2, 2.5,", "2.10,")
    notebook = public(course / CHAPTER, withheld_names(course))
    assert [task.number for task in tasks(notebook) if is_withheld(task, notebook)] == ["2.10"]
    nbformat.validate(notebook)


def test_the_book_itself_has_no_mistake_and_withholds_nothing():
    check_course(COURSE)
    assert not withheld_names(COURSE) and all(p.suffix != ".py" for p in course_files())


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("_toc.yml", "02_probability", "02_probabilty", "lists chapters/02_probabilty, but"),
        ("_toc.yml", "parts:", "parts: [", "_toc.yml is not valid YAML"),
        ("_config.yml", "2.5,", "2.55,", "has 2.55, which this course lacks"),
        ("_config.yml", "withhold_solutions", "withold_solution", "is called `withhold_solutions`"),
        ("_config.yml", "[bookmaker, 2.2, 2.5, 01_linear_regression]", "2.2", "must be a list"),
        (RECORDS, "(against):", "(against)", r"does not run. SyntaxError.*line 12"),
        (RECORDS, "as np", "as np, pandas", "line 1: the browser has NumPy alone, and not pandas"),
        (RECORDS, '"bookmaker"', '"sigmoid"', "'sigmoid': another exercise has that id"),
        (RECORDS, '"bookmaker"', '"book maker"', "only small letters"),
        (RECORDS, "1.0]),)", "1.0]))", "a list of tuples"),
        (RECORDS, "rng.uniform", "rng.unifrom", "`cases` fail. Line 8: AttributeError"),
        (RECORDS, "= against + 1", "= agianst + 1", "fails on case 1. Line 13: NameError"),
        (RECORDS, "return 1 /", "1 /", "returns nothing"),
        (RECORDS, "def chance_of_winning", "def chance", "but its solution is `chance`"),
        (
            CHAPTER,
            "bookmaker\\",
            "bookie\\",
            "2.8.* 'bookie', which own_exercises.py lacks",
        ),
        (CHAPTER, "### Exercise 2.8", "## Exercise 2.8", "`exercises.check` must end its cell"),
        (CHAPTER, "Exercise 2.8", "Exercise 2.7", "2 exercises have the number 2.7"),
        (CHAPTER, "four_to_one", "doubling_the_odds", "'doubling_the_odds' is taken"),
        (CHAPTER, '\\"four_to_one\\"', "name", "write out the question's arguments"),
        (CHAPTER, '\\"four_to_one\\",', '\\"four_to_one\\",,', "must be alone in its cell"),
        (CHAPTER, "[ ] 0.25", "[x] 0.25", "02_probability.ipynb: The question .* mark one option"),
        (CHAPTER, '"cells": [', '"cells": ', "02_probability.ipynb: .*JSON"),
    ],
)
def test_a_mistake_is_named(course, file, old, new, cause):
    edit(course / file, old, new)
    with pytest.raises(ValueError, match=cause):
        check_course(course)
