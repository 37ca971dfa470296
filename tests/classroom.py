"""A made-up class's files, and the real nbgrader, for the tests and the benchmark of marking."""

import json
import os
import subprocess
import sys
from pathlib import Path

from openpyxl import load_workbook


def nbgrader(course, *arguments, fails=False):
    environment = os.environ | {
        "JUPYTER_CONFIG_DIR": str(course / "jupyter"),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",  # for alembic
    }
    command = [sys.executable, "-m", "nbgrader", *arguments]
    run = subprocess.run(command, cwd=course, env=environment, capture_output=True, text=True)
    assert bool(run.returncode) == fails, run.stderr


def site_file(name, day=1, browsers=None, **answers):
    """What the site writes. With no name, it is an export of version 1."""
    blank = {"code": None, "solved": None, "others": []}
    records = {id: blank | (a if isinstance(a, dict) else {"code": a}) for id, a in answers.items()}
    file = {"format": "logreg-course-answers", "version": 1, "answers": records}
    if name is not None:
        time = f"2027-01-{day:02}T09:00:00.000Z"
        file |= {"version": 2, "name": name, "exported": time, "questions": {}}
        file["browsers"] = ["the only one"] if browsers is None else browsers
    return json.dumps(file, indent=2, ensure_ascii=False).encode(errors="backslashreplace")


def put(folder, files):
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)
    return folder


def latest_report(course):
    """The rows of each sheet. Every cell must be text, a number or empty."""
    book = load_workbook(max(course.glob("reports/*.xlsx")))
    assert all(cell.data_type != "f" for sheet in book for row in sheet for cell in row)
    return {sheet.title: list(sheet.values)[1:] for sheet in book}


def cut_short_loops(course, seconds):
    """Have nbgrader soon stop the test of an answer with `while True`, and be patient otherwise."""
    with (course / "nbgrader_config.py").open("a") as config:
        config.write(
            "def limit(cell, before=['']):\n"
            "    answer, before[0] = before[0], cell.source\n"
            f"    return {seconds} if 'while True' in answer else 180\n"
            "c.Execute.timeout_func = limit\n"
        )
