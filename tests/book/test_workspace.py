"""The Python side of the exercises on the site: running an answer, and building without npm."""

import json
from pathlib import Path

import pytest

from logreg_lib.book.workspace import fetch
from logreg_lib.book.workspace.runner import OUTPUT_LIMIT, run

ROOT = Path(__file__).parents[2]
RIGHT = "def my_sigmoid(z):\n    return 1 / (1 + np.exp(-z))"


def check(code):
    printed = []
    return run("sigmoid", "my_sigmoid", code, printed.append), "".join(printed)


@pytest.mark.parametrize(
    ("code", "status", "words"),
    [
        (RIGHT, "correct", "right on all"),
        (RIGHT.replace("-z", "z"), "wrong", "Check the sign"),
        ("def my_sigmoid(z):\n    return 1 +", "crashed", "SyntaxError"),
        ("def sigmoid(z): pass", "crashed", "a function called `my_sigmoid`"),
        ("x = 1\nraise SystemExit", "crashed", "line 2, in <module>: raise SystemExit"),
        ("def my_sigmoid(z):\n    return np.stack(3)", "crashed", "line 2, in my_sigmoid: return"),
    ],
)
def test_verdicts_show_only_the_students_lines(code, status, words):
    verdict, _ = check(code)
    assert verdict["status"] == status and words in verdict["message"]
    assert ".py" not in verdict["message"]


def test_one_answer_does_not_see_the_names_of_another():
    check(RIGHT)
    assert check("")[0]["status"] == "crashed"


def test_a_flood_is_cut_off():
    verdict, printed = check("def my_sigmoid(z):\n    while True: print('again')")
    assert verdict["status"] == "stopped" and len(printed) == OUTPUT_LIMIT


def test_the_lock_pins_every_package_and_names_no_registry():
    lock = json.loads((fetch.HERE / "packages" / "package-lock.json").read_text())
    packages = [entry for name, entry in lock["packages"].items() if name]
    assert packages and all("integrity" in p and "resolved" not in p for p in packages)


def test_a_failing_npm_is_reported_in_one_line_and_leaves_nothing_behind(tmp_path, monkeypatch):
    (npm := tmp_path / "npm").write_text("#!/bin/sh\necho no >&2; echo network >&2; exit 3")
    npm.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("LOGREG_CACHE", str(tmp_path / "cache"))
    with pytest.raises(fetch.Unavailable, match=r"npm failed with status 3 \(no network\)"):
        fetch.browser_files()
    assert not list((tmp_path / "cache").iterdir())
