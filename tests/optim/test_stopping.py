"""Stopping rules, watching a run, and the progress bar."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from logreg_lib import Linear, Objective, minimize, optim, squared_error
from logreg_lib.optim import EarlyStopping, GradientDescent, Minibatches, SmallGradient, Watch

# J = ((w - 2)² + b²) / 2, so at rate 1/2 each step halves the distance from w = 2.
J = Objective(Linear(1), squared_error, np.array([[1.0], [-1.0]]), np.array([2.0, -2.0]))
HALVE, START = GradientDescent(0.5), np.zeros(2)
VALIDATION = replace(J, y=np.array([1.5, -1.5]), l2=9.0)  # best at w = 1.5, after two steps


@pytest.mark.parametrize(
    ("rule", "steps", "words", "converged"),
    [
        (optim.MaxSteps(3), 3, "took 3", False),
        (optim.SmallLoss(0.01), 4, "objective fell", False),
        (SmallGradient(0.01), 8, "gradient norm", True),
        (optim.SmallChange(0.1), 5, "moved less", False),
        (EarlyStopping(VALIDATION, patience=4), 6, "validation", False),
    ],
)
def test_each_rule_fires_on_time_and_can_be_used_again(rule, steps, words, converged):
    for _ in range(2):
        result = minimize(J, START, HALVE, stop=[rule])
        assert (result.steps, result.converged) == (steps, converged)
        assert words in result.reason


@pytest.mark.parametrize("patience, steps", [(3, 99), (99, 4), (99, 99)])
def test_the_best_weights_come_back_however_the_run_ends(patience, steps):
    rules = [SmallGradient(1e-3), EarlyStopping(VALIDATION, patience)]
    result = minimize(J, START, HALVE, steps=steps, stop=rules)
    assert_array_equal(result.params, [1.5, 0])
    assert (result.value, result.t, result.converged) == (0.125, 2, False)
    assert result.watched["validation"][2] == 0 and "restored step 2" in result.reason


def test_a_run_that_ends_between_checks_is_checked_once_more():
    result = minimize(J, START, HALVE, steps=2, stop=[EarlyStopping(VALIDATION, every=10)])
    assert_array_equal(result.params, [1.5, 0])


def test_divergence_is_reported():
    result = minimize(J, START, GradientDescent(1e3))
    assert "not finite" in result.reason and not result.converged


@pytest.mark.parametrize("rule", [SmallGradient, optim.SmallLoss, optim.SmallChange])
def test_one_easy_batch_stops_nothing(rule):
    easy_first = replace(J, y=np.array([0.0, 5.0]))
    rows = Minibatches(1, epochs=2, shuffle=False)
    result = minimize(easy_first, START, GradientDescent(0.1), batches=rows, stop=[rule(1e-6)])
    assert result.gradient_norms[0] == 0 and result.steps == 4 and not result.converged
    with pytest.raises(ValueError, match="stream"):
        minimize(J, START, HALVE, batches=[(J.X, J.y)], stop=[rule(1e-6)])


@pytest.mark.parametrize("l1, w, optimal", [(0.5, 2, 0), (0.5, 1.5, 1), (0.5, 0, 0), (3, 0, 1)])
def test_the_gradient_rule_allows_for_l1(l1, w, optimal):
    result = minimize(replace(J, l1=l1), [w, 0], HALVE, steps=0, stop=[SmallGradient(1e-9)])
    assert result.converged == optimal


@pytest.mark.parametrize("steps, seen", [(4, [0, 2, 4]), (3, [0, 2, 3])])
def test_watching_measures_each_moment_once(steps, seen):
    calls = []
    watch = Watch("w", lambda params: calls.append(1) or params[0], every=2)
    result = minimize(J, START, HALVE, steps=steps, watch=[watch])
    assert result.watched == {"w": {t: 2 - 2 / 2**t for t in seen}} and len(calls) == 3


@pytest.mark.parametrize(
    "long_run, progress, shown", [(99, None, 0), (0, None, 1), (0, False, 0), (99, True, 1)]
)
def test_the_bar_appears_on_long_runs(long_run, progress, shown, monkeypatch, capsys):
    monkeypatch.setattr("logreg_lib.optim.progress.LONG_RUN", long_run)
    minimize(J, START, HALVE, steps=7, progress=progress)
    assert ("7/7" in capsys.readouterr().err) == shown


def test_tqdm_is_not_loaded_until_needed():
    code = "import sys, logreg_lib.optim; assert 'tqdm' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
