"""Claims: the checks that hold a chapter's prose to what its cells compute.

A chapter's claims are in `tests/chapters/claims`, in a file named like the notebook without its
number. `plugin` puts each among nbval's tests, straight after its cell, and `kernel` runs it there.
"""

import inspect
import re
import runpy
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path("tests/chapters/claims")
EACH = "each_"


@dataclass(frozen=True)
class Claim:
    cell_id: str
    function: Callable

    @property
    def name(self):
        return self.function.__name__

    @property
    def parameters(self):
        return list(inspect.signature(self.function).parameters)

    @property
    def loop_names(self):
        """The chapter's names whose values it wants from every turn of the cell's last loop."""
        return [name.removeprefix(EACH) for name in self.parameters if name.startswith(EACH)]

    @property
    def quotes(self):
        """The words of the chapter that it protects: its docstring, one passage to a line."""
        lines = (self.function.__doc__ or "").splitlines()
        return [line.strip() for line in lines if line.strip()]


def after_cell(cell_id):
    """Make a claim of a function, to be called when the cell with this id has run.

    Each parameter gets a copy of the chapter's variable of that name. One called `each_x` gets a
    list: the value of `x` at the end of every turn of the cell's last `for` loop.
    """
    return lambda function: Claim(cell_id, function)


def file_of(notebook, root):
    """Where the claims of a notebook belong."""
    return root / FOLDER / f"{re.sub(r'^[0-9]+_', '', notebook.stem)}.py"


def claims_in(file):
    return [value for value in runpy.run_path(str(file)).values() if isinstance(value, Claim)]
