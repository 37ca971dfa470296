import shutil
import subprocess
import sys

import pytest

from logreg_lib.exercises.folders import COURSE


@pytest.mark.skipif(sys.platform == "win32" or not shutil.which("make"), reason="needs make")
def test_an_old_python_is_refused_before_it_makes_an_environment(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.version_info = (3, 9, 6)")
    old = f"env PYTHONPATH={tmp_path} {sys.executable}"
    command = ["make", "-C", COURSE, "lab", f"PYTHON={old}", f"VENV={tmp_path / 'environment'}"]
    made = subprocess.run([*command, "INSTALL=false"], capture_output=True, text=True)
    assert made.returncode and "3.11 or later" in made.stderr and "is 3.9" in made.stderr
    assert not (tmp_path / "environment").exists()
