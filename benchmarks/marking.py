"""Collect and mark 120 generated files, and check that each is marked rightly or reported.

    python benchmarks/marking.py

Each answer is made right or wrong on purpose, so every score is known before nbgrader runs.
"""

import csv
import io
import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path

import nbformat
from timing import header, row

from logreg_lib import exercises
from logreg_lib.book.notebooks.structure import tasks
from logreg_lib.cli import main
from logreg_lib.exercises.folders import COURSE

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from classroom import cut_short_loops, latest_report, nbgrader, put, site_file

CHAPTER = COURSE / "chapters" / "06_gradient.ipynb"
POSED = [task for task in tasks(nbformat.read(CHAPTER, 4)) if task.id]
RIGHT = {task.id: exercises.get(task.id).source for task in POSED}
GRADIENT = "def my_gradient(X, y, w, b):\n    r = {}\n    return X.T @ r / len(y), r.mean()"
MISTAKES = {
    "The sign is flipped": GRADIENT.format("y - sigmoid(X @ w + b)"),
    "These are sums over the rows": GRADIENT.format("(sigmoid(X @ w + b) - y) * len(y)"),
    "Your scores leave out the bias": GRADIENT.format("sigmoid(X @ w) - y"),
}
ENDLESS = "def my_gradient(X, y, w, b):\n    while True:\n        pass"
AWKWARD = ["Zoë Müller", "Zoe Muller", "José/María", "../../up", "a\\b", "=1+1", "+44 Li", "@Bo"]
AWKWARD += ["-Ann", "O'Neil, Pat", '"Kit"', "李明", "محمد", "CON", "007", "1/2"]


class Class:
    """The files, with the score that each student should get and the mistakes that were planted."""

    def __init__(self):
        self.rng, self.files, self.scores = random.Random(0), {}, {}
        self.mistakes, self.refused = {}, set()

    def work(self, name, first=None):
        """A student's answers. `first` takes the place of the first."""
        given = [id for id in RIGHT if self.rng.random() < 0.7]
        answers = {id: RIGHT[id] for id in given}
        mistake = self.rng.choices([None, *MISTAKES], [5, 3.5, 1, 0.5])[0]
        self.mistakes[name] = None if first else mistake
        answers["gradient"] = first or MISTAKES.get(mistake, RIGHT["gradient"])
        self.scores[name] = len(answers) - (RIGHT["gradient"] not in answers["gradient"])
        return answers

    def add(self, contents, path=None, refused=False):
        path = path or f"upload {len(self.files)}.json"
        self.files[path] = contents
        self.refused |= {path} if refused else set()


def generate():
    made = Class()
    for name in AWKWARD:
        made.add(site_file(name, **made.work(name)))
    for name in (f"First Edition {i}" for i in range(10)):
        made.add(site_file(None, **made.work(name)), f"{name}/logreg-answers.json")
    made.add(made.files["upload 0.json"])  # a duplicate
    made.add(site_file("Second Try", gradient=MISTAKES["The sign is flipped"]))
    made.add(site_file("Second Try", day=2, **made.work("Second Try", RIGHT["gradient"])))
    made.add(site_file("Loop", **made.work("Loop", ENDLESS)))
    noisy = f"import sys\nprint('here', file=sys.stderr)\n{RIGHT['gradient']}"
    made.add(site_file("Noisy", **made.work("Noisy", noisy)))
    claims = made.work("Claims", GRADIENT.format("y * 1.0"))
    made.add(site_file("Claims", **{id: {"solved": code} for id, code in claims.items()}))
    made.add(site_file("Killer", gradient="import os\nos._exit(1)"))
    made.scores["Killer"] = None
    made.add(site_file("Cut", **RIGHT)[:200], refused=True)
    made.add(b"", refused=True)
    made.add(site_file(None, **RIGHT), "logreg-answers.json", refused=True)
    made.add(CHAPTER.read_bytes(), "Wrong File.ipynb", refused=True)
    made.add(site_file("NOISY", browsers=["a namesake's"], **made.work("NOISY")))
    while len(made.files) < 120:
        name = f"Student {len(made.files)}"
        made.add(site_file(name, **made.work(name)))
    return made


def timed(step, work):
    start = time.perf_counter()
    with redirect_stdout(said := io.StringIO()):
        work()
    row(step, f"{time.perf_counter() - start:.1f} s")
    return said.getvalue()


def run(folder):
    made, course = generate(), folder / "class"
    inbox = put(folder / "inbox", made.files)
    main(["assignments", str(course), "--chapters", "6"])
    nbgrader(course, "generate_assignment", "ch06")
    cut_short_loops(course, 10)
    header("Step", "Time")
    timed("collect", lambda: main(["collect", str(inbox), "--course", str(course)]))
    timed("autograde", lambda: nbgrader(course, "autograde", "ch06", fails=True))
    print("\n" + timed("report", lambda: main(["report", "--course", str(course)])))
    nbgrader(course, "export")

    sheets = latest_report(course)
    assert sorted(file for file, *_ in sheets["Files"]) == sorted(made.files)
    assert {file for file, said, *_ in sheets["Files"] if "NOT COLLECTED" in said} == made.refused
    scores = {name: score for name, _, _, score, *_ in sheets["Marks"]}
    assert scores == made.scores, set(scores.items()) ^ set(made.scores.items())
    with (course / "grades.csv").open() as file:
        exported = {line["student_id"]: float(line["score"]) for line in csv.DictReader(file)}
    assert exported == {student: score or 0 for _, student, _, score, *_ in sheets["Marks"]}
    for words, planted in Counter(filter(None, made.mistakes.values())).items():
        assert [n for _, e, text, n in sheets["Mistakes"] if e == "6.1" and words in text] == [
            planted
        ]
    header("Outcome", "Files")
    outcomes = (said.removeprefix("ch06: ") for _, said, *_ in sheets["Files"])
    for outcome, files in Counter(outcomes).most_common():
        row(outcome, files)
    print("\nEvery name, score and count of mistakes is as it was planted.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        run(Path(scratch))
