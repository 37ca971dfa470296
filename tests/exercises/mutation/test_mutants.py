"""The checker against every small change to every solution: it must pass only the harmless ones."""

import tomllib
from pathlib import Path

import pytest
from mutation.mutants import define, mutants
from mutation.slips import other_forms
from passing import passes

from logreg_lib import exercises

EQUIVALENT = tomllib.loads(Path(__file__).with_name("equivalent.toml").read_text(encoding="utf-8"))

SOUND_FORMS = {
    "sigmoid": [
        "1 / (1 + np.exp(-{0}))",  # overflows, but to the right answer
        "1 / (1 + np.exp(-np.clip({0}, -30, 30)))",
        "(1 + np.tanh({0} / 2)) / 2",
        "np.exp(-np.logaddexp(0, -{0}))",
        "np.where({0} > 0, 1 / (1 + np.exp(-{0})), np.exp({0}) / (1 + np.exp({0})))",
    ],
    "softmax": ["np.exp({0} - np.logaddexp.reduce({0}, axis=-1, keepdims=True))"],
    "log_softmax": ["{0} - np.logaddexp.reduce({0}, axis=-1, keepdims=True)"],
}
# This one raises an error below -709, which only a prompt that warns of such scores may ask for.
BY_MATH_EXP = {"sigmoid": ["1 / (1 + np.vectorize(math.exp)(-{0}))"]}
WARNED = {"sigmoid", "gradient", "feature_gradient"}

each_exercise = pytest.mark.parametrize("exercise", exercises.catalog(), ids=lambda e: e.id)


@each_exercise
def test_the_survivors_are_exactly_the_listed_equivalents(exercise):
    assert exercise.check(define(exercise.definition, exercise)), (
        "every mutant would fail for the wrong reason"
    )
    changed = mutants(exercise.definition)
    survivors = {
        slip for slip, source in changed.items() if passes(exercise, define(source, exercise))
    }
    listed = set(EQUIVALENT.get(exercise.id, {}))
    assert len(changed) > len(survivors)
    assert not survivors - listed, "add a case that catches these, or say why each is right"
    assert not listed - survivors, "these no longer exist, or a case now rejects a right answer"


def test_each_equivalent_has_an_exercise_and_a_reason():
    assert set(EQUIVALENT) <= {exercise.id for exercise in exercises.catalog()}
    assert all(reason.strip() for slips in EQUIVALENT.values() for reason in slips.values())


def rewritten(exercise):
    tables = [SOUND_FORMS] if exercise.id in WARNED else [SOUND_FORMS, BY_MATH_EXP]
    return mutants(
        exercise.definition, lambda node, _: [f for t in tables for f in other_forms(node, t)]
    )


@pytest.mark.parametrize(
    "exercise", [e for e in exercises.catalog() if rewritten(e)], ids=lambda e: e.id
)
def test_any_sound_sigmoid_or_softmax_will_do(exercise):
    changed = rewritten(exercise)
    assert not [
        change for change, source in changed.items() if not exercise.check(define(source, exercise))
    ]


@pytest.mark.parametrize(
    "slip",
    [
        "a < b -> a <= b",
        "a < b and b -> a < b or b",
        "a < b and b -> b",
        "a - b -> b - a",
        "abs(a - b) -> a - b",
        "np.sort(a) -> a",
        "np.sort(a).sum(axis=0) -> np.sort(a).sum()",
        "axis=0 -> axis=1",
        "a.max() -> a.min()",
        "a.max() -> np.take(a, 0)",
        "a.argmax() -> np.size(a) - 1",
        "b + 1e-08 -> b + 0",
        "a = a - b -> a -= b",
        "a = a - b -> pass",
        "softplus(a) -> np.log(1 + np.exp(a))",
        "np.logaddexp(0, b) -> np.log(np.exp(0) + np.exp(b))",
        "1 / (1 + np.exp(-a)) -> np.exp(a) / (1 + np.exp(a))",
    ],
)
def test_each_kind_of_slip_is_made(slip):
    assert slip in mutants("""
def sample(a, b):
    a = a - b
    if a < b and b:
        return abs(a - b), np.sort(a).sum(axis=0), a.max(), a.argmax(), b + 1e-8
    return softplus(a), np.logaddexp(0, b), 1 / (1 + np.exp(-a))
""")


def test_an_endless_loop_is_stopped():
    with pytest.raises(RuntimeError, match="does not end"):
        define("def spin(x):\n    while x > 0:\n        x += 1")(1)
