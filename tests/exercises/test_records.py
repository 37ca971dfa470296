"""Every exercise record, held against its notebook and against other people's answers."""

import inspect
from collections import Counter
from functools import cache
from importlib import import_module
from pathlib import Path

import nbformat
import numpy as np
import pytest
from passing import passes

from logreg_lib import exercises
from logreg_lib.book.notebooks.structure import tasks

CHAPTERS = Path(__file__).parents[2] / "chapters"


def chapter_of(exercise):
    return exercise.key.solution.__module__.rpartition(".")[2]


@cache
def pages():
    """The checked exercises of each notebook."""
    return [[t for t in tasks(nbformat.read(p, 4)) if t.id] for p in CHAPTERS.glob("*.ipynb")]


def tasks_up_to(exercise):
    """The exercises of its page, as far as this one."""
    (found,) = (p[: i + 1] for p in pages() for i, t in enumerate(p) if t.id == exercise.id)
    return found


def run(*sources):
    """The names that some code leaves, given `np` and nothing else."""
    namespace = {"np": np}
    for source in sources:
        exec(source, namespace)
    return namespace


def pasted(exercise):
    """The printed solution, after those of the page's earlier exercises that it builds on."""
    earlier = {task.name: exercises.get(task.id) for task in tasks_up_to(exercise)[:-1]}
    return [s for name in exercise.builds_on for s in pasted(earlier[name])] + [exercise.source]


@pytest.fixture(params=exercises.catalog(), ids=lambda e: f"{chapter_of(e)}-{e.id}")
def exercise(request):
    return request.param


def test_each_id_appears_once():
    ids = Counter(exercise.id for exercise in exercises.catalog())
    posed = [task.id for page in pages() for task in page]
    assert max(ids.values()) == 1
    assert Counter(posed) == ids


def test_the_printed_solution_passes_when_pasted_in_place_of_the_stub(exercise):
    verdict = exercise.check_named(tasks_up_to(exercise)[-1].name, run(*pasted(exercise)))
    assert verdict.status == "correct", verdict
    assert not any(
        outcome.error or outcome.changed is not None for outcome in exercise.key.expected
    )


def alternatives(exercise):
    """The functions named after the exercise's id, alone or followed by two underscores."""
    contents = vars(import_module(f"alternatives.{chapter_of(exercise)}"))
    return {name: f for name, f in contents.items() if name.partition("__")[0] == exercise.id}


def test_no_verdict_hangs_on_the_random_draw(exercise):
    for seed in range(1, 6):
        drawn = exercise.redrawn(seed)
        assert not [name for name, f in alternatives(exercise).items() if not drawn.check(f)]
        assert not [name for name, f in exercise.key.mistakes.items() if passes(drawn, f)]


def test_differently_written_solutions_pass(exercise):
    assert exercise.id in alternatives(exercise)
    for name, answer in alternatives(exercise).items():
        verdict = exercise.check(answer)
        assert verdict.status == "correct", (name, verdict)


def test_the_stub_is_unattempted_or_has_a_known_fault(exercise):
    *earlier, task = tasks_up_to(exercise)
    names = run(*(exercises.get(t.id).source for t in earlier), task.stub)
    verdict = exercise.check_named(task.name, names)
    assert task.name == exercise.key.solution.__name__
    if task.name in names:
        assert list(inspect.signature(names[task.name]).parameters) == exercise.key.parameters
    if task.name not in names or "raise NotImplementedError" in task.stub:
        assert verdict.status == "unattempted"
    else:
        assert verdict.status == "wrong"
        assert verdict.message.partition("\n\n")[0] in exercise.key.mistakes


def test_each_known_mistake_gets_its_own_message(exercise):
    assert len(exercise.key.mistakes) >= 2
    for diagnosis, mistake in exercise.key.mistakes.items():
        verdict = exercise.check(mistake)
        assert verdict.status in ("wrong", "crashed"), diagnosis
        assert verdict.message.partition("\n\n")[0] == diagnosis


def test_a_verdict_can_name_each_part_and_say_what_is_compared(exercise):
    key = exercise.key
    if isinstance(answer := key.expected[0].returned, tuple):
        assert len(key.part_names) == len(answer), "give the record `returns=`"
    assert not key.probe or key.probe.__doc__, "a verdict quotes the probe's docstring"


def test_there_are_graded_hints_and_several_cases(exercise):
    assert len(exercise.hints) >= 2
    assert len(exercise.key.cases) >= 3


def test_marking_has_cases_that_the_student_has_not_seen(exercise):
    rng = np.random.default_rng(0)
    untouched = rng.bit_generator.state
    exercise.key.make_cases(rng)
    assert rng.bit_generator.state != untouched, "draw a case from `rng`"
