"""Give an assignment the names that an answer would see on its chapter's page."""

import builtins
import json
import os
import sys
from pathlib import Path
from typing import Any

from logreg_lib import exercises
from logreg_lib.book.runner.scope import Scope
from logreg_lib.cli import site_answers
from logreg_lib.cli.run_all import RunAll
from logreg_lib.exercises.folders import COURSE, named_course

STAGE = "NBGRADER_EXECUTION"  # nbgrader sets it to "autograde" or "validate"
SEED_VARIABLE = "LOGREG_SEED"
SEED = 1  # of the cases for marking. Students are checked on those of seed 0
MAGIC = "site_answer"


class ChapterNames:
    """What an assignment's first cell makes, and each of its tests calls.

    The chapter's names take the place of the built-in names of `namespace`, so the student's own
    come first. Each is as Run All leaves it, and is made when it is first used.
    """

    def __init__(self, chapter: str, namespace: dict[str, Any]) -> None:
        course = named_course(Path()) or COURSE
        self._chapter = RunAll(course / "chapters" / f"{chapter}.ipynb")
        self._namespace = namespace
        self._site: site_answers.SiteAnswers | None = None
        versions = self._chapter.before("", {})
        scope = Scope(versions, lambda name, scope: self._chapter.load(name, versions[name], scope))
        scope.names, scope["__import__"] = namespace, builtins.__import__
        namespace.setdefault("__name__", "__main__")
        namespace["__builtins__"] = scope
        if STAGE in os.environ:  # nbgrader gives nothing for a test that writes to stderr
            sys.stderr = sys.stdout

    def check(self, id: str, name: str) -> exercises.Verdict:
        """Check an answer. While nbgrader marks, the cases are drawn afresh."""
        exercise = exercises.get(id)
        if os.environ.get(STAGE) == "autograde":
            exercise = exercise.redrawn(int(os.environ.get(SEED_VARIABLE, SEED)))
        if self._site:
            return self._site.check(exercise, name)
        return exercise.check_named(name, self._namespace)

    def use_site_answers(self) -> None:
        """Check the answers that `collect` left in this folder.

        A cell that begins `%%site_answer ID` then holds an answer, which runs when it is checked.
        """
        saved = json.loads(Path(site_answers.FILE).read_bytes())
        site = self._site = site_answers.SiteAnswers(self._chapter, saved, self._namespace)

        def hold(id: str, code: str) -> None:
            if code.strip() != site.first.get(id, "").strip():  # the lecturer has edited it
                site.first[id] = code

        if shell := "IPython" in sys.modules and sys.modules["IPython"].get_ipython():
            shell.register_magic_function(hold, "cell", MAGIC)
