"""Pack the library that built the site as a wheel, for readers who work in Jupyter."""

import shutil
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

from logreg_lib.book.course import course_files
from logreg_lib.exercises.folders import LIBRARY

STEM = f"logreg_lib-{metadata.version('logreg-lib')}"
WHEEL = f"{STEM}-py3-none-any.whl"
ABOUT = "Wheel-Version: 1.0\nGenerator: logreg-lib\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def write_wheel(folder: Path, own: dict[Path, bytes] | None = None) -> None:
    """Write `WHEEL` in a folder. It is made from what is installed, so no checkout is needed.

    `own` has the files of the course that is being built, which take the place of the book's.
    """
    course = course_files() | (own or {})
    installed = metadata.distribution("logreg-lib")
    files = {Path("logreg_lib/course") / name: data for name, data in course.items()}
    for name in ("METADATA", "entry_points.txt"):
        files[Path(f"{STEM}.dist-info", name)] = str(installed.read_text(name)).encode()
    files[Path(f"{STEM}.dist-info/WHEEL")] = ABOUT.encode()
    with tempfile.TemporaryDirectory() as scratch:
        left_out = shutil.ignore_patterns("__pycache__", ".*", "node_modules", "course")
        shutil.copytree(LIBRARY, Path(scratch, "logreg_lib"), ignore=left_out)
        for path, data in files.items():
            (scratch / path).parent.mkdir(parents=True, exist_ok=True)
            (scratch / path).write_bytes(data)
        folder.mkdir(parents=True, exist_ok=True)
        pack = [sys.executable, "-m", "wheel", "pack", scratch, "--dest-dir", str(folder)]
        subprocess.run(pack, check=True, stdout=subprocess.DEVNULL)
